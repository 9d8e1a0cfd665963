use insta::assert_snapshot;
use mirrorset::ecs::Source;
use mirrorset::prelude::*;

const TAKEN: Option<WorldError> = Some(WorldError::AlreadyBorrowed("u32"));

fn world() -> World {
    let mut world = World::new();
    world.spawn((1_u32, 1_u8));
    world.insert_resource(1_u32);
    world
}

#[test]
fn writer_excludes_every_other_use_of_its_values() {
    let mut world = world();
    let (mut changes, mut diffs) = (world.change_reader::<u32>(), world.diff_reader::<u32>());
    let mut untyped = world.source_reader(Source::component::<u32>());
    let shared = world.share();
    let (writer, other) = (shared.lease(), shared.lease());
    let _rows = writer.query::<&mut u32>().unwrap();
    for lease in [&writer, &other] {
        assert_eq!(lease.query::<&mut u32>().err(), TAKEN);
        assert_eq!(lease.query::<Option<&u32>>().err(), TAKEN);
        assert_eq!(lease.changes(&mut changes).err(), TAKEN);
        assert_eq!(lease.diffs(&mut diffs).err(), TAKEN);
        assert_eq!(lease.changed_entities(&mut untyped).err(), TAKEN);
        assert_eq!(lease.query::<(&u8, With<u32>)>().unwrap().iter().count(), 1);
    }
    assert_snapshot!(TAKEN.unwrap(), @"`u32` is borrowed already, and one of the two borrows writes it; drop the other lease first");
}

#[test]
fn readers_share_and_hold_a_writer_off_until_the_last_is_dropped() {
    let mut world = world();
    let mut reader = world.resource_reader::<u32>();
    let shared = world.share();
    let (first, second) = (shared.lease(), shared.lease());
    assert_eq!((first.resource::<u32>(), second.changes(&mut reader).unwrap().count()), (Ok(Some(&1)), 1));
    drop(first);
    assert_eq!(shared.lease().resource_mut::<u32>().err(), TAKEN);
    drop(second);
    *shared.lease().resource_mut::<u32>().unwrap().unwrap() = 2;
    assert_eq!(reader.read(&world).map(|change| change.new).collect::<Vec<_>>(), [Some(&2)]);
}

#[test]
fn refused_query_holds_nothing() {
    let mut world = world();
    let shared = world.share();
    let (writer, refused) = (shared.lease(), shared.lease());
    let _rows = writer.query::<&mut u32>().unwrap();
    assert_eq!(refused.query::<(&mut u8, &u32)>().err(), TAKEN);
    assert_eq!(refused.query::<(&mut u8, &u8)>().err(), Some(WorldError::ConflictingAccess("u8")));
    assert!(shared.lease().query::<&mut u8>().is_ok());
}

#[test]
fn leaked_lease_holds_its_columns_only_while_the_world_is_shared() {
    let mut world = world();
    let shared = world.share();
    let lease = shared.lease();
    lease.query::<&mut u32>().unwrap().for_each(|mut value| *value = 5);
    std::mem::forget(lease);
    assert_eq!(shared.lease().query::<&u32>().err(), TAKEN);
    assert_eq!(world.share().lease().query::<&u32>().unwrap().iter().next(), Some(&5));
}
