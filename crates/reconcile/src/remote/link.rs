//! What the two ends of a connection share.

use std::error::Error;
use std::sync::OnceLock;
use std::{fmt, thread};

use crossbeam_queue::SegQueue;

use crate::host::{PushId, ReportQueue};

/// The other end of a remote host's connection has gone, or cannot answer.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RemoteError {
    /// The other end was dropped.
    Closed,
    /// The other end panicked. The message is known if the host did so inside a call from its server.
    Panicked(Option<String>),
    /// The call would have waited for a server on the caller's own thread, and so for ever.
    SameThread,
}

impl fmt::Display for RemoteError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Closed => f.write_str("the other end of the remote host has shut down"),
            Self::Panicked(None) => f.write_str("the other end of the remote host panicked"),
            Self::Panicked(Some(message)) => write!(f, "the remote host panicked: {message}"),
            Self::SameThread => {
                f.write_str("the remote host is on this thread, so it cannot be awaited; use its server")
            }
        }
    }
}

impl Error for RemoteError {}

/// All that one poll of the host gave. It travels whole, since a report can cancel one before it.
pub(super) struct Bulletin {
    pub(super) reports: ReportQueue,
    pub(super) applied: PushId,
}

#[derive(Default)]
pub(super) struct Link {
    pub(super) bulletins: SegQueue<Bulletin>,
    /// Why the end that went first did. It says so before it drops its channels.
    ended: OnceLock<RemoteError>,
}

impl Link {
    pub(super) fn end(&self, reason: RemoteError) {
        self.ended.get_or_init(|| reason);
    }

    pub(super) fn end_on_drop(&self) {
        self.end(if thread::panicking() { RemoteError::Panicked(None) } else { RemoteError::Closed });
    }

    pub(super) fn status(&self) -> Result<(), RemoteError> {
        self.ended.get().cloned().map_or(Ok(()), Err)
    }

    /// Why a channel has closed.
    pub(super) fn reason(&self) -> RemoteError {
        self.status().err().unwrap_or(RemoteError::Closed)
    }
}
