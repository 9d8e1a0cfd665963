use std::collections::{BTreeSet, HashMap};
use std::ops::Bound::{Excluded, Unbounded};
use std::ops::Range;

use mirrorset_ecs::{Entity, World};

use super::declaration::Reading;
use crate::input::Scope;

/// A rule's entities in the order of a key, and the window over them.
pub(crate) trait Ranking {
    /// Reads the key of an entity that matches, or drops one that does not. Says whether that changed
    /// its entry.
    fn update<'w>(&mut self, world: &'w World, scope: &mut Scope<'w>, entity: Entity, matches: bool) -> bool;

    /// Brings the window to these positions, and appends every entity that crossed one of its ends.
    fn slide(&mut self, window: Option<Range<usize>>, crossed: &mut Vec<Entity>);

    fn shows(&self, entity: Entity) -> bool;

    /// Gives the spot of an entity's row its place among the mounted ones, by the key that it has now.
    /// A row keeps that place through its exit, when its entity may have another key or none.
    fn seat(&mut self, spot: u32, entity: Entity);

    fn unseat(&mut self, spot: u32);

    /// The next spot that is seated.
    fn after(&self, spot: u32) -> Option<u32>;
}

/// A boundary in the order. It stays at a key while entries come and go, counting those up to it,
/// so bringing it back to a position costs only the difference.
struct Cut<K> {
    /// The greatest entry before the boundary, or a value where one was.
    last: Option<(K, Entity)>,
    position: usize,
}

impl<K: Ord + Clone> Cut<K> {
    fn follows(&self, entry: &(K, Entity)) -> bool {
        self.last.as_ref().is_some_and(|last| entry <= last)
    }

    fn move_to(&mut self, position: usize, order: &BTreeSet<(K, Entity)>, crossed: &mut Vec<Entity>) {
        let position = position.min(order.len());
        if position > self.position {
            let after = order.range((self.last.as_ref().map_or(Unbounded, Excluded), Unbounded));
            self.last = after.take(position - self.position).inspect(|entry| crossed.push(entry.1)).last().cloned();
        } else if let Some(last) = self.last.as_ref().filter(|_| position < self.position) {
            let mut before = order.range(..=last).rev();
            crossed.extend(before.by_ref().take(self.position - position).map(|entry| entry.1));
            self.last = before.next().cloned();
        }
        self.position = position;
    }
}

/// A key, its entity, and the first spot of that entity's row.
type Seat<K> = (K, Entity, u32);

pub(super) struct Sorted<K> {
    key_of: Reading<K>,
    entries: HashMap<Entity, (K, Entity)>,
    order: BTreeSet<(K, Entity)>,
    /// The start and end of the window, if there is one.
    cuts: Option<[Cut<K>; 2]>,
    /// The mounted rows, by spot and in order.
    seats: HashMap<u32, Seat<K>>,
    seating: BTreeSet<Seat<K>>,
}

impl<K> Sorted<K> {
    pub(super) fn new(key_of: Reading<K>) -> Self {
        let (entries, order, seats, seating) = Default::default();
        Self { key_of, entries, order, cuts: None, seats, seating }
    }
}

impl<K: Ord + Clone> Sorted<K> {
    fn in_window(&self, entry: &(K, Entity)) -> bool {
        self.cuts.as_ref().is_none_or(|[start, end]| !start.follows(entry) && end.follows(entry))
    }
}

impl<K: Ord + Clone> Ranking for Sorted<K> {
    fn update<'w>(&mut self, world: &'w World, scope: &mut Scope<'w>, entity: Entity, matches: bool) -> bool {
        let entry = matches.then(|| (self.key_of)(world, scope, entity)).flatten().map(|key| (key, entity));
        if self.entries.get(&entity) == entry.as_ref() {
            return false;
        }
        if let Some(old) = self.entries.remove(&entity) {
            self.cuts.iter_mut().flatten().filter(|cut| cut.follows(&old)).for_each(|cut| cut.position -= 1);
            self.order.remove(&old);
        }
        if let Some(new) = entry {
            self.cuts.iter_mut().flatten().filter(|cut| cut.follows(&new)).for_each(|cut| cut.position += 1);
            self.order.insert(new.clone());
            self.entries.insert(entity, new);
        }
        true
    }

    fn slide(&mut self, window: Option<Range<usize>>, crossed: &mut Vec<Entity>) {
        let Some(window) = window else { return };
        let [start, end] = self.cuts.get_or_insert_with(|| [(); 2].map(|()| Cut { last: None, position: 0 }));
        start.move_to(window.start, &self.order, crossed);
        end.move_to(window.end, &self.order, crossed);
    }

    fn shows(&self, entity: Entity) -> bool {
        self.entries.get(&entity).is_some_and(|entry| self.in_window(entry))
    }

    fn seat(&mut self, spot: u32, entity: Entity) {
        self.unseat(spot);
        if let Some((key, _)) = self.entries.get(&entity) {
            self.seating.insert((key.clone(), entity, spot));
            self.seats.insert(spot, (key.clone(), entity, spot));
        }
    }

    fn unseat(&mut self, spot: u32) {
        if let Some(seat) = self.seats.remove(&spot) {
            self.seating.remove(&seat);
        }
    }

    fn after(&self, spot: u32) -> Option<u32> {
        self.seating.range((Excluded(self.seats.get(&spot)?), Unbounded)).next().map(|&(.., next)| next)
    }
}
