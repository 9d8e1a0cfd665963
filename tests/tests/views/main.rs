//! Views: mounting, bindings, events, structure and recovery.

mod bindings;
mod costs;
mod events;
mod failures;
mod history;
mod lending;
mod links;
mod lists;
mod model;
mod mounting;
mod ordering;
mod panics;
mod playground;
mod scene;
mod ships;
mod steady;
mod strict;
mod structure;
mod two_way;
