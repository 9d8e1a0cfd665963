use mirrorset::ecs::Registry;
use mirrorset::history::{RegisterHistory, SavedWorld};
use mirrorset::prelude::*;
use mirrorset::scene::*;

use crate::support::{edges, load, load_with};

/// Every later release must open these files. Never edit them.
const VERSION_1: &str = include_str!("version_1.json");
const SAVED_VERSION_1: &str = include_str!("saved_version_1.json");

/// The schema's own registry, which saves all that the schema loads.
fn schema() -> Schema {
    let mut schema = Schema::new();
    let registry: &mut Registry = schema.registry_mut();
    registry.keep::<SceneRoot>("root").unwrap().saved();
    registry.keep::<Name>("name").unwrap().saved();
    registry.keep::<ArchetypeName>("archetype").unwrap().saved();
    registry.keep::<Position>("position").unwrap().saved();
    registry.keep::<Size>("size").unwrap().saved();
    registry.keep::<Color>("color").unwrap().saved();
    registry.keep::<Categories>("componentType").unwrap().saved();
    registry.keep::<AbsoluteMagnitude>("absMag").unwrap().saved();
    registry.keep::<Extras>("extras").unwrap().saved();
    schema
}

fn save(world: &World) -> String {
    SavedWorld::of(world, schema().registry()).unwrap().to_json()
}

#[test]
fn the_version_1_scene_opens_and_saves() {
    let (world, scene) = load(&[VERSION_1]);
    assert_eq!(edges(&world, scene.root()), ["Sol<Universe", "Earth<Sol", "<Earth", "Proxé<Universe"]);
    assert!(scene.warnings().iter().all(|warning| warning.message().starts_with("the archetype")));
    assert_eq!(save(&world), SAVED_VERSION_1.replace("\r\n", "\n"));
}

#[test]
fn a_saved_scene_reopens_and_takes_more_files() {
    let (schema, mut world) = (schema(), World::new());
    let loaded = SavedWorld::from_json(SAVED_VERSION_1).unwrap().load(&mut world, schema.registry()).unwrap();
    assert_eq!(save(&world), save(&load(&[VERSION_1]).0));

    let more = load_with(&schema, &mut world, &["[{ name: Moon, parent: sol iii }]"]).unwrap();
    assert_eq!([more.root()], loaded.roots());
    assert!(edges(&world, more.root()).contains(&"Moon<Earth".to_owned()));
}

#[test]
fn a_damaged_saved_form_is_refused() {
    let name = serde_json::from_str::<Name>("[]").unwrap_err().to_string();
    assert!(name.contains("at least one name"), "{name}");
    for (text, cause) in [(r#""[1]""#, "expected the text of a JSON object"), (r#""{a:""#, "is it cut off?")] {
        let error = serde_json::from_str::<Extras>(text).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_file_may_say_which_version_it_is() {
    let outcome = |text| load_with(&Schema::new(), &mut World::new(), &[text]);
    let newer = outcome("{ objects: { changed: {} }, version: 2, format: mirrorset-scene }").unwrap_err();
    assert_eq!(newer.kind(), SceneErrorKind::NewerFormat);
    insta::assert_snapshot!(newer, @"a.json:1:38: the file has format version 2, and this program reads up to 1; use a newer one");
    for text in ["{ format: mirrorset-scene, objects: [] }", "{ format: mirrorset-scene, version: 0, objects: [] }"] {
        let error = outcome(text).unwrap_err();
        assert!(error.message().contains("\"version\" that is a whole number from 1"), "{error}");
    }
    // Other programs' files have versions of their own.
    assert_eq!(outcome("{ version: 7, objects: [] }").unwrap().warnings().len(), 1);
}
