//! What a program declares, and the view that applies it.

mod check;
mod compile;
mod containers;
mod rule;
mod status;
mod template;
mod total_order;
mod view;

pub use rule::Rule;
pub use template::Template;
pub use total_order::TotalOrder;
pub use view::View;
