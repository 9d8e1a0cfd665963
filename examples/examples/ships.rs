//! Four ships, shown by two declared views. One arrives, one rams a rock, one falls out of the world
//! and one is teleported. Prints what each frame sends, and both trees.

use mirrorset::prelude::*;
use mirrorset::reconcile::mock::game::Physics;
use mirrorset::reconcile::testing::Recorder;
use mirrorset_examples::ships::{FRAME_SECONDS, FRAMES, add_scenery, blips, play, ships};

fn main() -> Result<(), ViewError> {
    let mut world = World::new();
    let mut game = View::new(&mut world, Recorder::new(MockHost::new()));
    game.add(&mut world, ships())?;
    let mut minimap = View::new(&mut world, Recorder::new(MockHost::new()));
    minimap.add(&mut world, blips())?;

    let mut physics = Physics::new();
    add_scenery(game.tree_mut());
    for frame in 0..FRAMES {
        physics.step(game.tree_mut(), FRAME_SECONDS);
        game.pull(&mut world)?;
        play(&mut world, frame);
        game.push(&world)?;
        minimap.push(&world)?;

        println!("frame {frame}");
        for (name, patch) in [("game", game.take_patch()), ("minimap", minimap.take_patch())] {
            patch.operations().iter().for_each(|operation| println!("  {name:8}{operation}"));
        }
        if frame == 0 || frame == FRAMES - 1 {
            println!("\nthe game:\n{}\nthe minimap:\n{}", game.tree(), minimap.tree());
        }
    }
    Ok(())
}
