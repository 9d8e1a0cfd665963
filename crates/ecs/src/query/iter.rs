#![allow(unsafe_code, reason = "lends each matching row exactly once")]

use std::borrow::Cow;
use std::fmt;
use std::hint::cold_path;
use std::iter::FusedIterator;
use std::ops::Range;

use super::Term;
use super::component::Writing;
use super::plan::{Plan, without_hashing};
use super::term::VisitWriting;
use crate::entity::Entity;
use crate::storage::Component;
use crate::store::Store;

/// Four rows of any size that is a multiple of four bytes are a whole number of 16-byte vectors.
const ABREAST: usize = 4;

/// How many candidates `next` prepares at once: enough to hide the call, and few enough for a loop that stops early.
const RUN_ROWS: usize = 256;

/// The items of a [`Query`](crate::Query), which live for `'a`.
///
/// `for_each` and `fold` are faster than a `for` loop: they choose how to walk the columns once.
pub struct QueryIter<'a, 'w, Q: Term> {
    state: Q::State<'w>,
    candidates: Cow<'a, [Entity]>,
    position: usize,
    dense: bool,
    run: Run,
}

impl<'a, 'w: 'a, Q: Term> QueryIter<'a, 'w, Q> {
    /// # Safety
    ///
    /// `state` was borrowed from `store`. Unless `Q` is read-only, nothing else fetches from it
    /// during `'a`.
    #[inline(always)]
    pub(super) unsafe fn new(store: &'w Store, mut state: Q::State<'w>) -> Self {
        let plan = Plan::new::<Q>(store, &mut state);
        Self { state, candidates: plan.candidates_in(store), position: 0, dense: plan.dense, run: Run::default() }
    }

    /// # Safety
    ///
    /// One plan aligned `state`, and gave `dense` and candidates that start with these. Unless `Q`
    /// is read-only, nothing else fetches those from `position` on during `'a`.
    #[inline(always)]
    pub(super) unsafe fn planned(
        state: Q::State<'w>,
        candidates: Cow<'a, [Entity]>,
        position: usize,
        dense: bool,
    ) -> Self {
        Self { state, candidates, position, dense, run: Run::default() }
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

    /// For a join with no readers and no hashing. In a function of its own, the loop keeps its columns in registers.
    #[inline(never)]
    fn fold_joined<B>(self, folded: B, visit: impl FnMut(B, Q::Item<'a>) -> B) -> B {
        let state = without_hashing::<Q>(self.state).expect("the caller has checked");
        Self { state, ..self }.fold_with::<false, false, B>(folded, visit)
    }

    /// For a dense plan with no readers. A loop over rows of three floats would not vectorise.
    #[inline]
    fn fold_abreast<B>(self, mut folded: B, mut visit: impl FnMut(B, Q::Item<'a>) -> B) -> B {
        let (start, candidates) = (self.position, &self.candidates[self.position..]);
        let walk = move |state| {
            let mut visit_run = |mut folded, first: usize, run: &[Entity]| {
                for (offset, &entity) in run.iter().enumerate() {
                    // SAFETY: the plan aligned the cursors with these candidates, and each is visited once.
                    if let Some(item) = unsafe { Q::fetch::<true, false>(&state, entity, first + offset) } {
                        folded = visit(folded, item);
                    }
                }
                folded
            };
            let (runs, rest) = candidates.as_chunks::<ABREAST>();
            for (number, run) in runs.iter().enumerate() {
                folded = visit_run(folded, start + number * ABREAST, run);
            }
            visit_run(folded, start + runs.len() * ABREAST, rest)
        };
        // SAFETY: every required column has the candidates' rows, and these have not been fetched.
        unsafe { Q::narrow(self.state, start..start + candidates.len(), walk) }
    }
}

impl<'a, 'w: 'a, Q: Term> Iterator for QueryIter<'a, 'w, Q> {
    type Item = Q::Item<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let position = self.position;
            let item = if position < self.run.in_step_end {
                // SAFETY: the run lies within the candidates, every required column is in step with
                // it, and each is visited once.
                unsafe { Q::fetch::<true, true>(&self.state, *self.candidates.get_unchecked(position), position) }
            } else if position < self.run.end {
                // SAFETY: the run lies within the candidates, the plan aligned the cursors with them,
                // and each is visited once.
                unsafe { Q::fetch::<false, true>(&self.state, *self.candidates.get_unchecked(position), position) }
            } else {
                cold_path();
                if position == self.candidates.len() {
                    return None;
                }
                self.run = Run::prepare::<Q>(self.state, &self.candidates, position);
                continue;
            };
            self.position += 1;
            if item.is_some() {
                return item;
            }
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (0, Some(self.candidates.len() - self.position))
    }

    #[inline]
    fn fold<B, F: FnMut(B, Self::Item) -> B>(mut self, start: B, visit: F) -> B {
        match (self.dense, Q::is_tracked(&self.state)) {
            (true, false) => self.fold_abreast(start, visit),
            (false, false) if without_hashing::<Q>(self.state).is_some() => self.fold_joined(start, visit),
            (dense, _) => {
                Q::visit_writing(&mut self.state, &mut Expect(self.position..self.candidates.len()));
                if dense {
                    self.fold_with::<true, true, B>(start, visit)
                } else {
                    self.fold_with::<false, true, B>(start, visit)
                }
            }
        }
    }
}

impl<'a, 'w: 'a, Q: Term> FusedIterator for QueryIter<'a, 'w, Q> {}

impl<Q: Term> fmt::Debug for QueryIter<'_, '_, Q> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("QueryIter").field("position", &self.position).finish_non_exhaustive()
    }
}

/// The candidates that `next` has prepared, as positions.
#[derive(Clone, Copy, Default)]
struct Run {
    end: usize,
    /// `end` if every required column is in step with the run, so that no row needs a lookup. Otherwise zero.
    in_step_end: usize,
}

impl Run {
    /// Readies the journals for some candidates from `start` on. It takes a copy of the state, so
    /// that the caller's can stay in registers.
    #[inline(never)]
    fn prepare<Q: Term>(mut state: Q::State<'_>, candidates: &[Entity], start: usize) -> Self {
        let end = candidates.len().min(start.saturating_add(RUN_ROWS));
        let mut in_step = true;
        Q::visit_required(&mut state, &mut |cursor| {
            in_step = in_step && cursor.is_in_step(start, &candidates[start..end]);
        });
        Q::visit_required(&mut state, &mut |cursor| cursor.aligned |= in_step);
        Q::visit_writing(&mut state, &mut Expect(start..end));
        Self { end, in_step_end: if in_step { end } else { 0 } }
    }
}

/// Tells the journal of each aligned column which rows are about to be lent.
struct Expect(Range<usize>);

impl VisitWriting for Expect {
    fn visit<T: Component>(&mut self, writing: &mut Writing<'_, T>) {
        if let Some(journal) = writing.journal.filter(|_| writing.cursor.aligned) {
            journal.expect_writes(self.0.clone());
        }
    }
}
