#![allow(unsafe_code, reason = "turns Rust's borrows into the contract of `Fetch`")]

use std::any::type_name;
use std::fmt;

use super::access::check_terms;
use super::plan::Plan;
use super::term::Fetch;
use super::{Filtered, QueryIter, ReadOnlyTerm, SliceTerm, Term, With, Without};
use crate::cache::FETCHED_TOGETHER;
use crate::entity::Entity;
use crate::error::WorldError;
use crate::storage::Component;
use crate::store::Store;

/// The borrowed columns of the [`Term`] `Q`: iterate it, or look entities up in it.
///
/// Iteration costs the length of the shortest required column, or of a group that `Q` covers.
/// A query that requires no column tries every entity.
#[must_use = "a query does nothing until it is iterated"]
pub struct Query<'w, Q: Term> {
    pub(super) store: &'w Store,
    /// No cursor is aligned here: iterators align their own copy.
    pub(super) state: Q::State<'w>,
}

impl<'w, Q: ReadOnlyTerm> Query<'w, Q> {
    #[inline]
    pub(crate) fn shared(store: &'w Store) -> Self {
        // SAFETY: `Q` only reads, and nothing writes a store that is shared.
        Self { store, state: unsafe { Q::borrow(store) } }
    }

    /// The item of one entity, in constant time, if it is alive and matches.
    #[inline(always)]
    pub fn get(&self, entity: Entity) -> Option<Q::Item<'w>> {
        // SAFETY: `Q` is read-only.
        unsafe { self.fetch(entity) }
    }

    /// The item of every match.
    #[inline(always)]
    pub fn iter(&self) -> QueryIter<'w, 'w, Q> {
        // SAFETY: `Q` is read-only.
        unsafe { QueryIter::new(self.store, self.state) }
    }
}

impl<'w, Q: Term> Query<'w, Q> {
    #[inline]
    pub(crate) fn exclusive(store: &'w mut Store) -> Result<Self, WorldError> {
        check_terms::<Q>()?;
        // SAFETY: nothing else can use the store, and the terms do not conflict with each other.
        Ok(unsafe { Self::unchecked(store) })
    }

    /// # Safety
    ///
    /// For `'w`, `Q`'s terms conflict neither with each other nor with any other use of the store.
    #[inline]
    pub(crate) unsafe fn unchecked(store: &'w Store) -> Self {
        // SAFETY: that is the caller's promise.
        Self { store, state: unsafe { Q::borrow(store) } }
    }

    /// The item of one entity, in constant time, if it is alive and matches.
    #[inline(always)]
    pub fn get_mut(&mut self, entity: Entity) -> Option<Q::Item<'_>> {
        // SAFETY: the item borrows the query exclusively.
        unsafe { self.fetch(entity) }
    }

    /// The item of every match.
    #[inline(always)]
    pub fn iter_mut(&mut self) -> QueryIter<'_, 'w, Q> {
        // SAFETY: the items borrow the query exclusively.
        unsafe { QueryIter::new(self.store, self.state) }
    }

    /// Calls `visit` with the item of every match. This is the fastest way to walk rows one by one.
    #[inline]
    pub fn for_each(self, visit: impl FnMut(Q::Item<'w>)) {
        self.into_iter().for_each(visit);
    }

    /// Calls `visit` with the item of each of these entities that matches, in their order and as often as
    /// each is listed. It fetches ahead, so for many scattered entities it is faster than [`Query::get_mut`].
    #[inline]
    pub fn for_each_of(&mut self, entities: &[Entity], mut visit: impl FnMut(Q::Item<'_>)) {
        for chunk in entities.chunks(FETCHED_TOGETHER) {
            Q::visit_required(&mut self.state, &mut |cursor| chunk.iter().for_each(|&it| cursor.finder.prefetch(it)));
            chunk.iter().for_each(|&entity| Q::prefetch(&self.state, entity));
            chunk.iter().for_each(|&entity| self.get_mut(entity).into_iter().for_each(&mut visit));
        }
    }

    /// Keeps only the matches that have `T`.
    pub fn with<T: Component>(self) -> Query<'w, Filtered<Q, With<T>>> {
        // SAFETY: `With` touches no values, so it conflicts with nothing.
        Query { store: self.store, state: (self.state, unsafe { With::<T>::borrow(self.store) }) }
    }

    /// Keeps only the matches that lack `T`.
    pub fn without<T: Component>(self) -> Query<'w, Filtered<Q, Without<T>>> {
        // SAFETY: `Without` touches no values, so it conflicts with nothing.
        Query { store: self.store, state: (self.state, unsafe { Without::<T>::borrow(self.store) }) }
    }

    /// All matches as parallel slices. Every row of a `&mut` term counts as written, at once, which
    /// costs a step for every 64 rows if the column has a reader, and a clone of each for a diff reader.
    ///
    /// # Errors
    ///
    /// [`WorldError::NotAligned`] unless the query names one component, or exactly those of a
    /// [group](crate::World::group). What the world holds makes no difference.
    #[inline]
    pub fn into_slices(mut self) -> Result<Q::Slices<'w>, WorldError>
    where
        Q: SliceTerm,
    {
        let plan = Plan::new::<Q>(self.store, &mut self.state);
        let entities = plan.candidates.ok_or(WorldError::NotAligned(type_name::<Q>()))?;
        let (mut first, mut is_single, mut stray) = (None, true, None);
        Q::visit_access(&mut |access| is_single &= *first.get_or_insert(access.source) == access.source);
        Q::visit_required(&mut self.state, &mut |cursor| {
            // A single column is unaligned only if it does not exist, and then there are no candidates.
            if !cursor.aligned && !is_single {
                stray.get_or_insert_with(|| cursor.column.map_or(type_name::<Q>(), |column| column.source.type_name()));
            }
        });
        match stray {
            Some(name) => Err(WorldError::NotAligned(name)),
            // SAFETY: every required column starts with `entities`, and the query is used up.
            None => Ok(unsafe { Q::slices(&self.state, entities) }),
        }
    }

    /// # Safety
    ///
    /// Unless `Q` is read-only, no other item of `entity` lives during `'a`.
    #[inline(always)]
    unsafe fn fetch<'a>(&self, entity: Entity) -> Option<Q::Item<'a>>
    where
        'w: 'a,
    {
        if !Q::NEEDS_A_ROW && !self.store.records.contains(entity) {
            return None;
        }
        let mut state = self.state;
        // They are unaligned already; saying so lets the optimiser drop the test.
        Q::visit_required(&mut state, &mut |cursor| cursor.aligned = false);
        // SAFETY: no cursor is aligned, and the caller rules out a second item.
        unsafe { Q::fetch::<false, true>(&state, entity, 0) }
    }
}

impl<'w, Q: Term> IntoIterator for Query<'w, Q> {
    type Item = Q::Item<'w>;
    type IntoIter = QueryIter<'w, 'w, Q>;

    #[inline(always)]
    fn into_iter(self) -> Self::IntoIter {
        // SAFETY: the query is used up.
        unsafe { QueryIter::new(self.store, self.state) }
    }
}

impl<'a, 'w, Q: Term> IntoIterator for &'a mut Query<'w, Q> {
    type Item = Q::Item<'a>;
    type IntoIter = QueryIter<'a, 'w, Q>;

    #[inline(always)]
    fn into_iter(self) -> Self::IntoIter {
        self.iter_mut()
    }
}

impl<'w, Q: ReadOnlyTerm> IntoIterator for &Query<'w, Q> {
    type Item = Q::Item<'w>;
    type IntoIter = QueryIter<'w, 'w, Q>;

    #[inline(always)]
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<Q: Term> fmt::Debug for Query<'_, Q> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Query<{}>", type_name::<Q>())
    }
}
