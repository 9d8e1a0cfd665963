use std::marker::PhantomData;

use mirrorset_ecs::share::{Lease, SharedWorld};
use mirrorset_ecs::{
    AccessMode, Change, ChangeKind, ChangeReader, Component, Diff, DiffReader, Entity, Source, SourceReader, World,
};

use super::Fetch;
use crate::footprint::Footprint;
use crate::report::SystemError;
use crate::time::Time;

const RESERVED: &str = "the schedule keeps writers away from a system's readers";

/// The system's own [`ChangeReader`] of the component `T`. Changes wait until it is read, however
/// many frames the system sits out.
#[derive(Debug)]
pub struct Changes<'a, T> {
    reader: &'a mut ChangeReader<T>,
    lease: &'a Lease<'a>,
}

impl<T: Component> Changes<'_, T> {
    /// As [`ChangeReader::read`].
    pub fn read(&mut self) -> impl Iterator<Item = Change<'_, T>> {
        self.lease.changes(self.reader).expect(RESERVED)
    }
}

/// The system's own [`DiffReader`] of the component `T`: [`Changes`] with old values.
#[derive(Debug)]
pub struct Diffs<'a, T> {
    reader: &'a mut DiffReader<T>,
    lease: &'a Lease<'a>,
}

impl<T: Component + Clone> Diffs<'_, T> {
    /// As [`DiffReader::read`].
    pub fn read(&mut self) -> impl Iterator<Item = Diff<'_, T>> {
        self.lease.diffs(self.reader).expect(RESERVED)
    }
}

macro_rules! impl_reader_param {
    ($Param:ident, $Reader:ident, $new_reader:ident $(, $Bound:ident)?) => {
        impl<T: Component $(+ $Bound)?> Fetch for $Param<'_, T> {
            type State = $Reader<T>;
            type Item<'a> = $Param<'a, T>;

            fn declare(footprint: &mut Footprint) {
                footprint.hold(Source::component::<T>(), AccessMode::Read);
            }

            fn init(world: &mut World) -> Self::State {
                world.$new_reader()
            }

            fn fetch<'a>(reader: &'a mut Self::State, lease: &'a Lease<'a>, _: Time) -> Result<Self::Item<'a>, SystemError> {
                Ok($Param { reader, lease })
            }
        }
    };
}

impl_reader_param!(Changes, ChangeReader, change_reader);
impl_reader_param!(Diffs, DiffReader, diff_reader, Clone);

/// The entities whose `T` changed since the system last ran.
///
/// It holds no values, so it can stand beside a query that writes `T`. Those writes show in the
/// next run.
#[derive(Debug)]
pub struct ChangedEntities<'a, T>(&'a [(Entity, ChangeKind)], PhantomData<fn() -> T>);

impl<'a, T> ChangedEntities<'a, T> {
    /// Each entity, with what happened to it, net.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (Entity, ChangeKind)> + use<'a, T> {
        self.0.iter().copied()
    }

    /// How many entities changed.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether nothing changed.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// Whether the resource `T` was inserted, written or removed since the system last ran. It can
/// stand beside a [`ResourceMut<T>`](crate::ResourceMut), and suits a run condition.
#[derive(Debug)]
pub struct ResourceChanged<T>(bool, PhantomData<fn() -> T>);

impl<T> ResourceChanged<T> {
    /// Whether it changed.
    pub fn get(&self) -> bool {
        self.0
    }
}

/// A reader of a source that `T` names, with a copy of its latest read.
#[derive(Debug)]
pub struct Glance<T> {
    reader: SourceReader,
    changes: Vec<(Entity, ChangeKind)>,
    /// A replacement inherits state of the same type, so the type must say what is followed.
    follows: PhantomData<fn() -> T>,
}

impl<T> Glance<T> {
    fn new(world: &mut World, source: Source) -> Self {
        Self { reader: world.source_reader(source), changes: Vec::new(), follows: PhantomData }
    }

    fn refresh(&mut self, world: &SharedWorld<'_>) -> Result<(), SystemError> {
        self.changes.clear();
        self.changes.extend(world.lease().changed_entities(&mut self.reader).map_err(SystemError::refused)?);
        Ok(())
    }
}

impl<T: Component> Fetch for ChangedEntities<'_, T> {
    type State = Glance<ChangedEntities<'static, T>>;
    type Item<'a> = ChangedEntities<'a, T>;

    fn declare(footprint: &mut Footprint) {
        footprint.glance(Source::component::<T>());
    }

    fn init(world: &mut World) -> Self::State {
        Glance::new(world, Source::component::<T>())
    }

    fn prepare(glance: &mut Self::State, world: &SharedWorld<'_>) -> Result<(), SystemError> {
        glance.refresh(world)
    }

    fn fetch<'a>(glance: &'a mut Self::State, _: &'a Lease<'a>, _: Time) -> Result<Self::Item<'a>, SystemError> {
        Ok(ChangedEntities(&glance.changes, PhantomData))
    }
}

impl<T: Component> Fetch for ResourceChanged<T> {
    type State = Glance<Self>;
    type Item<'a> = Self;

    fn declare(footprint: &mut Footprint) {
        footprint.glance(Source::resource::<T>());
    }

    fn init(world: &mut World) -> Self::State {
        Glance::new(world, Source::resource::<T>())
    }

    fn prepare(glance: &mut Self::State, world: &SharedWorld<'_>) -> Result<(), SystemError> {
        glance.refresh(world)
    }

    fn fetch<'a>(glance: &'a mut Self::State, _: &'a Lease<'a>, _: Time) -> Result<Self, SystemError> {
        Ok(Self(!glance.changes.is_empty(), PhantomData))
    }
}
