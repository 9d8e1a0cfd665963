use shipyard::{EntitiesView, EntityId, Get, IntoIter, Remove, View, ViewMut, World};

use crate::components::{Health, Position, Velocity};
use crate::workloads::storage::library::{Library, Unused, digest_of, weigh};

pub struct Shipyard(World);

impl Library for Shipyard {
    type Id = EntityId;

    fn new() -> Self {
        Self(World::new())
    }

    fn register<const N: usize>(&mut self) {
        self.0.borrow::<ViewMut<Unused<N>>>().unwrap();
    }

    fn spawn_movers(&mut self, movers: impl ExactSizeIterator<Item = (Position, Velocity)>) -> Vec<EntityId> {
        self.0.bulk_add_entity(movers).collect()
    }

    fn spawn_units(&mut self, units: impl ExactSizeIterator<Item = (Position, Velocity, Health)>) {
        self.0.bulk_add_entity(units);
    }

    fn spawn_one(&mut self, position: Position, velocity: Option<Velocity>) {
        match velocity {
            Some(velocity) => self.0.add_entity((position, velocity)),
            None => self.0.add_entity((position,)),
        };
    }

    fn despawn(&mut self, ids: &[EntityId]) {
        ids.iter().for_each(|&id| assert!(self.0.delete_entity(id)));
    }

    fn add_health(&mut self, ids: &[EntityId]) {
        let (entities, mut healths) = self.0.borrow::<(EntitiesView, ViewMut<Health>)>().unwrap();
        ids.iter().for_each(|&id| entities.add_component(id, &mut healths, Health(1)));
    }

    fn remove_health(&mut self, ids: &[EntityId]) {
        let mut healths = self.0.borrow::<ViewMut<Health>>().unwrap();
        ids.iter().for_each(|&id| _ = healths.remove(id).unwrap());
    }

    fn sum(&mut self, ids: &[EntityId]) -> u32 {
        let positions = self.0.borrow::<View<Position>>().unwrap();
        ids.iter().map(|&id| positions.get(id).unwrap()).fold(0, weigh)
    }

    fn advance(&mut self) {
        let (mut positions, velocities) = self.0.borrow::<(ViewMut<Position>, View<Velocity>)>().unwrap();
        (&mut positions, &velocities).iter().for_each(|(position, velocity)| position.advance(velocity));
    }

    fn digest(&mut self) -> u64 {
        let (positions, healths) = self.0.borrow::<(View<Position>, View<Health>)>().unwrap();
        digest_of(positions.iter(), healths.iter())
    }
}
