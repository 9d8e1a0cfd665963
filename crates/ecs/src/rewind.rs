//! What history needs of a world.
