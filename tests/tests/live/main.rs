//! Derived values, live lists and widgets.

mod aggregates;
mod explain;
mod files;
mod groups;
mod lists;
mod model;
mod refusals;
mod removal;
mod values;
mod widgets;
mod windows;
