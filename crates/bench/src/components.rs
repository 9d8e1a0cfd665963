//! The components that several families of workloads share.

use bevy_ecs::component::Component;
use shipyard::track;

/// How many entities a workload has, unless it says otherwise.
pub const ENTITIES: usize = 100_000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Component)]
pub struct Position(pub [f32; 3]);

#[derive(Clone, Copy, Debug, PartialEq, Component)]
pub struct Velocity(pub [f32; 3]);

#[derive(Clone, Copy, Debug, PartialEq, Component)]
pub struct Health(pub u32);

/// A `T` for which bevy keeps a summary tick and shipyard tracks changes. Both ask for that by type.
#[derive(Clone, Copy, Debug, PartialEq, Component)]
#[component(summary_tick)]
pub struct Tracked<T: Send + Sync + 'static>(pub T);

impl Position {
    pub fn of_row(row: usize) -> Self {
        Self([row as f32, 1.0, 2.0])
    }

    /// Reads the velocity whole before it writes, as the `+=` of a vector library does.
    #[inline]
    pub fn advance(&mut self, &Velocity([x, y, z]): &Velocity) {
        self.0 = [self.0[0] + x, self.0[1] + y, self.0[2] + z];
    }

    /// The value in a form that can be hashed.
    pub fn bits(&self) -> [u32; 3] {
        self.0.map(f32::to_bits)
    }
}

impl Velocity {
    pub fn of_row(row: usize) -> Self {
        Self([1.0, (row % 8) as f32, 0.5])
    }
}

/// The components of `count` moving entities.
pub fn movers(count: usize) -> impl ExactSizeIterator<Item = (Position, Velocity)> {
    (0..count).map(|row| (Position::of_row(row), Velocity::of_row(row)))
}

impl shipyard::Component for Position {
    type Tracking = track::Untracked;
}

impl shipyard::Component for Velocity {
    type Tracking = track::Untracked;
}

impl shipyard::Component for Health {
    type Tracking = track::Untracked;
}

impl<T: Send + Sync + 'static> shipyard::Component for Tracked<T> {
    type Tracking = track::InsertionAndModificationAndDeletion;
}
