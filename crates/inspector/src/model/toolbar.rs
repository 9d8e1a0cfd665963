//! What stands above every tab.

use std::ops::RangeInclusive;

use crate::command::Tab;

#[derive(PartialEq)]
pub(crate) struct Toolbar {
    pub(crate) tab: Tab,
    pub(crate) is_read_only: bool,
    /// Whether the inspector runs the frames, and may hold them back.
    pub(crate) can_pause: bool,
    pub(crate) is_paused: bool,
    pub(crate) next_undo: Option<String>,
    pub(crate) next_redo: Option<String>,
    /// Why the last command failed.
    pub(crate) notice: String,
}

#[derive(PartialEq)]
pub(crate) struct Scrubber {
    pub(crate) frame: u64,
    /// The frames that can be gone to.
    pub(crate) reach: Option<RangeInclusive<u64>>,
    /// Where the user has just dragged it.
    pub(crate) wanted: Option<u64>,
}
