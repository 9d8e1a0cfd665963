//! What depends on what: turns changes into the rows that are due, for each thing that reads them.

mod dependencies;
mod dependent;
mod links;
mod scope;
mod upstream;

use std::ops::{Index, IndexMut};
use std::sync::Arc;

pub use dependencies::{Dependencies, Filter, Need, Notice, Reach};
pub use dependent::{Changes, Dependent, Domain, Links, note_reached};
pub use links::{Place, Target};
use mirrorset_ecs::{Source, SourceReader, World};
pub use scope::{Scope, ViewState};
pub use upstream::Declaration;
pub(crate) use upstream::{Delta, Upstream};

use crate::collections::{RowSet, Scratch, Slab};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DependentId(usize);

/// What has changed.
#[derive(Clone, Copy)]
pub enum Origin {
    World(Source),
    Derived(Declaration),
}

/// What a view adds to [`Graph::observe`].
pub trait Observer {
    /// Makes due the instances that these entities have in a table.
    fn mark_instances(&mut self, _table: u32, _due: &mut RowSet, _changes: Changes<'_>, _notice: Notice) {}

    /// Hears of a change that a dependent has been told of.
    fn note(&mut self, _dependent: (DependentId, &Dependent), _changes: Changes<'_>, _how: (Origin, Reach, Notice)) {}
}

impl Observer for () {}

/// One reader, shared by all in the graph that depend on its source.
struct Feed<R> {
    reader: R,
    subscribers: Vec<(DependentId, Reach, Notice)>,
}

struct DerivedCursor {
    declaration: Declaration,
    value: Arc<dyn Upstream>,
    position: u64,
}

#[derive(Default)]
pub struct Graph {
    feeds: Vec<Feed<SourceReader>>,
    derived_feeds: Vec<Feed<DerivedCursor>>,
    /// The derived values that it reads at any distance, each after those that it reads itself.
    pub(crate) upstream: Vec<Arc<dyn Upstream>>,
    dependents: Slab<Dependent>,
    /// The dependents that follow links.
    followers: Vec<DependentId>,
    /// Memory to lend to a scope.
    reached: Vec<Target>,
    delta: Delta,
}

impl Graph {
    /// A dependent for which everything is due. It hears of changes from now on, and maybe of some from before.
    pub fn add(&mut self, world: &mut World, dependencies: &Dependencies, domain: Domain) -> DependentId {
        let links = dependencies.link_index.map(|new| new());
        let dependent = Dependent { due: RowSet::default(), all_due: true, is_new: true, links, domain };
        let id = DependentId(self.dependents.insert(dependent));
        self.followers.extend(dependencies.link_index.map(|_| id));
        for &(source, reach, notice) in &dependencies.sources {
            let feed = find_or_add(&mut self.feeds, |it| it.source() == source, || reader_from_now(world, source));
            feed.subscribers.push((id, reach, notice));
        }
        for &(declaration, reach) in &dependencies.derived {
            let start = || DerivedCursor { declaration, value: (declaration.install)(world), position: 0 };
            let feed = find_or_add(&mut self.derived_feeds, |it| it.declaration.id == declaration.id, start);
            feed.subscribers.push((id, reach, Notice::Writes));
            list_upstream(&mut self.upstream, &feed.reader.value);
        }
        id
    }

    /// Drops a dependent, and the readers and derived values that only it needed.
    pub fn remove(&mut self, id: DependentId) {
        self.dependents.remove(id.0);
        self.followers.retain(|&follower| follower != id);
        unsubscribe(&mut self.feeds, id);
        unsubscribe(&mut self.derived_feeds, id);
        self.upstream.clear();
        self.derived_feeds.iter().for_each(|feed| list_upstream(&mut self.upstream, &feed.reader.value));
    }

    /// Brings up to date every derived value that it reads. This comes before [`Graph::observe`].
    #[inline]
    pub fn refresh(&self, world: &World) {
        self.upstream.iter().for_each(|value| value.refresh(world));
    }

    /// Reads every source, and says whether any had changed. It runs none of the user's closures.
    #[inline]
    pub fn observe(&mut self, world: &World, observer: &mut dyn Observer) -> bool {
        let mut changed = false;
        for feed in self.feeds.iter_mut().filter(|feed| !feed.reader.is_idle(world)) {
            changed |= feed.read(world, &mut self.dependents, observer);
        }
        for feed in &mut self.derived_feeds {
            changed |= feed.read(&mut self.delta, &mut self.dependents, observer);
        }
        changed
    }

    /// Makes due all that have reached a target.
    pub fn mark_followers(&mut self, target: Target) {
        self.followers.iter().for_each(|id| self.dependents[id.0].mark_followers(target));
    }

    /// Forgets what some instances of each table had reached.
    #[inline]
    pub fn forget_instances<'a>(&mut self, rows_of: impl Fn(u32) -> &'a RowSet) {
        for id in &self.followers {
            if let Dependent { domain: Domain::Instances(table), links: Some(links), .. } = &mut self.dependents[id.0] {
                rows_of(*table).iter().for_each(|row| links.set(row, &[]));
            }
        }
    }

    /// A dependent, with what it takes to make a [`Scope`] for its inputs.
    #[inline]
    pub fn open(&mut self, id: DependentId) -> (&mut Dependent, &mut Vec<Target>) {
        (&mut self.dependents[id.0], &mut self.reached)
    }
}

impl Feed<SourceReader> {
    fn read(&mut self, world: &World, dependents: &mut Slab<Dependent>, observer: &mut dyn Observer) -> bool {
        let origin = Origin::World(self.reader.source());
        let has_changes = self.reader.read_touched(world, |changes| {
            tell(&self.subscribers, (origin, Changes::World(changes)), dependents, observer);
        });
        self.reader.release();
        has_changes
    }
}

impl Feed<DerivedCursor> {
    #[inline(never)]
    fn read(&mut self, delta: &mut Delta, dependents: &mut Slab<Dependent>, observer: &mut dyn Observer) -> bool {
        if !self.reader.value.read_changes(&mut self.reader.position, delta) {
            return false;
        }
        let change = (Origin::Derived(self.reader.declaration), Changes::Derived(&delta.entities));
        for &(id, reach, notice) in &self.subscribers {
            delta.hashes.iter().for_each(|&hash| dependents[id.0].mark_followers(Target::Key(hash)));
            tell(&[(id, if delta.everything { Reach::Everyone } else { reach }, notice)], change, dependents, observer);
        }
        delta.everything = false;
        delta.entities.release();
        delta.hashes.release();
        true
    }
}

#[inline(never)]
fn tell(
    subscribers: &[(DependentId, Reach, Notice)],
    (origin, changes): (Origin, Changes<'_>),
    dependents: &mut Slab<Dependent>,
    observer: &mut dyn Observer,
) {
    for &(id, reach, notice) in subscribers {
        let dependent = &mut dependents[id.0];
        if let Some(table) = dependent.mark(changes, reach, notice) {
            observer.mark_instances(table, &mut dependent.due, changes, notice);
        }
        observer.note((id, dependent), changes, (origin, reach, notice));
    }
}

fn find_or_add<R>(feeds: &mut Vec<Feed<R>>, is_it: impl Fn(&R) -> bool, new: impl FnOnce() -> R) -> &mut Feed<R> {
    match feeds.iter().position(|feed| is_it(&feed.reader)) {
        Some(position) => &mut feeds[position],
        None => feeds.push_mut(Feed { reader: new(), subscribers: Vec::new() }),
    }
}

fn unsubscribe<R>(feeds: &mut Vec<Feed<R>>, id: DependentId) {
    feeds.retain_mut(|feed| {
        feed.subscribers.retain(|&(subscriber, ..)| subscriber != id);
        !feed.subscribers.is_empty()
    });
}

fn list_upstream(list: &mut Vec<Arc<dyn Upstream>>, value: &Arc<dyn Upstream>) {
    for value in value.upstream().iter().chain([value]) {
        if !list.iter().any(|known| Arc::ptr_eq(known, value)) {
            list.push(value.clone());
        }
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

/// A reader that skips all that exists, which a new dependent finds by a query instead.
pub fn reader_from_now(world: &mut World, source: Source) -> SourceReader {
    let mut reader = world.source_reader(source);
    reader.read_touched(world, |_| {});
    reader.release();
    reader
}
