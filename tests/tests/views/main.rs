//! Views: mounting, bindings, events, structure and recovery.

mod bindings;
mod costs;
mod events;
mod failures;
mod history;
mod lending;
mod lists;
mod mounting;
mod ordering;
mod scene;
mod ships;
mod structure;
mod two_way;
