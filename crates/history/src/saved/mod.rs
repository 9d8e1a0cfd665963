//! Worlds and subtrees as JSON files.

mod capture;
mod contents;
mod duplicate;
mod file;
mod load;
mod parse;
mod print;

pub use contents::SavedWorld;
pub use duplicate::duplicate;
pub use load::LoadedWorld;
