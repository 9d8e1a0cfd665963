use std::error::Error;
use std::fmt;

/// Why a world's ids could not be rewound or kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RewindError {
    /// A command buffer or a world handle has reserved an id, which a restore could give to another entity.
    IdsReserved,
    /// The world is not the one that was being followed, or something else has restored it since.
    OtherTimeline,
    /// Another undo history has a transaction open on this world.
    AlreadyKeeping,
}

impl fmt::Display for RewindError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::IdsReserved => {
                "a command buffer or a world handle has reserved an id; apply its spawn before restoring"
            }
            Self::OtherTimeline => "this follows another world, or this one before it was restored",
            Self::AlreadyKeeping => "another undo history has a transaction open on this world; end that one first",
        })
    }
}

impl Error for RewindError {}
