use std::any::type_name;
use std::marker::PhantomData;

use mirrorset_ecs::share::{Lease, SharedWorld};
use mirrorset_ecs::{Component, World};

use super::{Fetch, Hook, Resource, ResourceMut};
use crate::events::{Events, ReaderId};
use crate::footprint::Footprint;
use crate::report::SystemError;
use crate::time::Time;

/// Sends events of type `E`. Readers later in the frame hear them in this frame, and the others in their next run.
///
/// What was sent stays sent if the system then fails, like any write.
#[derive(Debug)]
pub struct EventWriter<'a, E>(ResourceMut<'a, Events<E>>);

impl<E> EventWriter<'_, E> {
    /// As [`Events::send`].
    pub fn send(&mut self, event: E) {
        self.0.send(event);
    }
}

impl<E: Component> Fetch for EventWriter<'_, E> {
    type State = ();
    type Item<'a> = EventWriter<'a, E>;

    fn declare(footprint: &mut Footprint) {
        ResourceMut::<Events<E>>::declare(footprint);
    }

    fn init(_: &mut World) {}

    fn check(world: &SharedWorld<'_>) -> Result<(), SystemError> {
        ResourceMut::<Events<E>>::check(world)
    }

    fn fetch<'a>(state: &'a mut (), lease: &'a Lease<'a>, time: Time) -> Result<Self::Item<'a>, SystemError> {
        ResourceMut::fetch(state, lease, time).map(EventWriter)
    }

    fn hook((): &mut (), hook: &mut Hook<'_>) {
        if let Hook::Sync(world, _) = hook {
            Events::<E>::insert_if_absent(world);
        }
    }
}

/// Hears each event of type `E` once, in the order of sending.
///
/// Events wait until they are read, however many frames the system sits out, up to the queue's
/// [limit](Events::with_limit). A new reader starts with the oldest that is still queued.
#[derive(Debug)]
pub struct EventReader<'a, E> {
    events: &'a Events<E>,
    next: &'a mut u64,
}

impl<'a, E> EventReader<'a, E> {
    /// The events that it has not heard. They all count as heard, even if the iterator is dropped.
    pub fn read(&mut self) -> impl ExactSizeIterator<Item = &'a E> + use<'a, E> {
        if let missed @ 1.. = self.missed() {
            tracing::warn!(event = type_name::<E>(), missed, "a reader fell behind the limit of its events");
        }
        self.events.since(std::mem::replace(self.next, self.events.end()))
    }

    /// How many events [`read`](Self::read) would give.
    pub fn len(&self) -> usize {
        self.events.since(*self.next).len()
    }

    /// Whether it would give none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// How many events the limit has pushed out since its last read, before it heard them.
    pub fn missed(&self) -> u64 {
        self.events.start().saturating_sub(*self.next)
    }
}

/// Readers share the queue, so each notes its new position here, and moves it into the queue after its turn.
#[derive(Debug)]
pub struct Subscription<E> {
    reader: ReaderId,
    next: Option<u64>,
    /// A replacement inherits state of the same type, so the type must say what is followed.
    follows: PhantomData<fn() -> E>,
}

impl<E: Component> Fetch for EventReader<'_, E> {
    type State = Subscription<E>;
    type Item<'a> = EventReader<'a, E>;

    fn declare(footprint: &mut Footprint) {
        Resource::<Events<E>>::declare(footprint);
    }

    fn init(_: &mut World) -> Self::State {
        Subscription { reader: ReaderId::default(), next: None, follows: PhantomData }
    }

    fn check(world: &SharedWorld<'_>) -> Result<(), SystemError> {
        Resource::<Events<E>>::check(world)
    }

    fn fetch<'a>(state: &'a mut Self::State, lease: &'a Lease<'a>, _: Time) -> Result<Self::Item<'a>, SystemError> {
        let events: Option<&Events<E>> = lease.resource().map_err(SystemError::refused)?;
        let events = events.ok_or(SystemError::MissingResource(type_name::<Events<E>>()))?;
        let next = state.next.get_or_insert_with(|| events.position_of(&state.reader).unwrap_or(events.start()));
        Ok(EventReader { events, next })
    }

    fn hook(Subscription { reader, next, .. }: &mut Self::State, hook: &mut Hook<'_>) {
        let Hook::Sync(world, time) = hook else { return };
        Events::<E>::insert_if_absent(world);
        let mut events = world.resource_mut::<Events<E>>().expect("it has been inserted");
        let known = events.position_of(reader);
        let next = next.take().or(known).unwrap_or(events.start());
        // Only a change writes, so that a quiet frame gives history nothing to copy.
        if known != Some(next) || events.is_oldest_spent(time.frame()) {
            events.set_position(reader, next, time.frame());
        }
    }
}
