//! Saving a world's state, changing a little of it, and going back.

use mirrorset::ecs::Registry;
use mirrorset::history::{Checkpoints, RegisterHistory};
use mirrorset::prelude::{Entity, World};

use crate::components::{Health, Position, Velocity};
use crate::harness::{Contender, OURS, Workload, digest, seeded, time};

const ENTITIES: usize = 10_000;
const WRITES: usize = ENTITIES / 100;
const FRAMES: usize = 50;

pub fn workloads() -> Vec<Workload> {
    let about = "save 10,000 entities of three components, move 1% of them, and go back";
    vec![Workload::new("rollback", about, || vec![enter::<Mirrorset>(OURS), enter::<Cloned>("clone")]).rounds(40)]
}

trait Library: 'static {
    fn new() -> Self;
    fn advance(&mut self, rows: &[usize]);
    /// Saves, advances, and restores.
    fn mispredict(&mut self, rows: &[usize]);
    fn positions(&self) -> impl Iterator<Item = &Position>;
}

fn enter<L: Library>(name: &'static str) -> Contender {
    let mut rng = seeded();
    let round = move |library: &mut L| {
        let mut draw = || Vec::from_iter((0..WRITES).map(|_| rng.usize(..ENTITIES)));
        // These writes stay, so a restore that went too far back would show in the digest.
        library.advance(&draw());
        let frames = Vec::from_iter((0..FRAMES).map(|_| draw()));
        time(FRAMES, || frames.iter().for_each(|rows| library.mispredict(rows)))
    };
    Contender::new(name, L::new(), round, |library| digest(library.positions().map(Position::bits).enumerate()))
}

struct Mirrorset {
    world: World,
    ids: Vec<Entity>,
    checkpoints: Checkpoints,
}

impl Library for Mirrorset {
    fn new() -> Self {
        let mut registry = Registry::new();
        registry.keep::<Position>("position").unwrap();
        registry.keep::<Velocity>("velocity").unwrap();
        registry.keep::<Health>("health").unwrap();
        let mut world = World::new();
        let ids = world.spawn_batch((0..ENTITIES).map(|row| (Position::of_row(row), Velocity::of_row(row), Health(1))));
        let checkpoints = Checkpoints::new(&mut world, &registry, 8);
        Self { world, ids, checkpoints }
    }

    fn advance(&mut self, rows: &[usize]) {
        let mut movers = self.world.query_mut::<(&mut Position, &Velocity)>();
        for &row in rows {
            let (mut position, velocity) = movers.get_mut(self.ids[row]).unwrap();
            position.advance(velocity);
        }
    }

    fn mispredict(&mut self, rows: &[usize]) {
        let checkpoint = self.checkpoints.save(&mut self.world).unwrap();
        self.advance(rows);
        self.checkpoints.rewind(&mut self.world, checkpoint).unwrap();
    }

    fn positions(&self) -> impl Iterator<Item = &Position> {
        self.ids.iter().map(|&id| self.world.get(id).unwrap())
    }
}

/// A bare sparse set. Going back past a spawn or a despawn takes all three arrays.
#[derive(Clone)]
struct Column<T> {
    values: Vec<T>,
    owners: Vec<u32>,
    rows: Vec<u32>,
}

impl<T: Copy> Column<T> {
    fn new(value: fn(usize) -> T) -> Self {
        let identity = Vec::from_iter(0..ENTITIES as u32);
        Self { values: (0..ENTITIES).map(value).collect(), owners: identity.clone(), rows: identity }
    }

    /// Reuses its memory.
    fn copy_from(&mut self, other: &Self) {
        self.values.clone_from(&other.values);
        self.owners.clone_from(&other.owners);
        self.rows.clone_from(&other.rows);
    }
}

#[derive(Clone)]
struct Columns(Column<Position>, Column<Velocity>, Column<Health>);

impl Columns {
    fn copy_from(&mut self, other: &Self) {
        self.0.copy_from(&other.0);
        self.1.copy_from(&other.1);
        self.2.copy_from(&other.2);
    }
}

struct Cloned {
    live: Columns,
    saved: Columns,
}

impl Library for Cloned {
    fn new() -> Self {
        let live = Columns(Column::new(Position::of_row), Column::new(Velocity::of_row), Column::new(|_| Health(1)));
        Self { saved: live.clone(), live }
    }

    fn advance(&mut self, rows: &[usize]) {
        let Columns(positions, velocities, _) = &mut self.live;
        for &id in rows {
            positions.values[positions.rows[id] as usize].advance(&velocities.values[velocities.rows[id] as usize]);
        }
    }

    fn mispredict(&mut self, rows: &[usize]) {
        self.saved.copy_from(&self.live);
        self.advance(rows);
        self.live.copy_from(&self.saved);
    }

    fn positions(&self) -> impl Iterator<Item = &Position> {
        self.live.0.values.iter()
    }
}
