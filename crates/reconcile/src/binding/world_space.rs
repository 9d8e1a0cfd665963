//! Two-way bindings of `Transform` in world space.
