use mirrorset_ecs::World;
use mirrorset_ecs::share::{Lease, SharedWorld};

use super::{Fetch, Hook, Param};
use crate::footprint::Footprint;
use crate::report::SystemError;
use crate::time::Time;

/// Declares a struct of up to 12 [parameters](crate::Param) that is itself one, and can have methods.
///
/// The struct has one lifetime, which each field that borrows takes first. Any lifetime further in is `'static`.
/// Type parameters may follow. Each is `Send + Sync + 'static`, and can be given one more bound.
///
/// ```
/// use mirrorset_ecs::{Entity, Query};
/// use mirrorset_schedule::{EventWriter, param_bundle};
///
/// struct Health(u32);
/// struct Died(Entity);
///
/// param_bundle! {
///     struct Combat<'a> {
///         units: Query<'a, &'static mut Health>,
///         deaths: EventWriter<'a, Died>,
///     }
/// }
///
/// impl Combat<'_> {
///     fn hurt(&mut self, unit: Entity, damage: u32) {
///         let Some(mut health) = self.units.get_mut(unit) else { return };
///         health.0 = health.0.saturating_sub(damage);
///         if health.0 == 0 {
///             self.deaths.send(Died(unit));
///         }
///     }
/// }
///
/// fn poison(mut combat: Combat, poisoned: Query<(Entity, &u32)>) {
///     poisoned.for_each(|(unit, &dose)| combat.hurt(unit, dose));
/// }
/// # mirrorset_schedule::Schedule::new().add(poison).unwrap();
/// ```
#[macro_export]
macro_rules! param_bundle {
    (
        $(#[$attribute:meta])*
        $visibility:vis struct $Name:ident<$lifetime:lifetime $(, $T:ident $(: $Bound:path)?)*> {
            $($(#[$field_attribute:meta])* $field_visibility:vis $field:ident: $Field:ty),* $(,)?
        }
    ) => {
        $(#[$attribute])*
        $visibility struct $Name<$lifetime $(, $T: $($Bound +)? Send + Sync + 'static)*> {
            $($(#[$field_attribute])* $field_visibility $field: $Field),*
        }

        impl<$lifetime $(, $T: $($Bound +)? Send + Sync + 'static)*> $crate::ParamBundle for $Name<$lifetime $(, $T)*> {
            type Fields = ($($Field,)*);
            type Bundle<'this_run> = $Name<'this_run $(, $T)*>;

            fn from_fields<'this_run>(($($field,)*): $crate::ParamItem<'this_run, Self::Fields>) -> Self::Bundle<'this_run> {
                $Name { $($field),* }
            }
        }
    };
}

/// A parameter, with the lifetime of one run.
pub type ParamItem<'a, P> = <P as Fetch>::Item<'a>;

/// What [`param_bundle!`] implements.
pub trait ParamBundle {
    /// The fields, as a tuple.
    type Fields: Param;
    /// The struct, with the lifetime of one run.
    type Bundle<'a>;

    /// Names the fields.
    fn from_fields<'a>(fields: ParamItem<'a, Self::Fields>) -> Self::Bundle<'a>;
}

#[diagnostic::do_not_recommend]
impl<B: ParamBundle> Fetch for B {
    type State = <B::Fields as Fetch>::State;
    type Item<'a> = B::Bundle<'a>;

    fn declare(footprint: &mut Footprint) {
        B::Fields::declare(footprint);
    }

    fn init(world: &mut World) -> Self::State {
        B::Fields::init(world)
    }

    fn check(world: &SharedWorld<'_>) -> Result<(), SystemError> {
        B::Fields::check(world)
    }

    fn prepare(state: &mut Self::State, world: &SharedWorld<'_>) -> Result<(), SystemError> {
        B::Fields::prepare(state, world)
    }

    fn fetch<'a>(state: &'a mut Self::State, lease: &'a Lease<'a>, time: Time) -> Result<Self::Item<'a>, SystemError> {
        B::Fields::fetch(state, lease, time).map(B::from_fields)
    }

    fn hook(state: &mut Self::State, hook: &mut Hook<'_>) {
        B::Fields::hook(state, hook);
    }
}
