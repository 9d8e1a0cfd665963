use hecs::{Entity, World};

use crate::components::{Health, Position, Velocity};
use crate::workloads::storage::library::{Library, Unused, digest_of, weigh};

pub struct Hecs(pub World);

impl Library for Hecs {
    type Id = Entity;

    fn new() -> Self {
        Self(World::new())
    }

    fn register<const N: usize>(&mut self) {
        self.0.reserve::<(Unused<N>,)>(0);
    }

    fn spawn_movers(&mut self, movers: impl ExactSizeIterator<Item = (Position, Velocity)>) -> Vec<Entity> {
        self.0.spawn_batch(movers).collect()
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
        ids.iter().for_each(|&id| self.0.insert_one(id, Health(1)).unwrap());
    }

    fn remove_health(&mut self, ids: &[Entity]) {
        ids.iter().for_each(|&id| _ = self.0.remove_one::<Health>(id).unwrap());
    }

    fn sum(&mut self, ids: &[Entity]) -> u32 {
        let positions = self.0.view_mut::<&Position>();
        ids.iter().map(|&id| positions.get(id).unwrap()).fold(0, weigh)
    }

    fn advance(&mut self) {
        let movers = self.0.query_mut::<(&mut Position, &Velocity)>();
        movers.into_iter().for_each(|(position, velocity)| position.advance(velocity));
    }

    fn digest(&mut self) -> u64 {
        digest_of(self.0.query::<&Position>().iter(), self.0.query::<&Health>().iter())
    }
}
