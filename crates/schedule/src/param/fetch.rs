use mirrorset_ecs::share::{Lease, SharedWorld};
use mirrorset_ecs::{Commands, World};

use crate::footprint::Footprint;
use crate::report::SystemError;
use crate::rewind::VisitRewound;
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
/// | [`DerivedValues<D>`](crate::DerivedValues) | a derived value, under any key |
/// | [`HierarchyOf<R>`](crate::HierarchyOf) | parents and children in a relation |
/// | [`&mut Commands`](Commands) | a queue of changes to structure |
/// | [`EventWriter<E>`](crate::EventWriter), [`EventReader<E>`](crate::EventReader) | events to send, and those not yet heard |
/// | [`Local<T>`](crate::Local) | state that the system keeps between runs |
/// | [`Keyed<K, T>`](crate::Keyed) | the same for each key in use |
/// | [`Timers<K>`](crate::Timers) | a timer or a throttle for each key |
/// | [`Time`] | the clock |
/// | `(A, B, ..)` | up to 12 parameters as one |
/// | a struct of [`param_bundle!`](crate::param_bundle) | the same, by name |
/// | [`Turns<A, B>`](crate::Turns) | two parameters that conflict, one at a time |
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

    fn hook(_state: &mut Self::State, _hook: &mut Hook<'_>) {}
}

/// What is asked of a parameter's state while its function is not running. Most ignore all of it.
#[expect(missing_debug_implementations, reason = "public only to a sealed trait")]
pub enum Hook<'a> {
    /// The function is about to be called, with this time.
    Starting(Time),
    /// It has returned, and not with an error.
    Succeeded,
    /// Update what the world holds for this parameter. This comes at the start of a frame, and after each turn.
    Sync(&'a mut World, Time),
    Commands(&'a mut dyn FnMut(&mut Commands)),
    Rewound(VisitRewound<'a>),
}
