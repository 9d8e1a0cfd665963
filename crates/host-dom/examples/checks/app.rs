//! Apps that use the whole of [`App`]. What they come to show tells whether it works.

use std::cell::Cell;
use std::error::Error;
use std::rc::Rc;

use mirrorset::prelude::*;
use mirrorset_host_dom::{App, DomHost, Flow, Running, Text, html};

#[derive(Default)]
struct Tally {
    frames: u32,
    is_edited: bool,
    saw_an_error: bool,
}

pub fn start() -> Result<(), Box<dyn Error>> {
    let running: Running = app("#running")?.start();
    running.edit(|world| world.insert_resource(Tally { is_edited: true, ..Tally::default() }));
    running.forget();
    drop(app("#stopped")?.start());
    Ok(())
}

/// Counts three frames, while each push of a second view fails.
fn app(selector: &str) -> Result<App, Box<dyn Error>> {
    let mut world = World::new();
    world.insert_resource(Tally::default());
    let mut shown = View::new(&mut world, DomHost::mount(selector)?);
    let tally = html("p").bind_query::<Res<Tally>, _>(Text, |Tally { frames, is_edited, saw_an_error }| {
        format!("frames: {frames}, edited: {is_edited}, error: {saw_an_error}")
    });
    shown.add(&mut world, Rule::once(tally))?;
    let mut refused = View::new(&mut world, DomHost::mount(selector)?);
    refused.add(&mut world, Rule::once(html("script")))?;

    let has_failed = Rc::new(Cell::new(false));
    let app = App::new(world).view(shown).view(refused).on_error({
        let has_failed = has_failed.clone();
        move |_: ViewError| has_failed.set(true)
    });
    Ok(app.systems(move |world, _| {
        let mut tally = world.resource_mut::<Tally>().expect("it was inserted");
        tally.frames += 1;
        tally.saw_an_error = has_failed.get();
        if tally.frames < 3 { Flow::Animate } else { Flow::Wait }
    }))
}
