use std::marker::PhantomData;

use mirrorset_ecs::{Component, Entity, Source, World};

use super::Read;
use crate::graph::{Dependencies, Notice, Reach, Scope};

/// The [`Input`](super::Input) for the resource `T`. A change makes everything that reads it due.
#[derive(Debug)]
pub struct Res<T>(PhantomData<fn() -> T>);

impl<T: Component> Read for Res<T> {
    type Value<'w> = &'w T;
    type Columns<'w> = Option<&'w T>;

    fn depend(dependencies: &mut Dependencies, _: bool) {
        dependencies.add(Source::resource::<T>(), Reach::Everyone, Notice::Writes);
    }

    fn columns(world: &World) -> Self::Columns<'_> {
        world.resource()
    }

    #[inline]
    fn read<'w>(resource: &Self::Columns<'w>, _: &mut Scope<'w>, _: Entity) -> Option<Self::Value<'w>> {
        *resource
    }
}
