//! What the mirroring workloads ask of a library.

use bevy_ecs::component::Component;

use crate::components::{Health, Tracked, Velocity};
use crate::harness::digest;

/// A translation, a rotation and a scale, in 40 bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Component)]
pub struct Placement([f32; 10]);

impl Placement {
    #[inline]
    pub fn at(row: usize) -> Self {
        Self([row as f32, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 1.0])
    }

    /// How many times it was [edited](Edit).
    pub fn edits(&self) -> u32 {
        self.0[1] as u32
    }

    pub fn bits(&self) -> [u32; 10] {
        self.0.map(f32::to_bits)
    }
}

pub fn digest_placements<'a>(placements: impl Iterator<Item = &'a Placement>) -> u64 {
    digest(placements.map(Placement::bits))
}

/// A component that a frame writes by id.
pub trait Edit {
    fn edit(&mut self);
}

impl Edit for Placement {
    #[inline]
    fn edit(&mut self) {
        self.0[1] += 1.0;
    }
}

impl Edit for Health {
    #[inline]
    fn edit(&mut self) {
        self.0 -= 1;
    }
}

impl<T: Edit + Send + Sync> Edit for Tracked<T> {
    #[inline]
    fn edit(&mut self) {
        self.0.edit();
    }
}

/// A component that a velocity moves.
pub trait Advance {
    fn advance(&mut self, velocity: &Velocity);
}

impl Advance for Placement {
    #[inline]
    fn advance(&mut self, &Velocity([x, y, z]): &Velocity) {
        [self.0[0], self.0[1], self.0[2]] = [self.0[0] + x, self.0[1] + y, self.0[2] + z];
    }
}

impl Advance for Tracked<Placement> {
    #[inline]
    fn advance(&mut self, velocity: &Velocity) {
        self.0.advance(velocity);
    }
}

/// A world with the code that mirrors it. A *row* is the number from which an entity's values are made.
pub trait Library: Sized + 'static {
    type Id: Copy;

    fn new() -> Self;
    /// Spawns an entity for each row, and appends their ids.
    fn spawn(&mut self, rows: &[usize], ids: &mut Vec<Self::Id>);
    fn despawn(&mut self, ids: &[Self::Id]);
    /// [Edits](Edit) one component of each.
    fn edit(&mut self, ids: &[Self::Id]);
    /// Brings the nodes up to date.
    fn mirror(&mut self);
    /// A fingerprint of the nodes.
    fn digest(&mut self) -> u64;
}

/// A library that also moves entities by a query.
pub trait Moving: Library {
    /// A world that is laid out for [`Moving::advance`].
    fn for_movers() -> Self {
        Self::new()
    }

    fn set_velocities(&mut self, movers: impl Iterator<Item = (Self::Id, Velocity)>);
    /// Moves every entity that has a velocity.
    fn advance(&mut self);
}
