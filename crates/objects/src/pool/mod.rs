//! Where objects live.

mod entities;
mod typed;

pub use entities::EntityPool;
pub use typed::Pool;
