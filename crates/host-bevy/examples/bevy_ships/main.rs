//! The ships game in a window, from the same rules as on the mock host. Its state is in Mirrorset, and bevy draws it
//! and moves the ships.
//!
//! Click a row to select its ship, space to send it there, and a ship to destroy it.

mod game_host;
mod physics;
mod scoreboard;
#[expect(dead_code, reason = "part of it scripts the mock host")]
#[path = "../../../../examples/src/ships.rs"]
mod ships;
#[path = "../support/mod.rs"]
mod support;

use bevy::prelude::*;
use game_host::{GameHost, HULL, PAINT};
use mirrorset_host_bevy::prelude::*;
use scoreboard::{Flown, Selected, scoreboard};
use ships::{Ship, blips, play, ships};
use support::{DIM, side_panel, windowed_app};

/// The parent of all that is in space. Its units are the game's.
#[derive(Component)]
struct Space;

fn main() -> AppExit {
    windowed_app("Ships")
        .add_plugins((MirrorsetPlugin, physics::plugin))
        .add_systems(Startup, start)
        .add_systems(Update, count_distance)
        .add_observer(send_selected_ship)
        .run()
}

fn start(
    mut commands: Commands,
    mut model: ResMut<MirrorWorld>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut paints: ResMut<Assets<ColorMaterial>>,
) -> Result {
    meshes.insert(&HULL, Triangle2d::new(vec2(3.0, 0.0), vec2(-2.0, 2.0), vec2(-2.0, -2.0)).into())?;
    paints.insert(&PAINT, Color::srgb(0.45, 0.85, 1.0).into())?;
    play(&mut model, 0);

    let space = Transform::from_xyz(-420.0, -150.0, 0.0).with_scale(vec3(6.0, 6.0, 1.0));
    let rock = (Mesh2d(meshes.add(RegularPolygon::new(2.5, 7))), MeshMaterial2d(paints.add(DIM)), physics::Solid);
    commands.spawn((
        (Space, space, Visibility::default(), ViewRoot::new(|| [ships::<GameHost>()])),
        children![
            (rock, Transform::from_xyz(10.0, 10.0, 0.0)),
            (Transform::default(), Visibility::default(), ViewRoot::new(|| [goal_markers()])),
        ],
    ));

    let minimap = Node { height: px(150), overflow: Overflow::clip(), ..default() };
    commands.spawn((
        side_panel(240),
        children![
            (minimap, BackgroundColor(Color::BLACK), ViewRoot::new(|| [blips::<GameHost>()])),
            (Node { flex_direction: FlexDirection::Column, row_gap: px(6), ..default() }, ViewRoot::new(scoreboard)),
        ],
    ));
    Ok(())
}

fn goal_markers() -> Rule<BevyHost> {
    let marker = node(Sprite::from_color(Color::srgb(1.0, 0.75, 0.2), Vec2::ONE));
    Rule::new::<ms::With<Ship>>(marker.bind(field!(Transform, translation), |ship: &Ship| ship.goal.xz().extend(1.0)))
}

/// Gameplay touches Mirrorset's world alone. The ships' transforms came there from bevy.
fn count_distance(mut model: ResMut<MirrorWorld>) -> Result {
    let new_ships = model.query::<(ms::Entity, &ms::Transform)>().without::<Flown>().into_iter();
    for (ship, at) in new_ships.map(|(ship, transform)| (ship, transform.translation)).collect::<Vec<_>>() {
        model.insert(ship, (Flown { distance: 0.0, last_at: at },))?;
    }
    for (transform, mut flown) in model.query_mut::<(&ms::Transform, &mut Flown)>() {
        if flown.last_at != transform.translation {
            let distance = flown.distance + flown.last_at.distance(transform.translation);
            *flown = Flown { distance, last_at: transform.translation };
        }
    }
    Ok(())
}

/// A click that meets nothing goes straight to the window.
fn send_selected_ship(
    click: On<PointerClick>,
    (window, space): (Single<Entity, With<Window>>, Single<&GlobalTransform, With<Space>>),
    camera: Single<(&Camera, &GlobalTransform)>,
    mut model: ResMut<MirrorWorld>,
) -> Result {
    if click.original_event_target() == *window
        && let Some(&Selected(ship)) = model.resource()
        && let Some(mut ship) = model.get_mut::<Ship>(ship)
    {
        let point = camera.0.viewport_to_world_2d(camera.1, click.pointer.position)?;
        ship.goal = space.affine().inverse().transform_point3(point.extend(0.0)).xzy();
    }
    Ok(())
}
