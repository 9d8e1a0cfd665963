//! What a binding can read. Its input types are its dependencies.

mod components;
mod context;
mod scope;
mod tuple;
mod via;

pub use context::{Count, Exiting, Item, Res};
use mirrorset_ecs::{Entity, World};
pub(crate) use scope::Scope;
pub use via::{Link, Via};

use crate::graph::Dependencies;

/// Something that a binding, filter or sort key reads. It runs again only when that changes.
///
/// | Input | Gives | Missing when |
/// |---|---|---|
/// | `&T` | the entity's component | it has none |
/// | `Option<I>` | `I`'s value, if there is one | never |
/// | `Entity` | the entity's id | the rule has no entity |
/// | `Has<T>` | whether it has `T` | never |
/// | `With<T>`, `Without<T>` | `()` | it lacks `T`; it has `T` |
/// | `Parent<R>` | its parent in `R` | it has none |
/// | [`Res<T>`] | a resource | the world has none |
/// | [`Via<L, I>`] | `I` of another entity | there is no living target, or `I` is missing there |
/// | [`Count<F>`] | how many entities match `F` | never |
/// | [`Item<T>`] | the item of a keyed list | outside such a list |
/// | [`Exiting`] | whether the node is on its way out | never |
/// | `(A, B, ..)` | a tuple of up to 8 | any is missing |
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an input that a view can follow",
    note = "read a component as `&T`, a resource as `Res<T>`, and another entity through `Via<Link, &T>`",
    note = "inputs only read: to write to the world, use `sync` or a handler"
)]
pub trait Input: Read {}

#[diagnostic::do_not_recommend]
impl<I: Read> Input for I {}

/// Seals [`Input`], and hides how one is read.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an input that a view can follow",
    note = "read a component as `&T`, a resource as `Res<T>`, and another entity through `Via<Link, &T>`",
    note = "inputs only read: to write to the world, use `sync` or a handler"
)]
pub trait Read: 'static {
    /// What a closure is given.
    type Value<'w>;
    /// The columns, found once for a whole batch of entities.
    type Columns<'w>;
    /// Whether having a value implies having a component, so that a despawn shows as its removal.
    const NEEDS_A_ROW: bool = false;

    /// `linked` says that the entity read is another than the one that is then due.
    fn depend(dependencies: &mut Dependencies, linked: bool);

    fn columns(world: &World) -> Self::Columns<'_>;

    /// Starts to fetch what [`Read::read`] will look at.
    #[inline]
    fn prefetch(_columns: &Self::Columns<'_>, _entity: Entity) {}

    fn read<'w>(columns: &Self::Columns<'w>, scope: &mut Scope<'w>, entity: Entity) -> Option<Self::Value<'w>>;
}

pub(crate) fn dependencies_of<I: Input>() -> Dependencies {
    let mut dependencies = Dependencies::default();
    I::depend(&mut dependencies, false);
    dependencies
}
