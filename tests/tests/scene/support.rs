use mirrorset::prelude::*;
use mirrorset::scene::{LoadedScene, Name, SceneError, SceneFile, Schema};
use proptest::prelude::*;

pub fn spawn_under<B: mirrorset::ecs::Bundle>(world: &mut World, parent: Entity, components: B) -> Entity {
    let child = world.spawn(components);
    world.set_parent::<ChildOf>(child, parent).unwrap();
    child
}

/// Loads texts as the files `a.json`, `b.json` and so on.
pub fn load_with(schema: &Schema, world: &mut World, texts: &[&str]) -> Result<LoadedScene, SceneError> {
    let files = texts.iter().zip('a'..).map(|(&text, letter)| SceneFile::parse(&format!("{letter}.json"), text));
    schema.load(world, &files.collect::<Result<Vec<_>, _>>()?)
}

pub fn load(texts: &[&str]) -> (World, LoadedScene) {
    let mut world = World::new();
    let scene = load_with(&Schema::new(), &mut world, texts).unwrap_or_else(|error| panic!("{error}"));
    (world, scene)
}

pub fn name_of(world: &World, entity: Entity) -> &str {
    world.get(entity).map_or("", Name::as_str)
}

/// `child<parent` for everything under the root, depth first.
pub fn edges(world: &World, root: Entity) -> Vec<String> {
    let hierarchy = world.hierarchy::<ChildOf>();
    let edge = |child| format!("{}<{}", name_of(world, child), name_of(world, hierarchy.parent(child).unwrap()));
    hierarchy.descendants(root).map(edge).collect()
}

pub fn any_pose() -> impl Strategy<Value = Pose> {
    (prop::array::uniform3(-10.0..10.0_f32), prop::array::uniform3(-3.0..3.0_f32))
        .prop_map(|(at, turn)| Pose { translation: at.into(), rotation: Quat::from_scaled_axis(turn.into()) })
}

/// Unevenly scaled, and sometimes mirrored.
pub fn any_transform() -> impl Strategy<Value = Transform> {
    let scale = prop::array::uniform3(prop_oneof![4 => 0.5..2.0_f32, 1 => -2.0..-0.5_f32]);
    (any_pose(), scale).prop_map(|(pose, scale)| Transform::from(pose).with_scale(scale.into()))
}

#[track_caller]
pub fn assert_near(a: Pose, b: Pose) {
    let same_turn = a.rotation.abs_diff_eq(b.rotation, 1e-4) || a.rotation.abs_diff_eq(-b.rotation, 1e-4);
    assert!(same_turn && a.translation.abs_diff_eq(b.translation, 1e-3), "{a:?} is not {b:?}");
}

pub fn warnings(scene: &LoadedScene) -> Vec<&str> {
    scene.warnings().iter().map(|warning| warning.message()).collect()
}
