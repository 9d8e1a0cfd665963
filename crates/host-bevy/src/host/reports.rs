//! Telling the view of bevy's events, and of its changes to components.

use std::any::TypeId;

use bevy_ecs::prelude::*;
use mirrorset::reconcile::{self, Data, Get, HostResult, Listen, NodeId, Property, Sink};

use super::BevyHost;
use crate::changes::Changes;
use crate::event::{Listeners, NodeEvent, Observed, tell_nearest_listener};
use crate::inbox::ViewNode;
use crate::key::ComponentKey;
use crate::opaque::Opaque;

/// Reports the changes to one type of component.
pub(super) type Watcher = Box<dyn FnMut(&mut World, &mut Sink<'_>)>;

type Report<C> = Box<dyn Fn(&C, &mut Sink<'_>) + Send + Sync>;

/// Puts the nodes that bind `C` both ways in tables of their own, so that no other entity is looked at.
#[derive(Component)]
struct Watched<C: Component>(Vec<Report<C>>);

/// For a host that wraps this one, and has keys of its own.
impl BevyHost {
    /// As [`Get::watch`] of `source`, but reports each change under `key`.
    ///
    /// # Errors
    ///
    /// If bevy has despawned the node.
    pub fn watch_as<C: Component, P: Property + Sync>(
        &mut self,
        node: NodeId,
        source: ComponentKey<C, P::Value>,
        key: P,
    ) -> HostResult {
        // The view drops the echo of its own write, and a change to another field, since it knows the value already.
        let report: Report<C> = Box::new(move |component, sink| sink.changed(node, &key, &source.read(component)));
        let (mut entity, _) = self.entity_mut(node)?;
        match entity.get_mut::<Watched<C>>() {
            Some(mut watched) => watched.0.push(report),
            None => _ = entity.insert(Watched(vec![report])),
        }
        if self.watchers.iter().all(|&(component, _)| component != TypeId::of::<C>()) {
            let watcher = self.watcher::<C>();
            self.watchers.push((TypeId::of::<C>(), watcher));
        }
        Ok(())
    }

    /// As [`Listen::listen`] for the event `E`, but reports each one under `key`.
    ///
    /// # Errors
    ///
    /// If bevy has despawned the node.
    pub fn listen_as<E: NodeEvent, K: reconcile::Event + Sync>(
        &mut self,
        node: NodeId,
        payload_of: fn(&E) -> K::Payload,
        key: K,
    ) -> HostResult {
        self.observe(tell_nearest_listener::<E>);
        let inbox = self.inbox.clone();
        let report = Box::new(move |event: &E| inbox.sink().event(node, &key, &payload_of(event)));
        let (mut entity, _) = self.entity_mut(node)?;
        match entity.get_mut::<Listeners<E>>() {
            Some(mut listeners) => listeners.0.push(report),
            None => _ = entity.insert(Listeners::<E>(vec![report])),
        }
        Ok(())
    }

    fn watcher<C: Component>(&mut self) -> Watcher {
        let (mut changes, inbox) = (Changes::<C, With<Watched<C>>>::new(&mut self.world), self.inbox.clone());
        Box::new(move |world, sink| {
            changes.read(world, |world, entity, component| {
                if let Ok((node, watched)) = world.entity(entity).get_components::<(&ViewNode, &Watched<C>)>()
                    && node.id_in(&inbox).is_some()
                {
                    watched.0.iter().for_each(|report| report(component, sink));
                }
            });
        })
    }
}

impl<C: Component, V: Data> Get<ComponentKey<C, V>> for BevyHost {
    fn watch(&mut self, node: NodeId, &key: &ComponentKey<C, V>) -> HostResult {
        self.watch_as(node, key, key)
    }

    fn get(&self, node: NodeId, key: &ComponentKey<C, V>) -> Option<V> {
        self.world.get(self.entity(node)?).map(|component| key.read(component))
    }
}

impl<E: NodeEvent + Clone> Listen<Observed<E>> for BevyHost {
    fn listen(&mut self, node: NodeId, &key: &Observed<E>) -> HostResult {
        self.listen_as(node, |event: &E| Opaque::new(event.clone()), key)
    }
}
