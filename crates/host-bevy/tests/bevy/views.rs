use std::panic::{AssertUnwindSafe, catch_unwind};

use bevy::prelude::*;
use mirrorset_host_bevy::prelude::*;
use mirrorset_host_bevy::with_view;

use crate::support::{Game, Score, TEXT, score_label, sorted_scores};

#[test]
fn despawning_the_root_closes_the_view_and_loses_no_state() {
    let mut game = Game::new(|| [sorted_scores().on_lost(ms::Lost::Despawn)]);
    let [moved, _] = [1, 2].map(|score| game.model().spawn((Score(score),)));
    game.frame();
    let (node, root) = (game.node_of(moved), game.root);
    game.world().entity_mut(node).remove::<ChildOf>();
    game.frame_with(move |world| _ = world.despawn(root));
    assert_eq!((game.model().len(), game.node_count()), (2, 0));
    assert!(with_view::<BevyHost, _>(game.world(), root, |_, _| ()).is_none());
}

#[test]
fn replacing_or_removing_the_component_closes_the_view() {
    let mut game = Game::new(|| [sorted_scores()]);
    game.model().spawn((Score(1),));
    game.frame();
    let (root, paused) = (game.root, ViewRoot::new(|| [Rule::once(node(Text::new("paused")))]));
    game.frame_with(move |world| _ = world.entity_mut(root).insert(paused));
    assert_eq!(game.texts(), ["paused"]);
    game.frame_with(move |world| _ = world.entity_mut(root).remove::<ViewRoot>());
    assert_eq!(game.node_count(), 0);
}

#[test]
fn node_can_be_the_root_of_another_view() {
    let mut game = Game::new(|| [Rule::new::<ms::With<Score>>(node(ViewRoot::new(|| [sorted_scores()])))]);
    let [first, _] = [1, 2].map(|score| game.model().spawn((Score(score),)));
    game.frame();
    assert_eq!(game.node_count(), 6);
    game.model().despawn(first).unwrap();
    game.frame();
    assert_eq!(game.node_count(), 2);
}

#[test]
fn refused_rule_is_reported_once_and_the_others_run() {
    let mut game = Game::new(|| [Rule::once(score_label()), sorted_scores()]);
    game.model().spawn((Score(1),));
    assert!(game.try_frame()[0].contains("needs an entity"));
    game.frame();
    assert_eq!(game.texts(), ["1"]);
}

#[test]
fn panic_in_a_binding_leaves_bevy_its_world() {
    let mut game = Game::new(|| {
        [Rule::new::<ms::With<Score>>(node(Text::default()).bind(TEXT, |score: &Score| (6 / score.0).to_string()))]
    });
    game.frame();
    let entity = game.model().spawn((Score(0),));
    assert!(catch_unwind(AssertUnwindSafe(|| game.view(|view, model| view.push(model)))).is_err());
    game.model().insert(entity, (Score(2),)).unwrap();
    game.frame();
    assert_eq!(game.texts(), ["3"]);
}

#[test]
fn new_node_has_its_global_transform_in_its_first_frame() {
    let mut game = Game::new(|| [Rule::new::<ms::Entity>(node(Transform::default()).sync_transform(TRANSFORM))]);
    let root = game.root;
    game.app.add_plugins((TaskPoolPlugin::default(), TransformPlugin));
    game.world().entity_mut(root).insert(Transform::from_xyz(10.0, 0.0, 0.0));
    game.frame_with(|world| _ = world.resource_mut::<MirrorWorld>().spawn((ms::Transform::from_translation(Vec3::Y),)));
    let node = game.children(root)[0];
    assert_eq!(game.world().get::<GlobalTransform>(node).unwrap().translation(), Vec3::new(10.0, 1.0, 0.0));
}
