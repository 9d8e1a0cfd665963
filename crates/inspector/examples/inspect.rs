//! The ships game, run by a schedule under the inspector. Open the address that it prints. It takes `--read-only`.

use std::error::Error;
use std::time::Duration;
use std::{env, thread};

use mirrorset::ecs::{Registry, RegistryError};
use mirrorset::frames::AddView;
use mirrorset::history::RegisterHistory;
use mirrorset::prelude::*;
use mirrorset::reconcile::mock::game::Physics;
use mirrorset::schedule::{IntoSystem, Resource, Schedule, Stage, Time};
use mirrorset_examples::ships::{Ship, add_scenery, blips, play, ships};
use mirrorset_inspector::tracing_subscriber::prelude::*;
use mirrorset_inspector::{Inspector, Logs, tracing_subscriber};
use serde::{Deserialize, Serialize};

const FRAME: Duration = Duration::from_millis(33);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Fuel {
    litres: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Cargo(String);

/// Litres a frame.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct BurnRate(u32);

const FULL_TANK: Fuel = Fuel { litres: 900 };

/// Launches the fleet, and replaces each ship that is lost.
fn launch(world: &mut World) {
    let mut yard = World::new();
    play(&mut yard, 0);
    for (ship, start) in yard.query::<(&Ship, &Transform)>() {
        if !world.query::<&Ship>().iter().any(|afloat| afloat.name == ship.name) {
            let hull = world.spawn((ship.clone(), *start, FULL_TANK));
            let cargo = world.spawn((Cargo(format!("{}'s mail", ship.name)),));
            world.set_parent::<ChildOf>(cargo, hull).expect("both are new");
            tracing::info!(ship = ship.name, "launched");
        }
    }
}

fn turn_round(fleet: Query<(&mut Ship, &Transform)>) {
    for (mut ship, transform) in fleet {
        if transform.translation.distance(ship.goal) < 0.1 {
            ship.goal.x = -ship.goal.x;
            tracing::debug!(ship = ship.name, "turned round");
        }
    }
}

fn burn_fuel(tanks: Query<&mut Fuel>, rate: Resource<BurnRate>) {
    for mut fuel in tanks {
        fuel.litres = fuel.litres.checked_sub(rate.0).unwrap_or(FULL_TANK.litres);
    }
}

fn call_port(time: Time) -> Result<(), String> {
    if time.frame() % 90 == 1 { Err("the port does not answer".to_owned()) } else { Ok(()) }
}

fn registry() -> Result<Registry, RegistryError> {
    let mut registry = Registry::new();
    registry.keep_by::<Ship>("ship", |a, b| (a.name, a.goal) == (b.name, b.goal))?.printed();
    registry.keep::<Transform>("transform")?.saved();
    registry.keep::<Fuel>("fuel")?.saved();
    registry.keep::<Cargo>("cargo")?.saved();
    registry.keep_resource::<BurnRate>("burn_rate")?.saved();
    Ok(registry)
}

fn main() -> Result<(), Box<dyn Error>> {
    let is_read_only = match env::args_os().nth(1) {
        None => false,
        Some(option) if option == "--read-only" => true,
        Some(other) => return Err(format!("unknown option {}; there is only --read-only", other.display()).into()),
    };
    let logs = Logs::new();
    tracing_subscriber::registry().with(logs.clone()).init();

    let mut world = World::new();
    world.insert_resource(BurnRate(1));
    let mut game = View::new(&mut world, MockHost::new());
    game.add(&mut world, ships().named("ships"))?;
    add_scenery(game.tree_mut());
    let mut minimap = View::new(&mut world, MockHost::new());
    minimap.add(&mut world, blips().named("blips"))?;

    let mut schedule = Schedule::new();
    let (game, minimap) = (schedule.add_view("game", game)?, schedule.add_view("minimap", minimap)?);
    let mut physics = Physics::new();
    let step = game.system(move |game, _, time| physics.step(game.tree_mut(), time.delta_secs()));
    schedule.add(step.named("physics").in_stage(Stage::FIRST).before("game::pull"))?;
    schedule.add(launch)?.add(turn_round)?.add(burn_fuel)?.add(call_port.in_stage(Stage::POST_UPDATE))?;

    let mut inspector = Inspector::builder()
        .registry(registry()?)
        .label(|ship: &Ship| ship.name.to_owned())
        .label(|cargo: &Cargo| cargo.0.clone())
        .view("game", game)
        .view("minimap", minimap)
        .logs(logs)
        .time_travel(300)
        .read_only(is_read_only)
        .listen()?;
    println!("Inspector: {}", inspector.url());
    loop {
        inspector.run(&mut world, &mut schedule, FRAME)?;
        thread::sleep(FRAME);
    }
}
