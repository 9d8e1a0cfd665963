use std::collections::HashSet;

use mirrorset_ecs::rewind::Report;
use mirrorset_ecs::{Component, DiffReader, Entity, Source, SourceKind, World};

use super::{Copied, Kind, Reversal, Watcher, Writes};

/// Stands for the owner of a resource, so that resources and components share their code.
pub(crate) const NO_OWNER: Entity = Entity::DANGLING;

/// The way to a world's `T`, as a component or as a resource.
pub(crate) struct Values<T> {
    pub(crate) source: Source,
    pub(crate) same: fn(&T, &T) -> bool,
}

impl<T> Clone for Values<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Values<T> {}

impl<T: Component + Clone> Values<T> {
    pub(crate) fn get(self, world: &World, owner: Entity) -> Option<&T> {
        if self.is_resource() { world.resource() } else { world.get(owner) }
    }

    /// Sets or removes each value. Dead owners are passed over.
    pub(crate) fn write(self, world: &mut World, writes: impl IntoIterator<Item = (Entity, Option<T>)>) {
        if self.is_resource() {
            return writes.into_iter().for_each(|(_, value)| match value {
                Some(value) => world.insert_resource(value),
                None => drop(world.remove_resource::<T>()),
            });
        }
        world.put_back(writes);
    }

    /// Makes `wanted`, whose owners are alive and distinct, the only values. Equal ones are not written.
    pub(crate) fn make_only(self, world: &mut World, wanted: &[(Entity, T)]) {
        let differs =
            |(owner, value): &&(Entity, _)| self.get(world, *owner).is_none_or(|present| !(self.same)(present, value));
        let writes = wanted.iter().filter(differs).map(|(owner, value)| (*owner, Some(value.clone())));
        let writes: Vec<_> = writes.collect();
        self.write(world, writes);
        let mut owners = self.collect(world, |owner, _| owner);
        if owners.len() > wanted.len() {
            let wanted: HashSet<_> = wanted.iter().map(|&(owner, _)| owner).collect();
            owners.retain(|owner| !wanted.contains(owner));
            self.write(world, owners.into_iter().map(|owner| (owner, None)));
        }
    }

    fn collect<U>(self, world: &World, pick: impl Fn(Entity, &T) -> U) -> Vec<U> {
        if self.is_resource() {
            return world.resource().map(|value| pick(NO_OWNER, value)).into_iter().collect();
        }
        world.query::<(Entity, &T)>().iter().map(|(owner, value)| pick(owner, value)).collect()
    }

    fn is_resource(self) -> bool {
        self.source.kind() == SourceKind::Resource
    }
}

impl<T: Component + Clone> Kind for Values<T> {
    fn copy(&self, world: &World) -> Box<dyn Copied> {
        Box::new(CopiedValues { values: *self, rows: self.collect(world, |owner, value| (owner, value.clone())) })
    }

    fn watch(&self, world: &mut World) -> Box<dyn Watcher> {
        let reader = if self.is_resource() { world.resource_diff_reader() } else { world.diff_reader() };
        Box::new(ValueWatcher { values: *self, reader, scratch: Vec::new() })
    }
}

struct CopiedValues<T> {
    values: Values<T>,
    rows: Vec<(Entity, T)>,
}

impl<T: Component + Clone> Copied for CopiedValues<T> {
    fn restore(&self, world: &mut World) {
        self.values.make_only(world, &self.rows);
    }
}

struct ValueWatcher<T> {
    values: Values<T>,
    reader: DiffReader<T>,
    /// Grows in place of each step's own list, which can then be allocated once and without slack.
    scratch: Vec<(Entity, Option<T>)>,
}

impl<T: Component + Clone> Watcher for ValueWatcher<T> {
    fn take(&mut self, world: &World, writes: Writes) -> Option<Box<dyn Reversal>> {
        self.scratch.clear();
        self.reader.read(world).for_each(|diff| {
            let is_same = || diff.old.as_ref().zip(diff.new).is_some_and(|(old, new)| (self.values.same)(old, new));
            if writes == Writes::All || !is_same() {
                self.scratch.push((diff.entity, diff.old));
            }
        });
        let former = Vec::from_iter(self.scratch.drain(..));
        (!former.is_empty()).then(|| Box::new(FormerValues { values: self.values, former }) as _)
    }

    fn skip(&mut self, world: &World) {
        drop(self.reader.read(world));
    }
}

struct FormerValues<T> {
    values: Values<T>,
    former: Vec<(Entity, Option<T>)>,
}

impl<T: Component + Clone> Reversal for FormerValues<T> {
    fn report(&self) -> Report {
        (self.values.source, self.former.iter().map(|&(owner, _)| owner).collect())
    }

    fn holders(&self, _: &World) -> Vec<Entity> {
        if self.values.is_resource() { Vec::new() } else { self.report().1 }
    }

    fn apply(self: Box<Self>, world: &mut World) {
        self.values.write(world, self.former);
    }
}
