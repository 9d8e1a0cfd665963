//! The parts of the examples that tests run too.
