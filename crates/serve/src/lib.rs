//! Shows a native program's views in a browser, with no WebAssembly and no JavaScript build.
//!
//! Each page that opens gets a view of its own, whose host is a [`ServedDom`]. [`Site::run`] runs a whole application.
//! [`Site::listen`] gives a [`Server`], for a program with its own loop to call once a frame.
//!
//! ```no_run
//! use mirrorset_ecs::{With, World};
//! use mirrorset_host_dom::{On, Text, html};
//! use mirrorset_reconcile::{Rule, View};
//! use mirrorset_serve::Site;
//!
//! struct Clicks(u32);
//!
//! let mut world = World::new();
//! world.spawn((Clicks(0),));
//! Site::new().title("Counter").run(world, |world, host| {
//!     let button = html("button")
//!         .bind(Text, |clicks: &Clicks| format!("Clicked {} times", clicks.0))
//!         .on(On::CLICK, |cx, _| cx.update(|clicks: &mut Clicks| clicks.0 += 1));
//!     let mut view = View::new(world, host);
//!     view.add(world, Rule::new::<With<Clicks>>(button))?;
//!     Ok(view)
//! })?;
//! # Ok::<(), mirrorset_serve::ServeError>(())
//! ```

#[cfg(doctest)]
#[doc = include_str!("../../../docs/serve.md")]
mod manual {}

// In layers: a module imports only from those above it.
mod error;
mod message;
mod typing;

mod link;

mod host;
mod net;

mod server;

mod site;

#[cfg(test)]
mod fuzz;

pub use axum;
pub use error::ServeError;
pub use host::ServedDom;
pub use link::PageId;
pub use net::NETWORK_THREAD;
pub use server::Server;
pub use site::Site;
