//! The mock's toy physics.

use mirrorset::prelude::*;
use mirrorset::reconcile::mock::game::{Anchored, Class, Physics, Pivot, Position, Touched};
use mirrorset::reconcile::mock::{Instance, MockTree};

use crate::fixture::view_of;

/// A model and its part. With a goal, it flies.
fn add_model(tree: &mut MockTree<Class>, at: Vec3, goal: Option<Vec3>) -> (Instance, Instance) {
    let [model, part] = [Class::Model, Class::Part].map(|class| tree.create(class));
    tree.set(model, Pivot, Pose::from_translation(at)).unwrap();
    tree.set_parent(part, model).and(tree.set_parent(model, tree.root())).unwrap();
    if let Some(goal) = goal {
        let mover = tree.create(Class::BodyPosition);
        tree.set(mover, Position, goal).and(tree.set_parent(mover, part)).unwrap();
    }
    (model, part)
}

fn place_of(tree: &MockTree<Class>, model: Instance) -> Option<Vec3> {
    tree.get(model, Pivot).map(|pose| pose.translation)
}

#[test]
fn model_flies_to_its_goal_and_stops() {
    let (mut tree, mut physics) = (MockTree::new(), Physics::new());
    let (model, _) = add_model(&mut tree, Vec3::ZERO, Some(Vec3::X * 16.0));
    for x in [10.0, 16.0, 16.0] {
        physics.step(&mut tree, 1.0);
        assert_eq!(place_of(&tree, model), Some(Vec3::X * x));
    }
}

#[test]
fn model_falls_out_of_the_world_unless_anchored_or_detached() {
    let (mut tree, mut physics) = (MockTree::new(), Physics::new());
    let [(loose, _), (anchored, part), (prefab, _)] = [(); 3].map(|()| add_model(&mut tree, Vec3::ZERO, None));
    tree.set(part, Anchored, true).and(tree.remove_parent(prefab)).unwrap();
    for height in [Some(-20.0), Some(-40.0), None] {
        physics.step(&mut tree, 1.0);
        assert_eq!(place_of(&tree, loose).map(|place| place.y), height);
    }
    assert_eq!([anchored, prefab].map(|model| place_of(&tree, model)), [Some(Vec3::ZERO); 2]);
    assert_eq!(tree.instance_count(), 4);
}

#[test]
fn touch_fires_once_on_each_side_and_not_within_a_model() {
    let (mut tree, mut physics) = (MockTree::new(), Physics::new());
    let (rock, rock_part) = add_model(&mut tree, Vec3::X * 20.0, Some(Vec3::X * 20.0));
    let (_, ship_part) = add_model(&mut tree, Vec3::ZERO, Some(Vec3::X * 20.0));
    let neighbour = tree.create(Class::Part);
    tree.set_parent(neighbour, rock).unwrap();
    let touches = [(); 4].map(|()| {
        let touches = [rock_part, ship_part].map(|part| tree.take_events(part, Touched).len());
        physics.step(&mut tree, 1.0);
        touches
    });
    assert_eq!(touches, [[0, 0], [0, 0], [1, 2], [0, 0]]);
}

#[test]
fn touch_names_the_other_entity_and_movement_reaches_the_world() {
    struct Hit(Option<Entity>);

    let part = Template::new(Class::Part).on(Touched, |cx, other| cx.insert((Hit(cx.entity_of(other.unwrap())),)));
    let model = Template::new(Class::Model).sync_transform(Pivot).child(part);
    let (mut world, mut view) = view_of(MockHost::new(), Rule::new::<With<Transform>>(model));
    let [a, b] = [Vec3::ZERO, Vec3::X].map(|at| world.spawn((Transform::from_translation(at),)));
    view.push(&world).unwrap();
    Physics::new().step(view.tree_mut(), 0.5);
    view.pull(&mut world).unwrap();
    assert_eq!([a, b].map(|entity| world.get::<Hit>(entity).unwrap().0), [Some(b), Some(a)]);
    assert_eq!(world.get::<Transform>(a).unwrap().translation, Vec3::Y * -10.0);
    assert_eq!(view.push(&world).unwrap().operations, 0);
}
