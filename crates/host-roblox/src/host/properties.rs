//! Fields, attributes and references.

use mirrorset_reconcile::{Get, HostResult, NodeId, Property, Set};
use rbx_dom_weak::types::{Attributes, Ref, Variant, VariantType};
use rbx_dom_weak::{Instance, Ustr, ustr};

use super::{RobloxHost, Role, Slot};
use crate::class::Kind;
use crate::error::ModelError;
use crate::key::{Attribute, Field, Stored};
use crate::pivot::is_place;
use crate::reflection::Declared;
use crate::value::{Value, pointing_at, target_of};

const ATTRIBUTES: &str = "Attributes";

type Done = Result<(), ModelError>;

impl Slot {
    fn named(name: Ustr) -> Self {
        if name == "Name" { Self::Name } else { Self::Property(name) }
    }
}

impl<K> RobloxHost<K> {
    fn declared(&self, node: NodeId, name: &str) -> Result<Declared, ModelError> {
        Declared::find(self.tree.get(self.referent(node)?)?.class, name)
    }

    pub(super) fn set_field(&mut self, node: NodeId, name: &str, value: Variant) -> Done {
        let declared = self.declared(node, name)?;
        self.write(node, Slot::named(declared.name()), declared.accept(value)?)
    }

    pub(super) fn clear_field(&mut self, node: NodeId, name: &str) -> Done {
        self.restore(node, &Slot::named(self.declared(node, name)?.name()))
    }

    pub(super) fn watch_key<P: Property>(&mut self, node: NodeId, key: &P) -> HostResult {
        self.state_mut(node)?.watched.push(Box::new(key.clone()));
        Ok(())
    }

    fn stored_slot<T>(&self, node: NodeId, key: &Stored<T>) -> Result<Slot, ModelError> {
        Ok(Slot::named(if key.checked { self.declared(node, &key.name)?.name() } else { key.name }))
    }

    fn read(&self, referent: Ref, slot: &Slot) -> Option<Variant> {
        let instance = self.tree.get(referent).ok()?;
        match slot {
            Slot::Name => Some(instance.name.as_str().into()),
            Slot::Property(name) => match self.pivots.rest(referent) {
                Some(rest) if is_place(instance, *name) => rest.clone(),
                _ => instance.properties.get(name).cloned(),
            },
            Slot::Attribute(name) => match instance.properties.get(&ustr(ATTRIBUTES))? {
                Variant::Attributes(attributes) => attributes.get(name.as_str()).cloned(),
                _ => None,
            },
        }
    }

    fn write(&mut self, node: NodeId, slot: Slot, value: Variant) -> Done {
        let state = self.state(node)?;
        let is_first = state.role != Role::New && state.originals.iter().all(|(written, _)| *written != slot);
        let (instance, original) = (state.instance, is_first.then(|| self.read(state.instance, &slot)));
        self.store(instance, &slot, Some(value))?;
        self.state_mut(node)?.originals.extend(original.map(|original| (slot, original)));
        Ok(())
    }

    fn restore(&mut self, node: NodeId, slot: &Slot) -> Done {
        let state = self.state(node)?;
        let original = match state.originals.iter().find(|(written, _)| written == slot) {
            Some((_, original)) => original.clone(),
            None if state.role == Role::New => None,
            None => return Ok(()),
        };
        self.store(state.instance, slot, original)
    }

    /// A property that is left out of a file has Roblox's default.
    pub(super) fn store(&mut self, referent: Ref, slot: &Slot, value: Option<Variant>) -> Done {
        let instance = self.tree.get_mut(referent)?;
        match slot {
            Slot::Name => {
                let name = value.as_ref().and_then(String::from_variant);
                instance.name = name.unwrap_or_else(|| instance.class.to_string());
            }
            Slot::Attribute(name) => store_attribute(instance, name, value)?,
            &Slot::Property(name) => {
                match value {
                    Some(value) => instance.properties.insert(name, value),
                    None => instance.properties.remove(&name),
                };
                self.pivots.note_write(&mut self.tree, referent, name);
            }
        }
        Ok(())
    }
}

fn store_attribute(instance: &mut Instance, name: &str, value: Option<Variant>) -> Done {
    let attributes = match instance.properties.entry(ustr(ATTRIBUTES)).or_insert_with(|| Attributes::new().into()) {
        Variant::Attributes(attributes) => attributes,
        // The file readers keep as bytes what they cannot decode, and writing here would destroy that.
        other => {
            let (class, property) = (instance.class.to_string(), ATTRIBUTES.to_owned());
            return Err(ModelError::WrongType {
                class,
                property,
                expected: VariantType::Attributes,
                found: other.ty(),
            });
        }
    };
    match value {
        Some(value) => attributes.insert(name.to_owned(), value),
        None => attributes.remove(name),
    };
    if attributes.is_empty() {
        instance.properties.remove(&ustr(ATTRIBUTES));
    }
    Ok(())
}

fn check_attribute(name: &str, value: &Variant) -> Done {
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"_-./".contains(&byte);
    if !(1..=100).contains(&name.len()) || !name.bytes().all(is_allowed) || name.starts_with("RBX") {
        return Err(ModelError::AttributeName(name.to_owned()));
    }
    let trial = Attributes::new().with(name, value.clone()).to_writer(std::io::sink());
    trial.map_err(|_| ModelError::AttributeType { name: name.to_owned(), found: value.ty() })
}

impl<K: Kind, T: Value> Set<Field<T>> for RobloxHost<K> {
    fn set(&mut self, node: NodeId, key: &Field<T>, value: &T) -> HostResult {
        Ok(self.set_field(node, key.name(), value.to_variant())?)
    }

    fn clear(&mut self, node: NodeId, key: &Field<T>) -> HostResult {
        Ok(self.clear_field(node, key.name())?)
    }
}

impl<K: Kind, T: Value> Get<Field<T>> for RobloxHost<K> {
    fn watch(&mut self, node: NodeId, key: &Field<T>) -> HostResult {
        self.declared(node, key.name())?;
        self.watch_key(node, key)
    }

    fn get(&self, node: NodeId, key: &Field<T>) -> Option<T> {
        let declared = self.declared(node, key.name()).ok()?;
        let stored = self.read(self.referent(node).ok()?, &Slot::named(declared.name()));
        let stored = stored.as_ref().or_else(|| declared.default())?;
        T::from_variant(stored).or_else(|| T::from_variant(&declared.other_form(stored)?))
    }
}

impl<K: Kind> Set<Field<NodeId>> for RobloxHost<K> {
    fn set(&mut self, node: NodeId, key: &Field<NodeId>, target: &NodeId) -> HostResult {
        Ok(self.set_field(node, key.name(), self.referent(*target)?.into())?)
    }

    fn clear(&mut self, node: NodeId, key: &Field<NodeId>) -> HostResult {
        Ok(self.clear_field(node, key.name())?)
    }
}

impl<K: Kind, T: Value> Set<Attribute<T>> for RobloxHost<K> {
    fn set(&mut self, node: NodeId, key: &Attribute<T>, value: &T) -> HostResult {
        let value = value.to_variant();
        check_attribute(key.name(), &value)?;
        Ok(self.write(node, Slot::Attribute(key.name().to_owned()), value)?)
    }

    fn clear(&mut self, node: NodeId, key: &Attribute<T>) -> HostResult {
        Ok(self.restore(node, &Slot::Attribute(key.name().to_owned()))?)
    }
}

impl<K: Kind, T: Value> Get<Attribute<T>> for RobloxHost<K> {
    fn watch(&mut self, node: NodeId, key: &Attribute<T>) -> HostResult {
        self.watch_key(node, key)
    }

    fn get(&self, node: NodeId, key: &Attribute<T>) -> Option<T> {
        let stored = self.read(self.referent(node).ok()?, &Slot::Attribute(key.name().to_owned()))?;
        T::from_variant(&stored).or_else(|| match &stored {
            // Files have one type for text and bytes, which the readers give as bytes.
            Variant::BinaryString(bytes) => T::from_variant(&str::from_utf8(bytes.as_ref()).ok()?.into()),
            _ => None,
        })
    }
}

impl<K: Kind> Set<Stored<Variant>> for RobloxHost<K> {
    fn set(&mut self, node: NodeId, key: &Stored<Variant>, value: &Variant) -> HostResult {
        if key.checked {
            return Ok(self.set_field(node, &key.name, value.clone())?);
        }
        Ok(self.write(node, Slot::named(key.name), value.clone())?)
    }

    fn clear(&mut self, node: NodeId, key: &Stored<Variant>) -> HostResult {
        Ok(self.restore(node, &self.stored_slot(node, key)?)?)
    }
}

/// A stored reference is a null value, which the other key writes, and a target, which this one gives it.
impl<K: Kind> Set<Stored<NodeId>> for RobloxHost<K> {
    fn set(&mut self, node: NodeId, key: &Stored<NodeId>, target: &NodeId) -> HostResult {
        let null = self.read(self.referent(node)?, &self.stored_slot(node, key)?);
        let value = pointing_at(null.as_ref(), Some(self.referent(*target)?));
        self.set(node, &Stored::<Variant>::new(key.name, key.checked), &value)
    }

    fn clear(&mut self, node: NodeId, key: &Stored<NodeId>) -> HostResult {
        let (instance, slot) = (self.referent(node)?, self.stored_slot(node, key)?);
        match self.read(instance, &slot).filter(|value| target_of(value).is_some()) {
            Some(value) => Ok(self.store(instance, &slot, Some(pointing_at(Some(&value), None)))?),
            None => Ok(()),
        }
    }
}
