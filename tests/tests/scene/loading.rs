use mirrorset::prelude::*;
use mirrorset::scene::{AbsoluteMagnitude, ArchetypeName, Categories, Color, Extras, Name, Position};
use mirrorset::scene::{SceneErrorKind, Schema, Size};
use mirrorset::transform::glam::DVec3;
use mirrorset_tests::measure_allocations;

use crate::support::{edges, load, load_with};

#[test]
fn parents_resolve_across_files_in_any_order() {
    let moons =
        "{ objects: [{ name: Moon, parent: ' TERRA ' }, { parent: Moon }, { name: Dome, parent: 'Re\u{301}a' }] }";
    let planets =
        "[{ name: Earth, names: [Earth, Terra] }, { name: Réa, parent: universe }, { name: Earth, parent: Réa }]";
    let (world, scene) = load(&[moons, planets]);
    let expected = ["Earth<Universe", "Moon<Earth", "<Moon", "Réa<Universe", "Dome<Réa", "Earth<Réa"];
    assert_eq!(edges(&world, scene.root()), expected);
    assert_eq!(scene.objects().len(), 6);
    assert!(world.get::<Name>(scene.objects()[3]).unwrap().all().eq(["Earth", "Terra"]));
}

#[test]
fn keys_read_alike_in_any_spelling() {
    let clean = r#"[{ "name": "1e3", "position": [1, 2, 3], "size": 4, "color": [1, 0, 0, 1], "componentType": ["A"], "absMag": 5 }]"#;
    let typed = r#"{ OBJECTS: [{ Name: 1e3, POSKM: ["1", 2., " 3"], sizekm: "4", Color: [1, 0, 0], ct: A, absmag: 5, parent: null }] }"#;
    for text in [clean, typed] {
        let (world, scene) = load(&[text]);
        let object = scene.objects()[0];
        assert_eq!(world.get(object), Some(&Name::new("1e3")));
        assert_eq!(world.get(object), Some(&Position(DVec3::new(1.0, 2.0, 3.0))));
        assert_eq!(world.get(object), Some(&Size(4.0)));
        assert_eq!(world.get(object), Some(&Color([1.0, 0.0, 0.0, 1.0])));
        assert_eq!(world.get(object), Some(&Categories(vec!["A".into()])));
        assert_eq!(world.get(object), Some(&AbsoluteMagnitude(5.0)));
        assert!(!world.has::<Extras>(object) && scene.warnings().is_empty());
    }
}

#[test]
fn positions_are_converted_to_kilometres() {
    let mut world = World::new();
    let text = "[{ pos: [1, 0, 0] }, { posKm: [1, 0, 0] }, { posPc: [1, 0, 0] }]";
    let scene = load_with(&Schema::gaia_sky(), &mut world, &[text]).unwrap();
    let xs = Vec::from_iter(scene.objects().iter().map(|&object| world.get::<Position>(object).unwrap().0.x.round()));
    assert_eq!(xs, [1e6, 1.0, 30_856_775_814_914.0]);
}

#[test]
fn nothing_is_dropped_silently() {
    let first =
        "{ version: 2, objects: [\n{ impl: a.b.Comet, Tail: { length: .5 }, gone: null },\n{ archetype: comet }] }";
    let (world, scene) = load(&[first, "[{ archetype: COMET }, { archetype: Probe }]"]);
    let comet = scene.objects()[0];
    let extras = world.get::<Extras>(comet).unwrap();
    assert_eq!(extras.to_string(), r#"{"impl":"a.b.Comet","Tail":{"length":0.5},"gone":null}"#);
    assert_eq!(extras.get("tail").and_then(|tail| tail.get("length")).unwrap().number(), Ok(0.5));
    assert_eq!(world.get::<ArchetypeName>(comet).unwrap().as_str(), "Comet");
    assert_eq!(world.get(comet), Some(&Position::default()));
    assert_eq!(
        Vec::from_iter(scene.warnings().iter().map(ToString::to_string)),
        [
            r#"a.json:1:3: "version" is not loaded: only "objects" and "updates" are"#,
            r#"a.json:2:9: the archetype "Comet" is unknown; its objects start from the base components"#,
            r#"b.json:1:37: the archetype "Probe" is unknown; its objects start from the base components"#,
        ]
    );
}

#[test]
fn updates_patch_objects_whether_loaded_now_or_before() {
    let objects = "[{ name: A, size: 1, color: [0, 0, 0], x: 1, y: 1 }, { name: B, parent: A }]";
    let patch = "{ updates: [{ name: a, size: 2, Y: 2, parent: Bee }, { names: [B, Bee], parent: Universe }] }";
    let (together, scene) = load(&[patch, objects]);
    let (mut in_turn, _) = load(&[objects]);
    assert_eq!(load_with(&Schema::new(), &mut in_turn, &[patch]).unwrap().root(), scene.root());

    for world in [together, in_turn] {
        let a = scene.objects()[0];
        assert_eq!(edges(&world, scene.root()), ["B<Universe", "A<B"]);
        assert_eq!((world.get(a), world.get(a)), (Some(&Size(2.0)), Some(&Color([0.0, 0.0, 0.0, 1.0]))));
        assert_eq!(world.get::<Extras>(a).unwrap().to_string(), r#"{"x":1,"Y":2}"#);
    }
}

#[test]
fn failed_load_changes_nothing() {
    let before = "[{ name: Sol, size: 1 }]";
    let ((mut world, scene), (mut untouched, _)) = (load(&[before]), load(&[before]));
    let mut sizes = world.change_reader::<Size>();
    sizes.read(&world).count();

    let text = "{ updates: [{ name: Sol, size: 2 }], objects: [\n  { name: Earth, parent: Sol },\n  { name: Moon, parent: Erth }\n] }";
    let error = load_with(&Schema::new(), &mut world, &[text]).unwrap_err();
    assert_eq!(error.to_string(), r#"a.json:3:25: the parent of "Moon" is "Erth", but no object has that name"#);
    assert_eq!(error.kind(), SceneErrorKind::UnknownName);
    assert_eq!(edges(&world, scene.root()), ["Sol<Universe"]);
    assert_eq!((world.len(), sizes.read(&world).count()), (2, 0));
    assert_eq!(world.spawn(()), untouched.spawn(()));
}

#[test]
fn faults_in_the_objects_are_placed_and_named() {
    let ring = String::from_iter((0..20).map(|link| format!("{{ name: n{link}, parent: n{} }},", (link + 1) % 20)));
    let texts = [
        "{ name: Mars }",
        "[Mars]",
        "[{ name: Mars, size: big }]",
        "[{ size: '1,5' }]",
        "[{ size: 1e999 }]",
        "[{ pos: [1, 2] }]",
        "[{ pos: [1, 2, x] }]",
        "[{ color: red }]",
        "[{ name: { en: Mars } }]",
        "[{ parent: [Sol, Mars] }]",
        "[{ posKm: [1, 0, 0], posPc: [1, 0, 0] }]",
        "[{ size: 1, Size: 2 }]",
        "[{ note: a, note: b }]",
        "[{ name: A, parent: A }]",
        "[{ name: Tail, parent: A }, { name: A, parent: B }, { name: B, parent: A }]",
        &format!("[{ring}]"),
        "{ updates: [{ name: Sol, parent: Moon }] }",
        "{ updates: [{ name: Universe, parent: Sol }] }",
        "{ updates: [{ size: 1 }] }",
        "{ updates: [{ name: Vulcan }] }",
        "{ updates: [{ name: Sol, archetype: Planet }] }",
    ];
    let (mut world, _) = load(&["[{ name: Sol }, { name: Earth, parent: Sol }, { name: Moon, parent: Earth }]"]);
    let errors = texts.map(|text| load_with(&Schema::new(), &mut world, &["[]", text]).unwrap_err().to_string());
    insta::assert_snapshot!(errors.join("\n"));
    assert_eq!(world.len(), 4);
}

#[test]
fn a_harmless_repeat_is_accepted() {
    let (world, scene) = load(&["[{ absMag: 1, absmag: 1 }]"]);
    assert_eq!(world.get(scene.objects()[0]), Some(&AbsoluteMagnitude(1.0)));
}

/// Each object names the next as its parent, and an archetype of its own.
fn chain(length: usize) -> String {
    let link = |number| format!("{{ name: n{number}, parent: n{}, archetype: a{number}, note: x }},", number + 1);
    format!("[{}{{ name: n{length} }}]", String::from_iter((0..length).map(link)))
}

#[test]
fn a_deep_chain_loads_in_linear_memory() {
    let cost = |length| {
        let text = chain(length);
        measure_allocations(|| {
            let (world, scene) = load(&[&text]);
            assert_eq!(world.hierarchy::<ChildOf>().ancestors(scene.objects()[0]).count(), length + 1);
        })
    };
    let (small, large) = (cost(2_000), cost(32_000));
    assert!(large.bytes_total < 18 * small.bytes_total, "{small:?}, then {large:?}");
}
