use mirrorset::ecs::{Registry, RegistryError};
use mirrorset::history::*;
use mirrorset::prelude::*;
use serde::{Deserialize, Serialize};

type Outcome = Result<(), Box<dyn std::error::Error>>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Health(u32);
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Score(u32);
#[derive(Clone)]
struct Heat(f32);
#[derive(Debug)]
struct Camera;
struct Follows;
struct Selects;

impl Relation for Follows {
    const ON_DESPAWN: OnDespawn = OnDespawn::Orphan;
}

impl Relation for Selects {
    const ON_DESPAWN: OnDespawn = OnDespawn::Orphan;
}

fn register(registry: &mut impl RegisterHistory) -> Result<(), RegistryError> {
    let kept: Kept<'_, Health> = registry.keep("health")?;
    let saved: Saved<'_, Health> = kept.printed().saved();
    saved.migrate_from(1, |old: u8| Health(old.into()));
    registry.keep_by::<Heat>("heat", |a, b| a.0.to_bits() == b.0.to_bits())?.unsaved();
    registry.keep_resource::<Score>("score")?.saved();
    registry.keep_resource_by::<Heat>("climate", |a, b| a.0 == b.0)?.unsaved();
    registry.keep_relation::<Follows>("follows")?;
    let left_out: LeftOut<'_, Camera> = registry.leave_out("camera")?;
    left_out.printed();
    registry.leave_out_resource::<Camera>("main_camera")?;
    registry.leave_out_relation::<Selects>("selects")
}

fn one_unit() -> (World, Registry, Entity) {
    let (mut world, mut registry) = (World::new(), Registry::new());
    register(&mut registry).unwrap();
    world.insert_resource(Score(1));
    let unit = world.spawn((Health(10), Heat(0.5), Camera));
    (world, registry, unit)
}

#[test]
fn snapshots_and_checkpoints() -> Outcome {
    let (mut world, registry, unit) = one_unit();
    let snapshot = Snapshot::take(&world, &registry)?;
    assert_eq!(snapshot.entities(), [unit]);

    let mut checkpoints = Checkpoints::new(&mut world, &registry, 4);
    let start: Checkpoint = checkpoints.save(&mut world)?;
    world.insert(unit, (Health(0),))?;
    checkpoints.rewind(&mut world, start)?;
    assert_eq!((world.get(unit), Vec::from_iter(checkpoints.iter())), (Some(&Health(10)), vec![start]));

    world.despawn(unit)?;
    snapshot.clone().restore(&mut world)?;
    assert_eq!(world.get(unit), Some(&Health(10)));
    assert_eq!(checkpoints.rewind(&mut world, start), Err(HistoryError::CheckpointGone));
    assert!(matches!(checkpoints.save(&mut World::new()), Err(HistoryError::World(WorldError::WrongWorld))));

    let mut commands = world.commands();
    commands.spawn(());
    assert!(matches!(snapshot.restore(&mut world), Err(HistoryError::Rewind(_))));

    world.spawn((7_u8,));
    let Err(HistoryError::Unregistered { type_name, keep, leave_out, .. }) = Snapshot::take(&world, &registry) else {
        panic!("a `u8` is not registered")
    };
    assert_eq!([type_name, keep, leave_out], ["u8", "keep", "leave_out"]);
    Ok(())
}

#[test]
fn undo() -> Outcome {
    let (mut world, registry, unit) = one_unit();
    let mut undo = Undo::new(&mut world, &registry).with_limit(8);
    undo.begin(&mut world, "Hurt")?;
    assert_eq!(undo.open_label(), Some("Hurt"));
    assert_eq!(undo.begin(&mut world, "Heal"), Err(HistoryError::TransactionOpen("Hurt".into())));
    world.insert(unit, (Health(3),))?;
    assert!(undo.commit(&mut world)?);
    assert_eq!(undo.cancel(&mut world), Err(HistoryError::NoTransaction));

    undo.record(&mut world, "Delete", |world| world.despawn(unit).map_err(HistoryError::from))?;
    assert_eq!(undo.undo(&mut world)?, Some("Delete"));
    assert!(undo.undo_labels().eq(["Hurt"]) && undo.redo_labels().eq(["Delete"]));
    assert_eq!(undo.redo(&mut world)?, Some("Delete"));
    undo.clear(&mut world)?;
    assert_eq!(undo.undo(&mut world)?, None);
    Ok(())
}

#[test]
fn inspection() -> Outcome {
    let (world, registry, unit) = one_unit();
    let inspection: Inspection = inspect(&world, &registry, unit)?;
    assert_eq!((inspection.entity(), inspection.get("health")), (unit, Some("Health(10)")));
    let Field { name, value, registered, .. } = &inspection.fields()[0];
    assert_eq!((name.as_str(), value.as_deref(), *registered), ("camera", Some("Camera"), true));
    assert_eq!(inspection.to_string().lines().count(), 4);
    Ok(())
}

#[test]
fn saved_worlds() -> Outcome {
    let (mut world, registry, unit) = one_unit();
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("level.json");
    SavedWorld::of(&world, &registry)?.write(&path)?;
    let saved = SavedWorld::read(&path)?;
    assert_eq!(saved.entities(), [unit]);
    assert!(saved.to_json().contains(&format!("\"version\": {}", SavedWorld::FORMAT_VERSION)));

    let copy = duplicate(&mut world, &registry, unit)?;
    let prefab = SavedWorld::from_json(SavedWorld::of_subtree(&world, &registry, copy)?.to_json())?;
    let loaded: LoadedWorld = prefab.load(&mut world, &registry)?;
    let third = loaded.get(copy).unwrap();
    assert_eq!((loaded.roots(), Vec::from_iter(loaded.iter())), (&[third][..], vec![(copy, third)]));
    assert_eq!(world.get(third), Some(&Health(10)));

    assert_eq!(saved.revert(&mut world, &registry)?.roots(), [unit]);
    assert_eq!(world.len(), 1);
    Ok(())
}

#[test]
fn deltas() -> Outcome {
    let (mut world, registry, unit) = one_unit();
    let packet = serde_json::to_value(DeltaReader::new(&mut world, &registry).read(&world)?)?;
    assert_eq!(packet["version"], Delta::FORMAT_VERSION);
    let delta: Delta = serde_json::from_value(packet)?;
    assert_eq!((delta.sequence(), delta.len(), delta.is_empty()), (0, 3, false));

    let (mut client, mut replica) = (World::new(), Replica::new());
    replica.apply(&mut client, &registry, &delta)?;
    assert_eq!(replica.remote(replica.local(unit).unwrap()), Some(unit));
    let again = replica.apply(&mut client, &registry, &delta);
    assert!(matches!(again, Err(DataError::OutOfSequence { expected: 1, found: 0, .. })));
    Ok(())
}

#[test]
fn data_errors() {
    let (world, mut registry, unit) = one_unit();
    let open = |text: &str| SavedWorld::from_json(text)?.load(&mut World::new(), &registry);
    let with = |sections: &str| open(&format!(r#"{{"format": "mirrorset-world", {sections}}}"#)).unwrap_err();

    assert!(matches!(open("{"), Err(DataError::CutOff { line: 1, .. })));
    assert!(matches!(open("?"), Err(DataError::Syntax(text)) if text.contains("column 1")));
    assert!(matches!(open("[]"), Err(DataError::Malformed(text)) if text.contains("not a saved world")));
    assert!(matches!(with(r#""version": 9"#), DataError::NewerFormat { found: 9, supported: 1, .. }));
    assert!(matches!(
        with(r#""version": 1, "resources": {"luck": 1}"#),
        DataError::UnknownType { kind: "resource", name, .. } if name == "luck"
    ));
    assert!(matches!(
        with(r#""version": 1, "versions": {"score": 5}, "resources": {"score": 1}"#),
        DataError::UnknownVersion { name, found: 5, current: 1, .. } if name == "score"
    ));
    assert!(matches!(
        with(r#""version": 1, "resources": {"score": -1}"#),
        DataError::BadValue { name, entity: None, cause, .. } if name == "score" && cause.contains("-1")
    ));
    assert!(matches!(
        with(r#""version": 1, "entities": {"0v1": {}}, "relations": {"follows": {"0v1": ["0v1"]}}"#),
        DataError::Cycle { relation, child, parent, .. } if relation == "follows" && [child, parent] == [unit; 2]
    ));
    assert!(matches!(
        SavedWorld::read("no/such.json"),
        Err(DataError::Io { action: "read", path, cause, .. })
            if path.ends_with("such.json") && cause.kind() == std::io::ErrorKind::NotFound
    ));

    assert!(matches!(SavedWorld::of(&world, &Registry::new()), Err(DataError::History(_))));
    registry.keep::<Health>("health").unwrap();
    let unstated = SavedWorld::of(&world, &registry);
    assert!(matches!(unstated, Err(DataError::NoSavedForm { type_name, .. }) if type_name.ends_with("Health")));
}
