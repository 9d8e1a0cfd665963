use std::fmt;
use std::ops::Deref;

use mirrorset_ecs::World;
use mirrorset_ecs::share::{Lease, SharedWorld};
use mirrorset_live::{Derive, DerivedReader, LiveError, Values};

use super::Fetch;
use crate::footprint::Footprint;
use crate::report::SystemError;
use crate::time::Time;

/// The [derived value](Derive) `D` under all its keys, as it is when the system begins.
///
/// Working it out takes the whole world, so the system does not run beside one that writes.
pub struct DerivedValues<'a, D: Derive>(Values<'a, D>);

impl<'a, D: Derive> Deref for DerivedValues<'a, D> {
    type Target = Values<'a, D>;

    fn deref(&self) -> &Values<'a, D> {
        &self.0
    }
}

impl<D: Derive> fmt::Debug for DerivedValues<'_, D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl<D: Derive> Fetch for DerivedValues<'_, D> {
    type State = Result<DerivedReader<D>, LiveError>;
    type Item<'a> = DerivedValues<'a, D>;

    fn declare(footprint: &mut Footprint) {
        footprint.glances_at_all = true;
    }

    fn init(world: &mut World) -> Self::State {
        DerivedReader::new(world)
    }

    fn prepare(reader: &mut Self::State, world: &SharedWorld<'_>) -> Result<(), SystemError> {
        let lease = world.lease();
        drop(checked(reader)?.read(lease.world().map_err(SystemError::refused)?));
        Ok(())
    }

    fn fetch<'a>(reader: &'a mut Self::State, _: &'a Lease<'a>, _: Time) -> Result<Self::Item<'a>, SystemError> {
        Ok(DerivedValues(checked(reader)?.as_last_read()))
    }
}

fn checked<D: Derive>(reader: &Result<DerivedReader<D>, LiveError>) -> Result<&DerivedReader<D>, SystemError> {
    reader.as_ref().map_err(|error| SystemError::Live(error.clone()))
}
