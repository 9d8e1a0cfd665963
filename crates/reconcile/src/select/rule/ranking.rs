//! A rule's entities in the order of its keys, and the window over them.

use std::any::Any;
use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::ops::Bound::{Excluded, Unbounded};
use std::ops::Range;
use std::rc::Rc;

use mirrorset_ecs::{Entity, World};

use super::Reading;
use crate::collections::{Map, Row, RowSet};
use crate::graph::Scope;

/// Entities are named by their rows in the world, and instances by theirs in the rule's table.
pub(crate) trait Ranking {
    /// Reads the keys of what matches in a row, or drops the row if nothing does. Says whether that changed its entry.
    fn update<'w>(
        &mut self,
        world: &'w World,
        scope: &mut Scope<'w>,
        row: Row,
        matched: Option<Option<Entity>>,
    ) -> bool;

    /// Brings the window to these positions, and adds every entity that crossed one of its ends.
    fn slide(&mut self, positions: Range<usize>, crossed: &mut RowSet);

    fn shows(&self, entity: Row) -> bool;

    /// Ranks an instance by the keys that its entity has now. It keeps that rank through an exit, when its entity may
    /// have other keys or none.
    fn add_instance(&mut self, instance: Row, entity: Row);

    fn remove_instance(&mut self, instance: Row);

    /// The next instance.
    fn after(&self, instance: Row) -> Option<Row>;
}

/// One call to `sort`, without its key's type.
pub(crate) trait SortKey {
    /// A ranking in which this key leads.
    fn new_ranking(&self, tie_breakers: Vec<Rc<dyn SortKey>>, has_window: bool) -> Box<dyn Ranking>;

    fn read<'w>(&self, world: &'w World, scope: &mut Scope<'w>, entity: Option<Entity>) -> TieBreaker;
}

impl<K: Ord + Clone + 'static> SortKey for Reading<K> {
    fn new_ranking(&self, tie_breakers: Vec<Rc<dyn SortKey>>, has_window: bool) -> Box<dyn Ranking> {
        let window = has_window.then(|| Window { order: BTreeSet::new(), cuts: [(); 2].map(|()| Cut::at_start()) });
        let (entries, instances, instance_order) = Default::default();
        Box::new(Sorted { key_of: self.clone(), tie_breakers, entries, window, instances, instance_order })
    }

    fn read<'w>(&self, world: &'w World, scope: &mut Scope<'w>, entity: Option<Entity>) -> TieBreaker {
        let key = self(world, scope, entity);
        // An entity that lacks the key comes last.
        TieBreaker(Rc::new((key.is_none(), key)))
    }
}

trait AnyOrd: Any {
    fn compare(&self, other: &dyn Any) -> Ordering;
}

impl<K: Ord + Any> AnyOrd for K {
    fn compare(&self, other: &dyn Any) -> Ordering {
        self.cmp(other.downcast_ref().expect("one key has one type"))
    }
}

/// The value of a key that does not lead.
#[derive(Clone)]
pub(crate) struct TieBreaker(Rc<dyn AnyOrd>);

impl Ord for TieBreaker {
    fn cmp(&self, other: &Self) -> Ordering {
        (*self.0).compare(&*other.0)
    }
}

impl PartialOrd for TieBreaker {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for TieBreaker {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for TieBreaker {}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Entry<K> {
    key: K,
    tie_breakers: Box<[TieBreaker]>,
    entity: Option<Entity>,
    /// Only an instance's entry has one. An id can have two, if it is issued again during an exit.
    instance: Option<Row>,
}

/// A boundary in the order. It stays at a key while entries come and go, counting those up to it, so bringing it back
/// to a position costs only the difference.
struct Cut<K> {
    /// The greatest entry before the boundary, or a value where one was.
    last: Option<Entry<K>>,
    position: usize,
}

impl<K: Ord + Clone> Cut<K> {
    fn at_start() -> Self {
        Self { last: None, position: 0 }
    }

    fn follows(&self, entry: &Entry<K>) -> bool {
        self.last.as_ref().is_some_and(|last| entry <= last)
    }

    fn move_to(&mut self, position: usize, order: &BTreeSet<Entry<K>>, crossed: &mut RowSet) {
        let position = position.min(order.len());
        let mut cross = |entry: &Entry<K>| crossed.insert(Row::of(entry.entity));
        if position > self.position {
            let after = order.range((self.last.as_ref().map_or(Unbounded, Excluded), Unbounded));
            self.last = after.take(position - self.position).inspect(|entry| cross(entry)).last().cloned();
        } else if let Some(last) = self.last.as_ref().filter(|_| position < self.position) {
            let mut before = order.range(..=last).rev();
            before.by_ref().take(self.position - position).for_each(cross);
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

struct Sorted<K> {
    key_of: Reading<K>,
    tie_breakers: Vec<Rc<dyn SortKey>>,
    entries: Map<Row, Entry<K>>,
    window: Option<Window<K>>,
    instances: Map<Row, Entry<K>>,
    instance_order: BTreeSet<Entry<K>>,
}

/// Removes an entry, and gives back the memory of a map that has lost most of them.
fn take<K>(entries: &mut Map<Row, Entry<K>>, row: Row) -> Option<Entry<K>> {
    entries.shrink_to(4 * entries.len() + 1024);
    entries.remove(&row)
}

impl<K: Ord + Clone> Ranking for Sorted<K> {
    fn update<'w>(
        &mut self,
        world: &'w World,
        scope: &mut Scope<'w>,
        row: Row,
        matched: Option<Option<Entity>>,
    ) -> bool {
        let entry = matched.and_then(|entity| {
            let key = (self.key_of)(world, scope, entity)?;
            let tie_breakers = self.tie_breakers.iter().map(|key| key.read(world, scope, entity)).collect();
            Some(Entry { key, tie_breakers, entity, instance: None })
        });
        if self.entries.get(&row) == entry.as_ref() {
            return false;
        }
        if let (Some(old), Some(Window { order, cuts })) = (take(&mut self.entries, row), &mut self.window) {
            cuts.iter_mut().filter(|cut| cut.follows(&old)).for_each(|cut| cut.position -= 1);
            order.remove(&old);
        }
        if let Some(new) = entry {
            if let Some(Window { order, cuts }) = &mut self.window {
                cuts.iter_mut().filter(|cut| cut.follows(&new)).for_each(|cut| cut.position += 1);
                order.insert(new.clone());
            }
            self.entries.insert(row, new);
        }
        true
    }

    fn slide(&mut self, positions: Range<usize>, crossed: &mut RowSet) {
        if let Some(Window { order, cuts: [start, end] }) = &mut self.window {
            start.move_to(positions.start, order, crossed);
            end.move_to(positions.end, order, crossed);
        }
    }

    fn shows(&self, entity: Row) -> bool {
        let Some(entry) = self.entries.get(&entity) else { return false };
        self.window.as_ref().is_none_or(|Window { cuts: [start, end], .. }| !start.follows(entry) && end.follows(entry))
    }

    fn add_instance(&mut self, instance: Row, entity: Row) {
        self.remove_instance(instance);
        let entry = Entry { instance: Some(instance), ..self.entries[&entity].clone() };
        self.instance_order.insert(entry.clone());
        self.instances.insert(instance, entry);
    }

    fn remove_instance(&mut self, instance: Row) {
        if let Some(entry) = take(&mut self.instances, instance) {
            self.instance_order.remove(&entry);
        }
    }

    fn after(&self, instance: Row) -> Option<Row> {
        self.instance_order.range((Excluded(self.instances.get(&instance)?), Unbounded)).next()?.instance
    }
}
