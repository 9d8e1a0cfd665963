//! Bevy's entity events as the events of nodes.

use std::fmt;
use std::marker::PhantomData;

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::event::{EntityTrigger, PropagateEntityTrigger};
use bevy_ecs::prelude::*;
use bevy_ecs::traversal::Traversal;
use disqualified::ShortName;

use crate::opaque::Opaque;

/// An `EntityEvent` that a node can listen for: any whose trigger is one of bevy's two usual ones.
pub trait NodeEvent: EntityEvent + for<'t> Event<Trigger<'t>: Propagation> {}

impl<E: EntityEvent + for<'t> Event<Trigger<'t>: Propagation>> NodeEvent for E {}

/// How an event's trigger passes it from one entity to the next. Seals [`NodeEvent`].
pub trait Propagation {
    /// Whether `target` is the first entity that the event reaches.
    fn starts_at(&self, target: Entity) -> bool;
}

impl Propagation for EntityTrigger {
    fn starts_at(&self, _: Entity) -> bool {
        true
    }
}

impl<const AUTO: bool, E: EntityEvent, T: Traversal<E>> Propagation for PropagateEntityTrigger<AUTO, E, T> {
    fn starts_at(&self, target: Entity) -> bool {
        self.original_event_target == target
    }
}

/// The key of the event `E`, such as `PointerClick`. Its payload derefs to the event.
pub struct Observed<E>(PhantomData<fn() -> E>);

/// The [key](Observed) of the event `E`.
pub const fn observed<E: NodeEvent + Clone>() -> Observed<E> {
    Observed(PhantomData)
}

impl<E: NodeEvent> mirrorset::reconcile::Event for Observed<E> {
    type Payload = Opaque<E>;
}

impl<E> Clone for Observed<E> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<E> Copy for Observed<E> {}

impl<E> PartialEq for Observed<E> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl<E> fmt::Debug for Observed<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", ShortName::of::<E>())
    }
}

type Report<E> = Box<dyn Fn(&E) + Send + Sync>;

/// What an entity does with an event. One observer for each type of event serves every entity.
#[derive(Component)]
pub(crate) struct Listeners<E: NodeEvent>(pub(crate) Vec<Report<E>>);

/// Bevy goes on to the ancestors whether or not a node has heard the event, so its own observers miss nothing.
pub(crate) fn tell_nearest_listener<E: NodeEvent>(
    event: On<E>,
    listeners: Query<&Listeners<E>, Allow<Disabled>>,
    mut is_heard: Local<bool>,
) {
    let target = event.event().event_target();
    if event.trigger().starts_at(target) {
        *is_heard = false;
    }
    if !*is_heard && let Ok(listeners) = listeners.get(target) {
        listeners.0.iter().for_each(|report| report(event.event()));
        *is_heard = true;
    }
}
