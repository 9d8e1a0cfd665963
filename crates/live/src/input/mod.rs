//! What a binding, a formula or a list can read. Its input types are its dependencies.

mod components;
mod evaluator;
mod function;
mod resource;
mod tuple;
mod via;

pub(crate) use components::Matches;
pub(crate) use evaluator::Evaluator;
pub use evaluator::{Reading, reading};
pub use function::{In, InputFn, InputFnWith};
use mirrorset_ecs::{Entity, World};
pub use resource::Res;
pub use via::{Link, Via};

use crate::graph::{Dependencies, Filter, Scope};

/// Something that a binding, formula, filter or sort key reads. It runs again only when that changes.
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
/// | [`Count<F>`](crate::Count) | how many entities match `F` | never |
/// | [`Derived<D>`](crate::Derived) | a derived value of the entity, or of the world | its formula gives none |
/// | [`Lookup<D, I>`](crate::Lookup) | a derived value under the key that `I` gives | `I` or the value is missing |
/// | [`Is<P>`](crate::Is) | whether a resource or link names the entity | never |
/// | `(A, B, ..)` | a tuple of up to 8 | any is missing |
///
/// A view adds the inputs that come from its nodes: `Item`, `Exiting`, `LocalState`, `Owner` and those of lists.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an input that a view can follow",
    note = "read a component as `&T`, a resource as `Res<T>`, and another entity through `Via<Link, &T>`",
    note = "inputs only read: to write to the world, use `sync` or a handler"
)]
pub trait Input: Read {}

#[diagnostic::do_not_recommend]
impl<I: Read> Input for I {}

/// Hides how an [`Input`] is read. Only Mirrorset's own crates may implement it.
#[doc(hidden)]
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

    /// A query that every entity with this input matches.
    fn required() -> Option<Filter> {
        None
    }

    fn columns(world: &World) -> Self::Columns<'_>;

    /// Starts to fetch what [`Read::read`] will look at.
    #[inline]
    fn prefetch(_columns: &Self::Columns<'_>, _entity: Entity) {}

    fn read<'w>(columns: &Self::Columns<'w>, scope: &mut Scope<'w>, entity: Entity) -> Option<Self::Value<'w>>;
}

#[doc(hidden)]
pub fn dependencies_of<I: Input>() -> Dependencies {
    let mut dependencies = Dependencies::default();
    I::depend(&mut dependencies, false);
    dependencies
}
