//! Views follow every kind of history, with the least patch.

use mirrorset::history::*;
use mirrorset::prelude::*;
use mirrorset::reconcile::mock::{MockHost, NAME};
use mirrorset::reconcile::testing::{OperationKind, Patch, Recorder, assert_oracle};
use mirrorset::reconcile::{Link, Prop, Rule, Signal, Template, Via, View};
use mirrorset_tests::seeded;
use proptest::collection::vec;
use proptest::prelude::*;

use crate::checkpoints::simulate;
use crate::edits::*;
use crate::fixture::*;
use crate::undo::step;

type Host = Recorder<MockHost>;

const HEALTH: Prop<u32> = Prop::new("health");
const POSE: Prop<Pose> = Prop::new("pose");
const AIMS_AT: Prop<String> = Prop::new("aims_at");
/// The host's own, which no template binds.
const SCORCHED: Prop<bool> = Prop::new("scorched");
const HIT: Signal<()> = Signal::new("hit");

impl Link for Target {
    fn target(&self) -> Option<Entity> {
        Some(self.0)
    }
}

fn units() -> Rule<Host> {
    let unit = Template::new("unit")
        .bind(NAME, |name: &Name| name.0.clone())
        .bind(HEALTH, |health: &Health| health.0)
        .sync(POSE, |transform: &Transform| transform.pose(), |transform, pose| transform.set_pose(pose))
        .bind_query::<Via<Target, &Name>, _>(AIMS_AT, |name| name.0.clone())
        .on(HIT, |cx, ()| cx.despawn());
    Rule::new::<Entity>(unit).nested::<ChildOf>()
}

fn view(world: &mut World, rule: Rule<Host>) -> View<Host> {
    let mut view = View::new(world, Recorder::new(MockHost::new()));
    view.add(world, rule).unwrap();
    frame(&mut view, world);
    view
}

fn frame(view: &mut View<Host>, world: &mut World) -> Patch {
    view.pull(world).unwrap();
    view.push(world).unwrap();
    view.take_patch()
}

fn at(x: f32) -> Pose {
    Pose::from_translation(Vec3::X * x)
}

#[test]
fn restore_patches_only_the_difference() {
    let mut world = World::new();
    let all = world.spawn_batch((0..1000).map(|n| (Name(format!("n{n}")), Health(n))));
    let mut view = view(&mut world, units());
    let snapshot = Snapshot::take(&world, &registry()).unwrap();
    world.insert(all[500], (Health(0),)).unwrap();
    frame(&mut view, &mut world);
    let node = view.find(all[500]);

    snapshot.restore(&mut world).unwrap();
    let patch = frame(&mut view, &mut world);
    assert_eq!((patch.len(), patch.count(OperationKind::Set)), (1, 1), "{patch}");
    assert_eq!(view.property(node, HEALTH), Some(&500));
}

#[test]
fn restore_snaps_back_after_host_movement() {
    let mut world = World::new();
    let ship = world.spawn((Transform::IDENTITY,));
    let mut view = view(&mut world, units());
    let node = view.find(ship);
    view.edit(node, POSE, at(1.0));
    view.pull(&mut world).unwrap();
    let snapshot = Snapshot::take(&world, &registry()).unwrap();

    view.edit(node, POSE, at(2.0));
    assert!(frame(&mut view, &mut world).is_empty());
    // This report is still on its way at the time of the restore.
    view.edit(node, POSE, at(3.0));
    snapshot.restore(&mut world).unwrap();
    let patch = frame(&mut view, &mut world);
    assert_eq!((patch.len(), view.property(node, POSE)), (1, Some(&at(1.0))));
    assert_eq!(world.get(ship), Some(&Transform::from(at(1.0))));
}

#[test]
fn abandoned_timeline_does_not_leak() {
    for push_first in [false, true] {
        let mut world = World::new();
        let mut view = view(&mut world, units());
        let snapshot = Snapshot::take(&world, &registry()).unwrap();
        let ship = world.spawn((Name("ship".into()), Transform::IDENTITY));
        frame(&mut view, &mut world);
        let ships_node = view.find(ship);
        view.fire(ships_node, HIT, ());
        view.edit(ships_node, POSE, at(9.0));
        view.edit(ships_node, SCORCHED, true);

        snapshot.restore(&mut world).unwrap();
        let rock = world.spawn((Name("rock".into()), Transform::IDENTITY));
        assert_eq!(rock, ship);
        if push_first {
            view.push(&world).unwrap();
        }
        let patch = frame(&mut view, &mut world);
        assert_eq!(world.get(rock), Some(&Transform::IDENTITY), "push first: {push_first}");
        assert_eq!((patch.count(OperationKind::Destroy), patch.count(OperationKind::Create)), (1, 1));
        assert_ne!(view.find(rock), ships_node);
        assert_eq!((view.property(rock, POSE), view.property(rock, SCORCHED)), (Some(&at(0.0)), None));
    }
}

#[test]
fn drag_is_one_undo_step() {
    let mut world = World::new();
    let ship = world.spawn((Transform::IDENTITY,));
    let (mut view, mut undo) = (view(&mut world, units()), Undo::new(&mut world, &registry()));
    let node = view.find(ship);
    let drag = |view: &mut View<Host>, undo: &mut Undo, world: &mut World, speed: f32| {
        undo.begin(world, "Drag").unwrap();
        for tick in 1..=200 {
            view.edit(node, POSE, at(speed * tick as f32));
            frame(view, world);
        }
    };

    drag(&mut view, &mut undo, &mut world, 1.0);
    assert_eq!(undo.commit(&mut world), Ok(true));
    drag(&mut view, &mut undo, &mut world, -1.0);
    undo.cancel(&mut world).unwrap();
    assert_eq!((frame(&mut view, &mut world).len(), view.property(node, POSE)), (1, Some(&at(200.0))));
    assert_eq!((undo.undo_labels().len(), undo.redo_labels().len()), (1, 0));

    assert_eq!(undo.undo(&mut world), Ok(Some("Drag")));
    assert_eq!((frame(&mut view, &mut world).len(), view.property(node, POSE)), (1, Some(&at(0.0))));
    assert_eq!(undo.undo(&mut world), Ok(None));
}

#[test]
fn undo_restores_ids_links_and_order() {
    let mut world = World::new();
    let fleet = named(&mut world, "fleet");
    let ships = ["first", "second", "third"].map(|name| child(&mut world, fleet, name));
    let turrets = ["fore", "aft"].map(|name| child(&mut world, ships[1], name));
    world.insert(ships[0], (Target(turrets[1]),)).unwrap();
    world.set_parent::<DockedAt>(ships[2], ships[1]).unwrap();
    let (mut view, mut undo) = (view(&mut world, units()), Undo::new(&mut world, &registry()));
    let before = (state(&world), view.tree().to_string(), view.find(ships[0]), view.find(ships[2]));

    step(&mut undo, &mut world, "Delete", |world| world.despawn(ships[1]).unwrap());
    assert_eq!(frame(&mut view, &mut world).count(OperationKind::Destroy), 3);
    assert_eq!(view.property(ships[0], AIMS_AT), None);

    undo.undo(&mut world).unwrap();
    let patch = frame(&mut view, &mut world);
    let counts = [OperationKind::Create, OperationKind::Move, OperationKind::Destroy].map(|kind| patch.count(kind));
    assert_eq!(counts, [3, 0, 0], "{patch}");
    assert_eq!((children(&world, fleet), children(&world, ships[1])), (ships.into(), turrets.into()));
    assert_eq!((state(&world), view.tree().to_string(), view.find(ships[0]), view.find(ships[2])), before);
}

#[test]
fn a_view_sees_only_the_net_outcome_of_a_replay() {
    let mut world = World::new();
    world.spawn_batch((0..30).map(|n| (Health(n), Speed(n))));
    let (mut keeping, mut renewing) = (view(&mut world, units().keep_reissued_ids()), view(&mut world, units()));
    let mut checkpoints = Checkpoints::new(&mut world, &registry(), 8);
    let (start, old) = (checkpoints.save(&mut world).unwrap(), Vec::from_iter(world.entities()));
    (0..8).for_each(|tick| simulate(&mut world, tick));
    frame(&mut keeping, &mut world);
    frame(&mut renewing, &mut world);

    checkpoints.rewind(&mut world, start).unwrap();
    (0..8).for_each(|tick| simulate(&mut world, tick));
    assert_eq!(frame(&mut keeping, &mut world), Patch::default());
    let reissued = world.entities().filter(|entity| !old.contains(entity)).count();
    assert!(reissued > 0);
    assert_eq!(frame(&mut renewing, &mut world).count(OperationKind::Create), reissued);
}

/// Replicas have other ids, so they mount their roots in another order.
fn sorted_roots(view: &View<Host>) -> Vec<String> {
    let tree = view.tree();
    let mut roots = Vec::from_iter(tree.children(tree.root()).map(|root| tree.subtree_text(root)));
    roots.sort();
    roots
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn the_oracle_holds_through_restores_and_undos(
        keep_nodes: bool,
        script in vec((edits(6), 0..12, any::<bool>()), 1..24),
    ) {
        let (mut world, mut copy, registry) = (world_of(&[], true), World::new(), registry());
        let mut shown = view(&mut world, if keep_nodes { units().keep_reissued_ids() } else { units() });
        let mut mirrored = view(&mut copy, units());
        let (mut reader, mut replica) = (DeltaReader::new(&mut world, &registry), Replica::new());
        let (mut undo, mut checkpoints) = (Undo::new(&mut world, &registry), Checkpoints::new(&mut world, &registry, 2));
        let (mut snapshot, mut checkpoint) = (Snapshot::take(&world, &registry)?, None);
        let mut saved = SavedWorld::default();
        for (edits, action, push) in script {
            step(&mut undo, &mut world, "edit", |world| apply(world, &edits));
            match action {
                0 => snapshot = Snapshot::take(&world, &registry)?,
                1 => {
                    snapshot.restore(&mut world)?;
                    checkpoint = None;
                }
                2 => checkpoint = Some(checkpoints.save(&mut world)?),
                3 => checkpoint.map_or(Ok(()), |checkpoint| checkpoints.rewind(&mut world, checkpoint))?,
                4..7 => (3..action).try_for_each(|_| undo.undo(&mut world).map(drop))?,
                7 => {
                    undo.undo(&mut world)?;
                    shown.push(&world)?;
                    undo.redo(&mut world)?;
                }
                8 => saved = SavedWorld::of(&world, &registry)?,
                9 => drop(saved.revert(&mut world, &registry)?),
                _ => {}
            }
            if push {
                frame(&mut shown, &mut world);
                assert_oracle(&mut shown, &mut world);
                replica.apply(&mut copy, &registry, &reader.read(&world)?)?;
                frame(&mut mirrored, &mut copy);
                prop_assert_eq!(sorted_roots(&mirrored), sorted_roots(&shown));
            }
        }
    }
}
