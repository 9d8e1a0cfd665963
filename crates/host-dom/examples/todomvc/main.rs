//! TodoMVC, in a browser. `crates/host-dom/web/demos` builds and serves it.

mod model;
#[cfg(test)]
mod tests;
mod view;

use mirrorset_host_dom::{App, DomHost, Flow};
use model::Route;
use wasm_bindgen::prelude::*;
use web_sys::Window;

const STORAGE_KEY: &str = "todos-mirrorset";

fn main() {
    // An error that `main` returned would be printed nowhere in a page.
    start().unwrap_or_else(|error| wasm_bindgen::throw_val(error.into()));
}

fn start() -> Result<(), JsError> {
    let mut world = model::new_world();
    let view = view::view(&mut world, DomHost::mount("#app")?)?;
    let window = web_sys::window().ok_or_else(|| JsError::new("the page has no window"))?;
    world.insert_resource(route_of(&window));

    // A browser may deny storage, or run out of it. The list then lasts only as long as the page.
    let storage = window.local_storage().ok().flatten();
    let mut saved = storage.as_ref().and_then(|storage| storage.get_item(STORAGE_KEY).ok()?).unwrap_or_default();
    model::load(&mut world, &saved)?;
    let app = App::new(world).view(view).systems(move |world, _| {
        let todos = model::save(world);
        if todos != saved && storage.as_ref().is_some_and(|storage| storage.set_item(STORAGE_KEY, &todos).is_ok()) {
            saved = todos;
        }
        Flow::Wait
    });

    let (app, routed) = (app.start(), window.clone());
    let follow_route = Closure::<dyn Fn()>::new(move || app.edit(|world| world.insert_resource(route_of(&routed))));
    window.set_onhashchange(Some(follow_route.into_js_value().unchecked_ref()));
    Ok(())
}

fn route_of(window: &Window) -> Route {
    let hash = window.location().hash().unwrap_or_default();
    Route::EVERY.into_iter().find(|route| route.hash() == hash).unwrap_or_default()
}
