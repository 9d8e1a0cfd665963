//! A frame costs what changed. These count work, and never time it.

use mirrorset::prelude::*;
use mirrorset::reconcile::testing::assert_oracle;
use mirrorset_tests::{Counted, measure_allocations, take_comparisons};

use crate::scene::{NUMBER, Number};

fn view_of(world: &mut World, rule: Rule<MockHost>) -> View<MockHost> {
    let mut view = View::new(world, MockHost::new());
    view.add(world, rule).unwrap();
    view
}

fn hierarchy(world: &mut World) -> View<MockHost> {
    view_of(world, Rule::new::<With<Number>>(Template::new("node")).nested::<ChildOf>())
}

#[test]
fn idle_and_steady_frames_allocate_nothing() {
    let mut world = World::new();
    let mut view =
        view_of(&mut world, Rule::new::<With<Number>>(Template::new("node").bind(NUMBER, |number: &Number| number.0)));
    let entities = world.spawn_batch((0..1_000).map(|_| (Number(0.0),)));
    let mut frame = |moves: usize| {
        entities.iter().step_by(10).take(moves).for_each(|&entity| world.get_mut::<Number>(entity).unwrap().0 += 1.0);
        view.pull(&mut world).unwrap();
        view.push(&world).unwrap()
    };
    (0..3).for_each(|_| _ = frame(100));
    for moves in [0, 100] {
        let allocations = measure_allocations(|| {
            let activity = frame(moves);
            assert_eq!((activity.evaluations, activity.operations), (moves, moves));
        });
        assert_eq!(allocations.count_total, 0);
    }
}

#[test]
fn one_changed_key_among_100_000_costs_a_search_and_one_move() {
    let mut world = World::new();
    let mut view =
        view_of(&mut world, Rule::new::<With<u32>>(Template::new("row")).sort(|&key: &u32| Counted(key.into())));
    let rows = world.spawn_batch((0..100_000_u32).map(|key| (key,)));
    view.push(&world).unwrap();
    take_comparisons();
    world.insert(rows[10], (70_000_u32,)).unwrap();
    assert_eq!(view.push(&world).unwrap().operations, 1);
    let comparisons = take_comparisons();
    assert!(comparisons < 200, "{comparisons}");
    let tree = view.tree();
    assert_eq!(tree.children(tree.root()).nth(69_999), tree.instance(view.node_of(rows[10]).unwrap()));
}

#[test]
fn deep_tree_fits_a_small_stack() {
    let build = || {
        let mut world = World::new();
        let mut view = hierarchy(&mut world);
        let chain = world.spawn_batch((0..100_000).map(|_| (Number(0.0),)));
        chain.windows(2).for_each(|pair| world.set_parent::<ChildOf>(pair[1], pair[0]).unwrap());
        assert_oracle(&mut view, &mut world);
        assert_eq!(
            view.tree().ancestors(view.tree().instance(view.node_of(chain[99_999]).unwrap()).unwrap()).count(),
            100_000
        );
        world.despawn(chain[50_000]).unwrap();
        assert_eq!(view.push(&world).unwrap().operations, 50_000);
    };
    std::thread::Builder::new().stack_size(1 << 20).spawn(build).unwrap().join().unwrap();
}

#[test]
fn wide_tree_removal_skips_siblings() {
    let mut world = World::new();
    let mut view = hierarchy(&mut world);
    let parent = world.spawn((Number(0.0),));
    let children = world.spawn_batch((0..320_000).map(|_| (Number(0.0),)));
    children.iter().for_each(|&child| world.set_parent::<ChildOf>(child, parent).unwrap());
    assert_eq!(view.push(&world).unwrap().operations, 2 * 320_001);
    // Were each to scan its siblings, these would take billions of steps and never finish.
    for &child in children.iter().skip(150_000).take(10_000) {
        world.despawn(child).unwrap();
        let activity = view.push(&world).unwrap();
        assert_eq!((activity.operations, activity.evaluations), (1, 0));
    }
}
