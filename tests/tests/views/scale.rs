//! Work that no counter sees. Each size is one at which a scan for every step would take billions of them, and so
//! never finish.

use mirrorset::prelude::*;
use mirrorset::reconcile::NodeId;

use crate::units::{CLICK, Hidden, Open, Unit, VALUE};
use crate::void::Void;

const ROWS: usize = 200_000;
const FRAMES: usize = 25_000;
const LENGTH: usize = 100_000;

struct Zoom(u32);
struct Items(Vec<usize>);

fn node() -> Template<Void> {
    Template::new(0)
}

fn units(template: Template<Void>) -> Rule<Void> {
    Rule::new::<(With<Unit>, Without<Hidden>)>(template)
}

struct Crowd {
    world: World,
    view: View<Void>,
    entities: Vec<Entity>,
}

impl Crowd {
    fn new(count: usize, rules: impl IntoIterator<Item = Rule<Void>>, link: impl Fn(&mut World, &[Entity])) -> Self {
        let mut world = World::new();
        world.insert_resource(Zoom(0));
        let mut view = Void::view(&mut world, rules);
        let entities = world.spawn_batch((0..count as u32).map(|value| (Unit(value), Open)));
        link(&mut world, &entities);
        view.push(&world).unwrap();
        Self { world, view, entities }
    }

    fn rows(count: usize, rule: Rule<Void>) -> Self {
        Self::new(count, [rule], |_, _| {})
    }

    /// Each entity is the child of the one before it.
    fn chain(rule: Rule<Void>) -> Self {
        Self::new(LENGTH, [rule.nested::<ChildOf>()], link_in_a_chain)
    }

    /// The first entity is the parent of the others.
    fn family() -> Self {
        Self::new(LENGTH + 1, [units(node()).nested::<ChildOf>()], |world, all| {
            all[1..].iter().for_each(|&child| world.set_parent::<ChildOf>(child, all[0]).unwrap());
        })
    }

    fn nodes(&self) -> Vec<NodeId> {
        self.entities.iter().map(|&entity| self.view.node_of(entity).unwrap()).collect()
    }

    fn reverse_keys(&mut self) {
        self.world.query_mut::<&mut Unit>().for_each(|mut unit| unit.0 = u32::MAX - unit.0);
    }

    /// Returns the number of operations.
    #[track_caller]
    fn frame(&mut self) -> usize {
        self.view.pull(&mut self.world).unwrap();
        self.view.push(&self.world).unwrap().operations
    }
}

fn link_in_a_chain(world: &mut World, entities: &[Entity]) {
    entities.windows(2).for_each(|pair| world.set_parent::<ChildOf>(pair[1], pair[0]).unwrap());
}

#[test]
fn resource_change_visits_only_mounted_rows() {
    let zoomed = node().bind_query::<Res<Zoom>, _>(VALUE, |zoom| zoom.0).when::<Res<Zoom>>(|_| true, node());
    let Crowd { mut world, mut view, entities } = Crowd::rows(ROWS, units(zoomed));
    entities.chunks(ROWS / 10).flat_map(|tenth| &tenth[1..]).for_each(|&row| world.despawn(row).unwrap());
    view.push(&world).unwrap();
    for _ in 0..FRAMES {
        world.resource_mut::<Zoom>().unwrap().0 += 1;
        let activity = view.push(&world).unwrap();
        assert!(activity.operations == 10 && activity.evaluations <= 20, "{activity:?}");
    }
}

#[test]
fn exits_under_way_cost_nothing() {
    let fading = || units(node().bind_query::<Exiting, _>(VALUE, u32::from));
    let rules = [
        fading().exit(Exit::AfterPushes(u32::MAX)),
        fading().exit(Exit::WhenReleased).sort(|unit: &Unit| unit.0),
        fading().exit(Exit::AfterPushes(u32::MAX)).nested::<ChildOf>(),
    ];
    for rule in rules {
        let mut crowd = Crowd::rows(LENGTH, rule);
        crowd.entities.iter().for_each(|&row| crowd.world.despawn(row).unwrap());
        assert_eq!(crowd.frame(), LENGTH);
        for _ in 0..FRAMES / 2 {
            let row = crowd.world.spawn((Unit(LENGTH as u32 / 2),));
            assert_eq!(crowd.frame(), 3);
            crowd.world.insert(row, (Hidden,)).unwrap();
            assert_eq!(crowd.frame(), 1);
            assert!(crowd.view.release(row));
            assert_eq!(crowd.frame(), 1);
        }
        assert_eq!(crowd.view.exiting().count(), LENGTH);
    }
}

#[test]
fn many_exits_are_released_in_linear_time() {
    for by_handler in [false, true] {
        let mut crowd = Crowd::rows(LENGTH, units(node().on(CLICK, |cx, ()| cx.release())).exit(Exit::WhenReleased));
        let nodes = crowd.nodes();
        crowd.world.clear();
        assert_eq!(crowd.frame(), 0);
        if by_handler {
            nodes.into_iter().for_each(|node| crowd.view.host().sink().event(node, &CLICK, &()));
        } else {
            assert!(crowd.entities.iter().all(|&row| crowd.view.release(row)));
        }
        assert_eq!((crowd.frame(), crowd.view.node_count()), (LENGTH, 0));
    }
}

#[test]
fn deep_chain_is_lost_in_linear_time() {
    for (policy, remounted) in [(Lost::Remount, LENGTH), (Lost::StayUnmounted, 0), (Lost::Despawn, 0)] {
        let mut crowd = Crowd::chain(units(node()).on_lost(policy));
        crowd.nodes().into_iter().rev().for_each(|node| crowd.view.host().sink().lost(node));
        assert_eq!((crowd.frame(), crowd.view.node_count()), (LENGTH + 2 * remounted, remounted));
    }
}

#[test]
fn deep_chain_is_reversed_in_linear_time() {
    let mut crowd = Crowd::chain(units(node()));
    let nodes = crowd.nodes();
    crowd.entities.iter().for_each(|&entity| _ = crowd.world.remove_parent::<ChildOf>(entity));
    link_in_a_chain(&mut crowd.world, &Vec::from_iter(crowd.entities.iter().rev().copied()));
    assert_eq!(crowd.frame(), LENGTH);
    assert!(crowd.nodes() == nodes);
}

#[test]
fn deep_chain_is_hidden_as_it_changes_kind_in_linear_time() {
    let folder = Template::with_kind::<&Unit>(|unit| unit.0).when::<With<Open>>(|()| true, node().slot::<ChildOf>());
    let mut crowd = Crowd::chain(units(folder));
    crowd.reverse_keys();
    crowd.world.remove::<Open>(crowd.entities[0]);
    assert_eq!((crowd.frame(), crowd.view.node_count()), (2 * LENGTH + 2, 1));
    crowd.world.insert(crowd.entities[0], (Open,)).unwrap();
    assert_eq!(crowd.frame(), 2 * (2 * LENGTH - 1));
}

#[test]
fn deep_chain_waits_for_a_refused_move_in_linear_time() {
    let mut crowd = Crowd::chain(units(Template::with_kind::<&Unit>(|unit| unit.0).child(node().slot::<ChildOf>())));
    crowd.reverse_keys();
    crowd.view.host_mut().refuses_next_place = true;
    assert_eq!(crowd.view.push(&crowd.world).unwrap_err().faults.len(), 1);
    crowd.frame();
    assert_eq!((crowd.view.node_count(), crowd.view.has_pending_work()), (2 * LENGTH, false));
}

#[test]
fn deep_chain_is_despawned_in_linear_time() {
    for (exit, operations) in [(Exit::AtOnce, [LENGTH, 0]), (Exit::AfterPushes(1), [0, LENGTH])] {
        let mut crowd = Crowd::chain(units(node()).exit(exit));
        crowd.world.despawn(crowd.entities[0]).unwrap();
        assert_eq!([crowd.frame(), crowd.frame()], operations);
    }
}

#[test]
fn deep_chain_is_kept_by_a_fading_page_in_linear_time() {
    let page = Rule::new::<With<Hidden>>(node().slot::<ChildOf>()).exit(Exit::AfterPushes(1));
    let mut crowd = Crowd::new(LENGTH, [units(node()).nested::<ChildOf>(), page], |world, all| {
        world.insert(all[0], (Hidden,)).unwrap();
        link_in_a_chain(world, all);
    });
    crowd.world.despawn(crowd.entities[0]).unwrap();
    assert_eq!([crowd.frame(), crowd.frame()], [0, LENGTH]);
}

#[test]
fn deep_chain_is_moved_by_the_host_in_linear_time() {
    let mut crowd = Crowd::chain(units(node()));
    crowd.nodes().into_iter().rev().for_each(|node| crowd.view.host().sink().reparented(node));
    assert_eq!((crowd.frame(), crowd.view.reparented().count()), (0, LENGTH));
    crowd.world.clear();
    assert_eq!((crowd.frame(), crowd.view.reparented().count()), (LENGTH, 0));
}

#[test]
fn many_host_moves_take_linear_time() {
    for pulls_first in [false, true] {
        let mut crowd = Crowd::rows(LENGTH, units(node()).sort(|unit: &Unit| unit.0));
        let nodes = crowd.nodes();
        nodes.iter().for_each(|&node| crowd.view.host().sink().reparented(node));
        if pulls_first {
            assert_eq!(crowd.frame(), 0);
        }
        crowd.reverse_keys();
        let moves = crowd.view.push(&crowd.world).unwrap().operations + crowd.frame();
        // A move that went before a node which was no longer there is made again.
        assert!((LENGTH - 1..=2 * LENGTH).contains(&moves), "{moves}");
        assert!(crowd.frame() == 0 && crowd.nodes() == nodes);
    }
}

#[test]
fn wide_sorted_list_is_reversed_without_quadratic_work() {
    let mut crowd = Crowd::rows(LENGTH, units(node()).sort(|unit: &Unit| unit.0));
    crowd.reverse_keys();
    assert_eq!(crowd.frame(), LENGTH - 1);
}

#[test]
fn wide_family_is_reversed_without_quadratic_work() {
    let mut crowd = Crowd::family();
    let (&parent, children) = crowd.entities.split_first().unwrap();
    children.iter().rev().for_each(|&child| crowd.world.set_parent::<ChildOf>(child, parent).unwrap());
    assert_eq!(crowd.frame(), LENGTH - 1);
}

#[test]
fn wide_keyed_list_is_reversed_without_quadratic_work() {
    let mut crowd = Crowd::rows(1, units(node().list(|items: &Items| &items.0, |&item| item, node())));
    crowd.world.insert(crowd.entities[0], (Items((0..LENGTH).collect()),)).unwrap();
    assert_eq!(crowd.frame(), 2 * LENGTH);
    crowd.world.get_mut::<Items>(crowd.entities[0]).unwrap().0.reverse();
    assert_eq!(crowd.frame(), LENGTH - 1);
}
