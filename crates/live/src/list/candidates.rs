//! Which entities each of a description's lists chooses from.

use std::collections::BTreeSet;

use mirrorset_ecs::Entity;

use super::row_fn::OwnerScope;
use crate::collections::{Map, PerRow, Row, RowSet, shrink};
use crate::entity_set::{EntitySet, SetFollower};
use crate::input::Reading;

/// Lists are named by their owners' rows.
pub(super) trait Candidates {
    /// Visits each of the `current` lists that has an entity in a row of the world.
    fn for_each_list(&self, row: Row, current: &RowSet, visit: &mut dyn FnMut(Row, Entity));

    /// Sets the entity that every list has in a row, and returns the one that was there.
    fn replace(&mut self, _row: Row, entity: Option<Entity>) -> Option<Entity> {
        entity
    }

    /// Adds the entities that a list's owner brings or takes, each with whether it came.
    fn read_owner(&mut self, _list: Row, _owner: &mut OwnerScope<'_>, _membership: &mut Vec<(Entity, bool)>) {}

    /// Has a list start from nothing, and returns those that it has without asking its owner.
    fn restart(&mut self, list: Row) -> Vec<(Entity, bool)>;

    fn close(&mut self, _list: Row) {}
}

/// The same for every list: the matches of a query.
#[derive(Default)]
pub(super) struct Shared {
    entities: PerRow<Option<Entity>>,
    rows: RowSet,
}

impl Candidates for Shared {
    fn for_each_list(&self, row: Row, current: &RowSet, visit: &mut dyn FnMut(Row, Entity)) {
        if let Some(&Some(entity)) = self.entities.get(row) {
            current.iter().for_each(|list| visit(list, entity));
        }
    }

    fn replace(&mut self, row: Row, entity: Option<Entity>) -> Option<Entity> {
        if entity.is_some() {
            self.rows.insert(row);
            return std::mem::replace(self.entities.at(row), entity);
        }
        self.rows.remove(row);
        let former = self.entities.get_mut(row)?.take();
        if self.rows.is_empty() {
            self.entities.trim(0);
        }
        former
    }

    fn restart(&mut self, _: Row) -> Vec<(Entity, bool)> {
        self.rows.iter().filter_map(|row| Some(((*self.entities.get(row)?)?, true))).collect()
    }
}

/// For each list, the set that its owner gives.
pub(super) struct Sets {
    set_of: Reading<EntitySet>,
    sets: Map<Row, SetFollower>,
    /// The lists that have an entity in each row of the world. A set may hold a dead entity beside its successor.
    holders: BTreeSet<(Row, Option<(Row, Entity)>)>,
}

impl Sets {
    pub(super) fn new(set_of: Reading<EntitySet>) -> Self {
        Self { set_of, sets: Map::default(), holders: BTreeSet::new() }
    }
}

impl Candidates for Sets {
    fn for_each_list(&self, row: Row, _: &RowSet, visit: &mut dyn FnMut(Row, Entity)) {
        let holders = self.holders.range((row, None)..).take_while(|holder| holder.0 == row);
        holders.filter_map(|holder| holder.1).for_each(|(list, entity)| visit(list, entity));
    }

    fn read_owner(&mut self, list: Row, owner: &mut OwnerScope<'_>, membership: &mut Vec<(Entity, bool)>) {
        let set = owner.read(&self.set_of).unwrap_or_default();
        self.sets.entry(list).or_default().follow(&set, |entity, is_member| {
            let holder = (Row::of(entity), Some((list, entity)));
            _ = if is_member { self.holders.insert(holder) } else { self.holders.remove(&holder) };
            membership.extend((entity != Entity::DANGLING).then_some((entity, is_member)));
        });
    }

    fn restart(&mut self, list: Row) -> Vec<(Entity, bool)> {
        self.close(list);
        Vec::new()
    }

    fn close(&mut self, list: Row) {
        for entity in self.sets.remove(&list).into_iter().flat_map(|set| set.members) {
            self.holders.remove(&(Row::of(entity), Some((list, entity))));
        }
        shrink(&mut self.sets);
    }
}
