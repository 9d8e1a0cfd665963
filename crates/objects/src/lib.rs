//! Mirrorset: objects.
