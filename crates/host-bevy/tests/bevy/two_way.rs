use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use mirrorset_host_bevy::prelude::*;

use crate::support::{Game, Score, TEXT};

fn bodies() -> [Rule<BevyHost>; 1] {
    [Rule::new::<ms::With<ms::Transform>>(node(Transform::default()).sync_transform(TRANSFORM))]
}

fn shift(world: &mut World, node: Entity) {
    world.get_mut::<Transform>(node).unwrap().translation.x += 1.0;
}

fn x_of(game: &mut Game, entity: ms::Entity) -> (f32, f32) {
    let node = game.node_of(entity);
    let in_model = game.model().get::<ms::Transform>(entity).unwrap().translation.x;
    (in_model, game.world().get::<Transform>(node).unwrap().translation.x)
}

#[test]
fn bevy_movement_is_not_echoed() {
    let mut game = Game::new(bodies);
    let ship = game.model().spawn((ms::Transform::IDENTITY,));
    game.frame();
    let node = game.node_of(ship);
    let written = move |world: &World| world.entity(node).get_ref::<Transform>().unwrap().last_changed();

    #[derive(Resource)]
    struct MovedAt(bevy::ecs::change_detection::Tick);
    game.frame_with(move |world| {
        shift(world, node);
        world.insert_resource(MovedAt(written(world)));
    });
    assert_eq!(x_of(&mut game, ship), (1.0, 1.0));
    game.frame();
    assert_eq!(written(game.world()), game.world().resource::<MovedAt>().0);
}

#[test]
fn teleport_wins_over_bevys_movement() {
    let mut game = Game::new(bodies);
    let ship = game.model().spawn((ms::Transform::IDENTITY,));
    game.frame();
    let node = game.node_of(ship);
    game.frame_with(move |world| {
        shift(world, node);
        world.resource_mut::<MirrorWorld>().get_mut::<ms::Transform>(ship).unwrap().translation.x = 50.0;
    });
    assert_eq!(x_of(&mut game, ship), (50.0, 50.0));
}

#[test]
fn only_what_moved_is_reported() {
    let mut game = Game::new(bodies);
    let ships = game.model().spawn_batch((0..1000).map(|_| (ms::Transform::IDENTITY,)));
    game.world().spawn(ViewRoot::new(bodies));
    (0..2).for_each(|_| game.frame());
    let moved = [0, 127, 128, 999].map(|index| ships[index]);
    for ship in moved {
        let node = game.node_of(ship);
        shift(game.world(), node);
    }
    let activity = game.view(|view, model| view.pull(model)).unwrap();
    assert_eq!((activity.reports, activity.write_backs), (4, 4));
    assert_eq!(moved.map(|ship| x_of(&mut game, ship)), [(1.0, 1.0); 4]);
}

#[test]
fn disabled_node_is_still_heard() {
    let mut game = Game::new(bodies);
    let ship = game.model().spawn((ms::Transform::IDENTITY,));
    game.frame();
    let node = game.node_of(ship);
    game.world().entity_mut(node).insert(Disabled);
    game.frame_with(move |world| shift(world, node));
    assert_eq!(x_of(&mut game, ship), (1.0, 1.0));
}

#[test]
fn refused_edit_is_undone_in_bevy() {
    let field = || {
        let parse = |score: &mut Score, text: String| text.parse().map(|number| score.0 = number);
        node(Text::default()).sync(TEXT, |score: &Score| score.0.to_string(), parse)
    };
    let mut game = Game::new(move || [Rule::new::<ms::With<Score>>(field())]);
    let entity = game.model().spawn((Score(1),));
    game.frame();
    let node = game.node_of(entity);
    for typed in ["12", "12x"] {
        game.frame_with(move |world| world.get_mut::<Text>(node).unwrap().0 = typed.into());
        assert_eq!(game.texts(), ["12"]);
        assert_eq!(game.model().get(entity), Some(&Score(12)));
    }
}
