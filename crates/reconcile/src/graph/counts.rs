//! The number of entities that match a filter, kept up from changes.

use std::any::TypeId;

use mirrorset_ecs::World;

use super::{Causes, Dependent, DependentId, Filter};
use crate::collections::RowSet;

struct Count {
    filter: Filter,
    members: RowSet,
    /// Hears of the entities whose match may have changed.
    watcher: DependentId,
    readers: Vec<DependentId>,
}

#[derive(Default)]
pub(crate) struct Counts {
    all: Vec<Count>,
}

impl Counts {
    pub(super) fn of(&self, filter: TypeId) -> Option<usize> {
        self.all.iter().find(|count| count.filter.id == filter).map(|count| count.members.len())
    }

    /// A new count is made at the next push, since a reader that it shares gives the changes since the last.
    pub(super) fn add(&mut self, filter: Filter, watcher: DependentId) {
        self.all.push(Count { filter, members: RowSet::default(), watcher, readers: Vec::new() });
    }

    pub(super) fn add_reader(&mut self, filter: TypeId, reader: DependentId) {
        self.all.iter_mut().filter(|count| count.filter.id == filter).for_each(|count| count.readers.push(reader));
    }

    #[inline]
    pub(super) fn update(&mut self, world: &World, dependents: &mut [Dependent], causes: &mut Option<Box<dyn Causes>>) {
        for Count { filter, members, watcher, readers } in &mut self.all {
            let (before, watcher) = (members.len(), &mut dependents[watcher.0]);
            if watcher.all_due {
                (filter.find_all)(world, members);
            } else if watcher.is_due() {
                members.remove_all(&watcher.due);
                (filter.find_among)(world, &watcher.due, members);
            }
            watcher.finish();
            for reader in readers.iter().filter(|_| members.len() != before) {
                let reader = &mut dependents[reader.0];
                reader.all_due = true;
                if let (Some(causes), Some(topic)) = (&mut *causes, reader.topic) {
                    (filter.access)().iter().for_each(|access| causes.note(topic, None, access.source));
                }
            }
        }
    }
}
