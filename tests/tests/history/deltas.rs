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
    insta::assert_snapshot!(serde_json::to_string(&pair.sync()).unwrap(), @r#"{"sequence":1,"despawned":["3v1"],"spawned":[],"components":[{"name":"speed","version":1,"set":[],"removed":["2v1"]},{"name":"target","version":1,"set":[["1v1",{"$entity":"2v1"}]],"removed":[]}],"resources":[],"relations":[["child_of",[["1v1",{"parent":"0v1","before":null}]]]]}"#);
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
    let packet = serde_json::to_string(&delta).unwrap().replace(r#""spawned":["0v1"]"#, r#""spawned":["7v1"]"#);
    let damaged = pair.apply(&serde_json::from_str(&packet).unwrap()).unwrap_err();
    assert_eq!(damaged.to_string(), "the delta changes entity 0v1, which no delta before it spawned");
    assert_eq!(pair.copy.len(), 1);

    pair.apply(&delta).unwrap();
    assert_eq!(pair.copy.get(pair.replica.local(unit).unwrap()), Some(&Health(5)));
}
