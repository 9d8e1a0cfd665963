//! The game, which knows nothing of any view. Ships race for stars, and score one for each.

use std::f32::consts::{PI, TAU};

use mirrorset::prelude::*;

pub const ARENA: Vec2 = Vec2::new(800.0, 600.0);
/// Stars and ships keep this far from the arena's edge.
const MARGIN: f32 = 40.0;
/// A ship this close to its star takes it.
const REACH: f32 = 22.0;
/// In radians a second. It keeps every turning circle within reach, so no ship orbits for ever.
const TURN_RATE: f32 = 4.0;
const NAMES: [&str; 8] = ["Scout", "Rammer", "Diver", "Jumper", "Comet", "Heron", "Ember", "Vesper"];

#[derive(Debug)]
pub struct Ship {
    pub hue: u32,
    speed: f32,
}

#[derive(Debug)]
pub struct Name(pub String);

/// The star that a ship flies to.
#[derive(Debug)]
pub struct Goal(pub Vec3);

#[derive(Debug)]
pub struct Score(pub u32);

/// Marks a ship that the player is holding.
#[derive(Debug)]
pub struct Held;

#[derive(Debug, Default)]
pub struct Game {
    pub paused: bool,
}

/// How many ships and stars there have been. The next of each follows from that.
#[derive(Debug, Default)]
struct Serials {
    ships: u32,
    stars: u32,
}

pub fn new_world(ships: usize) -> World {
    let mut world = World::new();
    world.insert_resource(Game::default());
    world.insert_resource(Serials::default());
    for _ in 0..ships {
        let from = next_spot(&mut world);
        launch(&mut world, from);
    }
    world
}

pub fn launch(world: &mut World, from: Vec3) {
    let serial = next_serial(world, |serials| &mut serials.ships);
    let name = match (NAMES[serial as usize % NAMES.len()], serial as usize / NAMES.len()) {
        (name, 0) => name.to_owned(),
        (name, earlier) => format!("{name} {}", earlier + 1),
    };
    let ship = Ship { hue: (190 + serial * 137) % 360, speed: 62.0 + (serial * 7 % 24) as f32 };
    let goal = Goal(next_spot(world));
    world.spawn((ship, Name(name), goal, Score(0), Transform::from_translation(from)));
}

/// Runs one frame, and says whether anything is still moving.
pub fn play(world: &mut World, seconds: f32) -> bool {
    let moving = world.resource::<Game>().is_some_and(|game| !game.paused);
    if moving {
        fly(world, seconds);
    }
    take_stars(world);
    moving && world.query::<&Ship>().into_iter().next().is_some()
}

pub fn heading(transform: &Transform) -> f32 {
    (transform.rotation * Vec3::X).truncate().to_angle()
}

pub fn keep_in_arena(position: Vec3) -> Vec3 {
    position.clamp(Vec3::ZERO, ARENA.extend(0.0))
}

fn fly(world: &mut World, seconds: f32) {
    for (ship, goal, mut transform) in world.query_mut::<(&Ship, &Goal, &mut Transform)>().without::<Held>() {
        let bearing = (goal.0 - transform.translation).truncate().to_angle();
        let turn = (bearing - heading(&transform) + PI).rem_euclid(TAU) - PI;
        let heading = heading(&transform) + turn.clamp(-TURN_RATE * seconds, TURN_RATE * seconds);
        transform.rotation = Quat::from_rotation_z(heading);
        transform.translation += Vec2::from_angle(heading).extend(0.0) * ship.speed * seconds;
    }
}

fn take_stars(world: &mut World) {
    let ships = world.query::<(Entity, &Transform, &Goal, &Score)>().into_iter();
    let arrived = ships.filter(|(_, transform, goal, _)| transform.translation.distance(goal.0) < REACH);
    for (ship, score) in arrived.map(|(ship, _, _, score)| (ship, score.0)).collect::<Vec<_>>() {
        let goal = Goal(next_spot(world));
        world.insert(ship, (goal, Score(score + 1))).expect("it was found just now");
    }
}

/// Steps by irrational fractions of the arena, which spreads spots evenly without a generator.
fn next_spot(world: &mut World) -> Vec3 {
    let serial = next_serial(world, |serials| &mut serials.stars);
    let fraction = (0.3 + Vec2::new(0.754_877_7, 0.569_840_3) * (serial % 4096) as f32).fract();
    (MARGIN + fraction * (ARENA - 2.0 * MARGIN)).round().extend(0.0)
}

fn next_serial(world: &mut World, counter: fn(&mut Serials) -> &mut u32) -> u32 {
    let counter = counter(world.resource_mut::<Serials>().expect("every game has its serials").into_inner());
    std::mem::replace(counter, *counter + 1)
}
