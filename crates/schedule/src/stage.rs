use std::fmt;

/// A part of a frame. All of one stage's systems finish, and their commands are applied, before the
/// next stage begins.
///
/// Stages run by rising rank, then by name. Your own need no registration:
///
/// ```
/// use mirrorset_schedule::Stage;
///
/// const ANIMATE: Stage = Stage::new("animate", Stage::UPDATE.rank() + 10);
/// assert!(Stage::UPDATE < ANIMATE && ANIMATE < Stage::POST_UPDATE);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Stage {
    /// False for the two that run only when a state changes.
    in_frame: bool,
    rank: i32,
    name: &'static str,
}

impl Stage {
    /// Rank 0, for input: a view's pull, say.
    pub const FIRST: Self = Self::new("first", 0);
    /// Rank 100, for what the update builds on.
    pub const PRE_UPDATE: Self = Self::new("pre-update", 100);
    /// Rank 200, where a system goes unless it says otherwise.
    pub const UPDATE: Self = Self::new("update", 200);
    /// Rank 300, for what follows from the update.
    pub const POST_UPDATE: Self = Self::new("post-update", 300);
    /// Rank 400, for output: a view's push, or extraction.
    pub const LAST: Self = Self::new("last", 400);

    pub(crate) const ON_EXIT: Self = Self { in_frame: false, rank: 0, name: "on-exit" };
    pub(crate) const ON_ENTER: Self = Self { in_frame: false, rank: 1, name: "on-enter" };

    /// A stage that runs after those of lower rank.
    pub const fn new(name: &'static str, rank: i32) -> Self {
        Self { in_frame: true, rank, name }
    }

    /// What errors and spans call it.
    pub const fn name(self) -> &'static str {
        self.name
    }

    /// Its place in the frame.
    pub const fn rank(self) -> i32 {
        self.rank
    }

    pub(crate) fn is_in_frame(self) -> bool {
        self.in_frame
    }
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}
