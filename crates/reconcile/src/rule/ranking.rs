use std::collections::{BTreeSet, HashMap};
use std::ops::Bound::{Excluded, Unbounded};
use std::ops::Range;

use mirrorset_ecs::{Entity, World};

use super::declaration::Reading;
use crate::input::Scope;
use crate::per_row::PerRow;

/// A rule's entities in the order of a key, and the window over them.
pub(crate) trait Ranking {
    /// Reads the key of an entity that matches, or drops one that does not. Says whether that changed
    /// its entry.
    fn update<'w>(&mut self, world: &'w World, scope: &mut Scope<'w>, entity: Entity, matches: bool) -> bool;

    /// Brings the window to these positions, and appends every entity that crossed one of its ends.
    fn slide(&mut self, window: Option<Range<usize>>, crossed: &mut Vec<Entity>);

    fn shows(&self, entity: Entity) -> bool;

    /// Gives an entity's row its place among the mounted ones, by the key that it has now. A row keeps
    /// that place through its exit, when its entity may have another key or none.
    fn seat(&mut self, row: u32, entity: Entity);

    fn unseat(&mut self, row: u32);

    /// The next row that is seated.
    fn after(&self, row: u32) -> Option<u32>;
}

/// Ordered by key, with ties by entity.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Entry<K> {
    key: K,
    entity: Entity,
    /// Only a seat has one. An id can have two, if it is issued again during an exit.
    row: Option<u32>,
}

/// A boundary in the order. It stays at a key while entries come and go, counting those up to it,
/// so bringing it back to a position costs only the difference.
struct Cut<K> {
    /// The greatest entry before the boundary, or a value where one was.
    last: Option<Entry<K>>,
    position: usize,
}

impl<K: Ord + Clone> Cut<K> {
    fn follows(&self, entry: &Entry<K>) -> bool {
        self.last.as_ref().is_some_and(|last| entry <= last)
    }

    fn move_to(&mut self, position: usize, order: &BTreeSet<Entry<K>>, crossed: &mut Vec<Entity>) {
        let position = position.min(order.len());
        if position > self.position {
            let after = order.range((self.last.as_ref().map_or(Unbounded, Excluded), Unbounded));
            self.last =
                after.take(position - self.position).inspect(|entry| crossed.push(entry.entity)).last().cloned();
        } else if let Some(last) = self.last.as_ref().filter(|_| position < self.position) {
            let mut before = order.range(..=last).rev();
            crossed.extend(before.by_ref().take(self.position - position).map(|entry| entry.entity));
            self.last = before.next().cloned();
        }
        self.position = position;
    }
}

/// The matching entities in order, and the window's start and end among them.
struct Window<K> {
    order: BTreeSet<Entry<K>>,
    cuts: [Cut<K>; 2],
}

pub(super) struct Sorted<K> {
    key_of: Reading<K>,
    entries: HashMap<Entity, Entry<K>>,
    window: Option<Window<K>>,
    /// The mounted rows, by row and in order.
    seats: PerRow<Option<Entry<K>>>,
    seating: BTreeSet<Entry<K>>,
}

impl<K> Sorted<K> {
    pub(super) fn new(key_of: Reading<K>) -> Self {
        Self { key_of, entries: HashMap::new(), window: None, seats: PerRow::default(), seating: BTreeSet::new() }
    }
}

impl<K: Ord + Clone> Ranking for Sorted<K> {
    fn update<'w>(&mut self, world: &'w World, scope: &mut Scope<'w>, entity: Entity, matches: bool) -> bool {
        let key = matches.then(|| (self.key_of)(world, scope, entity)).flatten();
        let entry = key.map(|key| Entry { key, entity, row: None });
        if self.entries.get(&entity) == entry.as_ref() {
            return false;
        }
        if let (Some(old), Some(Window { order, cuts })) = (self.entries.remove(&entity), &mut self.window) {
            cuts.iter_mut().filter(|cut| cut.follows(&old)).for_each(|cut| cut.position -= 1);
            order.remove(&old);
        }
        if let Some(new) = entry {
            if let Some(Window { order, cuts }) = &mut self.window {
                cuts.iter_mut().filter(|cut| cut.follows(&new)).for_each(|cut| cut.position += 1);
                order.insert(new.clone());
            }
            self.entries.insert(entity, new);
        }
        true
    }

    fn slide(&mut self, positions: Option<Range<usize>>, crossed: &mut Vec<Entity>) {
        let Some(positions) = positions else { return };
        let Window { order, cuts: [start, end] } = self.window.get_or_insert_with(|| {
            // Not `collect`, which would bring a sort's code into every small page.
            let mut order = BTreeSet::new();
            order.extend(self.entries.values().cloned());
            Window { order, cuts: [(); 2].map(|()| Cut { last: None, position: 0 }) }
        });
        start.move_to(positions.start, order, crossed);
        end.move_to(positions.end, order, crossed);
    }

    fn shows(&self, entity: Entity) -> bool {
        let Some(entry) = self.entries.get(&entity) else { return false };
        self.window.as_ref().is_none_or(|Window { cuts: [start, end], .. }| !start.follows(entry) && end.follows(entry))
    }

    fn seat(&mut self, row: u32, entity: Entity) {
        self.unseat(row);
        let seat = self.entries.get(&entity).map(|entry| Entry { row: Some(row), ..entry.clone() });
        self.seating.extend(seat.clone());
        *self.seats.at(row) = seat;
    }

    fn unseat(&mut self, row: u32) {
        if let Some(seat) = self.seats.at(row).take() {
            self.seating.remove(&seat);
        }
    }

    fn after(&self, row: u32) -> Option<u32> {
        self.seating.range((Excluded(self.seats.get(row)?.as_ref()?), Unbounded)).next()?.row
    }
}
