#![allow(unsafe_code, reason = "lends each matching row exactly once")]

use std::borrow::Cow;
use std::fmt;
use std::iter::FusedIterator;

use super::Term;
use super::plan::Plan;
use crate::entity::Entity;
use crate::store::Store;

/// The items of a [`Query`](crate::Query), which live for `'a`.
///
/// `for_each` and `fold` are faster than a `for` loop: they choose how to walk the columns once.
pub struct QueryIter<'a, 'w, Q: Term> {
    state: Q::State<'w>,
    candidates: Cow<'a, [Entity]>,
    position: usize,
    dense: bool,
}

impl<'a, 'w: 'a, Q: Term> QueryIter<'a, 'w, Q> {
    /// # Safety
    ///
    /// `state` was borrowed from `store`. Unless `Q` is read-only, nothing else fetches from it
    /// during `'a`.
    #[inline]
    pub(super) unsafe fn new(store: &'w Store, mut state: Q::State<'w>) -> Self {
        let plan = Plan::new::<Q>(store, &mut state);
        Self { state, candidates: plan.candidates_in(store), position: 0, dense: plan.dense }
    }

    /// # Safety
    ///
    /// One plan aligned `state`, and gave `dense` and candidates that start with these. Unless `Q`
    /// is read-only, nothing else fetches those from `position` on during `'a`.
    #[inline]
    pub(super) unsafe fn planned(
        state: Q::State<'w>,
        candidates: Cow<'a, [Entity]>,
        position: usize,
        dense: bool,
    ) -> Self {
        Self { state, candidates, position, dense }
    }

    #[inline]
    fn fold_with<const DENSE: bool, const TRACK: bool, B>(
        self,
        mut folded: B,
        mut visit: impl FnMut(B, Q::Item<'a>) -> B,
    ) -> B {
        let (state, candidates) = (self.state, &*self.candidates);
        for (position, &entity) in (self.position..candidates.len()).zip(&candidates[self.position..]) {
            // SAFETY: the plan aligned the cursors with these candidates, and each is visited once.
            if let Some(item) = unsafe { Q::fetch::<DENSE, TRACK>(&state, entity, position) } {
                folded = visit(folded, item);
            }
        }
        folded
    }
}

impl<'a, 'w: 'a, Q: Term> Iterator for QueryIter<'a, 'w, Q> {
    type Item = Q::Item<'a>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let position = self.position;
            let entity = *self.candidates.get(position)?;
            self.position += 1;
            // SAFETY: the plan aligned the cursors with these candidates, and each is visited once.
            if let Some(item) = unsafe { Q::fetch::<false, true>(&self.state, entity, position) } {
                return Some(item);
            }
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (0, Some(self.candidates.len() - self.position))
    }

    #[inline]
    fn fold<B, F: FnMut(B, Self::Item) -> B>(self, start: B, visit: F) -> B {
        match (self.dense, Q::is_tracked(&self.state)) {
            (true, false) => self.fold_with::<true, false, B>(start, visit),
            (true, true) => self.fold_with::<true, true, B>(start, visit),
            (false, false) => self.fold_with::<false, false, B>(start, visit),
            (false, true) => self.fold_with::<false, true, B>(start, visit),
        }
    }
}

impl<'a, 'w: 'a, Q: Term> FusedIterator for QueryIter<'a, 'w, Q> {}

impl<Q: Term> fmt::Debug for QueryIter<'_, '_, Q> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("QueryIter").field("position", &self.position).finish_non_exhaustive()
    }
}
