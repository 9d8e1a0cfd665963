//! Deltas in a format that does not say what type each value has.

use mirrorset_ecs::{ChildOf, Entity, Registry, World};
use mirrorset_history::{DataError, Delta, DeltaReader, RegisterHistory, Replica, SavedWorld};

fn registry() -> Registry {
    let mut registry = Registry::new();
    registry.keep::<(Entity, f32)>("aim").unwrap().saved();
    registry.keep_resource::<(u64, String, f32)>("level").unwrap().saved();
    registry
}

/// The world that a first delta gives, as a file.
fn applied(delta: &Delta) -> Result<String, DataError> {
    let mut world = World::new();
    let outcome = Replica::new().apply(&mut world, &registry(), delta);
    assert!(outcome.is_ok() || world.is_empty());
    outcome.and_then(|()| Ok(SavedWorld::of(&world, &registry())?.to_json()))
}

#[test]
fn a_delta_survives_a_binary_format() {
    let (mut world, registry) = (World::new(), registry());
    let prey = world.spawn(());
    let hunter = world.spawn(((prey, f32::NAN),));
    world.set_parent::<ChildOf>(hunter, prey).unwrap();
    let delta = DeltaReader::new(&mut world, &registry).read(&world).unwrap();
    assert_eq!(delta.len(), 4);

    let packet = postcard::to_allocvec(&delta).unwrap();
    assert_eq!(postcard::from_bytes::<Delta>(&packet).unwrap(), delta);
    assert!((0..packet.len()).all(|length| postcard::from_bytes::<Delta>(&packet[..length]).is_err()));
}

/// Every later release must apply this delta. Never edit it.
#[test]
fn the_binary_form_of_version_1_applies() {
    let packet = b"\x01\x00\x00\x01\x01\x01\x03aim\x01\x01\x01\x17[{\"$entity\":\"0v1\"},0.5]\x00\x00\x00";
    let delta: Delta = postcard::from_bytes(packet).unwrap();
    assert!(applied(&delta).unwrap().contains(r#""0v1": {"aim": [{"$entity":"0v1"},0.5]}"#));
    assert_eq!(postcard::to_allocvec(&delta).unwrap(), packet);
}

#[test]
fn damaged_delta_is_refused() {
    let mut world = World::new();
    let [base, scout, guard] = [(); 3].map(|()| world.spawn(()));
    world.insert(scout, ((base, 0.25_f32),)).unwrap();
    world.insert_resource((u64::MAX - 1, String::from("dunes"), -0.0_f32));
    [scout, guard].into_iter().for_each(|child| world.set_parent::<ChildOf>(child, base).unwrap());
    let delta = DeltaReader::new(&mut world, &registry()).read(&world).unwrap();
    let right = applied(&delta).unwrap();

    type Parse = fn(&[u8]) -> Option<Delta>;
    let formats: [(Vec<u8>, Parse); 2] = [
        (serde_json::to_vec(&delta).unwrap(), |packet| serde_json::from_slice(packet).ok()),
        (postcard::to_allocvec(&delta).unwrap(), |packet| postcard::from_bytes(packet).ok()),
    ];
    for (packet, parse) in formats {
        let mut caught = 0;
        for bit in 0..packet.len() * 8 {
            let mut damaged = packet.clone();
            damaged[bit / 8] ^= 1 << (bit % 8);
            match parse(&damaged).as_ref().map(applied) {
                Some(Ok(world)) => assert_eq!(world, right, "bit {bit}"),
                Some(Err(DataError::Damaged)) => caught += 1,
                Some(Err(other)) => panic!("bit {bit}: {other}"),
                None => {}
            }
        }
        assert!(caught > 100);
    }
}
