//! TodoMVC, in a browser. `crates/host-dom/web/demos` builds and serves it.

mod model;
mod storage;
#[cfg(test)]
mod tests;
mod view;

use mirrorset_host_dom::{App, DomHost, Flow};
use model::Route;
use storage::{Saver, Store};
use wasm_bindgen::prelude::*;
use web_sys::Storage;

const STORAGE_KEY: &str = "todos-mirrorset";

fn main() {
    // An error that `main` returned would be printed nowhere in a page.
    start().unwrap_or_else(|error| wasm_bindgen::throw_val(error.into()));
}

fn start() -> Result<(), JsError> {
    let mut world = model::new_world();
    let view = view::view(&mut world, DomHost::mount("#app")?)?;
    let window = web_sys::window().ok_or_else(|| JsError::new("the page has no window"))?;
    world.insert_resource(Route::of(&window.location().hash().unwrap_or_default()));

    let mut saver = Saver::new(window.local_storage().ok().flatten());
    let app = App::new(world).view(view).systems(move |world, _| {
        saver.exchange(world).expect("it changes only todos that it has just found");
        Flow::Wait
    });
    app.start().forget();
    Ok(())
}

/// A browser may deny storage, or run out of it.
impl Store for Option<Storage> {
    fn read(&self) -> Option<String> {
        Some(self.as_ref()?.get_item(STORAGE_KEY).ok()?.unwrap_or_default())
    }

    fn write(&mut self, list: &str) -> bool {
        self.as_ref().is_some_and(|storage| storage.set_item(STORAGE_KEY, list).is_ok())
    }
}
