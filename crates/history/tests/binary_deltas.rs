//! Deltas in a format that does not say what type each value has.

use mirrorset_ecs::{ChildOf, Entity, Registry, World};
use mirrorset_history::{Delta, DeltaReader, RegisterHistory};

#[test]
fn a_delta_survives_a_binary_format() {
    let (mut world, mut registry) = (World::new(), Registry::new());
    registry.keep::<(Entity, f32)>("aim").unwrap().saved();
    let prey = world.spawn(());
    let hunter = world.spawn(((prey, f32::NAN),));
    world.set_parent::<ChildOf>(hunter, prey).unwrap();
    let delta = DeltaReader::new(&mut world, &registry).read(&world).unwrap();
    assert_eq!(delta.len(), 4);

    let packet = postcard::to_allocvec(&delta).unwrap();
    assert_eq!(postcard::from_bytes::<Delta>(&packet).unwrap(), delta);
    assert!((0..packet.len()).all(|length| postcard::from_bytes::<Delta>(&packet[..length]).is_err()));
}
