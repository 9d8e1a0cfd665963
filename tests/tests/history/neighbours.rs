//! History beside the other crates.

use mirrorset::history::*;
use mirrorset::prelude::*;
use mirrorset::scene::{self, SceneFile, Schema};
use mirrorset::transform::{GlobalTransform, Propagator};

use crate::fixture::*;
use crate::undo::step;

#[test]
fn scene_files_and_saved_worlds_share_a_registry() {
    let mut schema = Schema::bare(registry());
    schema.component::<Speed>(&["speed", "pace"]).unwrap();
    let mut world = World::new();
    let file = SceneFile::parse("fleet.json", "[{ pace: 7 }]").unwrap();
    let ship = schema.load(&mut world, &[file]).unwrap().objects()[0];
    schema.registry_mut().leave_out::<scene::SceneRoot>("scene_root").unwrap();
    schema.registry_mut().leave_out::<scene::Name>("scene_name").unwrap();

    let json = SavedWorld::of(&world, schema.registry()).unwrap().to_json();
    let mut loaded = World::new();
    SavedWorld::from_json(json.replace("speed", "pace")).unwrap().load(&mut loaded, schema.registry()).unwrap();
    assert_eq!(loaded.get(ship), Some(&Speed(7)));
}

#[test]
fn derived_values_that_are_left_out_come_back() {
    let (mut world, mut registry) = (World::new(), registry());
    registry.leave_out::<GlobalTransform>("global_transform").unwrap();
    let [ship, turret] = [1.0, 2.0].map(|x| world.spawn((Transform::from_xyz(x, 0.0, 0.0),)));
    world.set_parent::<ChildOf>(turret, ship).unwrap();
    let (mut propagator, mut undo) = (Propagator::<Transform>::new(&mut world), Undo::new(&mut world, &registry));
    propagator.run(&mut world).unwrap();

    step(&mut undo, &mut world, "Delete", |world| world.despawn(ship).unwrap());
    undo.undo(&mut world).unwrap();
    propagator.run(&mut world).unwrap();
    assert_eq!(world.get::<GlobalTransform>(turret).map(|global| global.translation().x), Some(3.0));
}
