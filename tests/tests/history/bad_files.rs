use mirrorset::history::*;
use mirrorset::prelude::*;
use mirrorset_tests::measure_allocations;

use crate::fixture::*;
use crate::saved::{VERSION_1, full_registry, open};

/// The error that a file gets, once each way of loading it has been seen to change nothing.
fn refusal(text: &str) -> String {
    let saved = match SavedWorld::from_json(text) {
        Ok(saved) => saved,
        Err(error) => return error.to_string(),
    };
    let (mut fresh, mut used) = (World::new(), World::new());
    let unit = named(&mut used, "unit");
    let before = state(&used);
    let error = saved.load(&mut fresh, &full_registry()).unwrap_err().to_string();
    assert_eq!(saved.load(&mut used, &full_registry()).unwrap_err().to_string(), error);
    assert_eq!(saved.revert(&mut used, &full_registry()).unwrap_err().to_string(), error);
    assert!(fresh.is_unused() && fresh.resource::<Score>().is_none());
    assert_eq!((state(&used), used.spawn(()).index()), (before, unit.index() + 1));
    error
}

#[test]
fn each_fault_is_named_and_changes_nothing() {
    let faults = [
        (r#""version": 1"#, r#""version": 2, "chunks": []"#),
        (r#""version": 1"#, r#""version": "1""#),
        ("mirrorset-world", "other"),
        (r#""resources""#, r#""resorces""#),
        (r#""score": 42"#, r#""score": 42,"#),
        (r#""score": 42"#, r#""score": -1"#),
        (r#""score": 42"#, r#""health": 42"#),
        (r#""armour": 2"#, r#""armour": 3"#),
        (r#""5v1": {}"#, r#""5v1": {"shield": 1}"#),
        (r#""5v1": {}"#, r#""5v1": {"health": "full"}"#),
        (r#""5v1": {}"#, r#""5v1": {"health": 1, "health": 2}"#),
        (r#""5v1": {}"#, r#""5v1": {"health": 1, "Health": 2}"#),
        (r#""5v1": {}"#, r#""5v1": {"target": "0v1"}"#),
        (r#""5v1": {}"#, r#""5v1": {"target": {"$entity": "first"}}"#),
        (r#""5v1": {}"#, r#""5v1": {"name": {"$text": "x"}}"#),
        (r#""5v1": {}"#, r#""4v2": {}"#),
        (r#""5v1": {}"#, r#""five": {}"#),
        ("[0.1,", "[1e39,"),
        (r#""0v1": ["2v1", "1v3"]"#, r#""0v1": ["2v1"], "2v1": ["1v3"], "1v3": ["0v1"]"#),
        (r#""0v1": ["2v1", "1v3"]"#, r#""0v1": ["0v1"]"#),
        (r#""0v1": ["2v1", "1v3"]"#, r#""0v1": ["2v1"], "4v1": ["2v1"]"#),
        (r#""0v1": ["2v1", "1v3"]"#, r#""0v1": ["9v1"]"#),
        ("docked_at", "moored_at"),
    ];
    let errors = faults.map(|(good, bad)| format!("{bad}\n    {}\n", refusal(&VERSION_1.replace(good, bad))));
    insta::assert_snapshot!(errors.concat());
}

#[test]
fn a_file_cut_off_anywhere_says_so() {
    let whole = VERSION_1.trim_end().as_bytes();
    for length in 0..whole.len() {
        let error = SavedWorld::from_json(&whole[..length]).unwrap_err();
        assert!(matches!(error, DataError::CutOff { .. }), "at {length} bytes: {error}");
    }
}

#[test]
fn a_small_file_cannot_demand_much_memory() {
    for (id, keeps_it) in [("4294967294v1", false), ("65000v7", true)] {
        let text = format!(r#"{{"format": "mirrorset-world", "version": 1, "entities": {{"{id}": {{"health": 1}}}}}}"#);
        let memory = measure_allocations(|| {
            let world = open(&text).unwrap();
            assert_eq!((world.len(), world.contains(id.parse::<Entity>().unwrap())), (1, keeps_it));
        });
        assert!(memory.bytes_max < 2 << 20, "{memory:?}");
    }
    assert!(refusal(&"[".repeat(100_000)).contains("recursion limit"));
}

#[test]
fn type_with_two_versions_is_refused() {
    let mut registry = mirrorset::ecs::Registry::new();
    registry.keep::<Health>("health").unwrap().saved().migrate_from(1, |hearts: u32| Health(hearts * 10));
    registry.alias(mirrorset::ecs::Source::component::<Health>(), "hp").unwrap();
    let load = |versions: &str| {
        let header = r#""format": "mirrorset-world", "version": 1"#;
        let text = format!(r#"{{{header}, "versions": {{{versions}}}, "entities": {{"0v1": {{"health": 7}}}}}}"#);
        let mut world = World::new();
        let outcome = SavedWorld::from_json(text).unwrap().load(&mut world, &registry);
        assert_eq!(world.is_empty(), outcome.is_err());
        outcome.map(|loaded| *world.get::<Health>(loaded.roots()[0]).unwrap()).map_err(|error| error.to_string())
    };
    let refusal = r#""Health" and "health" name the same type, but have the versions 1 and 2; use only one"#;
    assert_eq!(load(r#""health": 2, "Health": 1"#), Err(refusal.to_owned()));
    assert!(load(r#""health": 2, "hp": 1"#).is_err());
    assert_eq!(load(r#""health": 2, "hp": 2"#), Ok(Health(7)));
}
