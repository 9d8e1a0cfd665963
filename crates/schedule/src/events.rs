//! Typed messages between systems.

use std::collections::VecDeque;
use std::fmt;
use std::sync::{Arc, Weak};

use mirrorset_ecs::{Commands, Component, World};

const DEFAULT_LIMIT: usize = 65_536;

/// The resource that queues events of type `E` until every [`EventReader`](crate::EventReader) has heard them.
///
/// The first writer or reader makes it. It holds the readers' positions too, so history that keeps it takes
/// the events and their readers back together.
#[derive(Clone)]
pub struct Events<E> {
    queue: VecDeque<E>,
    /// The number of the oldest event in the queue.
    first: u64,
    limit: usize,
    positions: Vec<Position>,
    /// The last frame in which a reader joined. Others may yet join in it: those of a later schedule, or of a later
    /// stage if the queue was replaced. So nothing is dropped in that frame.
    joined_in: u64,
}

#[derive(Clone)]
struct Position {
    reader: Weak<()>,
    /// The number of the next event that it is to hear.
    next: u64,
}

/// Names one reader. Once it is dropped, no event waits for it.
#[derive(Debug, Default)]
pub(crate) struct ReaderId(Arc<()>);

impl ReaderId {
    fn owns(&self, position: &Position) -> bool {
        position.reader.as_ptr() == Arc::as_ptr(&self.0)
    }
}

impl<E> Events<E> {
    /// An empty queue of up to 65,536 events.
    pub fn new() -> Self {
        Self::with_limit(DEFAULT_LIMIT)
    }

    /// An empty queue of up to `events` (at least one). Past that, each new event pushes out the oldest, and a
    /// reader that had not heard it counts it as [missed](crate::EventReader::missed).
    pub fn with_limit(events: usize) -> Self {
        Self { queue: VecDeque::new(), first: 0, limit: events.max(1), positions: Vec::new(), joined_in: 0 }
    }

    /// Queues an event for every reader.
    pub fn send(&mut self, event: E) {
        self.queue.push_back(event);
        if self.queue.len() > self.limit {
            self.drop_oldest();
        }
    }

    /// How many events are queued.
    pub fn len(&self) -> usize {
        self.queue.len()
    }

    /// Whether none is queued.
    pub fn is_empty(&self) -> bool {
        self.queue.is_empty()
    }

    /// The number that the next event will have.
    pub(crate) fn end(&self) -> u64 {
        self.first + self.queue.len() as u64
    }

    pub(crate) fn position_of(&self, reader: &ReaderId) -> Option<u64> {
        self.positions.iter().find(|position| reader.owns(position)).map(|position| position.next)
    }

    /// The position of a new reader.
    pub(crate) fn start(&self) -> u64 {
        self.first
    }

    /// The queued events from this number on.
    pub(crate) fn since(&self, next: u64) -> impl ExactSizeIterator<Item = &E> {
        self.queue.range((next.clamp(self.first, self.end()) - self.first) as usize..)
    }

    /// Moves or adds a reader, and drops the events that all have heard.
    pub(crate) fn set_position(&mut self, reader: &ReaderId, next: u64, frame: u64) {
        let next = next.min(self.end());
        self.positions.retain(|position| position.reader.strong_count() > 0);
        match self.positions.iter_mut().find(|position| reader.owns(position)) {
            Some(position) => position.next = next,
            None => {
                self.positions.push(Position { reader: Arc::downgrade(&reader.0), next });
                self.joined_in = frame;
            }
        }
        while self.is_oldest_spent(frame) {
            self.drop_oldest();
        }
    }

    /// Whether the oldest event waits for no reader.
    pub(crate) fn is_oldest_spent(&self, frame: u64) -> bool {
        let has_heard = |position: &Position| position.next > self.first || position.reader.strong_count() == 0;
        !self.is_empty() && frame != self.joined_in && self.positions.iter().all(has_heard)
    }

    fn drop_oldest(&mut self) {
        // Counted first, since its `Drop` may panic.
        self.first += 1;
        self.queue.pop_front();
    }
}

impl<E: Component> Events<E> {
    pub(crate) fn insert_if_absent(world: &mut World) {
        if world.resource::<Self>().is_none() {
            world.insert_resource(Self::new());
        }
    }
}

impl<E> Default for Events<E> {
    fn default() -> Self {
        Self::new()
    }
}

/// Readers are compared by how far they have got, so that the queues of two peers can be equal.
impl<E: PartialEq> PartialEq for Events<E> {
    fn eq(&self, other: &Self) -> bool {
        let next = |position: &Position| position.next;
        (self.first, self.limit, &self.queue) == (other.first, other.limit, &other.queue)
            && self.positions.iter().map(next).eq(other.positions.iter().map(next))
    }
}

impl<E: fmt::Debug> fmt::Debug for Events<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Events").field("first", &self.first).field("queue", &self.queue).finish_non_exhaustive()
    }
}

/// Sends events without an [`EventWriter`](crate::EventWriter): at once through a [`World`], or through
/// [`Commands`] when those are applied. A view's handler calls `cx.commands().send_event(..)`.
pub trait SendEvent: sealed::Sealed {
    /// Queues an event in the world's [`Events<E>`], which is made if need be.
    fn send_event<E: Component>(&mut self, event: E);
}

impl SendEvent for World {
    fn send_event<E: Component>(&mut self, event: E) {
        Events::<E>::insert_if_absent(self);
        self.resource_mut::<Events<E>>().expect("it has been inserted").send(event);
    }
}

impl SendEvent for Commands {
    fn send_event<E: Component>(&mut self, event: E) {
        self.run("send_event", |world| {
            world.send_event(event);
            Ok(())
        });
    }
}

mod sealed {
    pub trait Sealed {}

    impl Sealed for super::World {}
    impl Sealed for super::Commands {}
}
