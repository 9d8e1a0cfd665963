//! The game of the `ships` example, with hand-written binding systems in place of declared views.

use std::error::Error;

use mirrorset::prelude::*;
use mirrorset::reconcile::mock::game::Physics;
use mirrorset_examples::ships::{FRAME_SECONDS, FRAMES, add_scenery, play};
use mirrorset_examples::ships_by_hand::Bindings;

fn main() -> Result<(), Box<dyn Error>> {
    let mut world = World::new();
    let mut bindings = Bindings::new(&mut world)?;
    let mut physics = Physics::new();
    add_scenery(&mut bindings.game);
    for frame in 0..FRAMES {
        physics.step(&mut bindings.game, FRAME_SECONDS);
        bindings.pull(&mut world)?;
        play(&mut world, frame);
        bindings.push(&mut world)?;
        println!("frame {frame}\n\nthe game:\n{}\nthe minimap:\n{}", bindings.game, bindings.minimap);
    }
    Ok(())
}
