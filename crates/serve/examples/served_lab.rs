//! Serves a view that a browser test describes as JSON, as the DOM host's `lab` runs one in WebAssembly.
//!
//! It takes the view, the state and a port. Each line of input is an object that overwrites some of the state,
//! and is answered by a line with the state and the errors.

#[path = "../../host-dom/examples/lab/description.rs"]
mod description;
#[path = "../../host-dom/examples/lab/templates.rs"]
mod templates;

use std::cell::RefCell;
use std::error::Error;
use std::rc::Rc;
use std::sync::mpsc::{self, TryRecvError};

use mirrorset::prelude::*;
use mirrorset_host_dom::{Attr, On, Text, html};
use mirrorset_serve::Site;
use serde_json::{Map, json};
use templates::{State, template};

/// When a page shows that its ping has been counted, all that it did before has been heard and answered.
struct Pings(u32);

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [node, state, port] = arguments.as_slice() else { return Err("give a view, a state and a port".into()) };
    let lab = template(&serde_json::from_str(node)?);
    let mut world = World::new();
    let entity = world.spawn((State(serde_json::from_str(state)?),));
    world.insert_resource(Pings(0));

    let site = Site::new().address(([127, 0, 0, 1], port.parse::<u16>()?)).token("the-same-after-a-restart");
    let site = site
        .message_limit(100_000)
        .stylesheet("body { margin: 0 } #elsewhere { position: fixed; right: 0; bottom: 0 }");
    let server = site.listen(move |world, host| {
        let elsewhere = html("button")
            .set(Attr("id"), "elsewhere")
            .set(Text, "Elsewhere")
            .bind_query::<Res<Pings>, _>(Attr("data-pings"), |pings| pings.0.to_string())
            .on(On::new("ping"), |cx, _| cx.update_resource(|pings: &mut Pings| pings.0 += 1));
        let mut view = View::new(world, host);
        view.add(world, Rule::once(html("div").set(Attr("id"), "lab").container("lab")))?;
        view.add(world, Rule::new::<With<State>>(lab.clone()).inside("lab"))?;
        view.add(world, Rule::once(elsewhere))?;
        Ok(view)
    })?;
    let errors = Rc::new(RefCell::new(Vec::new()));
    let heard = errors.clone();
    let mut server = server.on_error(move |_, error| heard.borrow_mut().push(error.to_string()));
    println!("{}", json!(server.url()));

    let ((sender, lines), waker) = (mpsc::channel(), server.waker());
    std::thread::spawn(move || {
        for line in std::io::stdin().lines().map_while(Result::ok) {
            sender.send(line).expect("the program outlives its input");
            waker.wake_by_ref();
        }
        drop(sender);
        waker.wake();
    });
    for frames in 0_u64.. {
        server.wait(None);
        server.pull(&mut world);
        loop {
            let changes: Map<_, _> = match lines.try_recv() {
                Ok(line) => serde_json::from_str(&line)?,
                Err(TryRecvError::Empty) => break,
                Err(TryRecvError::Disconnected) => return Ok(()),
            };
            let mut state = world.get_mut::<State>(entity).ok_or("the state has gone")?;
            if !changes.is_empty() {
                state.0.extend(changes);
            }
            println!("{}", json!({ "state": state.0, "errors": *errors.borrow(), "frames": frames }));
        }
        server.push(&world);
    }
    Ok(())
}
