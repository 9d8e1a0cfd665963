//! A Mirrorset host for the Roblox data model, with place and model files.
//!
//! A [`RobloxHost`] keeps a [`WeakDom`](rbx_dom_weak::WeakDom) in step with a world. Its nodes have a
//! [`Class`], and [`Field`]s that are checked against Roblox's reflection database. [`load`] and [`save`]
//! handle the four file formats, and [`import`] turns a data model into entities.
//!
//! ```
//! use mirrorset_ecs::{With, World};
//! use mirrorset_host_roblox::{Class, Field, Format, RobloxHost, encode};
//! use mirrorset_reconcile::{Rule, Template, View};
//!
//! struct Glass(f32);
//!
//! let pane = Template::new(Class::new("Part")).bind(Field::<f32>::new("Transparency"), |glass: &Glass| glass.0);
//!
//! let mut world = World::new();
//! let mut view = View::new(&mut world, RobloxHost::new());
//! view.add(&mut world, Rule::new::<With<Glass>>(pane))?;
//! world.spawn((Glass(0.5),));
//! view.push(&world)?;
//!
//! let saved = String::from_utf8(encode(view.host().dom(), Format::Xml)?)?;
//! assert!(saved.contains(r#"<float name="Transparency">0.5</float>"#));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![forbid(unsafe_code)]

// In layers: a module imports only from those above it.
mod error;
mod value;

mod reflection;
mod tree;

mod file;

mod prefab;

mod class;
mod key;

mod pivot;

mod host;
mod instances;

pub use class::{Class, Kind};
pub use error::ModelError;
pub use file::{FileError, FileProblem, Format, MAX_XML_DEPTH, decode, encode, load, save};
pub use host::RobloxHost;
pub use instances::{InstanceHost, Properties, import, instances};
pub use key::{Attribute, Field, NAME, Stored};
pub use prefab::Prefab;
pub use rbx_dom_weak;
pub use value::Value;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/roblox.md")]
mod manual {}
