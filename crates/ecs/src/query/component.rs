#![allow(unsafe_code, reason = "lends many rows of one column at once, without bounds checks")]

use std::ops::Range;
use std::ptr::NonNull;
use std::slice;

use super::plan::Cursor;
use super::term::{Fetch, FetchSlices, ReadsOnly, VisitWriting};
use super::{Access, AccessMode};
use crate::cache::prefetch_at;
use crate::change::{Journal, Mut};
use crate::entity::Entity;
use crate::storage::{Component, Source};
use crate::store::Store;

impl ReadsOnly for Entity {}

impl Fetch for Entity {
    type Item<'a> = Self;
    type State<'w> = ();
    const NEEDS_A_ROW: bool = false;

    fn visit_access(_: &mut impl FnMut(Access)) {}

    unsafe fn borrow(_: &Store) {}

    #[inline(always)]
    unsafe fn fetch<'a, 'w: 'a, const DENSE: bool, const TRACK: bool>(
        (): &Self::State<'w>,
        entity: Entity,
        _: usize,
    ) -> Option<Self::Item<'a>> {
        Some(entity)
    }
}

impl FetchSlices for Entity {
    type Slices<'a> = &'a [Self];

    unsafe fn slices<'w>((): &Self::State<'w>, entities: &'w [Entity]) -> Self::Slices<'w> {
        entities
    }
}

impl<T: Component> ReadsOnly for &T {}

impl<T: Component> Fetch for &T {
    type Item<'a> = &'a T;
    type State<'w> = (Cursor<'w>, &'w [T]);
    const NEEDS_A_ROW: bool = true;

    #[inline]
    fn visit_access(visit: &mut impl FnMut(Access)) {
        visit(Access::new(Source::component::<T>(), AccessMode::Read));
    }

    #[inline]
    unsafe fn borrow(store: &Store) -> Self::State<'_> {
        let cursor = Cursor::new(store.table.component::<T>());
        (cursor, cursor.column.map_or(&[], |column| column.values().items()))
    }

    #[inline]
    fn visit_required<'w>((cursor, _): &mut Self::State<'w>, visit: &mut impl FnMut(&mut Cursor<'w>)) {
        visit(cursor);
    }

    #[inline]
    fn prefetch((cursor, values): &Self::State<'_>, entity: Entity) {
        cursor.finder.find(entity).into_iter().for_each(|row| prefetch_at(values.as_ptr().wrapping_add(row)));
    }

    #[inline(always)]
    unsafe fn fetch<'a, 'w: 'a, const DENSE: bool, const TRACK: bool>(
        (cursor, values): &Self::State<'w>,
        entity: Entity,
        position: usize,
    ) -> Option<Self::Item<'a>> {
        let row = cursor.row::<DENSE>(entity, position)?;
        // SAFETY: `row` is a row of this column, which has a value for each.
        Some(unsafe { values.get_unchecked(row) })
    }
}

impl<T: Component> FetchSlices for &T {
    type Slices<'a> = &'a [T];

    #[inline]
    unsafe fn slices<'w>((_, values): &Self::State<'w>, entities: &'w [Entity]) -> Self::Slices<'w> {
        &values[..entities.len()]
    }
}

/// A column that is borrowed for writing.
#[expect(missing_debug_implementations, reason = "public only to a sealed trait")]
pub struct Writing<'w, T> {
    pub(super) cursor: Cursor<'w>,
    values: NonNull<T>,
    pub(super) journal: Option<&'w Journal<T>>,
}

impl<T> Clone for Writing<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Writing<'_, T> {}

impl<T: Component> Fetch for &mut T {
    type Item<'a> = Mut<'a, T>;
    type State<'w> = Writing<'w, T>;
    const NEEDS_A_ROW: bool = true;

    #[inline]
    fn visit_access(visit: &mut impl FnMut(Access)) {
        visit(Access::new(Source::component::<T>(), AccessMode::Write));
    }

    #[inline]
    unsafe fn borrow(store: &Store) -> Self::State<'_> {
        let cursor = Cursor::new(store.table.component::<T>());
        let Some(column) = cursor.column else { return Writing { cursor, values: NonNull::dangling(), journal: None } };
        // SAFETY: this term declares a write, so the caller keeps everything else off these values.
        let values = unsafe { column.values_unchecked_mut::<T>() };
        values.shed_idle_tracker();
        let (values, journal) = values.parts_mut();
        Writing { cursor, values: NonNull::from(values).cast(), journal }
    }

    #[inline]
    fn visit_required<'w>(state: &mut Self::State<'w>, visit: &mut impl FnMut(&mut Cursor<'w>)) {
        visit(&mut state.cursor);
    }

    #[inline]
    fn prefetch(Writing { cursor, values, .. }: &Self::State<'_>, entity: Entity) {
        cursor.finder.find(entity).into_iter().for_each(|row| prefetch_at(values.as_ptr().wrapping_add(row)));
    }

    #[inline]
    fn is_tracked(state: &Self::State<'_>) -> bool {
        state.journal.is_some()
    }

    fn visit_writing(state: &mut Self::State<'_>, visitor: &mut impl VisitWriting) {
        visitor.visit(state);
    }

    #[inline]
    unsafe fn narrow<'w, R>(state: Self::State<'w>, rows: Range<usize>, walk: impl FnOnce(Self::State<'w>) -> R) -> R {
        // SAFETY: the column has these rows, and no item of them lives.
        let lent = unsafe { slice::from_raw_parts_mut(state.values.add(rows.start).as_ptr(), rows.len()) };
        with_unique(lent, move |first: NonNull<T>| {
            // SAFETY: this is the start of the column again.
            walk(Writing { values: unsafe { first.sub(rows.start) }, ..state })
        })
    }

    #[inline(always)]
    unsafe fn fetch<'a, 'w: 'a, const DENSE: bool, const TRACK: bool>(
        state: &Self::State<'w>,
        entity: Entity,
        position: usize,
    ) -> Option<Self::Item<'a>> {
        let row = state.cursor.row::<DENSE>(entity, position)?;
        // SAFETY: `row` is this entity's row, which has a value, and the caller lends it only once.
        let value = unsafe { state.values.add(row).as_mut() };
        let journal = if TRACK { state.journal } else { None };
        Some(if DENSE || state.cursor.aligned {
            Mut::expected(value, journal, row, entity)
        } else {
            Mut::new(value, journal, row, entity)
        })
    }
}

/// Only a parameter tells the optimiser that a reference is unique, and inlining would lose that.
#[inline(never)]
fn with_unique<T, R>(values: &mut [T], walk: impl FnOnce(NonNull<T>) -> R) -> R {
    walk(NonNull::from(values).cast())
}

impl<T: Component> FetchSlices for &mut T {
    type Slices<'a> = &'a mut [T];

    #[inline]
    unsafe fn slices<'w>(state: &Self::State<'w>, entities: &'w [Entity]) -> Self::Slices<'w> {
        // SAFETY: the column starts with these entities' rows, and the caller lends them only once.
        let values = unsafe { slice::from_raw_parts_mut(state.values.as_ptr(), entities.len()) };
        if let Some(journal) = state.journal {
            journal.note_prefix_write(entities, values);
        }
        values
    }
}
