//! Joins a schedule to views and to history.

#[cfg(feature = "history")]
mod rollback;
mod views;

#[cfg(feature = "history")]
pub use rollback::{Rollback, RollbackError};
pub use views::AddView;
