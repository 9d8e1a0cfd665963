//! The browser's DOM as a host for Mirrorset views.
//!
//! Write templates for any [`Dom`], and they run in a page through [`DomHost`] and in a test through
//! [`StrictMockDom`]. An [`App`] runs their frames, when there is work.
//!
//! ```no_run
//! use mirrorset_ecs::{With, World};
//! use mirrorset_host_dom::{App, Dom, DomHost, On, Text, html};
//! use mirrorset_reconcile::{Rule, Template, View};
//!
//! struct Clicks(u32);
//!
//! fn counter<H: Dom>() -> Template<H> {
//!     html("button")
//!         .bind(Text, |clicks: &Clicks| format!("Clicked {} times", clicks.0))
//!         .on(On::CLICK, |cx, _| cx.update(|clicks: &mut Clicks| clicks.0 += 1))
//! }
//!
//! let mut world = World::new();
//! world.spawn((Clicks(0),));
//! let mut view = View::new(&mut world, DomHost::mount("#app")?);
//! view.add(&mut world, Rule::new::<With<Clicks>>(counter()))?;
//! App::new(world).view(view).start().forget();
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[cfg(doctest)]
#[doc = include_str!("../../../docs/dom.md")]
mod manual {}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/react.md")]
mod react {}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/recipes.md")]
mod recipes {}

// In layers: a module imports only from those above it.
mod error;
mod payload;
mod scalar;

mod event;
mod keys;

mod guard;
mod vocabulary;

// These two are shared with `mirrorset-serve`.
#[doc(hidden)]
pub mod batch;
#[doc(hidden)]
pub mod modules;

mod bridge;

mod host;
mod strict;

mod app;
mod virtual_list;

pub use app::{App, Flow, Running};
pub use error::DomError;
pub use event::{On, OnWindow, Resized};
pub use host::DomHost;
pub use keys::{
    Attr, BoolAttr, Checked, Choices, Class, DomProperty, EditableText, Focused, Modal, Scroll, Style, Tag, Text,
    Translation, Value,
};
pub use payload::{DomEvent, DomFile, WheelUnit};
pub use strict::StrictMockDom;
pub use virtual_list::{ListCursor, virtual_list};
pub use vocabulary::{Dom, FullDom, MockDom, html, mathml, svg, text};
