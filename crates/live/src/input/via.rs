use std::marker::PhantomData;

use mirrorset_ecs::{Component, Entity, Parent, Relation, Source, World};

use super::{Read, Res};
use crate::graph::{Dependencies, Filter, Notice, Reach, Scope, Target};

/// A component or resource that points at an entity, for [`Via`] to follow.
pub trait Link: Component {
    /// The entity pointed at, if any.
    fn target(&self) -> Option<Entity>;
}

/// The [`Input`](super::Input) `I` of another entity: the target of the [`Link`] component `L`, of the
/// link resource in `Res<L>`, or the parent in `Parent<R>`. It follows retargeting, and can be nested.
///
/// ```
/// use mirrorset_ecs::Entity;
/// use mirrorset_live::{In, Link, List, Via};
///
/// struct Health(u32);
/// struct Target(Entity);
///
/// impl Link for Target {
///     fn target(&self) -> Option<Entity> {
///         Some(self.0)
///     }
/// }
///
/// type TargetHealth = Via<Target, &'static Health>;
///
/// let weakest_target_first = List::of::<&Target>().sort(|health: In<TargetHealth>| health.0.0);
/// ```
#[derive(Debug)]
pub struct Via<L, I>(PhantomData<fn() -> (L, I)>);

/// A way from one entity to another.
#[diagnostic::on_unimplemented(
    message = "`Via` cannot follow `{Self}`",
    note = "implement `Link` for the component, or use `Parent<R>` or `Res<L>`"
)]
pub trait Route: 'static {
    type Pointer: Read;

    fn follow(pointer: <Self::Pointer as Read>::Value<'_>) -> Option<Entity>;
}

impl<L: Link> Route for L {
    type Pointer = &'static L;

    fn follow(link: &L) -> Option<Entity> {
        link.target()
    }
}

impl<L: Link> Route for Res<L> {
    type Pointer = Self;

    fn follow(link: &L) -> Option<Entity> {
        link.target()
    }
}

impl<R: Relation> Route for Parent<R> {
    type Pointer = Self;

    fn follow(parent: Entity) -> Option<Entity> {
        Some(parent)
    }
}

impl<L: Route, I: Read> Read for Via<L, I> {
    type Value<'w> = I::Value<'w>;
    type Columns<'w> = (&'w World, <L::Pointer as Read>::Columns<'w>, I::Columns<'w>);
    const NEEDS_A_ROW: bool = L::Pointer::NEEDS_A_ROW;

    fn depend(dependencies: &mut Dependencies, linked: bool) {
        L::Pointer::depend(dependencies, linked);
        I::depend(dependencies, true);
        dependencies.follow_links();
        if !I::NEEDS_A_ROW {
            dependencies.add(Source::entities(), Reach::Linked, Notice::Presence);
        }
    }

    fn required() -> Option<Filter> {
        L::Pointer::required()
    }

    fn columns(world: &World) -> Self::Columns<'_> {
        (world, L::Pointer::columns(world), I::columns(world))
    }

    fn read<'w>(
        (world, pointers, columns): &Self::Columns<'w>,
        scope: &mut Scope<'w>,
        entity: Entity,
    ) -> Option<Self::Value<'w>> {
        let target = L::follow(L::Pointer::read(pointers, scope, entity)?)?;
        // A dead target is followed too: a restore may bring it back.
        scope.reached.push(Target::Entity(target));
        world.contains(target).then(|| I::read(columns, scope, target))?
    }
}
