//! The page that the browser tests drive: the conformance suite, and a form that has every feature of the host.

mod app;
mod form;
mod sheets;
mod suite;

use std::error::Error;

use mirrorset::prelude::*;
use mirrorset_host_dom::{App, DomHost, Text, html};

fn main() -> Result<(), Box<dyn Error>> {
    let mut world = World::new();
    let mut results = View::new(&mut world, DomHost::mount("#results")?);
    for (name, check) in suite::CHECKS {
        let outcome = check().map_or_else(|error| error.to_string(), |()| "passed".to_owned());
        results.add(&mut world, Rule::once(html("pre").set(Text, format!("{name}: {outcome}"))))?;
    }
    let form = form::view(&mut world, DomHost::mount("#app")?)?;
    let sheets = sheets::view(&mut world, DomHost::mount("#sheets")?)?;
    App::new(world).view(results).view(form).view(sheets).start().forget();
    app::start()?;
    Ok(())
}
