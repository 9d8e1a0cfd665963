#![allow(unsafe_code, reason = "lends disjoint runs of one query's rows to several threads")]

use std::any::Any;
use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::rc::Rc;

use super::component::Writing;
use super::plan::Plan;
use super::term::VisitWriting;
use super::{Query, QueryIter, Term};
use crate::change::Journal;
use crate::entity::Entity;
use crate::storage::Component;

impl<'w, Q: Term> Query<'w, Q> {
    /// Cuts the matches into at most `most_parts` runs, for `work` to iterate on any threads.
    ///
    /// Every part but the last has at least `least_rows` candidates, and there is no empty one.
    /// Readers see just what iterating the parts in order would have shown them, even if `work`
    /// panics. For that, each part takes 28 bytes for every 64 rows of a written column that has
    /// a reader.
    ///
    /// ```
    /// use mirrorset_ecs::World;
    ///
    /// let mut world = World::new();
    /// world.spawn_batch((0..1000_u32).map(|number| (number,)));
    /// let mut reader = world.diff_reader::<u32>();
    /// assert_eq!(reader.read(&world).count(), 1000);
    ///
    /// world.query_mut::<&mut u32>().split(4, 100, |parts| {
    ///     std::thread::scope(|scope| {
    ///         for part in parts {
    ///             scope.spawn(|| part.into_iter().for_each(|mut number| *number = 1));
    ///         }
    ///     });
    /// });
    /// assert!(reader.read(&world).map(|diff| (diff.old, diff.new)).eq((0..1000).map(|old| (Some(old), Some(&1)))));
    /// ```
    pub fn split<R>(
        &mut self,
        most_parts: usize,
        least_rows: usize,
        work: impl for<'a> FnOnce(Vec<QueryPart<'a, 'w, Q>>) -> R,
    ) -> R {
        let mut state = self.state;
        let plan = Plan::new::<Q>(self.store, &mut state);
        let candidates = plan.candidates_in(self.store);
        let length = candidates.len().div_ceil(most_parts.max(1)).max(least_rows).max(1);
        let mut forks = Fork(Vec::new());
        let parts = (0..candidates.len()).step_by(length).map(|start| {
            let mut state = state;
            Q::visit_writing(&mut state, &mut forks);
            let through = &candidates[..start.saturating_add(length).min(candidates.len())];
            QueryPart { state, through, start, dense: plan.dense, columns: PhantomData }
        });
        let parts: Vec<_> = parts.collect();
        let count = parts.len();
        let outcome = catch_unwind(AssertUnwindSafe(|| work(parts)));
        let mut merge = Merge(forks.0.iter());
        (0..count).for_each(|_| Q::visit_writing(&mut state, &mut merge));
        outcome.unwrap_or_else(|panic| resume_unwind(panic))
    }
}

/// A run of a query's matches, from [`Query::split`]. Send it to a thread, and iterate it there.
///
/// Its items cannot outlive the split, or their writes would go unnoticed:
///
/// ```compile_fail,E0521
/// let mut world = mirrorset_ecs::World::new();
/// let mut kept = Vec::new();
/// world.query_mut::<&mut u32>().split(2, 1, |parts| kept.extend(parts.into_iter().flatten()));
/// ```
///
/// Nor can they move on to another thread:
///
/// ```compile_fail,E0277
/// let mut world = mirrorset_ecs::World::new();
/// world.query_mut::<&mut u32>().split(2, 1, |mut parts| {
///     let rows = parts.remove(0).into_iter().collect::<Vec<_>>();
///     std::thread::scope(|scope| drop(scope.spawn(|| drop(rows))));
/// });
/// ```
pub struct QueryPart<'a, 'w, Q: Term> {
    /// Its journals are this part's own, and live for `'a` only.
    state: Q::State<'w>,
    /// The query's candidates, up to this part's last.
    through: &'a [Entity],
    start: usize,
    dense: bool,
    columns: PhantomData<&'a &'w ()>,
}

// SAFETY: components are `Send + Sync`, and no other part has these rows or these journals. The
// guards that share a journal are not `Send`, so they stay on the thread that iterates the part.
unsafe impl<Q: Term> Send for QueryPart<'_, '_, Q> {}

impl<'a, 'w, Q: Term> IntoIterator for QueryPart<'a, 'w, Q> {
    type Item = Q::Item<'a>;
    type IntoIter = QueryIter<'a, 'w, Q>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        // SAFETY: `split` planned the state for these candidates, holds the query exclusively for
        // `'a`, and gave each position to one part, which is now used up.
        unsafe { QueryIter::planned(self.state, Cow::Borrowed(self.through), self.start, self.dense) }
    }
}

impl<Q: Term> fmt::Debug for QueryPart<'_, '_, Q> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("QueryPart").field(&(self.start..self.through.len())).finish()
    }
}

/// Points each tracked column that it visits at a new journal, and keeps that alive. Moving an
/// `Rc`, unlike a `Box`, leaves references to its contents valid.
struct Fork(Vec<Rc<dyn Any>>);

impl VisitWriting for Fork {
    fn visit<T: Component>(&mut self, writing: &mut Writing<'_, T>) {
        if let Some(journal) = &mut writing.journal {
            let fork = Rc::new(journal.fork());
            // SAFETY: the reference goes into a part, which cannot outlive `work`, and `split` keeps
            // the fork for longer than that.
            *journal = unsafe { &*Rc::as_ptr(&fork) };
            self.0.push(fork);
        }
    }
}

/// Hands the forks back in the order that they were made. It runs no user code, so it cannot stop halfway.
struct Merge<'f>(std::slice::Iter<'f, Rc<dyn Any>>);

impl VisitWriting for Merge<'_> {
    fn visit<T: Component>(&mut self, writing: &mut Writing<'_, T>) {
        if let Some((journal, column)) = writing.journal.zip(writing.cursor.column) {
            let fork = self.0.next().and_then(|fork| fork.downcast_ref::<Journal<T>>());
            journal.absorb(fork.expect("every part has a fork of each journal"), &column.rows);
        }
    }
}
