use std::error::Error;
use std::fmt;
use std::sync::Arc;

/// What a host's operations return.
pub type HostResult = Result<(), HostError>;

/// Why a host could not do something. The view adds the entity, node and operation.
#[derive(Clone, Debug)]
pub struct HostError(Arc<Box<dyn Error + Send + Sync>>);

impl HostError {
    /// Wraps an error or a message.
    pub fn new(cause: impl Into<Box<dyn Error + Send + Sync>>) -> Self {
        // Boxed twice to be one word wide, so that a `HostResult` returns in a register.
        Self(Arc::new(cause.into()))
    }

    /// The wrapped error, if it is an `E`.
    pub fn downcast_ref<E: Error + 'static>(&self) -> Option<&E> {
        self.0.downcast_ref()
    }
}

impl fmt::Display for HostError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Error for HostError {
    fn source(&self) -> Option<&(dyn Error + 'static)> {
        self.0.source()
    }
}
