//! Writing some rows, then visiting those that changed.

use bevy_ecs::prelude as bevy;
use mirrorset::prelude as ours;
use shipyard::{Get, IntoIter, ViewMut};

use crate::components::{ENTITIES, Position, Tracked};
use crate::harness::{Contender, OURS, TUNED, Workload, digest, seeded, time};
use crate::tick_scan::TickScan;

const FRAMES: usize = 50;

pub fn workloads() -> Vec<Workload> {
    let workload = |name, about, writes| {
        Workload::new(name, about, move || {
            vec![
                enter::<Mirrorset<false>>(OURS, writes),
                enter::<Mirrorset<true>>(TUNED, writes),
                enter::<Bevy>("bevy", writes),
                enter::<BevyTuned>("bevy_tuned", writes),
                enter::<Shipyard>("shipyard", writes),
            ]
        })
        .rounds(40)
    };
    vec![
        workload("changes_100", "write 100 random rows by id, then visit the changed", Some(100)),
        workload("changes_1000", "write 1,000 random rows by id, then visit the changed", Some(1000)),
        workload("changes_all", "write every row, then visit the changed", None),
    ]
}

trait Library: 'static {
    type Id: Copy;

    fn new(positions: impl ExactSizeIterator<Item = Position>) -> (Self, Vec<Self::Id>)
    where
        Self: Sized;
    fn write(&mut self, ids: &[Self::Id]);
    fn write_all(&mut self);
    /// The sum of [`weigh`] over the changed rows.
    fn visit_changed(&mut self) -> u32;
}

#[inline]
fn nudge(position: &mut Position) {
    position.0[0] += 1.0;
}

#[inline]
fn weigh(sum: u32, position: &Position) -> u32 {
    sum.wrapping_add(position.0[0].to_bits())
}

fn enter<L: Library>(name: &'static str, writes: Option<usize>) -> Contender {
    Contender::deferred(name, move |name| frames::<L>(name, writes))
}

/// Each frame writes `writes` rows, drawn afresh, or else all of them.
fn frames<L: Library>(name: &'static str, writes: Option<usize>) -> Contender {
    let (mut library, ids) = L::new((0..ENTITIES).map(Position::of_row));
    let sums = vec![library.visit_changed()];
    let mut rng = seeded();
    let round = move |sums: &mut Vec<u32>| {
        let draw = |_| Vec::from_iter((0..writes.unwrap_or(0)).map(|_| ids[rng.usize(..ENTITIES)]));
        let frames = Vec::from_iter((0..FRAMES).map(draw));
        // The other contenders have emptied the caches since, and a round is too short to refill them.
        library.write(&ids);
        sums.push(library.visit_changed());
        sums.reserve(FRAMES);
        time(FRAMES, || {
            for ids in &frames {
                match writes {
                    Some(_) => library.write(ids),
                    None => library.write_all(),
                }
                sums.push(library.visit_changed());
            }
        })
    };
    Contender::new(name, sums, round, |sums| digest(sums.iter().enumerate()))
}

/// With `BATCHED`, it writes by lists and slices, and not by `get_mut` and `for` loops.
struct Mirrorset<const BATCHED: bool>(ours::World, ours::ChangeReader<Position>);

impl<const BATCHED: bool> Library for Mirrorset<BATCHED> {
    type Id = ours::Entity;

    fn new(positions: impl ExactSizeIterator<Item = Position>) -> (Self, Vec<Self::Id>) {
        let mut world = ours::World::new();
        let (ids, reader) = (world.spawn_batch(positions.map(|position| (position,))), world.change_reader());
        (Self(world, reader), ids)
    }

    fn write(&mut self, ids: &[Self::Id]) {
        if BATCHED {
            return self.0.query_mut::<&mut Position>().for_each_of(ids, |mut position| nudge(&mut position));
        }
        for &id in ids {
            nudge(&mut self.0.get_mut(id).unwrap());
        }
    }

    fn write_all(&mut self) {
        let positions = self.0.query_mut::<&mut Position>();
        if BATCHED {
            return positions.into_slices().unwrap().iter_mut().for_each(nudge);
        }
        for mut position in positions {
            nudge(&mut position);
        }
    }

    fn visit_changed(&mut self) -> u32 {
        let changed = self.1.read(&self.0).filter_map(|change| change.new);
        if BATCHED {
            return changed.fold(0, weigh);
        }
        let mut sum = 0;
        for position in changed {
            sum = weigh(sum, position);
        }
        sum
    }
}

struct Bevy {
    world: bevy::World,
    all: bevy::QueryState<&'static mut Position>,
    changed: bevy::QueryState<&'static Position, bevy::Changed<Position>>,
}

impl Library for Bevy {
    type Id = bevy::Entity;

    fn new(positions: impl ExactSizeIterator<Item = Position>) -> (Self, Vec<Self::Id>) {
        let mut world = bevy::World::new();
        let ids = world.spawn_batch(positions).collect();
        (Self { all: world.query(), changed: world.query_filtered(), world }, ids)
    }

    fn write(&mut self, ids: &[Self::Id]) {
        let mut positions = self.all.query_mut(&mut self.world);
        ids.iter().for_each(|&id| nudge(&mut positions.get_mut(id).unwrap()));
    }

    fn write_all(&mut self) {
        self.all.iter_mut(&mut self.world).for_each(|mut position| nudge(&mut position));
    }

    fn visit_changed(&mut self) -> u32 {
        let sum = self.changed.iter(&self.world).fold(0, weigh);
        self.world.clear_trackers();
        sum
    }
}

struct BevyTuned {
    world: bevy::World,
    all: bevy::QueryState<&'static mut Tracked<Position>>,
    scan: TickScan<Tracked<Position>>,
}

impl Library for BevyTuned {
    type Id = bevy::Entity;

    fn new(positions: impl ExactSizeIterator<Item = Position>) -> (Self, Vec<Self::Id>) {
        let mut world = bevy::World::new();
        let ids = world.spawn_batch(positions.map(Tracked)).collect();
        (Self { all: world.query(), scan: TickScan::new(&mut world), world }, ids)
    }

    fn write(&mut self, ids: &[Self::Id]) {
        let mut positions = self.all.query_mut(&mut self.world);
        ids.iter().for_each(|&id| nudge(&mut positions.get_mut(id).unwrap().0));
    }

    fn write_all(&mut self) {
        for mut positions in self.all.contiguous_iter_mut(&mut self.world).unwrap() {
            positions.iter_mut().for_each(|position| nudge(&mut position.0));
        }
    }

    fn visit_changed(&mut self) -> u32 {
        let mut sum = 0;
        self.scan.for_each_changed(&self.world, |_, position| sum = weigh(sum, &position.0));
        self.world.clear_trackers();
        sum
    }
}

struct Shipyard(shipyard::World);

impl Shipyard {
    fn positions(&self) -> ViewMut<'_, Tracked<Position>> {
        self.0.borrow::<ViewMut<Tracked<Position>>>().unwrap()
    }
}

impl Library for Shipyard {
    type Id = shipyard::EntityId;

    fn new(positions: impl ExactSizeIterator<Item = Position>) -> (Self, Vec<Self::Id>) {
        let mut world = shipyard::World::new();
        let ids = positions.map(|position| world.add_entity(Tracked(position))).collect();
        (Self(world), ids)
    }

    fn write(&mut self, ids: &[Self::Id]) {
        let mut positions = self.positions();
        ids.iter().for_each(|&id| nudge(&mut (&mut positions).get(id).unwrap().0));
    }

    fn write_all(&mut self) {
        (&mut self.positions()).iter().for_each(|mut position| nudge(&mut position.0));
    }

    fn visit_changed(&mut self) -> u32 {
        let positions = self.positions();
        let sum = positions.inserted_or_modified().iter().map(|position| &position.0).fold(0, weigh);
        positions.clear_all_inserted_and_modified();
        sum
    }
}
