//! Split borrows of a world.
