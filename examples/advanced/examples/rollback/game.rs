//! Two ships duel among rocks. The game knows nothing of the network, and uses whole numbers only.

use std::error::Error;
use std::time::Duration;

use mirrorset::ecs::{Registry, RegistryError};
use mirrorset::history::RegisterHistory;
use mirrorset::prelude::*;
use mirrorset::schedule::{
    During, EventReader, EventWriter, Events, Executor, FixedStep, IntoSystem, Resource, ResourceMut, Schedule, Stage,
    State, System, Timers, in_state,
};
use serde::{Deserialize, Serialize};

const PHYSICS: Stage = Stage::new("physics", 150);
/// Not the length of a frame, so that a replay depends on what is left over.
const STEP: Duration = Duration::from_millis(20);
const COUNTDOWN: Duration = Duration::from_secs(1);
const RELOAD: Duration = Duration::from_millis(150);
const SHOT_LIFE: Duration = Duration::from_millis(900);
const HITS_TO_WIN: u32 = 5;
/// The width and height of the field, whose edges wrap.
const FIELD: i32 = 100;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Mode {
    Countdown,
    Duel,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Input {
    pub climb: i32,
    pub fire: bool,
}

/// What each player presses in this frame.
pub struct Inputs(pub [Input; 2]);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Score {
    pub hits: [u32; 2],
    pub wins: [u32; 2],
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Position(pub i32, pub i32);

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Velocity(i32, i32);

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Rock;

/// With its player.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Ship(pub usize);

/// With the player who fired it.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Shot(usize);

#[derive(Clone, PartialEq)]
struct Fired(Entity);

#[derive(Clone, PartialEq)]
struct Hit {
    by: usize,
}

pub fn registry() -> Result<Registry, RegistryError> {
    let mut registry = Registry::new();
    registry.keep::<Position>("position")?.saved();
    registry.keep::<Velocity>("velocity")?.saved();
    registry.keep::<Rock>("rock")?.saved();
    registry.keep::<Ship>("ship")?.saved();
    registry.keep::<Shot>("shot")?.saved();
    registry.keep::<During<Mode>>("during")?.saved();
    registry.keep_resource::<State<Mode>>("mode")?.saved();
    registry.keep_resource::<Score>("score")?.saved();
    registry.keep_resource::<Events<Fired>>("fired")?.unsaved();
    registry.keep_resource::<Events<Hit>>("hits")?.unsaved();
    registry.leave_out_resource::<Inputs>("inputs")?;
    Ok(registry)
}

/// A field of `rocks`, of which `drifting` move.
pub fn world(rocks: usize, drifting: usize) -> World {
    let mut world = World::new();
    world.insert_resource(Score::default());
    let rocks = world.spawn_batch((0..rocks as i32).map(|n| (Rock, Position(n % FIELD, n / FIELD % FIELD))));
    let spacing = (rocks.len() / drifting.max(1)).max(1);
    let drifters = rocks.into_iter().step_by(spacing).take(drifting);
    world.insert_batch(drifters.map(|rock| (rock, (Velocity(1, 0),)))).expect("they have just been spawned");
    world
}

pub fn schedule() -> Result<Schedule, Box<dyn Error>> {
    let mut schedule = Schedule::new();
    schedule.set_executor(Executor::serial()).set_fixed_step(PHYSICS, FixedStep::new(STEP))?;
    schedule.add_state(Mode::Countdown);
    for system in [
        turn_wind.every(Duration::from_millis(700)),
        fly.in_stage(PHYSICS),
        count_down.run_if(in_state(Mode::Countdown)),
        launch_ships.on_enter(Mode::Duel),
        System::set("duel").in_stage(PHYSICS).after(fly).run_if(in_state(Mode::Duel)),
        steer.in_set("duel"),
        collide.in_set("duel"),
        expire_shots.in_set("duel"),
        keep_score.into_system(),
    ] {
        schedule.add(system)?;
    }
    Ok(schedule)
}

fn turn_wind(rocks: Query<(&mut Velocity, With<Rock>)>) {
    rocks.for_each(|(mut velocity, ())| *velocity = Velocity(-velocity.1, velocity.0));
}

fn fly(bodies: Query<(&mut Position, &Velocity)>) {
    bodies.for_each(|(mut at, velocity)| {
        *at = Position((at.0 + velocity.0).rem_euclid(FIELD), (at.1 + velocity.1).rem_euclid(FIELD));
    });
}

fn count_down(mut timers: Timers<()>, mut mode: ResourceMut<State<Mode>>) {
    if timers.finished().is_empty() {
        timers.throttle((), COUNTDOWN);
    } else {
        mode.set(Mode::Duel);
    }
}

fn launch_ships(mut score: ResourceMut<Score>, commands: &mut Commands) {
    score.hits = [0; 2];
    for (player, x) in [(0, 20), (1, 80)] {
        commands.spawn((Ship(player), Position(x, FIELD / 2), Velocity(0, 0), During(Mode::Duel)));
    }
}

fn steer(
    ships: Query<(&Ship, &Position, &mut Velocity)>,
    inputs: Resource<Inputs>,
    mut reloads: Timers<usize>,
    mut fired: EventWriter<Fired>,
    commands: &mut Commands,
) {
    for (&Ship(player), &at, mut velocity) in ships {
        let input = inputs.0[player];
        velocity.set_if_different(Velocity(0, input.climb));
        if input.fire && reloads.throttle(player, RELOAD) {
            let ahead = Velocity([2, -2][player], 0);
            fired.send(Fired(commands.spawn((Shot(player), at, ahead, During(Mode::Duel)))));
        }
    }
}

fn collide(
    shots: Query<(Entity, &Shot, &Position)>,
    ships: Query<(&Ship, &Position)>,
    mut hits: EventWriter<Hit>,
    commands: &mut Commands,
) {
    for (shot, &Shot(by), at) in shots {
        if ships.iter().any(|(ship, target)| ship.0 != by && target.0 == at.0 && target.1.abs_diff(at.1) < 10) {
            hits.send(Hit { by });
            commands.despawn(shot);
        }
    }
}

fn expire_shots(mut fired: EventReader<Fired>, mut lives: Timers<Entity>, commands: &mut Commands) {
    fired.read().for_each(|&Fired(shot)| lives.start(shot, SHOT_LIFE));
    lives.finished().iter().for_each(|&shot| commands.despawn_if_alive(shot));
}

fn keep_score(mut hits: EventReader<Hit>, mut score: ResourceMut<Score>, mut mode: ResourceMut<State<Mode>>) {
    for &Hit { by } in hits.read() {
        score.hits[by] += 1;
        if score.hits[by] == HITS_TO_WIN {
            score.wins[by] += 1;
            mode.set(Mode::Countdown);
        }
    }
}
