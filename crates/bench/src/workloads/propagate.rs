//! Global transforms down a hierarchy.

use bevy_ecs::prelude::{self as bevy, IntoScheduleConfigs};
use bevy_transform::components as bevy_components;
use bevy_transform::systems::{
    StaticTransformOptimizations, mark_dirty_trees, propagate_parent_transforms, sync_simple_transforms,
};
use mirrorset::prelude as ours;
use mirrorset::transform::{GlobalTransform, Inherit, Propagator};

use crate::components::ENTITIES;
use crate::harness::{Contender, OURS, Workload, digest, seeded, time};

const FAN_OUT: usize = 4;
const FRAMES: usize = 20;

pub fn workloads() -> Vec<Workload> {
    let workload = |name, about, moves| {
        Workload::new(name, about, move || {
            vec![
                enter::<Mirrorset>(OURS, moves),
                enter::<Bevy<true>>("bevy", moves),
                enter::<Bevy<false>>("bevy", moves),
                enter::<Floor>("floor", moves),
            ]
        })
    };
    vec![
        workload("propagate_1pct", "move a new random 1% of a tree of fan-out 4, then propagate", Moves::Fresh),
        workload("propagate_same_1pct", "the same, with one random 1% moving on every frame", Moves::Same),
        workload("propagate_all", "the same, with every node moving", Moves::All),
    ]
}

#[derive(Clone, Copy, PartialEq)]
enum Moves {
    Fresh,
    Same,
    All,
}

/// A tree in which the parent of row `n` is row `(n - 1) / FAN_OUT`.
trait Library: 'static {
    fn new() -> Self;
    fn move_rows(&mut self, rows: &[usize]);
    fn move_all(&mut self);
    fn propagate(&mut self);
    fn world_x(&self, row: usize) -> f32;
}

fn enter<L: Library>(name: &'static str, moves: Moves) -> Contender {
    let mut library = L::new();
    library.propagate();
    let mut rng = seeded();
    let round = move |library: &mut L| {
        let draw = |_| {
            if moves == Moves::Same {
                rng = seeded();
            }
            Vec::from_iter((0..ENTITIES / 100).map(|_| rng.usize(..ENTITIES)))
        };
        let frames = Vec::from_iter((0..FRAMES).map(draw));
        time(FRAMES, || {
            for rows in &frames {
                match moves {
                    Moves::All => library.move_all(),
                    _ => library.move_rows(rows),
                }
                library.propagate();
            }
        })
    };
    Contender::new(name, library, round, |library| {
        digest((0..ENTITIES).map(|row| (row, library.world_x(row).to_bits())))
    })
}

struct Mirrorset {
    world: ours::World,
    ids: Vec<ours::Entity>,
    propagator: Propagator,
}

impl Library for Mirrorset {
    fn new() -> Self {
        let mut world = ours::World::new();
        let ids = world.spawn_batch((0..ENTITIES).map(|_| (ours::Transform::from_xyz(1.0, 0.0, 0.0),)));
        for row in 1..ENTITIES {
            world.set_parent::<ours::ChildOf>(ids[row], ids[(row - 1) / FAN_OUT]).unwrap();
        }
        Self { propagator: Propagator::new(&mut world), world, ids }
    }

    fn move_rows(&mut self, rows: &[usize]) {
        let mut transforms = self.world.query_mut::<&mut ours::Transform>();
        rows.iter().for_each(|&row| transforms.get_mut(self.ids[row]).unwrap().translation.x += 1.0);
    }

    fn move_all(&mut self) {
        let transforms = self.world.query_mut::<&mut ours::Transform>().into_slices().unwrap();
        transforms.iter_mut().for_each(|transform| transform.translation.x += 1.0);
    }

    fn propagate(&mut self) {
        self.propagator.run(&mut self.world).unwrap();
    }

    fn world_x(&self, row: usize) -> f32 {
        self.world.get::<GlobalTransform>(self.ids[row]).unwrap().translation().x
    }
}

/// The systems of bevy's `TransformPlugin`, with or without its marking of static subtrees.
struct Bevy<const MARK_TREES: bool> {
    world: bevy::World,
    ids: Vec<bevy::Entity>,
    transforms: bevy::QueryState<&'static mut bevy_components::Transform>,
    schedule: bevy::Schedule,
}

impl<const MARK_TREES: bool> Library for Bevy<MARK_TREES> {
    fn new() -> Self {
        let mut world = bevy::World::new();
        let transform = bevy_components::Transform::from_xyz(1.0, 0.0, 0.0);
        let mut ids = vec![world.spawn(transform).id()];
        for row in 1..ENTITIES {
            ids.push(world.spawn((transform, bevy::ChildOf(ids[(row - 1) / FAN_OUT]))).id());
        }
        world.insert_resource(match MARK_TREES {
            true => StaticTransformOptimizations::Enabled,
            false => StaticTransformOptimizations::Disabled,
        });
        let mut schedule = bevy::Schedule::default();
        schedule.add_systems((mark_dirty_trees, propagate_parent_transforms, sync_simple_transforms).chain());
        Self { transforms: world.query(), world, ids, schedule }
    }

    fn move_rows(&mut self, rows: &[usize]) {
        let mut transforms = self.transforms.query_mut(&mut self.world);
        rows.iter().for_each(|&row| transforms.get_mut(self.ids[row]).unwrap().translation.x += 1.0);
    }

    fn move_all(&mut self) {
        self.transforms.iter_mut(&mut self.world).for_each(|mut transform| transform.translation.x += 1.0);
    }

    fn propagate(&mut self) {
        self.schedule.run(&mut self.world);
        self.world.clear_trackers();
    }

    fn world_x(&self, row: usize) -> f32 {
        self.world.get::<bevy_components::GlobalTransform>(self.ids[row]).unwrap().translation().x
    }
}

/// Two arrays, in which a row's parent and children are found by arithmetic.
struct Floor {
    locals: Vec<ours::Transform>,
    globals: Vec<GlobalTransform>,
    moved: Vec<usize>,
}

impl Library for Floor {
    fn new() -> Self {
        let locals = vec![ours::Transform::from_xyz(1.0, 0.0, 0.0); ENTITIES];
        Self { locals, globals: vec![GlobalTransform::IDENTITY; ENTITIES], moved: vec![0] }
    }

    fn move_rows(&mut self, rows: &[usize]) {
        rows.iter().for_each(|&row| self.locals[row].translation.x += 1.0);
        self.moved.extend(rows);
    }

    fn move_all(&mut self) {
        self.locals.iter_mut().for_each(|transform| transform.translation.x += 1.0);
        self.moved.push(0);
    }

    /// Redoes the few subtrees that lie under two moves, which costs less than finding them.
    fn propagate(&mut self) {
        for top in self.moved.drain(..) {
            let mut level = top..top + 1;
            while level.start < ENTITIES {
                for row in level.start..level.end.min(ENTITIES) {
                    let above = row.checked_sub(1).map(|before| &self.globals[before / FAN_OUT]);
                    self.globals[row] = self.locals[row].inherit(above);
                }
                level = level.start * FAN_OUT + 1..level.end * FAN_OUT + 1;
            }
        }
    }

    fn world_x(&self, row: usize) -> f32 {
        self.globals[row].translation().x
    }
}
