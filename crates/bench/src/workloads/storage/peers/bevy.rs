use bevy_ecs::prelude::{Entity, QueryState, World};

use crate::components::{Health, Position, Velocity};
use crate::workloads::storage::library::{Library, Unused, digest_of, weigh};

pub struct Bevy {
    pub world: World,
    pub movers: QueryState<(&'static mut Position, &'static Velocity)>,
    positions: QueryState<&'static Position>,
}

impl Library for Bevy {
    type Id = Entity;

    fn new() -> Self {
        let mut world = World::new();
        Self { movers: world.query(), positions: world.query(), world }
    }

    fn register<const N: usize>(&mut self) {
        self.world.register_component::<Unused<N>>();
    }

    fn spawn_movers(&mut self, movers: impl ExactSizeIterator<Item = (Position, Velocity)>) -> Vec<Entity> {
        self.world.spawn_batch(movers).collect()
    }

    fn spawn_units(&mut self, units: impl ExactSizeIterator<Item = (Position, Velocity, Health)>) {
        self.world.spawn_batch(units);
    }

    fn spawn_one(&mut self, position: Position, velocity: Option<Velocity>) {
        match velocity {
            Some(velocity) => self.world.spawn((position, velocity)),
            None => self.world.spawn((position,)),
        };
    }

    fn despawn(&mut self, ids: &[Entity]) {
        ids.iter().for_each(|&id| assert!(self.world.despawn(id)));
    }

    fn add_health(&mut self, ids: &[Entity]) {
        self.world.insert_batch(ids.iter().map(|&id| (id, Health(1))));
    }

    fn remove_health(&mut self, ids: &[Entity]) {
        ids.iter().for_each(|&id| _ = self.world.entity_mut(id).remove::<Health>());
    }

    fn sum(&mut self, ids: &[Entity]) -> u32 {
        let positions = self.positions.query(&self.world);
        ids.iter().map(|&id| positions.get(id).unwrap()).fold(0, weigh)
    }

    fn advance(&mut self) {
        self.movers.iter_mut(&mut self.world).for_each(|(mut position, velocity)| position.advance(velocity));
    }

    fn digest(&mut self) -> u64 {
        let mut healths = self.world.query::<&Health>();
        digest_of(self.positions.iter(&self.world), healths.iter(&self.world))
    }
}
