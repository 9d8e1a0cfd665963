//! The parts of the examples that tests run too.

pub mod ships;
pub mod ships_by_hand;
