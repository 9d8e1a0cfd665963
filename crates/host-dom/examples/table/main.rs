//! The keyed table of js-framework-benchmark, in a browser. `crates/host-dom/web/bench.mjs` times it.

mod model;
mod view;

use mirrorset::prelude::*;
use mirrorset_host_dom::{App, DomHost};
use wasm_bindgen::JsError;

/// Smaller than the standard allocator.
#[cfg(target_family = "wasm")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

fn main() {
    // An error that `main` returned would be printed nowhere in a page.
    start().unwrap_or_else(|error| wasm_bindgen::throw_val(error.into()));
}

fn start() -> Result<(), JsError> {
    let mut world = World::new();
    let view = view::view(&mut world, DomHost::mount("#app")?)?;
    App::new(world).view(view).start().forget();
    Ok(())
}

#[test]
fn rows_are_selected_updated_and_removed() -> Result<(), Box<dyn std::error::Error>> {
    use mirrorset_host_dom::{DomEvent, On, StrictMockDom};

    let mut world = World::new();
    let mut view = view::view(&mut world, StrictMockDom::new())?;
    model::run(&mut world, |table, world| table.append(world, 3))?;
    view.settle(&mut world)?;
    for path in ["main/table/tbody/tr[2]/td[1]/a", "main/table/tbody/tr[1]/td[2]/a/span", "main/nav/button[3]"] {
        view.fire(path, On::CLICK, DomEvent::default());
    }
    view.settle(&mut world)?;
    insta::assert_snapshot!(view.tree());
    Ok(())
}
