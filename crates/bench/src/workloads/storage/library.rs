//! What the storage workloads ask of a library, and our answers.

use mirrorset::prelude::{Entity, World};

use crate::components::{Health, Position, Velocity};

/// Each method does a whole job, so that a library can borrow its views and queries once.
pub trait Library: Sized + 'static {
    type Id: Copy;

    /// A world with no groups.
    fn new() -> Self;
    /// Makes the world know another component type.
    fn register<const N: usize>(&mut self);
    fn spawn_movers(&mut self, movers: impl ExactSizeIterator<Item = (Position, Velocity)>) -> Vec<Self::Id>;
    fn spawn_units(&mut self, units: impl ExactSizeIterator<Item = (Position, Velocity, Health)>);
    fn spawn_one(&mut self, position: Position, velocity: Option<Velocity>);
    fn despawn(&mut self, ids: &[Self::Id]);
    fn add_health(&mut self, ids: &[Self::Id]);
    fn remove_health(&mut self, ids: &[Self::Id]);
    /// The sum of [`weigh`] over these entities.
    fn sum(&mut self, ids: &[Self::Id]) -> u32;
    /// Adds each velocity to its position.
    fn advance(&mut self);
    /// A fingerprint of every position, and of every health.
    fn digest(&mut self) -> u64;
}

#[inline]
pub fn weigh(sum: u32, position: &Position) -> u32 {
    sum.wrapping_add(position.0[0].to_bits())
}

/// One of many component types that no entity has.
#[derive(bevy_ecs::component::Component)]
pub struct Unused<const N: usize>;

impl<const N: usize> shipyard::Component for Unused<N> {
    type Tracking = shipyard::track::Untracked;
}

pub fn digest_of<'a>(positions: impl Iterator<Item = &'a Position>, healths: impl Iterator<Item = &'a Health>) -> u64 {
    crate::harness::digest(positions.map(Position::bits).chain(healths.map(|health| [health.0; 3])))
}

pub struct Mirrorset(pub World);

impl Library for Mirrorset {
    type Id = Entity;

    fn new() -> Self {
        Self(World::new())
    }

    fn register<const N: usize>(&mut self) {
        self.0.spawn_batch(None::<(Unused<N>,)>);
    }

    fn spawn_movers(&mut self, movers: impl ExactSizeIterator<Item = (Position, Velocity)>) -> Vec<Entity> {
        self.0.spawn_batch(movers)
    }

    fn spawn_units(&mut self, units: impl ExactSizeIterator<Item = (Position, Velocity, Health)>) {
        self.0.spawn_batch(units);
    }

    fn spawn_one(&mut self, position: Position, velocity: Option<Velocity>) {
        match velocity {
            Some(velocity) => self.0.spawn((position, velocity)),
            None => self.0.spawn((position,)),
        };
    }

    fn despawn(&mut self, ids: &[Entity]) {
        ids.iter().for_each(|&id| self.0.despawn(id).unwrap());
    }

    fn add_health(&mut self, ids: &[Entity]) {
        self.0.insert_batch(ids.iter().map(|&id| (id, (Health(1),)))).unwrap();
    }

    fn remove_health(&mut self, ids: &[Entity]) {
        assert_eq!(self.0.remove_batch::<Health>(ids.iter().copied()), ids.len());
    }

    fn sum(&mut self, ids: &[Entity]) -> u32 {
        let positions = self.0.query::<&Position>();
        ids.iter().map(|&id| positions.get(id).unwrap()).fold(0, weigh)
    }

    fn advance(&mut self) {
        self.0
            .query_mut::<(&mut Position, &Velocity)>()
            .for_each(|(mut position, velocity)| position.advance(velocity));
    }

    fn digest(&mut self) -> u64 {
        digest_of(self.0.query::<&Position>().iter(), self.0.query::<&Health>().iter())
    }
}
