//! What `Schema::gaia_sky` reads as Gaia Sky does.

use mirrorset::prelude::*;
use mirrorset::scene::{Archetype, ArchetypeName, Categories, Extras, LoadedScene, Name};
use mirrorset::scene::{SceneErrorKind, Schema, SchemaError, Size};

use crate::support::{edges, load_with, warnings};

fn load_by(schema: &Schema, text: &str) -> (World, LoadedScene) {
    let mut world = World::new();
    let scene = load_with(schema, &mut world, &[text]).unwrap_or_else(|error| panic!("{error}"));
    (world, scene)
}

fn load(text: &str) -> (World, LoadedScene) {
    load_by(&Schema::gaia_sky(), text)
}

fn lenient() -> Schema {
    let mut schema = Schema::gaia_sky();
    schema.warn_of_unknown_names();
    schema
}

fn refusal(text: &str) -> SceneErrorKind {
    load_with(&Schema::gaia_sky(), &mut World::new(), &[text]).unwrap_err().kind()
}

fn parent(world: &World, entity: Entity) -> Option<Entity> {
    world.hierarchy::<ChildOf>().parent(entity)
}

fn names(world: &World, entity: Entity) -> Vec<&str> {
    world.get::<Name>(entity).unwrap().all().collect()
}

fn size(archetype: &str, keys: &str) -> f64 {
    let (world, scene) = load(&format!("[{{ archetype: {archetype}, {keys} }}]"));
    assert_eq!(scene.warnings(), []);
    world.get::<Size>(scene.objects()[0]).unwrap().0
}

#[test]
fn parent_lookup_passes_over_locations() {
    for minor in ["Loc", "Area", "ParticleGroup", "StarGroup"] {
        let (mut world, scene) = load(&format!(
            "[{{ name: Europa, archetype: {minor}, parent: Earth }}, {{ name: Europa, archetype: Planet, parent: Jupiter }},
              {{ name: Probe, parent: Europa }}, {{ name: Earth }}, {{ name: Jupiter }}]"
        ));
        let [_, planet, probe, ..] = scene.objects()[..] else { unreachable!() };
        assert_eq!(parent(&world, probe), Some(planet), "{minor}");
        let later = load_with(&Schema::gaia_sky(), &mut world, &["[{ parent: europa }]"]).unwrap();
        assert_eq!(parent(&world, later.objects()[0]), Some(planet), "{minor}");
    }
}

#[test]
fn location_is_a_parent_if_nothing_else_has_its_name() {
    let (world, scene) = load("[{ name: Paris, archetype: Loc }, { name: Flag, parent: Paris }]");
    assert_eq!(edges(&world, scene.root()), ["Paris<Universe", "Flag<Paris"]);
}

#[test]
fn update_does_not_pass_over_locations() {
    for order in [["Loc", "Planet"], ["Planet", "Loc"]] {
        let objects = order.map(|archetype| format!("{{ name: Europa, archetype: {archetype} }}")).join(",");
        let (world, scene) = load(&format!("{{ objects: [{objects}], updates: [{{ name: Europa, size: 1 }}] }}"));
        assert!(scene.objects().iter().map(|&object| world.has::<Size>(object)).eq([true, false]));
    }
}

#[test]
fn parent_can_be_named_by_alt_name() {
    for key in ["altName", "altname"] {
        let (world, scene) = load(&format!("[{{ name: Sun, {key}: Sol }}, {{ name: Earth, parent: sol }}]"));
        assert_eq!(edges(&world, scene.root()), ["Sun<Universe", "Earth<Sun"]);
        assert_eq!(names(&world, scene.objects()[0]), ["Sun", "Sol"]);
    }
}

#[test]
fn alt_name_adds_to_the_names_and_takes_none_from_another_object() {
    let (mut world, scene) = load("[{ altName: Io, names: [J1, Jupiter I] }, { name: Io }, { parent: Io }]");
    let [moon, namesake, child] = scene.objects()[..] else { unreachable!() };
    assert_eq!(parent(&world, child), Some(namesake));
    let updates = "{ updates: [{ name: J1, altName: Ío }, { name: J1, altName: Io }] }";
    load_with(&Schema::gaia_sky(), &mut world, &[updates]).unwrap();
    assert_eq!(names(&world, moon), ["J1", "Jupiter I", "Io", "Ío"]);
}

#[test]
fn missing_catalog_star_does_not_stop_the_load() {
    let text = "[{ name: b, parent: HIP 32349 }, { name: c, parent: Universe }, { name: d, parent: b }]";
    assert_eq!(refusal(text), SceneErrorKind::UnknownName);

    let (mut world, scene) = load_by(&lenient(), text);
    let [b, _, d] = scene.objects()[..] else { unreachable!() };
    assert_eq!(
        warnings(&scene),
        [r#"the parent of "b" is "HIP 32349", but no object has that name, so it is left outside the tree"#]
    );
    assert_eq!((parent(&world, b), parent(&world, d)), (None, Some(b)));

    let moved = load_with(&lenient(), &mut world, &["{ updates: [{ name: c, parent: HIP 1 }] }"]).unwrap();
    assert!(matches!(warnings(&moved)[..], [warning] if warning.ends_with("so it stays where it is")));
    assert_eq!(edges(&world, scene.root()), ["c<Universe"]);
}

#[test]
fn update_of_an_unknown_object_is_a_warning() {
    let text = "{ objects: [{ name: Earth }], updates: [{ name: Vulcan, size: 1.0 }, { name: Earth, size: 6378.0 }] }";
    assert_eq!(refusal(text), SceneErrorKind::UnknownName);

    let (world, scene) = load_by(&lenient(), text);
    assert_eq!(warnings(&scene), [r#"this updates "Vulcan", but no object has that name, so it is skipped"#]);
    assert_eq!((world.get(scene.objects()[0]), world.len()), (Some(&Size(6378.0)), 2));
}

#[test]
fn comment_key_may_repeat() {
    for key in ["comment", "comments"] {
        let (world, scene) = load(&format!(r#"[{{ name: Io, {key}: "a", {key}: "b" }}]"#));
        assert_eq!((edges(&world, scene.root()), scene.warnings()), (vec!["Io<Universe".to_owned()], &[][..]));
        assert_eq!(world.get::<Extras>(scene.objects()[0]).unwrap().get(key).unwrap().text(), Ok("a"));
    }
    assert_eq!(refusal("[{ note: a, note: b }]"), SceneErrorKind::Ambiguous);
}

#[test]
fn radius_and_diameter_give_a_planet_its_size() {
    for keys in ["size: 100.0", "sizeKm: 100.0", "radius: 100.0", "radiusKm: 100.0", "diameter: 200.0"] {
        assert_eq!(size("Planet", keys), 100.0, "{keys}");
    }
    assert_eq!(size("Planet", "DIAMETERKM: '200', radius: 100, sizeM: null"), 100.0);

    let (world, scene) = load("{ objects: [{ name: Io, archetype: Planet }], updates: [{ name: Io, diameter: 8 }] }");
    assert_eq!(world.get(scene.objects()[0]), Some(&Size(4.0)));
}

#[test]
fn size_keys_convert_their_units() {
    let cases = [
        ("Planet", "sizeM: 500.0", 0.5),
        ("Planet", "sizeAU: 1.0", 1.495_979e8),
        ("Planet", "sizePc: 1.0", 3.085_678e13),
        ("Planet", "radiusPc: 1.0", 3.085_678e13),
        ("Billboard", "diameterPc: 2.0", 3.085_678e13),
        // The size of the rest is a diameter.
        ("Spacecraft", "radius: 3", 6.0),
        ("Loc", "diameter: 3", 3.0),
        ("Star", "radius: 3", 6e6),
        ("Star", "radiusKm: 3", 6.0),
        ("ShapeObject", "sizeM: 3", 0.003),
    ];
    for (archetype, keys, expected) in cases {
        assert!((size(archetype, keys) / expected - 1.0).abs() < 1e-6, "{archetype} with {keys}");
    }
}

#[test]
fn size_or_alt_name_that_cannot_be_used_is_kept_and_warned_of() {
    let (world, scene) = load("[{ name: Io, radius: 2, size: 1, diameter: big, sizePc: 1e300, altName: {} }]");
    let io = scene.objects()[0];
    assert_eq!(world.get(io), Some(&Size(1.0)));
    assert_eq!(world.get::<Extras>(io).unwrap().as_value().members().count(), 4);
    assert_eq!(
        warnings(&scene),
        [
            r#""radius" of "Io" is not used: "size" gives another size"#,
            r#""diameter" of "Io" is not used: expected a number, found "big""#,
            r#""sizePc" of "Io" is not used: this is too large to measure"#,
            r#""altName" of "Io" is not used: expected text, found an object"#,
        ]
    );
}

#[test]
fn every_gaia_sky_archetype_is_known() {
    let all = "SceneGraphNode Universe CelestialBody StarCluster VertsObject FadeNode RecursiveGrid Text2D Axes Loc Area
        Constellation ConstellationBoundaries CosmicRuler OctreeWrapper Model VRDeviceModel ModelBody Particle Invisible
        Planet Volume Satellite Billboard Star HeliotropicSatellite GenericSpacecraft Spacecraft BillboardGalaxy Polyline
        KeyframesPathObject Orbit OrbitTLE HeliotropicOrbit GenericCatalog MeshObject BackgroundModel SphericalGrid
        BillboardGroup ParticleGroup StarGroup OrbitalElementsGroup ShapeObject";
    let objects = String::from_iter(all.split_whitespace().map(|name| format!("{{ archetype: {name} }},")));
    let (world, scene) = load(&format!("[{objects} {{ impl: gaiasky.scenegraph.octreewrapper.OctreeWrapper }}]"));
    assert_eq!((scene.objects().len(), scene.warnings()), (44, &[][..]));
    let found = scene.objects().iter().map(|&object| world.get::<ArchetypeName>(object).unwrap().as_str());
    assert!(found.eq(all.split_whitespace().chain(["OctreeWrapper"])));

    let (world, scene) = load("[{ archetype: Spacecraft }]");
    assert_eq!(world.get(scene.objects()[0]), Some(&Categories(vec!["Satellites".into()])));
}

#[test]
fn program_may_give_gaia_skys_keys_and_archetypes_its_own_meanings() {
    let mut schema = Schema::gaia_sky();
    schema.component::<u8>(&["radius"]).unwrap().component::<String>(&["altName"]).unwrap();
    schema.archetype("Spacecraft", Archetype::new().with(7_u16)).unwrap();
    for taken in ["Spacecraft", "Planet"] {
        assert_eq!(
            schema.archetype(taken, Archetype::new()).unwrap_err(),
            SchemaError::RepeatedArchetype(taken.into())
        );
    }
    let (world, scene) = load_by(&schema, "[{ name: Gaia, archetype: Spacecraft, radius: 5, altName: G }]");
    let craft = scene.objects()[0];
    assert_eq!((world.get(craft), world.get(craft), world.get::<Size>(craft)), (Some(&5_u8), Some(&7_u16), None));
    assert_eq!(names(&world, craft), ["Gaia"]);
}

#[test]
fn plain_schema_knows_none_of_this() {
    let (world, scene) = load_by(&Schema::new(), "[{ name: Sun, altName: Sol, radius: 1 }]");
    assert_eq!((names(&world, scene.objects()[0]), world.get::<Size>(scene.objects()[0])), (vec!["Sun"], None));
}
