use mirrorset_ecs::{Access, AccessMode, Source};

/// Everything that a system may touch.
#[derive(Debug, Default)]
pub struct Footprint {
    /// Borrowed while the system runs.
    held: Vec<Access>,
    /// Read and let go before it starts, and so free of conflict with its own borrows.
    glanced: Vec<Access>,
    /// The same for everything.
    pub(crate) glances_at_all: bool,
    /// The first thing that two of the system's own borrows cannot share.
    pub(crate) inner_conflict: Option<Source>,
    /// Commands reserve ids as they are queued, so systems that have them take turns.
    pub(crate) has_commands: bool,
}

impl Footprint {
    pub(crate) fn hold(&mut self, source: Source, mode: AccessMode) {
        self.hold_any(&[Access::new(source, mode)]);
    }

    /// Adds parameters that take turns, and so may conflict with each other but with nothing else.
    pub(crate) fn add_either(&mut self, first: Self, second: Self) {
        self.inner_conflict = self.inner_conflict.or(first.inner_conflict).or(second.inner_conflict);
        self.glances_at_all |= first.glances_at_all || second.glances_at_all;
        self.has_commands |= first.has_commands || second.has_commands;
        self.hold_any(&[first.held, second.held].concat());
        self.glanced.extend(first.glanced.into_iter().chain(second.glanced));
    }

    pub(crate) fn glance(&mut self, source: Source) {
        self.glanced.push(Access::new(source, AccessMode::Read));
    }

    pub(crate) fn add_condition(&mut self, condition: &Self) {
        self.glanced.extend(condition.accesses());
        self.glances_at_all |= condition.glances_at_all;
    }

    pub(crate) fn only_reads(&self) -> bool {
        !self.has_commands && !self.writes()
    }

    /// Whether the result could depend on which of the two runs first.
    pub(crate) fn conflicts_with(&self, other: &Self) -> bool {
        self.has_commands && other.has_commands
            || self.glances_at_all && other.writes()
            || other.glances_at_all && self.writes()
            || self.accesses().any(|ours| other.accesses().any(|theirs| ours.conflicts_with(theirs)))
    }

    fn writes(&self) -> bool {
        self.accesses().any(|access| access.mode == AccessMode::Write)
    }

    fn hold_any(&mut self, accesses: &[Access]) {
        let conflict = accesses.iter().find(|&&access| self.held.iter().any(|held| held.conflicts_with(access)));
        self.inner_conflict = self.inner_conflict.or(conflict.map(|access| access.source));
        self.held.extend(accesses);
    }

    fn accesses(&self) -> impl Iterator<Item = Access> {
        self.held.iter().chain(&self.glanced).copied()
    }
}
