//! The DOM host's keyed table, served. `web/bench.mjs` measures it.

#[path = "../../host-dom/examples/table/model.rs"]
mod model;
#[path = "../../host-dom/examples/table/view.rs"]
mod view;

use mirrorset::prelude::*;
use mirrorset_serve::{ServeError, Site};

fn main() -> Result<(), ServeError> {
    let site = Site::new().title("Table").stylesheet(include_str!("../../host-dom/examples/table/style.css"));
    match site.run(World::new(), view::view)? {}
}
