use std::collections::HashSet;

use mirrorset_ecs::{Entity, Source, SourceReader, World};

use super::due_entities::Changes;
use super::{Dependencies, Filter, Reach, Watch};
use crate::courier::{Topic, Triggers};

#[derive(Clone, Copy, Debug)]
pub(crate) struct WatchId(usize);

/// The number of entities that match a filter.
pub(crate) struct Tally {
    pub(crate) filter: Filter,
    pub(crate) members: HashSet<Entity>,
    watch: WatchId,
    dependents: Vec<WatchId>,
}

/// One reader, shared by all in the view that depend on its source.
struct Feed {
    reader: SourceReader,
    subscribers: Vec<(WatchId, Reach)>,
}

#[derive(Default)]
pub(crate) struct Watchers {
    feeds: Vec<Feed>,
    watches: Vec<Watch>,
    tallies: Vec<Tally>,
    has_new_tallies: bool,
    node_followers: Vec<WatchId>,
    changes: Changes,
    matches: Vec<bool>,
}

impl Watchers {
    /// A watch that hears of changes from now on, and maybe some from before.
    pub(crate) fn add(&mut self, world: &mut World, dependencies: &Dependencies, topic: Option<Topic>) -> WatchId {
        let id = WatchId(self.watches.len());
        self.watches.push(Watch::new(dependencies, topic));
        for &(source, reach) in &dependencies.sources {
            self.feed(world, source).subscribers.push((id, reach));
        }
        for &filter in &dependencies.counts {
            self.tally(world, filter).dependents.push(id);
        }
        if dependencies.nodes {
            self.node_followers.push(id);
        }
        id
    }

    #[inline]
    pub(crate) fn get(&mut self, id: WatchId) -> (&mut Watch, &[Tally]) {
        (&mut self.watches[id.0], &self.tallies)
    }

    pub(crate) fn tallies(&self) -> &[Tally] {
        &self.tallies
    }

    /// Reads every source, and says whether any had changed.
    #[inline]
    pub(crate) fn observe(&mut self, world: &World, triggers: &mut Option<Box<dyn Triggers>>) -> bool {
        let mut changed = false;
        for Feed { reader, subscribers } in self.feeds.iter_mut().filter(|feed| !feed.reader.is_idle(world)) {
            let changes = reader.read(world);
            if changes.clone().next().is_none() {
                continue;
            }
            changed = true;
            if triggers.is_none() && subscribers.iter().all(|(id, _)| self.watches[id.0].asleep) {
                continue;
            }
            self.changes.refill(changes);
            for &(id, reach) in &*subscribers {
                let watch = &mut self.watches[id.0];
                let known = watch.due.len();
                if watch.asleep && triggers.is_none() {
                    continue;
                }
                watch.note(reach, &self.changes);
                if let (Some(triggers), Some(topic)) = (&mut *triggers, watch.topic) {
                    let (source, everyone) = (reader.source(), (reach == Reach::Global).then_some(&Entity::DANGLING));
                    watch.due[known..].iter().chain(everyone).for_each(|&entity| triggers.note(topic, entity, source));
                }
            }
        }
        if std::mem::take(&mut self.has_new_tallies) || changed && !self.tallies.is_empty() {
            self.recount(world, triggers);
        }
        changed
    }

    /// Makes due whatever refers to the nodes of these entities.
    pub(crate) fn note_renoded(&mut self, entities: &[Entity]) {
        for id in &self.node_followers {
            self.watches[id.0].note_targets(entities);
        }
    }

    fn recount(&mut self, world: &World, triggers: &mut Option<Box<dyn Triggers>>) {
        for Tally { filter, members, watch, dependents } in &mut self.tallies {
            let (before, Watch { due, all_due, .. }) = (members.len(), &mut self.watches[watch.0]);
            if std::mem::take(all_due) {
                (filter.collect)(world, due);
            }
            self.matches.clear();
            (filter.test)(world, due, &mut self.matches);
            for (entity, &matches) in due.drain(..).zip(&self.matches) {
                _ = if matches { members.insert(entity) } else { members.remove(&entity) };
            }
            for id in dependents.iter().filter(|_| members.len() != before) {
                let dependent = &mut self.watches[id.0];
                dependent.all_due = true;
                if let (Some(triggers), Some(topic)) = (&mut *triggers, dependent.topic) {
                    (filter.access)().iter().for_each(|access| triggers.note(topic, Entity::DANGLING, access.source));
                }
            }
        }
    }

    fn feed(&mut self, world: &mut World, source: Source) -> &mut Feed {
        let position = self.feeds.iter().position(|feed| feed.reader.source() == source).unwrap_or_else(|| {
            self.feeds.push(Feed { reader: reader_from_now(world, source), subscribers: Vec::new() });
            self.feeds.len() - 1
        });
        &mut self.feeds[position]
    }

    fn tally(&mut self, world: &mut World, filter: Filter) -> &mut Tally {
        let position = self.tallies.iter().position(|tally| tally.filter.id == filter.id).unwrap_or_else(|| {
            let mut dependencies = Dependencies::default();
            dependencies.add_filter(filter);
            let watch = self.add(world, &dependencies, None);
            // It counts at the next push, since a reader that it shares gives the changes since the last.
            (self.watches[watch.0].all_due, self.has_new_tallies) = (true, true);
            self.tallies.push(Tally { filter, members: HashSet::new(), watch, dependents: Vec::new() });
            self.tallies.len() - 1
        });
        &mut self.tallies[position]
    }
}

/// A reader that skips all that exists, which a new rule finds by a query instead.
pub(crate) fn reader_from_now(world: &mut World, source: Source) -> SourceReader {
    let mut reader = world.source_reader(source);
    drop(reader.try_read(world));
    reader
}
