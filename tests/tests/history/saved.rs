use std::collections::BTreeMap;
use std::fs;

use mirrorset::ecs::{Registry, Source};
use mirrorset::history::*;
use mirrorset::prelude::*;
use serde::{Deserialize, Serialize};

use crate::fixture::*;
use crate::undo::step;

/// Every later release must open this file. Never edit it.
pub const VERSION_1: &str = include_str!("version_1.json");

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Armour {
    front: u32,
    rear: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Oddities(BTreeMap<u8, Option<Option<u8>>>, BTreeMap<String, u128>);

pub fn full_registry() -> Registry {
    let mut registry = registry();
    registry.keep::<Armour>("armour").unwrap().saved().migrate_from(1, |all: u32| Armour { front: all, rear: all });
    registry.keep::<Oddities>("oddities").unwrap().saved();
    registry
}

pub fn open(bytes: impl AsRef<[u8]>) -> Result<World, DataError> {
    let mut world = World::new();
    SavedWorld::from_json(bytes)?.load(&mut world, &full_registry())?;
    Ok(world)
}

pub fn json(world: &World) -> String {
    SavedWorld::of(world, &full_registry()).unwrap().to_json()
}

fn id(text: &str) -> Entity {
    text.parse().unwrap()
}

#[test]
fn the_version_1_file_opens() {
    let world = open(VERSION_1).unwrap();
    let [fleet, scout, probe, station, empty] = ["0v1", "1v3", "2v1", "4v1", "5v1"].map(id);
    assert_eq!(Vec::from_iter(world.entities()), [fleet, scout, probe, station, empty]);
    assert_eq!((world.resource(), world.get(fleet)), (Some(&Score(42)), Some(&Name("Fleet \"Ω\"".into()))));
    assert_eq!((world.get(scout), world.get(scout)), (Some(&Armour { front: 3, rear: 1 }), Some(&Health(10))));
    assert_eq!((world.get(scout), world.get(probe)), (Some(&Target(station)), Some(&Target(Entity::DANGLING))));
    assert_eq!(children(&world, fleet), [probe, scout]);
    assert_eq!(world.hierarchy::<DockedAt>().parent(scout), Some(station));
    let oddities = Oddities([(1, Some(None))].into(), [("$price".to_owned(), 1 << 64)].into());
    assert_eq!(world.get(station), Some(&oddities));
    let Transform { translation, scale, .. } = *world.get(probe).unwrap();
    assert_eq!(translation.to_array().map(f32::to_bits), [0.1, -0.0, f32::INFINITY].map(f32::to_bits));
    assert_eq!(scale.to_array().map(f32::to_bits), [0x7fc0_0000, 0xffc0_0000, 0xff80_0000]);
}

#[test]
fn what_is_written_is_the_version_1_file() {
    assert_eq!(json(&open(VERSION_1).unwrap()), VERSION_1.replace("\r\n", "\n"));
}

#[test]
fn what_editors_do_to_a_file_is_harmless() {
    let expected = json(&open(VERSION_1).unwrap());
    let windows = format!("\u{feff}{}\r\n", expected.replace('\n', "\r\n"));
    let utf16 = |bytes: fn(u16) -> [u8; 2]| Vec::from_iter(windows.encode_utf16().flat_map(bytes));
    let sorted = serde_json::from_str::<serde_json::Value>(&expected).unwrap().to_string();
    for bytes in [utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), windows.into_bytes(), sorted.into_bytes()] {
        assert_eq!(json(&open(bytes).unwrap()), expected);
    }
}

#[test]
fn the_bytes_do_not_depend_on_how_the_world_came_about() {
    let (mut plain, mut eventful) = (World::new(), World::new());
    plain.spawn_batch((0..3).map(|n| (Health(n), Speed(n))));
    let units = eventful.spawn_batch([(); 4]);
    eventful.despawn(units[3]).unwrap();
    (0..3).rev().for_each(|n| eventful.insert(units[n as usize], (Speed(n), Health(n))).unwrap());
    let mut reversed = Registry::new();
    reversed.keep::<Speed>("speed").unwrap().saved();
    reversed.keep::<Health>("health").unwrap().saved();
    assert_eq!(SavedWorld::of(&eventful, &reversed).unwrap().to_json(), json(&plain));
}

#[test]
fn old_versions_and_old_names_are_migrated() {
    let old = r#"{"format": "mirrorset-world", "version": 1, "entities": {"0v1": {"plating": 5, "camera": [1]}}}"#;
    let (mut world, mut registry) = (World::new(), full_registry());
    registry.alias(Source::component::<Armour>(), "plating").unwrap();
    SavedWorld::from_json(old).unwrap().load(&mut world, &registry).unwrap();
    assert_eq!(world.get(id("0v1")), Some(&Armour { front: 5, rear: 5 }));
    assert!(json(&world).contains("\"armour\": 2\n"));
}

/// A ship whose turret aims at the ship, and which itself aims at a rock outside.
fn ship_in_a_fleet(world: &mut World) -> [Entity; 4] {
    let [fleet, rock] = ["fleet", "rock"].map(|name| named(world, name));
    let [ship, _] = ["ship", "tender"].map(|name| child(world, fleet, name));
    let turret = child(world, ship, "turret");
    world.insert(turret, (Target(ship),)).unwrap();
    world.insert(ship, (Target(rock),)).unwrap();
    world.set_parent::<DockedAt>(turret, rock).unwrap();
    [fleet, rock, ship, turret]
}

#[test]
fn a_prefab_loads_with_links_of_its_own() {
    let (mut world, registry) = (World::new(), registry());
    let [.., ship, turret] = ship_in_a_fleet(&mut world);
    world.insert_resource(Score(1));
    let prefab = SavedWorld::from_json(SavedWorld::of_subtree(&world, &registry, ship).unwrap().to_json()).unwrap();
    world.insert_resource(Score(2));

    for count in [7, 9] {
        let loaded = prefab.load(&mut world, &registry).unwrap();
        let [new_ship, new_turret] = [ship, turret].map(|saved| loaded.get(saved).unwrap());
        assert_eq!((loaded.roots(), children(&world, new_ship)), (&[new_ship][..], vec![new_turret]));
        assert_eq!(world.get(new_turret), Some(&Target(new_ship)));
        assert_eq!(world.get(new_ship), Some(&Target(Entity::DANGLING)));
        assert_eq!((world.len(), world.resource()), (count, Some(&Score(2))));
    }
}

#[test]
fn a_duplicate_stands_beside_its_original_and_keeps_outside_links() {
    let mut world = World::new();
    let [fleet, rock, ship, turret] = ship_in_a_fleet(&mut world);
    let copy = duplicate(&mut world, &registry(), ship).unwrap();
    let [new_turret] = children(&world, copy)[..] else { panic!("the copy has one child") };

    assert_eq!(children(&world, fleet)[..2], [ship, copy]);
    assert_eq!((world.get(copy), world.get(new_turret)), (Some(&Target(rock)), Some(&Target(copy))));
    assert_eq!(Vec::from_iter(world.hierarchy::<DockedAt>().children(rock)), [turret, new_turret]);
}

#[test]
fn reverting_changes_only_what_differs_and_can_be_undone() {
    let (mut world, registry) = (World::new(), registry());
    let [_, rock, ship, _] = ship_in_a_fleet(&mut world);
    let saved = SavedWorld::of(&world, &registry).unwrap();
    world.despawn(rock).unwrap();
    world.insert(ship, (Camera(1),)).unwrap();
    let (mut undo, edited) = (Undo::new(&mut world, &registry), state(&world));
    let mut names = watch(&mut world, Source::component::<Name>());

    let new_rock =
        step(&mut undo, &mut world, "Revert", |world| saved.revert(world, &registry).unwrap()).get(rock).unwrap();
    assert_eq!(news(&mut names, &world), [(new_rock, ChangeKind::Added)]);
    assert_eq!((world.get(ship), world.get(ship)), (Some(&Target(new_rock)), Some(&Camera(1))));
    undo.undo(&mut world).unwrap();
    assert_eq!(state(&world), edited);
}

#[test]
fn a_revert_after_a_clear_leaves_no_resource_of_the_old_level() {
    let (mut level, mut world, registry) = (World::new(), World::new(), registry());
    named(&mut level, "new");
    named(&mut world, "old");
    world.insert_resource(Score(9));
    world.clear();
    let loaded = SavedWorld::of(&level, &registry).unwrap().revert(&mut world, &registry).unwrap();
    assert!(world.entities().eq(loaded.roots().iter().copied()) && world.len() == 1);
    assert_eq!(world.resource::<Score>(), None);
}

#[test]
fn a_kept_type_must_say_whether_it_is_saved() {
    let (mut world, mut registry) = (World::new(), registry());
    world.spawn((7_u8,));
    registry.keep::<u8>("cache").unwrap();
    let error = SavedWorld::of(&world, &registry).unwrap_err();
    assert_eq!(error.to_string(), "`u8` is kept, but has no saved form; register it with `.saved()` or `.unsaved()`");
    registry.keep::<u8>("cache").unwrap().unsaved();
    assert!(SavedWorld::of(&world, &registry).unwrap().to_json().contains(r#""0v1": {}"#));
}

#[test]
fn writing_replaces_the_file_whole_or_not_at_all() {
    let folder = tempfile::tempdir().unwrap();
    let (path, saved) = (folder.path().join("level.json"), SavedWorld::from_json(VERSION_1).unwrap());
    fs::write(&path, "old").unwrap();
    // A second name for the old file shows that it is never written to.
    fs::hard_link(&path, folder.path().join("old")).unwrap();
    saved.write(&path).unwrap();
    assert_eq!(SavedWorld::read(&path).unwrap().to_json(), saved.to_json());
    assert_eq!(fs::read_to_string(folder.path().join("old")).unwrap(), "old");

    for unfit in [folder.path().join("missing/level.json"), folder.path().to_owned()] {
        let error = saved.write(&unfit).unwrap_err().to_string();
        assert!(error.starts_with(&format!("cannot write {}: ", unfit.display())), "{error}");
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}

#[cfg(unix)]
#[test]
fn writing_respects_links_and_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = tempfile::tempdir().unwrap();
    let (file, link, saved) = (folder.path().join("file"), folder.path().join("link"), SavedWorld::default());
    fs::write(&file, "old").unwrap();
    symlink(&file, &link).unwrap();
    fs::set_permissions(&file, fs::Permissions::from_mode(0o440)).unwrap();
    assert!(saved.write(&link).unwrap_err().to_string().ends_with("it is read-only"));

    fs::set_permissions(&file, fs::Permissions::from_mode(0o640)).unwrap();
    saved.write(&link).unwrap();
    assert!(link.is_symlink());
    assert_eq!(fs::read_to_string(&file).unwrap(), saved.to_json());
    assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o640);
}
