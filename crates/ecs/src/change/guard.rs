use std::fmt;
use std::ops::{Deref, DerefMut};

use super::Journal;
use crate::entity::Entity;

/// Mutable access to a component or resource. Writing through it tells the readers; reading does not.
pub struct Mut<'a, T> {
    value: &'a mut T,
    /// `None` when nobody reads the column.
    journal: Option<&'a Journal<T>>,
    row: usize,
    owner: Entity,
}

impl<'a, T> Mut<'a, T> {
    /// Does most of a write's bookkeeping now. The write itself is then a few instructions, and a
    /// closure that holds it stays small enough to inline.
    #[inline]
    pub(crate) fn new(value: &'a mut T, journal: Option<&'a Journal<T>>, row: usize, owner: Entity) -> Self {
        if let Some(journal) = journal {
            journal.expect_write(row);
        }
        Self::expected(value, journal, row, owner)
    }

    /// For a row that the journal [expects](Journal::expect_writes) already.
    #[inline]
    pub(crate) fn expected(value: &'a mut T, journal: Option<&'a Journal<T>>, row: usize, owner: Entity) -> Self {
        Self { value, journal, row, owner }
    }

    /// Counts as a write, and gives the plain reference.
    #[inline]
    pub fn into_inner(self) -> &'a mut T {
        self.note_write();
        self.value
    }

    /// Writes `value` only if it differs from the present one, and says whether it did.
    #[inline]
    pub fn set_if_different(&mut self, value: T) -> bool
    where
        T: PartialEq,
    {
        let differs = *self.value != value;
        if differs {
            **self = value;
        }
        differs
    }

    #[inline]
    fn note_write(&self) {
        if let Some(journal) = self.journal {
            journal.note_write(self.row, self.owner, self.value);
        }
    }
}

impl<T> Deref for Mut<'_, T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        self.value
    }
}

impl<T> DerefMut for Mut<'_, T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        self.note_write();
        self.value
    }
}

impl<T: fmt::Debug> fmt::Debug for Mut<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value.fmt(f)
    }
}
