use mirrorset::ecs::{Registry, RegistryError};
use mirrorset::prelude::*;
use mirrorset::scene::*;
use mirrorset::transform::Propagator;
use mirrorset::transform::glam::{DQuat, DVec3};

type Outcome = Result<(), Box<dyn std::error::Error>>;

#[derive(Clone, Debug, Default, PartialEq, serde::Deserialize)]
struct Engine {
    thrust: f64,
}
#[derive(Clone, Debug, PartialEq)]
struct Pilot(String);

#[test]
fn standard_components() -> Outcome {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("sol.json");
    let text = "{ by: me, objects: [{ names: [Sol, Sun], archetype: Star, size: 7, absMag: 5, posKm: [1, 2, 3], class: G2 }] }";
    std::fs::write(&path, text)?;
    let mut world = World::new();
    let scene: LoadedScene = Schema::gaia_sky().load(&mut world, &[SceneFile::read(&path)?])?;
    let sol = scene.objects()[0];

    assert_eq!(
        (world.get(scene.root()), world.get(scene.root())),
        (Some(&SceneRoot), Some(&Name::new(SceneRoot::NAME)))
    );
    let name: &Name = world.get(sol).unwrap();
    assert!(name.as_str() == "Sol" && name.all().eq(["Sol", "Sun"]) && *name == Name::with_others("Sol", ["Sun"]));
    assert_eq!(world.get::<ArchetypeName>(sol).unwrap().as_str(), "Star");
    assert_eq!((world.get(sol), world.get(sol)), (Some(&Size(7.0)), Some(&Color([1.0; 4]))));
    assert_eq!(world.get(sol), Some(&Categories(vec!["Stars".into()])));
    assert_eq!(world.get(sol), Some(&Position(DVec3::new(1.0, 2.0, 3.0))));
    assert_eq!(world.get::<AbsoluteMagnitude>(sol).unwrap().seen_from(100.0), 10.0);
    let extras: &Extras = world.get(sol).unwrap();
    assert_eq!((extras.get("CLASS").unwrap().text()?, extras.as_value().to_string()), ("G2", extras.to_string()));

    let warning: &Warning = &scene.warnings()[0];
    assert!(warning.file().ends_with("sol.json") && warning.message().starts_with("\"by\" is not loaded"));
    assert!(matches!(warning.location(), Some(Location { line: 1, column: 3, .. })));
    Ok(())
}

#[test]
fn schemas() -> Outcome {
    let mut schema = Schema::bare(Registry::new());
    schema
        .add_standard_keys()?
        .component::<Engine>(&["engine"])?
        .field(&["thrust"], |engine: &mut Engine, value| value.number().map(|thrust| engine.thrust = thrust))?
        .component_with(&["pilot"], |value| Ok(Pilot(value.text()?.into())))?
        .base(Size(1.0))
        .archetype("Ship", Archetype::new().with(Engine { thrust: 9.0 }))?
        .archetype("Tug", Archetype::extending("Ship"))?;
    let engine = schema.registry().find("engine").unwrap().source();
    schema.registry_mut().alias(engine, "drive")?;

    let mut world = World::new();
    let file = SceneFile::parse("fleet", "[{ archetype: Tug, pilot: Ada }, { drive: { thrust: 2 } }, { thrust: 3 }]")?;
    let ships = schema.load(&mut world, &[file])?.objects().to_vec();
    assert!(ships.iter().map(|&ship| world.get::<Engine>(ship).unwrap().thrust).eq([9.0, 2.0, 3.0]));
    assert_eq!((world.get(ships[0]), world.get(ships[0])), (Some(&Pilot("Ada".into())), Some(&Size(1.0))));

    assert_eq!(schema.component::<u8>(&["name"]).unwrap_err(), SchemaError::KeyTaken("name".into()));
    assert_eq!(schema.component::<u8>(&[]).unwrap_err(), SchemaError::NoSpelling);
    assert_eq!(schema.archetype("Tug", Archetype::new()).unwrap_err(), SchemaError::RepeatedArchetype("Tug".into()));
    let orphan = schema.archetype("Yacht", Archetype::extending("Boat"));
    assert_eq!(orphan.unwrap_err(), SchemaError::UnknownArchetype("Boat".into()));
    let taken: RegistryError = schema.registry_mut().alias(engine, "pilot").unwrap_err();
    assert_eq!(SchemaError::from(taken.clone()), SchemaError::Registry(taken));
    Ok(())
}

#[test]
fn values() -> Outcome {
    let file = SceneFile::parse("values", "{ all: [null, true, 1, a, [], {}] }")?;
    let root: Value<'_> = file.root();
    assert!(file.name() == "values" && root.members().map(|(key, _)| key).eq(["all"]));
    let all = root.get("all").unwrap();
    let kinds =
        [ValueKind::Null, ValueKind::Bool, ValueKind::Number, ValueKind::Text, ValueKind::List, ValueKind::Object];
    assert!(all.items().map(Value::kind).eq(kinds));
    assert_eq!(all.items().nth(2).unwrap().parse(), Ok(1_u8));
    let error: ValueError = all.expected("a word");
    assert_eq!(error, all.error("expected a word, found a list of 6"));
    Ok(())
}

#[test]
fn scene_errors() {
    let load = |bytes: &[u8]| Schema::new().load(&mut World::new(), &[SceneFile::parse("bad", bytes)?]);
    let deep = "[".repeat(SceneFile::MAX_DEPTH + 1);
    let newer = format!("{{ format: mirrorset-scene, version: {} }}", SceneFile::FORMAT_VERSION + 1);
    for (text, kind) in [
        (&*deep, SceneErrorKind::Limit),
        ("\0\0\0[", SceneErrorKind::Encoding),
        ("[", SceneErrorKind::Syntax),
        (&newer, SceneErrorKind::NewerFormat),
        ("[{ size: big }]", SceneErrorKind::WrongValue),
        ("[{ size: 1, sizeKm: 2 }]", SceneErrorKind::Ambiguous),
        ("[{ parent: nobody }]", SceneErrorKind::UnknownName),
        ("[{ name: a, parent: a }]", SceneErrorKind::Cycle),
    ] {
        assert_eq!(load(text.as_bytes()).unwrap_err().kind(), kind);
    }
    let error: SceneError = SceneFile::read("no/such.json").unwrap_err();
    assert_eq!((error.kind(), error.file(), error.location()), (SceneErrorKind::Io, "no/such.json", None));
    assert!(error.to_string().ends_with(error.message()));
    assert_eq!(SceneFile::MAX_BYTES, 512 << 20);
}

#[test]
fn positions() -> Outcome {
    let mut world = World::new();
    let [planet, camera] = [5.0, 1.0].map(|x| world.spawn((Position(DVec3::X * x),)));
    world.set_parent::<ChildOf>(camera, planet)?;
    Propagator::<Position>::new(&mut world).run(&mut world)?;
    assert_eq!(world.get(camera), Some(&GlobalPosition(DVec3::X * 6.0)));

    let viewpoint = Viewpoint::new(&world, camera)?;
    assert_eq!((viewpoint.offset(planet), viewpoint.offset_f32(planet)), (Some(-DVec3::X), Some(-Vec3::X)));
    assert!(viewpoint.offsets_f32().eq([(planet, -Vec3::X), (camera, Vec3::ZERO)]));
    Ok(())
}

struct Lamp(f64);

impl Located for Lamp {
    fn position(&self) -> DVec3 {
        DVec3::Z * self.0
    }
}

impl Luminous for Lamp {
    fn absolute_magnitude(&self) -> f64 {
        0.0
    }
}

#[test]
fn octrees() -> Outcome {
    struct Mirror;

    let mut world = World::new();
    let mut octree = Octree::<Lamp, Lamp>::new(&mut world);
    let [ahead, behind, nowhere] = [-2.0, 3.0, f64::NAN].map(|z| world.spawn((Lamp(z),)));
    assert!(octree.is_empty());
    octree.update(&world)?;
    assert!(octree.len() == 2 && octree.unplaced().eq([nowhere]));
    assert_eq!(octree.in_sphere(DVec3::ZERO, 2.5), [ahead]);
    assert!(octree.nearest(DVec3::ZERO).eq([(ahead, 2.0), (behind, 3.0)]));
    let root: Cell<'_> = octree.root().unwrap();
    assert_eq!((root.min().z, root.max().z, root.items().len(), root.children().count()), (-2.0, 3.0, 2, 0));

    let frustum = Frustum::perspective(DQuat::IDENTITY, 1.0, 1.0).clipped(0.1, 100.0);
    assert!(frustum.contains(Lamp(-1.0).position()));
    let forwards = Sight::brighter_than(DVec3::ZERO, Lamp(0.0).absolute_magnitude()).within(frustum);
    assert!(matches!(octree.visible(&forwards)[..], [Seen { entity, opacity: 1.0, .. }] if entity == ahead));
    assert_eq!(octree.mark_visible(&mut world, &forwards)?, 1);
    assert_eq!(octree.mark_visible_as::<Mirror>(&mut world, &Sight::by_view_angle(DVec3::ZERO, 0.0, 0.1))?, 2);
    assert!(!world.has::<Visible>(behind) && world.get::<Visible<Mirror>>(behind).unwrap().opacity() == 1.0);
    Ok(())
}

#[test]
fn scene_with_unknown_names() -> Outcome {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("moon.json");
    std::fs::write(&path, "[{ name: Moon, parent: Earth }]")?;
    let scene = Schema::gaia_sky().warn_of_unknown_names().load(&mut World::new(), &[SceneFile::read(&path)?])?;
    assert_eq!(scene.warnings().len(), 1);
    Ok(())
}
