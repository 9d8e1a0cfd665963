//! Drops 5,000 boxes, kicks one over the edge and teleports another, with a minimap kept in step.
//! As the pile falls asleep, the write-backs of a frame fall with it.
//!
//! `cargo run --release --example physics`

mod scene;
mod views;

use std::error::Error;
use std::time::{Duration, Instant};

use mirrorset_ecs::World;

use scene::{BOXES, Floor, KICK_FRAME, Scene, TELEPORT_FRAME};

const FRAMES: usize = 600;

fn main() -> Result<(), Box<dyn Error>> {
    let mut world = World::new();
    let scene = Scene::spawn(&mut world, BOXES);
    let mut physics = views::physics(&mut world, views::rapier())?;
    let mut minimap = views::minimap(&mut world)?;
    let frame_time = physics.host().timestep();

    println!("frame  write-backs  minimap writes  rapier ms  views ms");
    for frame in 0..FRAMES {
        scene.play(&mut world, frame)?;
        let was_there = world.contains(scene.kicked());

        let began = Instant::now();
        physics.push(&world)?;
        let stepping = Instant::now();
        physics.host_mut().advance(frame_time);
        let in_rapier = stepping.elapsed();
        let write_backs = physics.pull(&mut world)?.write_backs;
        let redrawn = minimap.push(&world)?.operations;
        let in_views = began.elapsed() - in_rapier;

        let note = match frame {
            KICK_FRAME => "  a box is kicked",
            TELEPORT_FRAME => "  a box is teleported",
            _ if was_there && !world.contains(scene.kicked()) => "  the kicked box is lost, and despawned",
            _ => "",
        };
        if frame % 20 == 0 || !note.is_empty() {
            let [in_rapier, in_views] = [in_rapier, in_views].map(|time: Duration| time.as_secs_f64() * 1e3);
            println!("{frame:5}  {write_backs:11}  {redrawn:14}  {in_rapier:9.3}  {in_views:8.3}{note}");
        }
    }

    let hits = world.get::<Floor>(scene.floor).map_or(0, |floor| floor.hits);
    println!("The floor was hit {hits} times. The minimap shows {} of {BOXES} boxes.", minimap.node_count());
    Ok(())
}
