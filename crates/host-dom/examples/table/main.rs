//! The keyed table of js-framework-benchmark, in a browser. `crates/host-dom/web/bench.mjs` times it.

mod model;
mod view;

use std::error::Error;

use mirrorset::prelude::*;
use mirrorset_host_dom::{App, DomHost};

fn main() -> Result<(), Box<dyn Error>> {
    let mut world = World::new();
    let view = view::view(&mut world, DomHost::mount("#app")?)?;
    App::new(world).view(view).start().forget();
    Ok(())
}

#[test]
fn rows_are_selected_updated_and_removed() -> Result<(), Box<dyn Error>> {
    use mirrorset_host_dom::{DomEvent, MockDom, On};

    let mut world = World::new();
    let mut view = view::view(&mut world, MockDom::new())?;
    model::run(&mut world, |table, world| table.append(world, 3))?;
    view.settle(&mut world)?;
    for path in ["main/table/tbody/tr[2]/td[1]/a", "main/table/tbody/tr[1]/td[2]/a/span", "main/nav/button[3]"] {
        view.fire(path, On::CLICK, DomEvent::default());
    }
    view.settle(&mut world)?;
    insta::assert_snapshot!(view.tree());
    Ok(())
}
