//! The jobs. Each prepares a case, and gives a round that returns the time of one unit.

use mirrorset::ecs::Component;
use mirrorset::history::SavedWorld;
use mirrorset::prelude::{
    ChangeReader, ChildOf, Entity, Rule, Template, TotalOrder, Transform, View, With, Without, World,
};
use mirrorset::transform::{GlobalTransform, Propagator};
use mirrorset_bench::harness::time;

use crate::host::{PLACE, Tally};
use crate::lists;
use crate::stage::{Case, Place, Stage};

pub const FRAMES: usize = 10;

pub type Round = Box<dyn FnMut() -> f64>;

pub struct Job {
    pub name: &'static str,
    pub unit: &'static str,
    pub usual_entities: usize,
    pub prepare: fn(Case) -> Round,
}

pub const JOBS: &[Job] = &[
    Job { name: "read", unit: "a change and reader", usual_entities: 100_000, prepare: read },
    Job { name: "sync", unit: "a change and view", usual_entities: 100_000, prepare: sync },
    Job { name: "mount", unit: "a node", usual_entities: 100_000, prepare: mount },
    Job { name: "reorder", unit: "a move and view", usual_entities: 10_000, prepare: reorder },
    Job { name: "sort", unit: "a new key and view", usual_entities: 10_000, prepare: sort },
    Job { name: "rollup", unit: "a new size and view", usual_entities: 100_000, prepare: lists::rollup },
    Job { name: "jump", unit: "a jump and view", usual_entities: 100_000, prepare: lists::jump },
    Job { name: "search", unit: "an entity and view", usual_entities: 100_000, prepare: lists::search },
    Job { name: "group", unit: "a new key and view", usual_entities: 100_000, prepare: lists::group },
    Job { name: "save", unit: "an entity", usual_entities: 100_000, prepare: save },
    Job { name: "load", unit: "an entity", usual_entities: 100_000, prepare: load },
    Job { name: "propagate", unit: "a result and reader", usual_entities: 100_000, prepare: propagate },
];

fn readers<T: Component>(world: &mut World, case: Case) -> Vec<ChangeReader<T>> {
    let mut readers = Vec::from_iter((0..case.followers).map(|_| world.change_reader()));
    read_all(&mut readers, world);
    readers
}

fn read_all<T: Component>(readers: &mut [ChangeReader<T>], world: &World) {
    readers.iter_mut().flat_map(|reader| reader.read(world)).for_each(|change| _ = std::hint::black_box(change));
}

fn placed() -> Rule<Tally> {
    Rule::new::<With<Place>>(Template::new(()).bind(PLACE, |place: &Place| *place))
}

pub fn views(world: &mut World, case: Case, rules: fn() -> Vec<Rule<Tally>>) -> Vec<View<Tally>> {
    let view = |_| {
        let mut view = View::new(world, Tally::default());
        rules().into_iter().for_each(|rule| view.add(world, rule).unwrap());
        view
    };
    (0..case.followers).map(view).collect()
}

pub fn push_all(views: &mut [View<Tally>], world: &World) {
    for view in views {
        let before = view.host().0;
        view.push(world).unwrap();
        assert!(view.host().0 > before, "every push has work to do");
    }
}

/// Frames in which a random 1% of the entities take part. `frame` returns the units that it did.
pub fn frames(mut stage: Stage, mut frame: impl FnMut(&mut Stage, &[Entity]) -> usize + 'static) -> Round {
    Box::new(move || {
        let (mut elapsed, mut units) = (0.0, 0);
        for _ in 0..FRAMES {
            let drawn = stage.draw(100);
            elapsed += time(1, || units += frame(&mut stage, &drawn));
        }
        elapsed / units as f64
    })
}

fn read(case: Case) -> Round {
    let mut stage = Stage::new(case);
    let mut readers = readers::<Place>(&mut stage.world, case);
    frames(stage, move |stage, drawn| {
        let changes = stage.churn(drawn);
        read_all(&mut readers, &stage.world);
        changes * case.followers
    })
}

fn sync(case: Case) -> Round {
    let mut stage = Stage::new(case);
    let mut views = views(&mut stage.world, case, || vec![placed()]);
    push_all(&mut views, &stage.world);
    frames(stage, move |stage, drawn| {
        let changes = stage.churn(drawn);
        push_all(&mut views, &stage.world);
        changes * case.followers
    })
}

fn mount(case: Case) -> Round {
    let mut stage = Stage::new(case);
    Box::new(move || {
        let mut views = views(&mut stage.world, case, || vec![placed()]);
        time(case.entities * case.followers, || push_all(&mut views, &stage.world))
    })
}

/// The entities are siblings, and those drawn move before one another.
fn reorder(case: Case) -> Round {
    let mut stage = Stage::new(case);
    let list = stage.world.spawn(());
    stage.ids.iter().for_each(|&row| stage.world.set_parent::<ChildOf>(row, list).unwrap());
    let rules = || vec![Rule::new::<Without<Place>>(Template::new(()).slot::<ChildOf>()), placed().nested::<ChildOf>()];
    let mut views = views(&mut stage.world, case, rules);
    push_all(&mut views, &stage.world);
    frames(stage, move |stage, drawn| {
        let pairs = drawn.as_chunks::<2>().0;
        pairs.iter().for_each(|&[row, next]| stage.world.insert_before::<ChildOf>(row, next).unwrap());
        push_all(&mut views, &stage.world);
        pairs.len() * case.followers
    })
}

/// The entities are siblings in the order of a key, and those drawn take one another's.
fn sort(case: Case) -> Round {
    let mut stage = Stage::new(case);
    let mut views = views(&mut stage.world, case, || vec![placed().sort(|place: &Place| TotalOrder(place.0[0]))]);
    push_all(&mut views, &stage.world);
    frames(stage, move |stage, drawn| {
        let pairs = drawn.as_chunks::<2>().0;
        let mut places = stage.world.query_mut::<&mut Place>();
        for &[row, other] in pairs {
            let key = places.get_mut(other).unwrap().0[0];
            places.get_mut(row).unwrap().0[0] = key;
        }
        push_all(&mut views, &stage.world);
        pairs.len() * case.followers
    })
}

fn save(case: Case) -> Round {
    let (mut stage, registry) = (Stage::tree(case), case.registry());
    let mut readers = readers::<Place>(&mut stage.world, case);
    Box::new(move || {
        time(case.entities, || {
            read_all(&mut readers, &stage.world);
            SavedWorld::of(&stage.world, &registry).unwrap().to_json()
        })
    })
}

/// The readers are waiting, and their reading is not timed: `read` does that.
fn load(case: Case) -> Round {
    let registry = case.registry();
    let text = SavedWorld::of(&Stage::tree(case).world, &registry).unwrap().to_json();
    Box::new(move || {
        let mut world = case.world();
        let mut readers = readers::<Place>(&mut world, case);
        let elapsed =
            time(case.entities, || SavedWorld::from_json(&text).unwrap().load(&mut world, &registry).unwrap());
        assert!(readers.iter_mut().all(|reader| reader.read(&world).len() == case.entities));
        elapsed
    })
}

fn propagate(case: Case) -> Round {
    let mut stage = Stage::tree(case);
    stage.world.insert_batch(stage.ids.iter().map(|&id| (id, (Transform::from_xyz(1.0, 0.0, 0.0),)))).unwrap();
    let mut propagator = Propagator::<Transform>::new(&mut stage.world);
    propagator.run(&mut stage.world).unwrap();
    let mut readers = readers::<GlobalTransform>(&mut stage.world, case);
    frames(stage, move |stage, drawn| {
        let mut transforms = stage.world.query_mut::<&mut Transform>();
        drawn.iter().for_each(|&id| transforms.get_mut(id).unwrap().translation.x += 1.0);
        let recomputed = propagator.run(&mut stage.world).unwrap();
        read_all(&mut readers, &stage.world);
        recomputed * case.followers
    })
}
