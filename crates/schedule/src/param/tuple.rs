use mirrorset_ecs::World;
use mirrorset_ecs::share::{Lease, SharedWorld};

use super::{Fetch, Hook};
use crate::footprint::Footprint;
use crate::report::SystemError;
use crate::time::Time;
use crate::tuples::for_each_tuple;

macro_rules! impl_tuple_param {
    ($($P:ident $field:tt),*) => {
        #[allow(unused_variables, clippy::unused_unit, reason = "the empty tuple uses nothing")]
        impl<$($P: Fetch),*> Fetch for ($($P,)*) {
            type State = ($($P::State,)*);
            type Item<'a> = ($($P::Item<'a>,)*);

            fn declare(footprint: &mut Footprint) {
                $($P::declare(footprint);)*
            }

            fn init(world: &mut World) -> Self::State {
                ($($P::init(world),)*)
            }

            fn check(world: &SharedWorld<'_>) -> Result<(), SystemError> {
                $($P::check(world)?;)*
                Ok(())
            }

            fn prepare(state: &mut Self::State, world: &SharedWorld<'_>) -> Result<(), SystemError> {
                $($P::prepare(&mut state.$field, world)?;)*
                Ok(())
            }

            fn fetch<'a>(state: &'a mut Self::State, lease: &'a Lease<'a>, time: Time) -> Result<Self::Item<'a>, SystemError> {
                Ok(($($P::fetch(&mut state.$field, lease, time)?,)*))
            }

            fn hook(state: &mut Self::State, hook: &mut Hook<'_>) {
                $($P::hook(&mut state.$field, hook);)*
            }
        }
    };
}

for_each_tuple!(impl_tuple_param);
