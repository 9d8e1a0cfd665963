use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use disqualified::ShortName;

/// Lets a value without `PartialEq` or `Debug` pass through a view. It equals only its own clones, and prints as its type.
pub struct Opaque<T>(Arc<T>);

impl<T> Opaque<T> {
    /// Wraps a value.
    pub fn new(value: T) -> Self {
        Self(Arc::new(value))
    }
}

impl<T> Deref for Opaque<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> Clone for Opaque<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> PartialEq for Opaque<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl<T> fmt::Debug for Opaque<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", ShortName::of::<T>())
    }
}
