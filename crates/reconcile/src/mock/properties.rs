use super::object::Entry;
use super::{Instance, MockError, MockTree};
use crate::host::{AnyData, Data, IntoValue, Property};

impl<K: Data> MockTree<K> {
    /// A property's value, unless it is at its default.
    pub fn get<P: Property>(&self, instance: Instance, key: P) -> Option<&P::Value> {
        self.objects.get(instance.0)?.properties.iter().find(|entry| entry.key.equals(&key))?.value.downcast()
    }

    /// Writes a property as a user or a physics engine would. If a view watches it, that hears.
    ///
    /// # Errors
    ///
    /// If the instance has been destroyed.
    pub fn set<P: Property>(
        &mut self,
        instance: Instance,
        key: P,
        value: impl IntoValue<P::Value>,
    ) -> Result<(), MockError> {
        let (object, value) = (self.objects.get(instance.0).ok_or(MockError::Destroyed)?, value.into_value());
        if let Some(node) = object.node.filter(|_| object.watched.iter().any(|watched| watched.equals(&key))) {
            self.sink().changed(node, &key, &value);
        }
        self.store(instance, &key, Some(value));
        Ok(())
    }

    /// An instance's name: the text of a property that [is one](Property::is_name).
    pub fn name(&self, instance: Instance) -> Option<&str> {
        let properties = &self.objects.get(instance.0)?.properties;
        properties.iter().filter(|entry| entry.is_name).find_map(|entry| entry.value.as_text())
    }

    /// Writes or clears a property without telling anyone.
    pub(super) fn store<P: Property>(&mut self, instance: Instance, key: &P, value: Option<P::Value>) {
        let Some(object) = self.objects.get_mut(instance.0) else { return };
        match (object.properties.iter().position(|entry| entry.key.equals(key)), value) {
            (Some(position), Some(value)) => {
                *object.properties[position].value.downcast_mut().expect("a key has one type of value") = value;
            }
            (Some(position), None) => drop(object.properties.swap_remove(position)),
            (None, Some(value)) => {
                // An object with more than a few properties tends to have many, and growing is most of their cost.
                object.properties.reserve(if object.properties.len() == 4 { 12 } else { 1 });
                object.properties.push(Entry { key: key.boxed(), value: Box::new(value), is_name: key.is_name() });
            }
            (None, None) => {}
        }
    }
}
