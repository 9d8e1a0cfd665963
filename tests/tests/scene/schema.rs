use mirrorset::ecs::{Registry, Source};
use mirrorset::prelude::*;
use mirrorset::scene::{Archetype, Extras, Position, Schema, SchemaError, Size};
use serde::Deserialize;

use crate::support::load_with;

#[derive(Clone, Debug, Default, Deserialize, PartialEq)]
#[serde(default, rename_all = "camelCase")]
struct Engine {
    max_thrust: u32,
    fuel: Option<Fuel>,
    armed: bool,
}

#[derive(Clone, Debug, Deserialize, PartialEq)]
enum Fuel {
    Ion,
    Mix { oxygen: f32 },
}

#[derive(Clone, Debug, Deserialize, PartialEq)]
struct Docked;

fn engine(max_thrust: u32, armed: bool) -> Engine {
    Engine { max_thrust, fuel: None, armed }
}

fn ships() -> Result<Schema, SchemaError> {
    let mut schema = Schema::new();
    schema
        .component::<Engine>(&["engine", "drive"])?
        .component::<Docked>(&["docked"])?
        .field(&["thrust"], |engine: &mut Engine, value| value.parse().map(|thrust| engine.max_thrust = thrust))?
        .archetype("Ship", Archetype::new().with(engine(1, true)).with(Size(10.0)))?
        .archetype("Tug", Archetype::extending("ship").with(Size(3.0)))?;
    Ok(schema)
}

fn engines(world: &mut World, text: &str) -> Result<Vec<Engine>, String> {
    let scene = load_with(&ships().unwrap(), world, &[text]).map_err(|error| error.to_string())?;
    Ok(scene.objects().iter().map(|&ship| world.get::<Engine>(ship).unwrap().clone()).collect())
}

#[test]
fn serde_types_read_leniently() {
    let text = "[{ Drive: { MAXTHRUST: '7', fuel: ion, armed: 'True' } }, { engine: { maxThrust: 2.0, fuel: { mix: { Oxygen: .5 } } } }]";
    let expected = [
        Engine { fuel: Some(Fuel::Ion), ..engine(7, true) },
        Engine { fuel: Some(Fuel::Mix { oxygen: 0.5 }), ..engine(2, false) },
    ];
    assert_eq!(engines(&mut World::new(), text).unwrap(), expected);
}

#[test]
fn a_misfit_is_placed_inside_the_value() {
    let texts = [
        "[{ name: Tug, engine: { maxThrust: -1 } }]",
        "[{ thrust: 2.5 }]",
        "[{ engine: { fuel: coal } }]",
        "[{ engine: { fuel: { mix: {} } } }]",
        "[{ engine: { armed: true, ARMED: false } }]",
        "[{ engine: 3 }]",
        "[{ docked: false }]",
    ];
    insta::assert_snapshot!(texts.map(|text| engines(&mut World::new(), text).unwrap_err()).join("\n"));
}

#[test]
fn a_value_read_in_part_is_kept_whole() {
    let mut world = World::new();
    let scene = load_with(&ships().unwrap(), &mut world, &["[{ engine: { armed: true, maker: Acme }, docked: true }]"]);
    let ship = scene.unwrap().objects()[0];
    assert_eq!((world.get(ship), world.get(ship)), (Some(&engine(0, true)), Some(&Docked)));
    assert_eq!(world.get::<Extras>(ship).unwrap().to_string(), r#"{"engine":{"armed":true,"maker":"Acme"}}"#);
}

#[test]
fn archetypes_inherit_and_keys_override() {
    let mut world = World::new();
    let text =
        "[{ archetype: TUG }, { impl: x.y.Ship, thrust: 5 }, { thrust: 6, archetype: Tug, engine: {}, size: 4 }]";
    assert_eq!(engines(&mut world, text).unwrap(), [engine(1, true), engine(5, true), engine(6, false)]);
    let sizes = world.entities().filter_map(|ship| world.get::<Size>(ship));
    assert!(sizes.eq(&[Size(3.0), Size(10.0), Size(4.0)]));
}

#[test]
fn a_field_patches_what_the_world_holds_now() {
    let mut world = World::new();
    let ship = load_with(&ships().unwrap(), &mut world, &["[{ name: A }]"]).unwrap().objects()[0];
    world.insert(ship, (engine(1, true),)).unwrap();
    engines(&mut world, "{ updates: [{ name: A, thrust: 9 }] }").unwrap();
    assert_eq!(world.get(ship), Some(&engine(9, true)));
}

#[test]
fn the_registry_is_shared() {
    let (mut registry, source) = (Registry::new(), Source::component::<Engine>());
    registry.register(source, "motor").unwrap().attach(7_u8);
    let mut schema = Schema::bare(registry);
    schema.component::<Engine>(&["engine"]).unwrap();

    let entry = schema.registry().find("ENGINE").unwrap();
    assert_eq!((entry.name(), entry.capability()), ("motor", Some(&7_u8)));
    let mut world = World::new();
    let ship = load_with(&schema, &mut world, &["[{ motor: { armed: true } }]"]).unwrap().objects()[0];
    assert_eq!((world.get(ship), world.get::<Position>(ship)), (Some(&engine(0, true)), None));
}

#[test]
fn clashing_definitions_are_refused() {
    let mut schema = ships().unwrap();
    assert_eq!(schema.component::<u8>(&["level", "Drive"]).unwrap_err(), SchemaError::KeyTaken("Drive".into()));
    assert!(schema.registry().find("level").is_none());
    assert_eq!(schema.component::<u8>(&["Parent"]).unwrap_err(), SchemaError::KeyTaken("Parent".into()));
    assert_eq!(schema.component::<u8>(&[]).unwrap_err(), SchemaError::NoSpelling);
    assert_eq!(schema.archetype("tug", Archetype::new()).unwrap_err(), SchemaError::RepeatedArchetype("tug".into()));
    let orphan = schema.archetype("Raft", Archetype::extending("Boat")).unwrap_err();
    assert_eq!(orphan, SchemaError::UnknownArchetype("Boat".into()));
}
