//! The world in which a job is done.

use mirrorset::ecs::Registry;
use mirrorset::history::RegisterHistory;
use mirrorset::prelude::{ChildOf, Entity, World};
use mirrorset_bench::harness::{Rng, seeded};
use serde::{Deserialize, Serialize};

use crate::crowd::{Bystander, bystanders};

const FAN_OUT: usize = 4;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Place(pub [f32; 3]);

#[derive(Clone, Copy)]
pub struct Case {
    pub entities: usize,
    /// How many views or readers there are.
    pub followers: usize,
    /// Whether the world knows a thousand more types, before the job's own, and each entity has one.
    pub crowded: bool,
}

impl Case {
    fn bystanders(self) -> &'static [Bystander] {
        if self.crowded { bystanders() } else { &[] }
    }

    /// A world with no entities.
    pub fn world(self) -> World {
        let mut world = World::new();
        let holder = world.spawn(());
        self.bystanders().iter().for_each(|bystander| (bystander.give)(&mut world, holder));
        world.clear();
        world
    }

    pub fn registry(self) -> Registry {
        let mut registry = Registry::new();
        registry.keep::<Place>("place").unwrap().saved();
        for (number, bystander) in self.bystanders().iter().enumerate() {
            (bystander.register)(&mut registry, &format!("extra {number}"));
        }
        registry
    }
}

/// Entities that each have a [`Place`].
pub struct Stage {
    pub world: World,
    pub ids: Vec<Entity>,
    rng: Rng,
}

impl Stage {
    pub fn new(case: Case) -> Self {
        let (mut world, mut rng) = (case.world(), seeded());
        let ids = world.spawn_batch((0..case.entities).map(|row| (Place([row as f32, 0.0, 0.0]),)));
        for &id in &ids {
            rng.choice(case.bystanders()).into_iter().for_each(|bystander| (bystander.give)(&mut world, id));
        }
        Self { world, ids, rng }
    }

    /// The same, linked into one tree.
    pub fn tree(case: Case) -> Self {
        let mut stage = Self::new(case);
        for (before, &child) in stage.ids[1..].iter().enumerate() {
            stage.world.set_parent::<ChildOf>(child, stage.ids[before / FAN_OUT]).unwrap();
        }
        stage
    }

    /// One in `every` of the entities, at random.
    pub fn draw(&mut self, every: usize) -> Vec<Entity> {
        (0..self.ids.len() / every).map(|_| self.ids[self.rng.usize(..self.ids.len())]).collect()
    }

    /// Moves these entities, and replaces a tenth as many. Returns how many changes that is.
    pub fn churn(&mut self, moved: &[Entity]) -> usize {
        let mut places = self.world.query_mut::<&mut Place>();
        moved.iter().for_each(|&id| places.get_mut(id).unwrap().0[1] += 1.0);
        let replaced = moved.len() / 10;
        for _ in 0..replaced {
            let row = self.rng.usize(..self.ids.len());
            let doomed = std::mem::replace(&mut self.ids[row], self.world.spawn((Place::default(),)));
            self.world.despawn(doomed).unwrap();
        }
        moved.len() + 2 * replaced
    }
}
