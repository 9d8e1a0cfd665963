//! Views: mounting, bindings, events, structure and recovery.

mod bindings;
mod conflicts;
mod costs;
mod events;
mod exits;
mod failures;
mod folding;
mod history;
mod lending;
mod links;
mod lists;
mod losses;
mod model;
mod mounting;
mod ordering;
mod panics;
mod playground;
mod references;
mod restores;
mod scene;
mod ships;
mod steady;
mod strict;
mod structure;
mod two_way;
mod units;
