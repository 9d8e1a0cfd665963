//! Writing components, and putting back what they held.

use std::any::{Any, TypeId};
use std::fmt::Debug;

use bevy_ecs::prelude::*;
use mirrorset::reconcile::{Data, Description, HostResult, NodeId, Set};

use super::BevyHost;
use crate::error::NodeError;
use crate::key::{ComponentKey, OpaqueKey};
use crate::opaque::Opaque;

/// Gives what a description shows of a value.
type Show<V> = fn(&V) -> &dyn Debug;

/// A key that has been written to a node, and not cleared.
struct Binding<C, V> {
    key: ComponentKey<C, V>,
    /// What the first write replaced, unless the entity lacked the component.
    original: Option<V>,
    show: Show<V>,
}

pub(super) trait AnyBinding: Any {
    fn key(&self) -> &dyn Debug;

    /// The type of its component, and its path there.
    fn location(&self) -> (TypeId, &'static str);

    fn describe(&self, entity: EntityRef<'_>, description: Description) -> Description;
}

impl<C: Component, V: 'static> AnyBinding for Binding<C, V> {
    fn key(&self) -> &dyn Debug {
        &self.key
    }

    fn location(&self) -> (TypeId, &'static str) {
        (TypeId::of::<C>(), self.key.path())
    }

    fn describe(&self, entity: EntityRef<'_>, description: Description) -> Description {
        match entity.get() {
            Some(component) => description.property(&self.key, (self.show)(&self.key.read(component))),
            None => description,
        }
    }
}

fn is_of<C: Component, V: 'static>(binding: &dyn AnyBinding, key: &ComponentKey<C, V>) -> bool {
    (binding as &dyn Any).downcast_ref::<Binding<C, V>>().is_some_and(|binding| binding.key == *key)
}

/// Two keys for the same data would overwrite each other in an order that depends on history.
fn check_free<C: Component, V>(bindings: &[Box<dyn AnyBinding>], key: &ComponentKey<C, V>) -> Result<(), NodeError> {
    let component = TypeId::of::<C>();
    if [TypeId::of::<ChildOf>(), TypeId::of::<Children>()].contains(&component) {
        return Err(NodeError::Hierarchy);
    }
    let overlaps = |(other, path): (TypeId, &str)| other == component && key.overlaps(path);
    match bindings.iter().find(|binding| overlaps(binding.location())) {
        Some(rival) => Err(NodeError::Overlap(format!("{:?}", rival.key()))),
        None => Ok(()),
    }
}

impl BevyHost {
    fn write<C: Component, V: 'static>(
        &mut self,
        node: NodeId,
        key: ComponentKey<C, V>,
        value: V,
        show: Show<V>,
    ) -> HostResult {
        let (entity, record) = self.entity_mut(node)?;
        if record.bindings.iter().any(|binding| is_of(&**binding, &key)) {
            return Ok(key.write(entity, value)?);
        }
        check_free(&record.bindings, &key)?;
        let original = entity.get().map(|component| key.read(component));
        key.write(entity, value)?;
        record.bindings.push(Box::new(Binding { key, original, show }));
        Ok(())
    }

    fn restore<C: Component, V: 'static>(&mut self, node: NodeId, key: ComponentKey<C, V>) -> HostResult {
        let (mut entity, record) = self.entity_mut(node)?;
        let Some(position) = record.bindings.iter().position(|binding| is_of(&**binding, &key)) else { return Ok(()) };
        let binding: Box<dyn Any> = record.bindings.remove(position);
        match binding.downcast::<Binding<C, V>>().ok().and_then(|binding| binding.original) {
            // This fails only if bevy has removed the component, which leaves no field to put back.
            Some(original) => _ = key.write(entity, original),
            None => _ = entity.remove::<C>(),
        }
        Ok(())
    }
}

impl<C: Component, V: Data> Set<ComponentKey<C, V>> for BevyHost {
    fn set(&mut self, node: NodeId, &key: &ComponentKey<C, V>, value: &V) -> HostResult {
        self.write(node, key, value.clone(), |value| value)
    }

    fn clear(&mut self, node: NodeId, &key: &ComponentKey<C, V>) -> HostResult {
        self.restore(node, key)
    }
}

impl<C: Component, V: Clone + Send + Sync + 'static> Set<OpaqueKey<C, V>> for BevyHost {
    fn set(&mut self, node: NodeId, key: &OpaqueKey<C, V>, value: &Opaque<V>) -> HostResult {
        self.write(node, key.0, V::clone(value), |_| &(..))
    }

    fn clear(&mut self, node: NodeId, key: &OpaqueKey<C, V>) -> HostResult {
        self.restore(node, key.0)
    }
}
