use mirrorset::ecs::RewindError;
use mirrorset::history::*;
use mirrorset::prelude::*;

use crate::fixture::*;

pub fn step<T>(undo: &mut Undo, world: &mut World, label: &str, edit: impl FnOnce(&mut World) -> T) -> T {
    undo.record(world, label, |world| Ok::<_, HistoryError>(edit(world))).unwrap()
}

#[test]
fn undo_never_rewinds_ids_and_spares_unrecorded_spawns() {
    let mut world = World::new();
    let oak = named(&mut world, "oak");
    let mut undo = Undo::new(&mut world, &registry());
    let elm = step(&mut undo, &mut world, "Replace", |world| {
        world.despawn(oak).unwrap();
        named(world, "elm")
    });
    let sparks = [(); 3].map(|()| named(&mut world, "spark"));

    undo.undo(&mut world).unwrap();
    assert_eq!((world.get(oak), world.contains(elm)), (Some(&Name("oak".into())), false));
    let later = named(&mut world, "later");
    undo.redo(&mut world).unwrap();
    assert_eq!(Vec::from_iter(world.entities()), [elm, sparks[0], sparks[1], sparks[2], later]);
}

#[test]
fn a_step_adapts_to_changes_that_were_not_recorded() {
    let mut world = World::new();
    let [left, right] = ["left", "right"].map(|name| named(&mut world, name));
    let [a, b, c] = ["a", "b", "c"].map(|name| child(&mut world, left, name));
    let mut undo = Undo::new(&mut world, &registry());
    let folder = step(&mut undo, &mut world, "Edit", |world| {
        world.set_parent::<ChildOf>(a, right).unwrap();
        world.insert(b, (Health(1),)).unwrap();
        named(world, "folder")
    });
    world.despawn(b).unwrap();
    let late = child(&mut world, folder, "late");

    undo.undo(&mut world).unwrap();
    assert_eq!((children(&world, left), world.contains(b), world.contains(late)), (vec![c, a], false, false));
    undo.redo(&mut world).unwrap();
    assert_eq!((children(&world, folder), world.get(late)), (vec![late], Some(&Name("late".into()))));
}

#[test]
fn the_history_is_bounded_and_so_are_the_slots_that_it_keeps() {
    let mut world = World::new();
    let mut undo = Undo::new(&mut world, &registry()).with_limit(3);
    let mut unit = world.spawn(());
    for n in 0..200 {
        unit = step(&mut undo, &mut world, &n.to_string(), |world| {
            let spark = world.spawn(());
            world.despawn(spark).unwrap();
            world.despawn(unit).unwrap();
            world.spawn(())
        });
        assert!(unit.index() < 6, "{unit} after {n} steps");
    }
    assert_eq!(Vec::from_iter(undo.undo_labels()), ["199", "198", "197"]);
    assert_eq!(std::iter::from_fn(|| undo.undo(&mut world).unwrap().map(drop)).count(), 3);
    assert_eq!(Vec::from_iter(undo.redo_labels()), ["197", "198", "199"]);

    drop(undo);
    world.clear();
    assert!(world.spawn_batch([(); 6]).iter().all(|entity| entity.index() < 6));
}

#[test]
fn only_a_real_edit_forgets_what_could_be_redone() {
    let mut world = World::new();
    let unit = world.spawn((Health(1),));
    let mut undo = Undo::new(&mut world, &registry());
    step(&mut undo, &mut world, "Heal", |world| world.insert(unit, (Health(2),)).unwrap());
    undo.undo(&mut world).unwrap();

    step(&mut undo, &mut world, "Nothing", |world| world.insert(unit, (Health(1), Camera(1))).unwrap());
    let failed = undo.record(&mut world, "Fails", |world| {
        world.despawn(unit)?;
        world.despawn(unit).map_err(HistoryError::from)
    });
    assert_eq!((failed, world.get(unit)), (Err(WorldError::NoSuchEntity(unit).into()), Some(&Health(1))));
    assert_eq!((undo.undo_labels().len(), undo.redo_labels().len()), (0, 1));

    step(&mut undo, &mut world, "Score", |world| world.insert_resource(Score(1)));
    assert_eq!(undo.redo(&mut world), Ok(None));
}

#[test]
fn calls_out_of_turn_are_refused() {
    let (mut world, registry) = (World::new(), registry());
    let (mut undo, mut other) = (Undo::new(&mut world, &registry), Undo::new(&mut world, &registry));
    assert_eq!(undo.commit(&mut world), Err(HistoryError::NoTransaction));
    undo.begin(&mut world, "Drag").unwrap();
    assert_eq!(undo.begin(&mut world, "Other"), Err(HistoryError::TransactionOpen("Drag".into())));
    assert_eq!(undo.undo(&mut world), Err(HistoryError::TransactionOpen("Drag".into())));
    assert_eq!(other.begin(&mut world, "Other"), Err(HistoryError::Rewind(RewindError::AlreadyKeeping)));
    assert_eq!(undo.commit(&mut World::new()), Err(HistoryError::World(WorldError::WrongWorld)));

    let stray = world.spawn((Stray,));
    assert!(matches!(undo.commit(&mut world), Err(HistoryError::Unregistered { .. })));
    assert_eq!(undo.open_label(), Some("Drag"));
    world.remove::<Stray>(stray);
    assert_eq!(undo.commit(&mut world), Ok(true));
}

#[test]
fn a_restore_empties_the_history() {
    let (mut world, registry) = (World::new(), registry());
    let mut undo = Undo::new(&mut world, &registry);
    let start = Snapshot::take(&world, &registry).unwrap();
    let ship = step(&mut undo, &mut world, "Add", |world| named(world, "ship"));
    start.restore(&mut world).unwrap();
    assert_eq!(named(&mut world, "rock"), ship);

    assert_eq!(undo.undo(&mut world), Ok(None));
    assert!(world.contains(ship));
}

#[test]
fn undo_can_spare_interface_entities() {
    for spare in [false, true] {
        let mut world = World::new();
        let (old_tip, oak) = (world.spawn((Camera(0),)), named(&mut world, "oak"));
        let mut undo = Undo::new(&mut world, &registry());
        if spare {
            undo.spare_left_out_entities(&mut world).unwrap();
        }
        let tip = step(&mut undo, &mut world, "Drag", |world| {
            world.insert(oak, (Health(1),)).unwrap();
            world.insert_resource(Score(1));
            let tip = world.spawn((Camera(1),));
            world.despawn(old_tip).unwrap();
            tip
        });
        undo.undo(&mut world).unwrap();
        assert_eq!((world.contains(tip), world.contains(old_tip), world.has::<Health>(oak)), (spare, !spare, false));
        undo.redo(&mut world).unwrap();
        assert_eq!((world.contains(tip), world.has::<Camera>(tip), world.contains(old_tip)), (true, spare, false));

        undo.begin(&mut world, "Hover").unwrap();
        world.spawn((Camera(2),));
        assert_eq!(undo.commit(&mut world), Ok(!spare));
    }
}

#[test]
fn an_entity_with_anything_kept_or_with_nothing_at_all_is_never_spared() {
    let mut world = World::new();
    let (oak, elm) = (named(&mut world, "oak"), named(&mut world, "elm"));
    let mut undo = Undo::new(&mut world, &registry());
    undo.spare_left_out_entities(&mut world).unwrap();
    let before = state(&world);
    let made = step(&mut undo, &mut world, "Make", |world| {
        let [dock, docked] = [(); 2].map(|()| world.spawn((Camera(0),)));
        world.set_parent::<DockedAt>(oak, dock).unwrap();
        world.set_parent::<DockedAt>(docked, elm).unwrap();
        [dock, docked, world.spawn((Camera(0), Health(1))), world.spawn(())]
    });
    let between = state(&world);
    step(&mut undo, &mut world, "Delete", |world| world.despawn_batch(&made));
    for expected in [between, before] {
        undo.undo(&mut world).unwrap();
        assert_eq!(state(&world), expected);
    }
}
