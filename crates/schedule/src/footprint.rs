use mirrorset_ecs::{Access, AccessMode, Source};

/// Everything that a system may touch.
#[derive(Debug, Default)]
pub struct Footprint {
    /// Borrowed all at once, for as long as the system runs.
    held: Vec<Access>,
    /// Read and let go before it starts, and so free of conflict with its own borrows.
    glanced: Vec<Access>,
    /// Commands reserve ids as they are queued, so systems that have them take turns.
    pub(crate) has_commands: bool,
}

impl Footprint {
    pub(crate) fn hold(&mut self, source: Source, mode: AccessMode) {
        self.held.push(Access::new(source, mode));
    }

    pub(crate) fn glance(&mut self, source: Source) {
        self.glanced.push(Access::new(source, AccessMode::Read));
    }

    pub(crate) fn add_condition(&mut self, condition: &Self) {
        self.glanced.extend(condition.accesses());
    }

    pub(crate) fn only_reads(&self) -> bool {
        !self.has_commands && self.accesses().all(|access| access.mode != AccessMode::Write)
    }

    /// Something that two of the system's own borrows cannot share.
    pub(crate) fn inner_conflict(&self) -> Option<Source> {
        let clashes =
            |&(index, access): &(usize, &Access)| self.held[..index].iter().any(|a| a.conflicts_with(*access));
        self.held.iter().enumerate().find(clashes).map(|(_, access)| access.source)
    }

    /// Whether the result could depend on which of the two runs first.
    pub(crate) fn conflicts_with(&self, other: &Self) -> bool {
        self.has_commands && other.has_commands
            || self.accesses().any(|ours| other.accesses().any(|theirs| ours.conflicts_with(theirs)))
    }

    fn accesses(&self) -> impl Iterator<Item = Access> {
        self.held.iter().chain(&self.glanced).copied()
    }
}
