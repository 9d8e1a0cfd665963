//! What an engine, or a person in Studio, would do to the data model.

use mirrorset_reconcile::{Event, Get, HostResult, IntoValue, Listen, NodeId, Property, Set};
use rbx_dom_weak::types::Ref;

use super::RobloxHost;
use crate::class::Kind;
use crate::error::ModelError;
use crate::prefab::Prefab;

/// Nothing runs in a data model, so whatever stands in for the engine makes these calls. The view hears of
/// each at its next pull.
impl<K: Kind> RobloxHost<K> {
    /// Changes a property. A two-way binding of the same key carries it to the world.
    ///
    /// # Errors
    ///
    /// If the view's own write would be refused.
    pub fn edit<P: Property>(&mut self, node: NodeId, key: P, value: impl IntoValue<P::Value>) -> HostResult
    where
        Self: Get<P>,
    {
        Set::set(self, node, &key, &value.into_value())?;
        self.settle();
        let is_watched = self.state(node)?.watched.iter().any(|watched| watched.downcast_ref() == Some(&key));
        if is_watched && let Some(stored) = self.get(node, &key) {
            self.report().changed(node, &key, &stored);
        }
        Ok(())
    }

    /// Makes an event happen, and says whether the node listens for it.
    pub fn fire<E: Event>(&mut self, node: NodeId, event: E, payload: E::Payload) -> bool {
        let mut listeners = self.nodes.get(node).into_iter().flat_map(|state| &state.listeners);
        let listens = listeners.any(|(key, _)| key.downcast_ref() == Some(&event));
        if listens {
            self.report().event(node, &event, &payload);
        }
        listens
    }

    /// Puts a copy of a prefab under an instance, as an engine does with a player's character. It is no node, until a
    /// template [adopts](mirrorset_reconcile::Template::adopt) it.
    ///
    /// # Errors
    ///
    /// If the parent is missing.
    pub fn insert(&mut self, prefab: &Prefab, parent: Ref) -> Result<Ref, ModelError> {
        self.tree.get(parent)?;
        let instance = prefab.copy_into(&mut self.tree);
        self.set_parent(instance, parent).map(|()| instance)
    }

    /// Moves an instance to the end of another's children. Costs its old siblings, and its subtree if a pivot
    /// carries it.
    ///
    /// # Errors
    ///
    /// If either is missing, the parent is inside the instance, the view is mounted in the instance, or the instance
    /// is a service that the loaded place has already.
    pub fn set_parent(&mut self, instance: Ref, parent: Ref) -> Result<(), ModelError> {
        self.check_movable(instance)?;
        self.reparent(instance, parent, None)?;
        self.settle();
        if let Some(node) = self.node(instance) {
            self.report().reparented(node);
        }
        Ok(())
    }

    /// Destroys an instance with its descendants. The nodes among them are lost. Costs them, and its siblings.
    ///
    /// # Errors
    ///
    /// If it is missing, or the view is mounted in it.
    pub fn remove(&mut self, instance: Ref) -> Result<(), ModelError> {
        self.check_movable(instance)?;
        self.destroy_subtree(instance);
        self.settle();
        Ok(())
    }

    fn check_movable(&self, instance: Ref) -> Result<(), ModelError> {
        self.tree.get(instance)?;
        if self.tree.lineage(self.mount).any(|above| above == instance) { Err(ModelError::Mount) } else { Ok(()) }
    }
}

/// The reflection database lists no events, so any is accepted.
impl<K: Kind, E: Event> Listen<E> for RobloxHost<K> {
    fn listen(&mut self, node: NodeId, event: &E) -> HostResult {
        self.state_mut(node)?.listeners.push((Box::new(event.clone()), format!("{event:?}")));
        Ok(())
    }
}
