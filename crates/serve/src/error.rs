use std::io;
use std::net::SocketAddr;
use std::path::PathBuf;

/// Why a [`Site`](crate::Site) could not start.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ServeError {
    /// The address is in use, is not this machine's, or is not allowed.
    #[error("cannot listen on {address}: {cause}; choose another with `Site::address`")]
    #[non_exhaustive]
    Listen {
        /// The address that was asked for.
        address: SocketAddr,
        /// What the system said.
        cause: io::Error,
    },
    /// The folder of static files is missing, or is no folder.
    #[error("cannot serve files from {}: {cause}", folder.display())]
    #[non_exhaustive]
    Files {
        /// The path that was given.
        folder: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// The token is too short, or cannot be part of an address.
    #[error("a token needs at least 16 characters, all of them ASCII letters, digits, `-` or `_`")]
    InvalidToken,
    /// This content security policy cannot be an HTTP header.
    #[error("the content security policy {0:?} has a line break or another control character")]
    InvalidPolicy(String),
    /// The system had no thread or no random numbers to give.
    #[error("cannot start the server: {0}")]
    System(io::Error),
}
