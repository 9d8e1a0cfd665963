use sparsey::{Entity, World};

use crate::components::{Health, Position, Velocity};
use crate::workloads::storage::library::{Library, Unused, digest_of, weigh};

pub struct Sparsey(pub World);

impl Library for Sparsey {
    type Id = Entity;

    fn new() -> Self {
        Self(World::builder().register::<Position>().register::<Velocity>().register::<Health>().build())
    }

    fn register<const N: usize>(&mut self) {
        self.0.register::<Unused<N>>();
    }

    fn spawn_movers(&mut self, movers: impl ExactSizeIterator<Item = (Position, Velocity)>) -> Vec<Entity> {
        self.0.extend(movers).to_vec()
    }

    fn spawn_units(&mut self, units: impl ExactSizeIterator<Item = (Position, Velocity, Health)>) {
        self.0.extend(units);
    }

    fn spawn_one(&mut self, position: Position, velocity: Option<Velocity>) {
        match velocity {
            Some(velocity) => self.0.create((position, velocity)),
            None => self.0.create((position,)),
        };
    }

    fn despawn(&mut self, ids: &[Entity]) {
        ids.iter().for_each(|&id| assert!(self.0.destroy(id)));
    }

    fn add_health(&mut self, ids: &[Entity]) {
        ids.iter().for_each(|&id| assert!(self.0.insert(id, (Health(1),))));
    }

    fn remove_health(&mut self, ids: &[Entity]) {
        ids.iter().for_each(|&id| _ = self.0.remove::<(Health,)>(id).0.unwrap());
    }

    fn sum(&mut self, ids: &[Entity]) -> u32 {
        let positions = self.0.borrow::<Position>();
        ids.iter().map(|&id| positions.get(id).unwrap()).fold(0, weigh)
    }

    fn advance(&mut self) {
        self.0.for_each::<(&mut Position, &Velocity)>(|(position, velocity)| position.advance(velocity));
    }

    fn digest(&mut self) -> u64 {
        digest_of(self.0.borrow::<Position>().as_slice().iter(), self.0.borrow::<Health>().as_slice().iter())
    }
}
