//! What a program declares, and the view that applies it.

mod check;
mod compile;
mod containers;
mod explain;
mod names;
mod profile;
mod rule;
mod status;
mod template;
mod view;

pub use explain::{Appearance, Explanation, NodeOrigin, PropertyOrigin, Reason};
pub use profile::{BindingStats, Trace, TracedCall};
pub use rule::Rule;
pub use template::Template;
pub use view::{RuleHandle, View};
