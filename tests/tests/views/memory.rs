//! A view gives back the memory of nodes that have gone.

use mirrorset::prelude::*;
use mirrorset_tests::measure_allocations;

use crate::units::{CLICK, Unit, VALUE};
use crate::void::Void;

const NODES: usize = 100_000;
const LIMIT: i64 = 4 << 20;

struct Items(Vec<u32>);

fn row() -> Template<Void> {
    Template::new(0).bind(VALUE, |unit: &Unit| unit.0)
}

/// Mounts entities, lets `act` happen to each, and clears them. Returns what the view holds 1,000 frames later.
fn bytes_left(rule: Rule<Void>, entities: usize, act: impl Fn(&mut World, &mut View<Void>, Entity)) -> i64 {
    let mut world = World::new();
    let mut view = Void::view(&mut world, [rule]);
    let entities = world.spawn_batch((0..entities as u32).map(|value| (Unit(value),)));
    view.push(&world).unwrap();
    entities.into_iter().for_each(|entity| act(&mut world, &mut view, entity));
    view.settle(&mut world).unwrap();
    assert_eq!(view.node_count(), NODES);
    world.clear();
    (0..1_000).for_each(|_| _ = view.settle(&mut world).unwrap());
    assert_eq!(view.node_count(), 0);
    // The host's own buffers are not the view's.
    *view.host_mut() = Void::default();
    -measure_allocations(|| drop(view)).bytes_current
}

#[test]
fn emptied_view_returns_its_memory() {
    let rows = || Rule::new::<With<Unit>>(row());
    let rules =
        [rows(), rows().sort(|unit: &Unit| unit.0), rows().nested::<ChildOf>(), rows().exit(Exit::AfterPushes(2))];
    let bytes = rules.map(|rule| bytes_left(rule, NODES, |_, _, _| {}));
    assert!(bytes.iter().all(|&bytes| bytes < LIMIT), "plain, sorted, nested and fading rows leave {bytes:?}");
}

#[test]
fn emptied_view_returns_the_memory_of_handlers_and_two_way_bindings() {
    let field = Template::new(0).sync(VALUE, |unit: &Unit| unit.0, |unit, value| unit.0 = value);
    let rule = Rule::new::<With<Unit>>(field.on(CLICK, |cx, ()| cx.update(|unit: &mut Unit| unit.0 += 1)));
    let bytes = bytes_left(rule, NODES, |_, view, entity| {
        let node = view.node_of(entity).unwrap();
        view.host_mut().edits.push((node, u32::MAX / 2));
        view.host().sink().event(node, &CLICK, &());
    });
    assert!(bytes < LIMIT, "{bytes}");
}

#[test]
fn emptied_view_returns_the_memory_of_lists_and_branches() {
    let item = row().when::<Item<u32>>(|_| true, row());
    let rule = Rule::new::<With<Unit>>(row().list(|items: &Items| &items.0, |&item| item, item));
    let bytes = bytes_left(rule, NODES / 5, |world, _, entity| world.insert(entity, (Items(vec![1, 2]),)).unwrap());
    assert!(bytes < LIMIT, "{bytes}");
}
