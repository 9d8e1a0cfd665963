//! Closures whose parameters say what they read.

use std::fmt;
use std::ops::Deref;

use mirrorset_ecs::{Entity, World};

use super::{Input, Read};
use crate::graph::{Dependencies, Filter, Scope};

/// A closure or function of up to 8 [`Input`]s, which its parameters' types name.
///
/// `&T`, `Option<..>`, `Entity`, tuples and the inputs that hold their value, such as [`Derived`](crate::Derived), are
/// written as they are. One that only names what to read, such as `Res<T>` or `Has<T>`, goes inside [`In`].
#[diagnostic::on_unimplemented(
    message = "this closure's parameters do not say what it reads, or it does not return `{R}`",
    label = "not a function from inputs to `{R}`",
    note = "give each parameter a type: `&T` for a component, `Option<&T>`, `Entity`, or an input such as `Derived<D>`",
    note = "`Res`, `Has`, `With`, `Parent`, `Via`, `Count` and `Item` go inside `In`, as in `In<Res<T>>`",
    note = "the result cannot borrow from a parameter; clone it"
)]
pub trait InputFn<I: Input, R>: 'static {
    #[doc(hidden)]
    fn call_with_input(&self, input: I::Value<'_>) -> R;
}

/// As [`InputFn`], after a first parameter of the type `&P`.
#[diagnostic::on_unimplemented(
    message = "this closure does not take `&{P}` and then inputs, or it does not return `{R}`",
    label = "not a function from `&{P}` and inputs to `{R}`",
    note = "give each parameter a type: `&{P}` first, then `&T` for a component, `Option<&T>`, `Entity`, or `In<..>`"
)]
pub trait InputFnWith<P, I: Input, R>: 'static {
    #[doc(hidden)]
    fn call_with_input(&self, first: &P, input: I::Value<'_>) -> R;
}

// In each, the first bound finds the inputs from the closure, and the second lets them borrow from the world.
macro_rules! impl_input_fn {
    ($($I:ident $value:ident),*) => {
        #[diagnostic::do_not_recommend]
        impl<Function, R, $($I: Input),*> InputFn<($($I,)*), R> for Function
        where
            Function: Fn($($I),*) -> R + for<'w> Fn($($I::Value<'w>),*) -> R + 'static,
        {
            #[inline(always)]
            fn call_with_input(&self, ($($value,)*): <($($I,)*) as Read>::Value<'_>) -> R {
                // Choosing between the two bounds takes a function that has only one.
                #[inline(always)]
                fn call<R, $($I),*>(function: impl Fn($($I),*) -> R, ($($value,)*): ($($I,)*)) -> R {
                    function($($value),*)
                }
                call::<R, $($I::Value<'_>),*>(self, ($($value,)*))
            }
        }

        #[diagnostic::do_not_recommend]
        impl<Function, P, R, $($I: Input),*> InputFnWith<P, ($($I,)*), R> for Function
        where
            Function: Fn(&P, $($I),*) -> R + for<'w> Fn(&P, $($I::Value<'w>),*) -> R + 'static,
        {
            #[inline(always)]
            fn call_with_input(&self, first: &P, ($($value,)*): <($($I,)*) as Read>::Value<'_>) -> R {
                #[inline(always)]
                fn call<P, R, $($I),*>(function: impl Fn(&P, $($I),*) -> R, first: &P, ($($value,)*): ($($I,)*)) -> R {
                    function(first, $($value),*)
                }
                call::<P, R, $($I::Value<'_>),*>(self, first, ($($value,)*))
            }
        }
    };
}

impl_input_fn!();
impl_input_fn!(A a);
impl_input_fn!(A a, B b);
impl_input_fn!(A a, B b, C c);
impl_input_fn!(A a, B b, C c, D d);
impl_input_fn!(A a, B b, C c, D d, E e);
impl_input_fn!(A a, B b, C c, D d, E e, F f);
impl_input_fn!(A a, B b, C c, D d, E e, F f, G g);
impl_input_fn!(A a, B b, C c, D d, E e, F f, G g, H h);

/// The value of any [`Input`], as a parameter of an [`InputFn`]. A reference inside `I` is written `&'static T`.
///
/// ```
/// use mirrorset_ecs::Has;
/// use mirrorset_live::{In, List, Res};
///
/// struct Done;
/// struct Settings {
///     shows_done: bool,
/// }
///
/// let tasks = List::of::<&String>().filter(|In(is_done): In<Has<Done>>, settings: In<Res<Settings>>| {
///     !is_done || settings.shows_done
/// });
/// ```
pub struct In<'w, I: Input>(pub I::Value<'w>);

impl<'w, I: Input> Deref for In<'w, I> {
    type Target = I::Value<'w>;

    fn deref(&self) -> &I::Value<'w> {
        &self.0
    }
}

impl<'w, I: Input<Value<'w>: fmt::Debug>> fmt::Debug for In<'w, I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl<I: Read> Read for In<'static, I> {
    type Value<'w> = In<'w, I>;
    type Columns<'w> = I::Columns<'w>;
    const NEEDS_A_ROW: bool = I::NEEDS_A_ROW;

    fn depend(dependencies: &mut Dependencies, linked: bool) {
        I::depend(dependencies, linked);
    }

    fn required() -> Option<Filter> {
        I::required()
    }

    #[inline]
    fn columns(world: &World) -> Self::Columns<'_> {
        I::columns(world)
    }

    #[inline]
    fn prefetch(columns: &Self::Columns<'_>, entity: Entity) {
        I::prefetch(columns, entity);
    }

    #[inline]
    fn read<'w>(columns: &Self::Columns<'w>, scope: &mut Scope<'w>, entity: Entity) -> Option<Self::Value<'w>> {
        I::read(columns, scope, entity).map(In)
    }
}
