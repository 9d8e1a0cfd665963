//! The server, as a page and a stranger meet it. `web/tests` has what needs a real browser.

mod http;
mod limits;
mod pages;
#[path = "../support/mod.rs"]
mod support;
