//! Every shape of value that serde knows survives a file.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fmt::Debug;

use mirrorset::ecs::Registry;
use mirrorset::history::*;
use mirrorset::prelude::*;
use mirrorset_tests::seeded;
use proptest::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

trait Value: Clone + PartialEq + Serialize + DeserializeOwned + Send + Sync + 'static {}

impl<T: Clone + PartialEq + Serialize + DeserializeOwned + Send + Sync + 'static> Value for T {}

fn registry_of<T: Value>() -> Registry {
    let mut registry = Registry::new();
    registry.keep::<T>("value").unwrap().saved();
    registry
}

/// The file of a world whose only entity, `0v1`, has this value.
fn save<T: Value>(value: T) -> Result<String, DataError> {
    let mut world = World::new();
    world.spawn((value,));
    Ok(SavedWorld::of(&world, &registry_of::<T>())?.to_json())
}

/// The value after a load in which its entity became `1v1`.
fn reload<T: Value>(value: T) -> T {
    let mut world = World::new();
    world.spawn(());
    let saved = SavedWorld::from_json(save(value).unwrap()).unwrap();
    let loaded = saved.load(&mut world, &registry_of::<T>()).unwrap();
    world.remove(loaded.roots()[0]).unwrap()
}

#[track_caller]
fn assert_survives<T: Value + Debug>(value: T) {
    assert_eq!(reload(value.clone()), value);
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
enum Shape {
    Unit,
    Newtype(Option<()>),
    Tuple(i8, char),
    #[serde(rename = "$entity")]
    Struct {
        #[serde(rename = "$float")]
        text: String,
    },
}

#[test]
fn every_shape_survives() {
    let shapes = [Shape::Unit, Shape::Newtype(Some(())), Shape::Tuple(-1, '$'), Shape::Struct { text: "NaN".into() }];
    assert_survives(shapes.clone());
    assert_survives(BTreeMap::from(shapes.map(|shape| (shape, ()))));
    assert_survives(BTreeMap::from([(Shape::Unit, 1)]));
    assert_survives([None, Some(None), Some(Some(None)), Some(Some(Some(0)))]);
    assert_survives((u64::MAX, i64::MIN, u128::MAX, i128::MIN, i128::MAX, 1_u128));
    assert_survives(std::ffi::CString::new("bytes").unwrap());
}

#[test]
fn text_that_looks_like_a_tag_stays_text() {
    for key in ["$entity", "$$entity", "$", "$some", "0v1", "\"\\\u{0}\u{2028}"] {
        assert_survives(Some(BTreeMap::from([(key.to_owned(), "0v1".to_owned())])));
    }
}

#[test]
fn links_and_floats_survive_wherever_they_are() {
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    #[serde(tag = "type")]
    enum Order {
        Chase { prey: Entity, range: f32 },
    }

    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    struct Plan {
        #[serde(flatten)]
        order: Order,
        threat: HashMap<Entity, Vec<Option<Entity>>>,
    }

    let plan = |id: &str| {
        let id = id.parse::<Entity>().unwrap();
        Plan { order: Order::Chase { prey: id, range: f32::INFINITY }, threat: [(id, vec![Some(id), None])].into() }
    };
    assert_eq!(reload(plan("0v1")), plan("1v1"));
}

#[test]
fn hashed_collections_give_the_same_bytes_and_others_keep_their_order() {
    let hashed = || (HashMap::<_, _>::from_iter((0..50).map(|n| (n.to_string(), n))), HashSet::<_>::from_iter(0..50));
    assert_eq!(save(hashed()).unwrap(), save(hashed()).unwrap());
    assert_survives(vec![HashSet::from([3]), HashSet::from([1])]);
}

#[test]
fn a_value_too_deep_to_load_is_not_saved() {
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    struct Nest(Vec<Self>);

    let nest = |depth| (1..depth).fold(Nest(Vec::new()), |inner, _| Nest(vec![inner]));
    assert_survives(nest(100));
    let error = save(nest(101)).unwrap_err();
    assert_eq!(error.to_string(), "\"value\" of entity 0v1: the value nests more than 100 levels deep");
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn floats_survive_bit_for_bit(mut singles: Vec<u32>, mut doubles: Vec<u64>) {
        // The last is the one `f32` whose shortest decimal, read as an `f64`, rounds to its neighbour.
        singles.extend([0x8000_0000, 1, 0x7f7f_ffff, 0x7f80_0000, 0x7f80_0001, 0xffc0_0000, 0x15ae_43fd]);
        doubles.extend([1 << 63, 1, f64::MAX.to_bits(), 0xfff << 52, 0x7ff << 52 | 1, f64::NAN.to_bits()]);
        let back = reload(Vec::from_iter(singles.iter().copied().map(f32::from_bits)));
        prop_assert_eq!(Vec::from_iter(back.into_iter().map(f32::to_bits)), singles);
        let back = reload(Vec::from_iter(doubles.iter().copied().map(f64::from_bits)));
        prop_assert_eq!(Vec::from_iter(back.into_iter().map(f64::to_bits)), doubles);
    }
}

#[test]
fn a_hash_map_is_sorted_where_serde_hides_its_type() {
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    struct Flat {
        zone: u8,
        #[serde(flatten)]
        rest: HashMap<String, u8>,
        age: u8,
    }
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    #[serde(tag = "type")]
    enum Tagged {
        Table(HashMap<String, u8>),
    }

    let map = HashMap::from_iter(('a'..='h').map(String::from).zip(0..));
    let sorted = r#""a":0,"b":1,"c":2,"d":3,"e":4,"f":5,"g":6,"h":7"#;
    let (flat, tagged) = (Flat { zone: 1, rest: map.clone(), age: 2 }, Tagged::Table(map));
    let file = save((flat.clone(), tagged.clone())).unwrap();
    assert!(file.contains(&format!(r#"[{{"zone":1,{sorted},"age":2}},{{"type":"Table",{sorted}}}]"#)), "{file}");
    assert_survives((flat, tagged));
}
