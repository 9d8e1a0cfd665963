use std::fmt;

use crate::graph::Graph;
use crate::id::{MAX_INDEX, ObjectId, PoolId};
use crate::mailbox::Message;
use crate::numbers::PoolNumber;

/// Objects of one type, owned by whichever thread holds the pool.
///
/// The values never leave that thread, and need not be `Send`. Only their ids are shared: each is a
/// node of the [`Graph`] from [`Pool::insert`] until [`Pool::remove`] or the pool's drop.
///
/// ```
/// let graph = mirrorset_objects::Graph::new()?;
/// let mut monsters = graph.pool();
/// let troll = monsters.insert("troll");
/// assert_eq!(monsters.remove(troll), Some("troll"));
/// assert!(!monsters.contains(troll) && !graph.contains(troll));
/// # Ok::<(), std::io::Error>(())
/// ```
pub struct Pool<T> {
    graph: Graph,
    number: PoolNumber,
    slots: Vec<Option<(ObjectId, T)>>,
    /// The next id of each vacant slot.
    free: Vec<ObjectId>,
    len: usize,
    highest_generation: u32,
}

impl Graph {
    /// A new, empty pool whose objects take part in this graph.
    ///
    /// # Panics
    ///
    /// If the graph has 65,536 pools already.
    pub fn pool<T>(&self) -> Pool<T> {
        let number = self.pool_numbers().take().expect("a graph has at most 65,536 pools at once");
        let highest_generation = number.first_generation;
        Pool { graph: self.clone(), number, slots: Vec::new(), free: Vec::new(), len: 0, highest_generation }
    }
}

impl<T> Pool<T> {
    /// What [`ObjectId::pool`] gives for this pool's objects.
    pub fn id(&self) -> PoolId {
        self.number.id
    }

    /// The graph in which the objects take part.
    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    /// Adds an object with no parent and no children, at the cost of one queued write. Any thread
    /// may use the id at once.
    ///
    /// # Panics
    ///
    /// If the pool has 2^28 slots already.
    pub fn insert(&mut self, value: T) -> ObjectId {
        let object = self.free.pop().unwrap_or_else(|| self.add_slot());
        self.slots[object.index()] = Some((object, value));
        self.len += 1;
        self.highest_generation = self.highest_generation.max(object.generation());
        self.tell_graph(Message::Insert(object));
        object
    }

    /// Takes an object out, at the cost of one queued write. It leaves its parent, and its children
    /// become roots. Gives `None` unless [`Pool::contains`] holds.
    pub fn remove(&mut self, object: ObjectId) -> Option<T> {
        let (_, value) = self.slots.get_mut(object.index())?.take_if(|(owner, _)| *owner == object)?;
        self.free.extend(object.successor());
        self.len -= 1;
        self.tell_graph(Message::Remove(object));
        Some(value)
    }

    /// Whether the object is alive and of this pool. Constant time; it never waits or panics.
    #[inline]
    pub fn contains(&self, object: ObjectId) -> bool {
        self.get(object).is_some()
    }

    /// The object's value, if [`Pool::contains`] holds. Constant time.
    #[inline]
    pub fn get(&self, object: ObjectId) -> Option<&T> {
        let (owner, value) = self.slots.get(object.index())?.as_ref()?;
        (*owner == object).then_some(value)
    }

    /// As [`Pool::get`], to write.
    #[inline]
    pub fn get_mut(&mut self, object: ObjectId) -> Option<&mut T> {
        let (owner, value) = self.slots.get_mut(object.index())?.as_mut()?;
        (*owner == object).then_some(value)
    }

    /// Every object, in slot order. Costs the most objects that the pool has held.
    pub fn iter(&self) -> impl Iterator<Item = (ObjectId, &T)> {
        self.slots.iter().flatten().map(|(object, value)| (*object, value))
    }

    /// As [`Pool::iter`], to write.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (ObjectId, &mut T)> {
        self.slots.iter_mut().flatten().map(|(object, value)| (*object, value))
    }

    /// How many objects are alive.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether no object is alive.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    fn add_slot(&mut self) -> ObjectId {
        let index = self.slots.len();
        assert!(index <= MAX_INDEX, "a pool has at most 2^28 slots");
        self.slots.push(None);
        ObjectId::new(self.number.id, index, self.number.first_generation)
    }

    /// A closed graph has nothing to keep up to date, and the pool works on without it.
    fn tell_graph(&self, message: Message) {
        _ = self.graph.mailbox().send(message);
    }
}

impl<T> Drop for Pool<T> {
    fn drop(&mut self) {
        // In this order, so that the removal is queued before anything from the number's next pool.
        self.tell_graph(Message::RemovePool(self.number.id));
        self.graph.pool_numbers().release(self.number.id, self.highest_generation);
    }
}

impl<T: fmt::Debug> fmt::Debug for Pool<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}
