//! Object pools that threads own, and one graph of parents and children that they share.
//!
//! Each [`Pool`] holds objects of one type and belongs to one thread at a time. The [`Graph`] links
//! objects of any pools. It lives on a thread of its own, which takes writes and reads from one
//! queue, in order. A [`Writer`] sends writes in batches, and an [`EntityPool`] brings in a world.
//!
//! ```
//! use mirrorset_objects::Graph;
//!
//! let graph = Graph::new()?;
//! let mut windows = graph.pool();
//! let window = windows.insert("main");
//!
//! let mut monsters = graph.pool();
//! let loader = std::thread::spawn(move || {
//!     let troll = monsters.insert("troll");
//!     monsters.graph().add_child(window, troll).map(|()| monsters)
//! });
//! let monsters = loader.join().unwrap()?;
//!
//! let children = graph.children(window)?;
//! assert_eq!(monsters.get(children[0]), Some(&"troll"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![forbid(unsafe_code)]

// In layers: a module imports only from those above it.
mod id;
mod sync;
mod usage;

mod children;
mod edit;
mod error;
mod numbers;

mod nodes;
mod rejection;

mod mailbox;
mod worker;

mod graph;

mod pool;
mod writer;

pub use children::Children;
pub use edit::Edit;
pub use error::GraphError;
pub use graph::Graph;
pub use id::{ObjectId, PoolId};
pub use pool::{EntityPool, Pool};
pub use rejection::{Rejection, Rejections};
pub use usage::{Capacity, GraphStats};
pub use writer::Writer;
