//! Lets a view's host live on another thread.
//!
//! The view talks to a [`Remote`], which gathers each push into a patch. On the other thread a
//! [`Server`] owns the real host, applies the patches in order, and sends the host's reports back,
//! each stamped with the last push applied. No patch or report is dropped while both ends live.

mod link;
mod site;

mod patch;

mod outbox;

mod client;

mod service;

mod server;

mod spawn;

pub use client::Remote;
pub use link::RemoteError;
pub use server::Server;
