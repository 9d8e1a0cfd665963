//! What depends on what: turns the world's changes into the rows that are due, for each thing that reads them.

mod causes;
mod counts;
mod dependencies;
mod dependent;
mod input;
mod links;

use std::ops::{Index, IndexMut};

pub(crate) use causes::{Causes, Topic, new_causes};
pub(crate) use counts::Counts;
pub use dependencies::Dependencies;
pub(crate) use dependencies::{Filter, Need, Notice, Reach};
pub(crate) use dependent::{Dependent, Domain, note_reached};
#[cfg(feature = "transform")]
pub(crate) use input::Read;
pub use input::{Count, Exiting, Input, Item, Link, Res, Via};
pub(crate) use input::{Scope, dependencies_of};
pub(crate) use links::Target;
use mirrorset_ecs::{Source, SourceReader, World};

use crate::collections::{RowSet, Scratch};
use crate::tree::Tree;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct DependentId(usize);

/// One reader, shared by all in the view that depend on its source.
struct Feed {
    reader: SourceReader,
    subscribers: Vec<(DependentId, Reach, Notice)>,
}

#[derive(Default)]
pub(crate) struct Graph {
    feeds: Vec<Feed>,
    dependents: Vec<Dependent>,
    counts: Counts,
    /// The dependents that follow links.
    followers: Vec<DependentId>,
    /// Memory to lend to a scope.
    reached: Vec<Target>,
}

impl Graph {
    pub(crate) fn next_id(&self) -> DependentId {
        DependentId(self.dependents.len())
    }

    /// A dependent for which everything is due. It hears of changes from now on, and maybe of some from before.
    pub(crate) fn add(
        &mut self,
        world: &mut World,
        dependencies: &Dependencies,
        domain: Domain,
        topic: Option<Topic>,
    ) -> DependentId {
        let id = self.next_id();
        let links = dependencies.link_index.map(|new| new());
        self.followers.extend(links.is_some().then_some(id));
        self.dependents.push(Dependent { due: RowSet::default(), all_due: true, is_new: true, links, domain, topic });
        for &(source, reach, notice) in &dependencies.sources {
            self.feed(world, source).subscribers.push((id, reach, notice));
        }
        for &filter in &dependencies.counts {
            if self.counts.of(filter.id).is_none() {
                let mut matching = Dependencies::default();
                matching.add_filter(filter);
                let watcher = self.add(world, &matching, Domain::Entities, None);
                self.counts.add(filter, watcher);
            }
            self.counts.add_reader(filter.id, id);
        }
        id
    }

    /// Reads every source, and says whether any had changed. It runs none of the user's code.
    #[inline]
    pub(crate) fn observe(&mut self, world: &World, tree: &Tree, causes: &mut Option<Box<dyn Causes>>) -> bool {
        let mut changed = false;
        for feed in self.feeds.iter_mut().filter(|feed| !feed.reader.is_idle(world)) {
            changed |= feed.read(world, tree, &mut self.dependents, causes);
        }
        changed
    }

    /// Comes after [`Graph::observe`], and before any input is read.
    #[inline]
    pub(crate) fn update_counts(&mut self, world: &World, causes: &mut Option<Box<dyn Causes>>) {
        self.counts.update(world, &mut self.dependents, causes);
    }

    /// Makes due the references to the nodes that have come or gone.
    #[inline]
    pub(crate) fn observe_nodes(&mut self, tree: &mut Tree) {
        let Some(mut retargeted) = tree.work.retargeted.take() else { return };
        for target in retargeted.iter().flat_map(|&at| Target::naming(tree, at)) {
            self.followers.iter().for_each(|id| self.dependents[id.0].mark_followers(target));
        }
        retargeted.release();
        tree.work.retargeted = Some(retargeted);
    }

    /// Forgets what the instances that have been unmounted had reached.
    #[inline]
    pub(crate) fn forget_unmounted(&mut self, tree: &Tree) {
        for id in &self.followers {
            if let Dependent { domain: Domain::Instances(plan), links: Some(links), .. } = &mut self.dependents[id.0] {
                tree[*plan].unmounted.iter().for_each(|row| links.set(row, &[]));
            }
        }
    }

    /// A dependent, with what it takes to make a [`Scope`] for its inputs.
    #[inline]
    pub(crate) fn open(&mut self, id: DependentId) -> (&mut Dependent, &Counts, &mut Vec<Target>) {
        (&mut self.dependents[id.0], &self.counts, &mut self.reached)
    }

    fn feed(&mut self, world: &mut World, source: Source) -> &mut Feed {
        let position = self.feeds.iter().position(|feed| feed.reader.source() == source).unwrap_or_else(|| {
            self.feeds.push(Feed { reader: reader_from_now(world, source), subscribers: Vec::new() });
            self.feeds.len() - 1
        });
        &mut self.feeds[position]
    }
}

impl Feed {
    #[inline(never)]
    fn read(
        &mut self,
        world: &World,
        tree: &Tree,
        dependents: &mut [Dependent],
        causes: &mut Option<Box<dyn Causes>>,
    ) -> bool {
        let source = self.reader.source();
        self.reader.read_touched(world, |changes| {
            for &(id, reach, notice) in &self.subscribers {
                dependents[id.0].mark(tree, changes, reach, notice);
                if let Some(causes) = causes {
                    dependents[id.0].note_causes((world, tree), changes, (source, reach, notice), &mut **causes);
                }
            }
        })
    }
}

impl Index<DependentId> for Graph {
    type Output = Dependent;

    #[inline]
    fn index(&self, id: DependentId) -> &Dependent {
        &self.dependents[id.0]
    }
}

impl IndexMut<DependentId> for Graph {
    #[inline]
    fn index_mut(&mut self, id: DependentId) -> &mut Dependent {
        &mut self.dependents[id.0]
    }
}

/// A reader that skips all that exists, which a new rule finds by a query instead.
pub(crate) fn reader_from_now(world: &mut World, source: Source) -> SourceReader {
    let mut reader = world.source_reader(source);
    reader.read_touched(world, |_| {});
    reader
}
