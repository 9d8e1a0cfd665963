//! Which functions are systems, and which are conditions.

use mirrorset_ecs::World;

use super::body::{Body, Call, Output, SharedBody, WithState};
use crate::param::Fetch;
use crate::time::Time;

/// A function or closure that can be a system. It returns `()`, or a `Result<(), E>` whose error
/// is `Display`. `Marker` is inferred.
///
/// - One that takes up to 12 [parameters](crate::Param) may run on any thread, and must be `Send`.
/// - One that takes `&mut World`, and perhaps [`Time`] after it, is *exclusive*. It runs alone, on
///   the thread that runs the schedule, and need not be `Send`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a system",
    label = "check its parameters, its result and what it captures",
    note = "a system takes parameters such as `Query<&T>`, `Resource<T>`, `ResourceMut<T>` and `&mut Commands`, and is `Send`",
    note = "or it takes `&mut World`, and perhaps `Time`, and nothing else",
    note = "it returns `()` or `Result<(), impl Display>`"
)]
pub trait SystemFn<Marker>: IntoBody<Marker> {}

#[diagnostic::do_not_recommend]
impl<Marker, F: IntoBody<Marker>> SystemFn<Marker> for F {}

/// A function or closure that decides whether a system runs. It takes [parameters](crate::Param)
/// that only read, and returns `bool`, or a `Result` of one. `Marker` is inferred.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a run condition",
    note = "a condition is `Send`, takes parameters such as `Resource<T>` or `Time`, and returns `bool`"
)]
pub trait Condition<Marker>: IntoCondition<Marker> {}

#[diagnostic::do_not_recommend]
impl<Marker, F: IntoCondition<Marker>> Condition<Marker> for F {}

/// Seals [`SystemFn`].
pub trait IntoBody<Marker> {
    fn into_body(self) -> Body;
}

/// Seals [`Condition`].
pub trait IntoCondition<Marker> {
    fn into_condition(self) -> Box<dyn SharedBody<bool>>;
}

impl<F: Call<P, Out>, P: Fetch + 'static, Out: Output<()> + 'static> IntoBody<fn(P) -> Out> for F {
    fn into_body(self) -> Body {
        Body::Shared(Box::new(WithState::new(self)))
    }
}

impl<F: FnMut(&mut World) -> Out + 'static, Out: Output<()>> IntoBody<(World, Out)> for F {
    fn into_body(mut self) -> Body {
        Body::Exclusive(Box::new(move |world, _, _| self(world).into_result()))
    }
}

impl<F: FnMut(&mut World, Time) -> Out + 'static, Out: Output<()>> IntoBody<(World, Time, Out)> for F {
    fn into_body(mut self) -> Body {
        Body::Exclusive(Box::new(move |world, _, time| self(world, time).into_result()))
    }
}

impl<F: Call<P, Out>, P: Fetch + 'static, Out: Output<bool> + 'static> IntoCondition<fn(P) -> Out> for F {
    fn into_condition(self) -> Box<dyn SharedBody<bool>> {
        Box::new(WithState::new(self))
    }
}
