//! A flat host that keeps its values in a `NodeMap` and lends them back.

use std::cell::Cell;

use mirrorset::prelude::*;
use mirrorset::reconcile::{ChildOrder, Host, HostResult, NodeId, NodeMap, Set, Sink};
use mirrorset_tests::measure_allocations;
use proptest::prelude::*;

struct Shown;
struct Text(String);

const TEXT: Prop<String> = Prop::new("text");

#[derive(Default)]
struct Labels {
    texts: NodeMap<Option<String>>,
    /// The length up to which it lends a text.
    lends: usize,
    hints: Cell<usize>,
}

impl Host for Labels {
    type Kind = ();

    fn create(&mut self, node: NodeId, (): &(), _: Option<NodeId>) -> HostResult {
        assert_eq!(self.texts.insert(node, None), None);
        Ok(())
    }

    fn place(&mut self, _: NodeId, _: Option<NodeId>, _: Option<NodeId>) -> HostResult {
        Ok(())
    }

    fn destroy(&mut self, node: NodeId) -> HostResult {
        self.texts.remove(node).unwrap();
        Ok(())
    }

    fn poll(&mut self, _: &mut Sink<'_>) {}

    fn child_order(&self) -> ChildOrder {
        ChildOrder::Unordered
    }

    fn prefetch(&self, node: NodeId) {
        self.texts.prefetch(node);
        self.hints.update(|hints| hints + 1);
    }
}

impl Set<Prop<String>> for Labels {
    fn set(&mut self, node: NodeId, _: &Prop<String>, text: &String) -> HostResult {
        *self.texts.get_mut(node).unwrap() = Some(text.clone());
        Ok(())
    }

    fn clear(&mut self, node: NodeId, _: &Prop<String>) -> HostResult {
        *self.texts.get_mut(node).unwrap() = None;
        Ok(())
    }

    fn held(&self, node: NodeId, _: &Prop<String>) -> Option<&String> {
        self.texts.get(node)?.as_ref().filter(|text| text.len() <= self.lends)
    }
}

fn labels(world: &mut World, lends: usize) -> View<Labels> {
    let mut view = View::new(world, Labels { lends, ..Labels::default() });
    view.add(world, Rule::new::<With<Shown>>(Template::new(()).bind(TEXT, |text: &Text| text.0.clone()))).unwrap();
    view
}

proptest! {
    #![proptest_config(mirrorset_tests::seeded(50))]

    #[test]
    fn lending_changes_neither_the_nodes_nor_the_calls(
        frames in prop::collection::vec(prop::collection::vec((0..6_u8, 0..64_usize, 0..3_u8), 0..60), 12),
    ) {
        let mut world = World::new();
        let mut views = [usize::MAX, 0].map(|lends| labels(&mut world, lends));
        let mut entities = world.spawn_batch((0..64).map(|_| (Shown,)));
        for edits in frames {
            for (edit, position, text) in edits {
                let entity = entities[position];
                match edit {
                    0 | 1 => world.insert(entity, (Text(text.to_string()),)).unwrap(),
                    2 => drop(world.remove::<Text>(entity)),
                    3 => drop(world.remove::<Shown>(entity)),
                    4 => world.insert(entity, (Shown,)).unwrap(),
                    _ => {
                        world.despawn(entity).unwrap();
                        entities[position] = world.spawn((Shown, Text(text.to_string())));
                    }
                }
            }
            let [lending, copying] = views.each_mut().map(|view| view.push(&world).unwrap());
            prop_assert_eq!(lending, copying);
            for view in &views {
                prop_assert_eq!(view.host().texts.len(), world.query::<With<Shown>>().iter().count());
                for (node, text) in view.host().texts.iter() {
                    let wanted = world.get::<Text>(view.entity_of(node).unwrap());
                    prop_assert_eq!(text.as_ref(), wanted.map(|text| &text.0));
                }
            }
        }
    }
}

#[test]
fn a_view_keeps_no_copy_of_what_its_host_lends() {
    let [lending, copying] = [usize::MAX, 0].map(|lends| {
        let mut world = World::new();
        let mut view = labels(&mut world, lends);
        world.spawn_batch((0..100).map(|_| (Shown, Text("x".repeat(10_000)))));
        measure_allocations(|| _ = view.push(&world).unwrap()).bytes_current / 1_000_000
    });
    assert_eq!((lending, copying), (1, 2));
}

#[test]
fn host_may_lend_only_some_values() {
    let mut world = World::new();
    let mut view = labels(&mut world, 1);
    let entity = world.spawn((Shown,));
    for text in ["long", "s", "longer", "long", "s", "long"] {
        world.insert(entity, (Text(text.into()),)).unwrap();
        view.push(&world).unwrap();
        assert_eq!(view.host().texts.get(view.node_of(entity).unwrap()), Some(&Some(text.into())));
    }
}

#[test]
fn steady_spawning_and_despawning_allocates_nothing() {
    let mut world = World::new();
    let mut view = labels(&mut world, usize::MAX);
    let mut entities = world.spawn_batch((0..1_000).map(|_| (Shown,)));
    let mut frame = |offset: usize| {
        for entity in entities.iter_mut().skip(offset).step_by(10) {
            world.despawn(*entity).unwrap();
            *entity = world.spawn((Shown,));
        }
        view.push(&world).unwrap()
    };
    (0..5).for_each(|offset| _ = frame(offset));
    let allocations = measure_allocations(|| assert_eq!(frame(5).operations, 300));
    assert_eq!(allocations.count_total, 0);
}

#[test]
fn host_gets_a_hint_for_each_scattered_write() {
    let mut world = World::new();
    let mut view = labels(&mut world, usize::MAX);
    let entities = world.spawn_batch((0..1_000).map(|_| (Shown,)));
    view.push(&world).unwrap();
    assert_eq!(view.host().hints.get(), 0);
    entities.iter().step_by(10).for_each(|&entity| world.insert(entity, (Text("new".into()),)).unwrap());
    assert_eq!((view.push(&world).unwrap().operations, view.host().hints.get()), (100, 100));
}

#[test]
fn a_stale_id_neither_finds_nor_displaces_a_newer_node() {
    let mut world = World::new();
    let mut view = labels(&mut world, usize::MAX);
    let [old, new] = [(); 2].map(|()| {
        let entity = world.spawn((Shown,));
        view.push(&world).unwrap();
        let node = view.node_of(entity).unwrap();
        world.despawn(entity).unwrap();
        view.push(&world).unwrap();
        node
    });
    assert_eq!(old.index(), new.index());

    let mut map = NodeMap::new();
    assert_eq!((map.insert(old, 'a'), map.insert(old, 'b'), map.get(new)), (None, Some('a'), None));
    assert_eq!((map.insert(new, 'c'), map.insert(old, 'd'), map.remove(old)), (None, None, None));
    assert_eq!((map.len(), map.iter().collect::<Vec<_>>()), (1, vec![(new, &'c')]));
}

#[test]
fn old_copy_does_not_hide_a_change() {
    let mut world = World::new();
    let mut view = View::new(&mut world, Labels { lends: 1, ..Labels::default() });
    view.add(&mut world, Rule::new::<With<Text>>(Template::new(()).bind(TEXT, |text: &Text| text.0.clone()))).unwrap();
    let label = world.spawn((Text("first".into()),));
    view.push(&world).unwrap();
    let node = view.node_of(label).unwrap();
    view.host_mut().texts.insert(node, Some("x".into()));
    for text in ["second", "first"] {
        world.insert(label, (Text(text.into()),)).unwrap();
        view.push(&world).unwrap();
        assert_eq!(view.host().texts.get(node), Some(&Some(text.into())));
    }
}
