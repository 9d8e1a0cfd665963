use std::fmt;

use mirrorset_ecs::World;
use mirrorset_ecs::share::{Lease, SharedWorld};

use super::{Fetch, Hook, Param};
use crate::footprint::Footprint;
use crate::report::SystemError;
use crate::time::Time;

const RESERVED: &str = "the schedule has checked and reserved both parameters";

/// Two parameters that conflict, lent one at a time. For more, make `B` another `Turns`.
///
/// Two queries that no entity can both match need not take turns: see
/// [`Query::partition`](mirrorset_ecs::Query::partition).
///
/// ```
/// use mirrorset_ecs::{Query, With};
/// use mirrorset_schedule::Turns;
///
/// struct Health(u32);
/// struct Healer;
///
/// fn heal(mut units: Turns<Query<(&Health, With<Healer>)>, Query<&mut Health>>) {
///     let power: u32 = units.first().iter().map(|(health, ())| health.0 / 10).sum();
///     units.second().for_each(|mut health| health.0 += power);
/// }
/// # mirrorset_schedule::Schedule::new().add(heal).unwrap();
/// ```
#[doc(alias = "ParamSet")]
pub struct Turns<'a, A: Param, B: Param> {
    state: &'a mut (A::State, B::State),
    /// Holds the borrows of the latest turn.
    lease: Lease<'a>,
    time: Time,
}

impl<A: Param, B: Param> Turns<'_, A, B> {
    /// Lends `A`, until the next call.
    pub fn first(&mut self) -> A::Item<'_> {
        self.lease = self.lease.sibling();
        A::fetch(&mut self.state.0, &self.lease, self.time).expect(RESERVED)
    }

    /// Lends `B`, until the next call.
    pub fn second(&mut self) -> B::Item<'_> {
        self.lease = self.lease.sibling();
        B::fetch(&mut self.state.1, &self.lease, self.time).expect(RESERVED)
    }
}

impl<A: Param, B: Param> fmt::Debug for Turns<'_, A, B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(std::any::type_name::<Self>())
    }
}

impl<A: Param, B: Param> Fetch for Turns<'_, A, B> {
    type State = (A::State, B::State);
    type Item<'a> = Turns<'a, A, B>;

    fn declare(footprint: &mut Footprint) {
        let (mut first, mut second) = Default::default();
        A::declare(&mut first);
        B::declare(&mut second);
        footprint.add_either(first, second);
    }

    fn init(world: &mut World) -> Self::State {
        <(A, B)>::init(world)
    }

    fn check(world: &SharedWorld<'_>) -> Result<(), SystemError> {
        <(A, B)>::check(world)
    }

    fn prepare(state: &mut Self::State, world: &SharedWorld<'_>) -> Result<(), SystemError> {
        <(A, B)>::prepare(state, world)
    }

    fn fetch<'a>(state: &'a mut Self::State, lease: &'a Lease<'a>, time: Time) -> Result<Self::Item<'a>, SystemError> {
        Ok(Turns { state, lease: lease.sibling(), time })
    }

    fn hook(state: &mut Self::State, hook: &mut Hook<'_>) {
        <(A, B)>::hook(state, hook);
    }
}
