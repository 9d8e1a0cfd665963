use super::Term;
use crate::error::WorldError;
use crate::storage::Source;

/// How a query uses a [`Source`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AccessMode {
    /// It only asks who has a value, which conflicts with nothing.
    Presence,
    /// It reads values.
    Read,
    /// It may write values.
    Write,
}

/// One use of a [`Source`] by a query.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Access {
    /// What is used.
    pub source: Source,
    /// How it is used.
    pub mode: AccessMode,
}

impl Access {
    /// One use of one source.
    #[inline]
    pub fn new(source: Source, mode: AccessMode) -> Self {
        Self { source, mode }
    }

    /// Everything that `Q`'s matches and items depend on. That includes [`Source::entities`] if an
    /// entity with no components can match.
    pub fn of<Q: Term>() -> Vec<Self> {
        let mut all = Vec::new();
        Q::visit_access(&mut |access| all.push(access));
        if !Q::NEEDS_A_ROW {
            all.push(Self::new(Source::entities(), AccessMode::Presence));
        }
        all
    }

    /// Whether one of the two writes values that the other reads or writes.
    #[inline]
    pub fn conflicts_with(self, other: Self) -> bool {
        use AccessMode::{Read, Write};
        matches!((self.mode, other.mode), (Write, Read | Write) | (Read, Write)) && self.source == other.source
    }
}

/// Refuses a query whose own terms conflict. The optimiser folds this to a constant.
#[inline]
pub(crate) fn check_terms<Q: Term>() -> Result<(), WorldError> {
    let mut result = Ok(());
    Q::visit_access(&mut |access| {
        let mut conflicts = 0;
        Q::visit_access(&mut |other| conflicts += usize::from(access.conflicts_with(other)));
        // A write always conflicts with itself.
        if access.mode == AccessMode::Write && conflicts > 1 {
            result = Err(WorldError::ConflictingAccess(access.source.type_name()));
        }
    });
    result
}
