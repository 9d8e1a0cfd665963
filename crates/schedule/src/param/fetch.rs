use mirrorset_ecs::share::{Lease, SharedWorld};
use mirrorset_ecs::{Commands, World};

use crate::footprint::Footprint;
use crate::report::SystemError;
use crate::time::Time;

/// A parameter of a system.
///
/// | Parameter | Gives |
/// |---|---|
/// | [`Query<Q>`](mirrorset_ecs::Query) | the entities that match `Q` |
/// | [`Resource<T>`](crate::Resource), [`ResourceMut<T>`](crate::ResourceMut), or an `Option` of either | a resource |
/// | [`Changes<T>`](crate::Changes), [`Diffs<T>`](crate::Diffs) | what happened to a component since the system last looked |
/// | [`ChangedEntities<T>`](crate::ChangedEntities) | the same without values, so that the system may write `T` |
/// | [`ResourceChanged<T>`](crate::ResourceChanged) | whether a resource changed |
/// | [`HierarchyOf<R>`](crate::HierarchyOf) | parents and children in a relation |
/// | [`&mut Commands`](Commands) | a queue of changes to structure |
/// | [`Local<T>`](crate::Local) | state that the system keeps between runs |
/// | [`Time`] | the clock |
/// | `(A, B, ..)` | up to 12 parameters as one |
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a system parameter",
    note = "take components as `Query<&T>`, a resource as `Resource<T>` or `ResourceMut<T>`, and commands as `&mut Commands`"
)]
pub trait Param: Fetch {}

#[diagnostic::do_not_recommend]
impl<P: Fetch> Param for P {}

/// Seals [`Param`]. A run calls `check` on every parameter, then `prepare`, then `fetch`.
pub trait Fetch {
    /// What lasts from one run to the next.
    type State: Send + 'static;
    /// The parameter, for one run.
    type Item<'a>;

    /// Must name all that the other methods borrow.
    fn declare(_footprint: &mut Footprint) {}

    fn init(world: &mut World) -> Self::State;

    /// Refuses the run before any other parameter has moved a reader on.
    fn check(_world: &SharedWorld<'_>) -> Result<(), SystemError> {
        Ok(())
    }

    /// Reads what another parameter may be about to borrow for writing.
    fn prepare(_state: &mut Self::State, _world: &SharedWorld<'_>) -> Result<(), SystemError> {
        Ok(())
    }

    fn fetch<'a>(state: &'a mut Self::State, lease: &'a Lease<'a>, time: Time) -> Result<Self::Item<'a>, SystemError>;

    fn visit_commands(_state: &mut Self::State, _visit: &mut dyn FnMut(&mut Commands)) {}
}
