//! What a program declares, and the view that applies it.

mod check;
mod compile;
mod containers;
mod explain;
mod names;
mod rule;
mod status;
mod template;
mod view;

pub use explain::{Appearance, Explanation, PropertyOrigin, Reason};
pub use rule::Rule;
pub use template::Template;
pub use view::{RuleHandle, View};
