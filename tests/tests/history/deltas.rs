use mirrorset::ecs::Registry;
use mirrorset::history::*;
use mirrorset::prelude::*;

use crate::fixture::*;
use crate::undo::step;

struct Pair {
    source: World,
    copy: World,
    reader: DeltaReader,
    replica: Replica,
}

impl Pair {
    fn new() -> Self {
        let (mut source, mut copy) = (World::new(), World::new());
        copy.spawn((Camera(0),));
        Self { reader: DeltaReader::new(&mut source, &registry()), source, copy, replica: Replica::new() }
    }

    fn read(&mut self) -> Delta {
        self.reader.read(&self.source).unwrap()
    }

    fn apply(&mut self, delta: &Delta) -> Result<(), DataError> {
        self.replica.apply(&mut self.copy, &registry(), delta)
    }

    fn sync(&mut self) -> Delta {
        let delta = self.read();
        self.apply(&delta).unwrap();
        delta
    }
}

/// Without its checksum, so that an edit gets as far as the other checks.
fn as_version_1(delta: &Delta) -> String {
    let text = serde_json::to_string(delta).unwrap().replacen(r#""version":2"#, r#""version":1"#, 1);
    format!("{}}}", text.split_once(r#","checksum""#).unwrap().0)
}

#[test]
fn a_delta_holds_only_what_changed() {
    let mut pair = Pair::new();
    let units = pair.source.spawn_batch((0..100).map(|n| (Health(n), Speed(n))));
    assert_eq!(pair.sync().len(), 300);
    assert!(pair.read().is_empty());

    pair.source.insert(units[1], (Target(units[2]), Camera(1))).unwrap();
    pair.source.set_parent::<ChildOf>(units[1], units[0]).unwrap();
    pair.source.remove::<Speed>(units[2]);
    pair.source.despawn(units[3]).unwrap();
    insta::assert_snapshot!(serde_json::to_string(&pair.sync()).unwrap(), @r#"{"version":2,"sequence":1,"despawned":["3v1"],"spawned":[],"components":[{"name":"speed","version":1,"set":[],"removed":["2v1"]},{"name":"target","version":1,"set":[["1v1",{"$entity":"2v1"}]],"removed":[]}],"resources":[],"relations":[["child_of",[["1v1",{"parent":"0v1","before":null}]]]],"checksum":2836333312}"#);
    let [hunter, prey] = [units[1], units[2]].map(|unit| pair.replica.local(unit).unwrap());
    assert_ne!(prey, units[2]);
    assert_eq!((pair.copy.get(hunter), pair.copy.len()), (Some(&Target(prey)), 100));
}

#[test]
fn a_link_is_mended_when_its_target_returns() {
    let mut pair = Pair::new();
    let prey = named(&mut pair.source, "prey");
    let hunter = pair.source.spawn((Target(prey),));
    let mut undo = Undo::new(&mut pair.source, &registry());
    pair.sync();
    step(&mut undo, &mut pair.source, "Delete", |world| world.despawn(prey).unwrap());
    pair.sync();
    undo.undo(&mut pair.source).unwrap();
    pair.sync();

    let [hunter, prey] = [hunter, prey].map(|unit| pair.replica.local(unit).unwrap());
    assert_eq!(pair.copy.get(hunter), Some(&Target(prey)));
}

#[test]
fn a_skipped_or_repeated_delta_is_refused() {
    let mut pair = Pair::new();
    let [first, second] = [(); 2].map(|()| {
        pair.source.spawn(());
        pair.read()
    });
    let skipped = pair.apply(&second).unwrap_err();
    assert_eq!(skipped.to_string(), "delta 1 arrived where 0 was due; apply each delta once, in order");
    pair.apply(&first).unwrap();
    assert!(matches!(pair.apply(&first), Err(DataError::OutOfSequence { expected: 1, found: 0, .. })));
    pair.apply(&second).unwrap();
    assert_eq!(pair.copy.len(), 3);
}

#[test]
fn neither_side_loses_anything_to_an_error() {
    let mut pair = Pair::new();
    let unit = pair.source.spawn((Health(5), Stray));
    assert!(pair.reader.read(&pair.source).unwrap_err().to_string().contains("Stray"));
    pair.source.remove::<Stray>(unit);
    let delta = pair.read();

    let unknown = pair.replica.apply(&mut pair.copy, &Registry::new(), &delta);
    assert!(matches!(unknown, Err(DataError::UnknownType { name, .. }) if name == "health"));
    let packet = as_version_1(&delta).replace(r#""spawned":["0v1"]"#, r#""spawned":["7v1"]"#);
    let damaged = pair.apply(&serde_json::from_str(&packet).unwrap()).unwrap_err();
    assert_eq!(damaged.to_string(), "the delta changes entity 0v1, which no delta before it spawned");
    assert_eq!(pair.copy.len(), 1);

    pair.apply(&delta).unwrap();
    assert_eq!(pair.copy.get(pair.replica.local(unit).unwrap()), Some(&Health(5)));
}

#[test]
fn a_delta_that_no_world_could_have_made_is_refused() {
    let mut pair = Pair::new();
    let parent = named(&mut pair.source, "parent");
    child(&mut pair.source, parent, "child");
    let packet = as_version_1(&pair.read());
    let link = r#"["1v1",{"parent":"0v1","before":null}]"#;
    let faults = [
        (link, format!(r#"{link},["0v1",{{"parent":"1v1","before":null}}]"#), "has a cycle"),
        (link, format!(r#"{link},["1v1",null]"#), "moves entity 1v1 twice"),
        (r#""despawned":[]"#, r#""despawned":["9v1"]"#.to_owned(), "despawns entity 9v1"),
    ];
    for (good, bad, cause) in faults {
        let error = pair.apply(&serde_json::from_str(&packet.replace(good, &bad)).unwrap()).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
        assert_eq!(pair.copy.len(), 1);
    }
    pair.apply(&serde_json::from_str(&packet).unwrap()).unwrap();
}

#[test]
fn a_restored_replica_never_writes_to_a_stranger() {
    let mut pair = Pair::new();
    let before = Snapshot::take(&pair.copy, &registry()).unwrap();
    let ship = named(&mut pair.source, "ship");
    pair.sync();
    let former = pair.replica.local(ship).unwrap();
    before.restore(&mut pair.copy).unwrap();
    assert_eq!(named(&mut pair.copy, "rock"), former);

    pair.source.insert(ship, (Name("wreck".into()),)).unwrap();
    child(&mut pair.source, ship, "turret");
    pair.sync();
    assert_eq!((pair.replica.local(ship), children(&pair.copy, former)), (None, vec![]));
    pair.source.despawn(ship).unwrap();
    pair.sync();
    assert_eq!(pair.copy.get(former), Some(&Name("rock".into())));
}

#[test]
fn a_replica_can_predict_between_deltas() {
    let mut pair = Pair::new();
    let mut checkpoints = Checkpoints::new(&mut pair.copy, &registry(), 1);
    let ship = pair.source.spawn((Health(0),));
    pair.sync();
    for tick in 1..4 {
        let confirmed = checkpoints.save(&mut pair.copy).unwrap();
        pair.copy.despawn(pair.replica.local(ship).unwrap()).unwrap();
        named(&mut pair.copy, "debris");
        checkpoints.rewind(&mut pair.copy, confirmed).unwrap();

        pair.source.insert(ship, (Health(tick),)).unwrap();
        let shot = pair.source.spawn((Speed(tick),));
        pair.sync();
        assert_eq!(pair.copy.get(pair.replica.local(ship).unwrap()), Some(&Health(tick)));
        assert_eq!(pair.copy.get(pair.replica.local(shot).unwrap()), Some(&Speed(tick)));
    }
}

/// Every later release must apply these deltas. Never edit them.
const VERSION_1: &str = include_str!("delta_version_1.json");
const VERSION_2: &str = include_str!("delta_version_2.json");

#[test]
fn a_delta_of_each_version_applies() {
    for text in [VERSION_1, VERSION_2] {
        let (mut world, mut replica) = (World::new(), Replica::new());
        let delta: Delta = serde_json::from_str(text).unwrap();
        replica.apply(&mut world, &registry(), &delta).unwrap();
        let [base, scout] = ["0v1", "1v1"].map(|id| replica.local(id.parse::<Entity>().unwrap()).unwrap());
        assert_eq!((world.get(base), world.get(scout)), (Some(&Health(7)), Some(&Target(base))));
        assert_eq!((world.resource(), children(&world, base)), (Some(&Score(42)), vec![scout]));

        // A relay passes a delta on in the version that it came in.
        assert_eq!(serde_json::to_string(&delta).unwrap(), text.trim_end());
        let written = DeltaReader::new(&mut world, &registry()).read(&world).unwrap();
        assert_eq!(serde_json::to_string(&written).unwrap(), VERSION_2.trim_end());
    }
}

#[test]
fn a_delta_of_an_unknown_version_is_refused_whatever_follows() {
    for (start, cause) in [
        (r#""version":3"#, "has format version 3, and this program reads up to 2"),
        (r#""version":3,"events":[]"#, "has format version 3, and this program reads up to 2"),
        (r#""version":0"#, "a whole number from 1"),
    ] {
        let text = VERSION_1.replacen(r#""version":1"#, start, 1);
        let error = serde_json::from_str::<mirrorset::history::Delta>(&text).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_delta_may_have_its_keys_sorted_and_its_numbers_respelled() {
    let mut pair = Pair::new();
    let unit = pair.source.spawn((Transform::IDENTITY,));
    let sorted = serde_json::to_value(pair.read()).unwrap().to_string();
    assert!(sorted.contains("1.0"));
    pair.apply(&serde_json::from_str(&sorted.replace(".0", "")).unwrap()).unwrap();
    assert_eq!(pair.copy.get(pair.replica.local(unit).unwrap()), Some(&Transform::IDENTITY));
}

#[test]
fn replica_keeps_order_around_a_local_despawn() {
    let mischiefs: [fn(&mut World, Entity); 3] = [
        |world, x| world.despawn(x).unwrap(),
        |world, x| _ = world.remove_parent::<ChildOf>(x),
        |world, x| {
            let elsewhere = world.spawn(());
            world.set_parent::<ChildOf>(x, elsewhere).unwrap();
        },
    ];
    for mischief in mischiefs {
        let mut pair = Pair::new();
        let list = named(&mut pair.source, "list");
        let [a, x, y, b] = ["a", "x", "y", "b"].map(|name| child(&mut pair.source, list, name));
        let shown = |pair: &Pair| {
            let children = children(&pair.copy, pair.replica.local(list).unwrap());
            Vec::from_iter(children.into_iter().map(|child| pair.replica.remote(child).unwrap()))
        };
        pair.sync();
        [x, y].into_iter().for_each(|it| mischief(&mut pair.copy, pair.replica.local(it).unwrap()));

        let n = named(&mut pair.source, "n");
        pair.source.insert_before::<ChildOf>(n, x).unwrap();
        pair.sync();
        assert_eq!(shown(&pair), [a, n, b]);

        pair.source.despawn(x).unwrap();
        pair.sync();
        pair.source.insert_before::<ChildOf>(a, y).unwrap();
        pair.sync();
        assert_eq!(shown(&pair), [n, a, b]);
    }
}
