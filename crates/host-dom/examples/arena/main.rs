//! Ships in an SVG arena, with a minimap and a scoreboard. `crates/host-dom/web/demos` builds and serves it.

mod game;
#[cfg(test)]
mod tests;
mod views;

use mirrorset_host_dom::{App, DomHost, Flow};
use wasm_bindgen::JsError;

fn main() {
    // An error that `main` returned would be printed nowhere in a page.
    start().unwrap_or_else(|error| wasm_bindgen::throw_val(error.into()));
}

fn start() -> Result<(), JsError> {
    let mut world = game::new_world(7);
    let arena = views::arena(&mut world, DomHost::mount("#arena")?)?;
    let minimap = views::minimap(&mut world, DomHost::mount("#minimap")?)?;
    let scoreboard = views::scoreboard(&mut world, DomHost::mount("#scoreboard")?)?;
    App::new(world)
        .view(arena)
        .view(minimap)
        .view(scoreboard)
        .systems(|world, seconds| if game::play(world, seconds) { Flow::Animate } else { Flow::Wait })
        .start()
        .forget();
    Ok(())
}
