//! Functions with their types erased.

use std::any::Any;
use std::collections::BTreeMap;
use std::fmt::Display;
use std::marker::PhantomData;

use mirrorset_ecs::World;
use mirrorset_ecs::share::SharedWorld;

use super::SetTurn;
use crate::footprint::Footprint;
use crate::param::{Fetch, Hook};
use crate::report::SystemError;
use crate::time::Time;
use crate::tuples::for_each_tuple;

/// The values that a schedule holds for its exclusive systems, by the number of their [key](super::Stored).
pub(crate) type Storage = BTreeMap<u64, Box<dyn Any>>;

type ExclusiveBody = dyn FnMut(&mut World, &mut Storage, Time) -> Result<(), SystemError>;

/// What a system does.
#[expect(missing_debug_implementations, reason = "public only to a sealed trait")]
pub enum Body {
    Shared(Box<dyn SharedBody<()>>),
    Exclusive(Box<ExclusiveBody>),
    /// A set, whose turn only tells its members whether they may run.
    Set(SetTurn),
}

/// A function of parameters, with their state. It yields `()` as a system and `bool` as a condition.
pub trait SharedBody<Yield>: Send {
    fn footprint(&self) -> Footprint;
    /// Makes the state, unless there is one.
    fn init(&mut self, world: &mut World);
    fn run(&mut self, world: &SharedWorld<'_>, time: Time) -> Result<Yield, SystemError>;
    fn hook(&mut self, hook: &mut Hook<'_>);
    fn state(&mut self) -> &mut dyn Any;
    /// Takes over another body's state, if it is of the same type.
    fn inherit(&mut self, state: &mut dyn Any);
}

/// What a function may return in order to yield a `T`.
pub trait Output<T> {
    fn into_result(self) -> Result<T, SystemError>;
}

impl<T> Output<T> for T {
    fn into_result(self) -> Result<T, SystemError> {
        Ok(self)
    }
}

impl<T, E: Display> Output<T> for Result<T, E> {
    fn into_result(self) -> Result<T, SystemError> {
        // Error types that have a chain of causes print it in the alternate form.
        self.map_err(|error| SystemError::Returned(format!("{error:#}")))
    }
}

/// A function whose parameters are the tuple `P`.
pub trait Call<P: Fetch, Out>: Send + 'static {
    fn call(&mut self, params: P::Item<'_>) -> Out;
}

macro_rules! impl_call {
    ($($P:ident $field:tt),*) => {
        // The first `FnMut` infers the parameters, and the second takes them with the lifetime of one
        // run. They bind a reference because an `impl FnMut` does not meet the second by itself.
        impl<Func, Out, $($P: Fetch),*> Call<($($P,)*), Out> for Func
        where
            Func: Send + 'static,
            for<'f> &'f mut Func: FnMut($($P),*) -> Out + FnMut($($P::Item<'_>),*) -> Out,
        {
            #[allow(unused_variables, reason = "a function may have no parameters")]
            fn call(&mut self, params: ($($P::Item<'_>,)*)) -> Out {
                // Naming the argument types picks one of the two bounds.
                fn call<Out, $($P),*>(mut function: impl FnMut($($P),*) -> Out, params: ($($P,)*)) -> Out {
                    function($(params.$field),*)
                }
                call(self, params)
            }
        }
    };
}

for_each_tuple!(impl_call);

pub(super) struct WithState<F, P: Fetch, Out> {
    function: F,
    state: Option<P::State>,
    output: PhantomData<fn() -> Out>,
}

impl<F, P: Fetch, Out> WithState<F, P, Out> {
    pub(super) fn new(function: F) -> Self {
        Self { function, state: None, output: PhantomData }
    }
}

impl<Yield, F: Call<P, Out>, P: Fetch, Out: Output<Yield>> SharedBody<Yield> for WithState<F, P, Out> {
    fn footprint(&self) -> Footprint {
        let mut footprint = Footprint::default();
        P::declare(&mut footprint);
        footprint
    }

    fn init(&mut self, world: &mut World) {
        self.state.get_or_insert_with(|| P::init(world));
    }

    fn run(&mut self, world: &SharedWorld<'_>, time: Time) -> Result<Yield, SystemError> {
        let state = self.state.as_mut().expect("planning makes every system's state");
        P::check(world)?;
        P::prepare(state, world)?;
        P::hook(state, &mut Hook::Starting(time));
        let lease = world.lease();
        let yielded = self.function.call(P::fetch(state, &lease, time)?).into_result()?;
        P::hook(state, &mut Hook::Succeeded);
        Ok(yielded)
    }

    fn hook(&mut self, hook: &mut Hook<'_>) {
        if let Some(state) = &mut self.state {
            P::hook(state, hook);
        }
    }

    fn state(&mut self) -> &mut dyn Any {
        &mut self.state
    }

    fn inherit(&mut self, state: &mut dyn Any) {
        self.state = state.downcast_mut().and_then(Option::take);
    }
}
