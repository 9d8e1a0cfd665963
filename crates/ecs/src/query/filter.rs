#![allow(unsafe_code, reason = "implements the unsafe methods of `Fetch`, and passes their contract on")]

use std::marker::PhantomData;
use std::ops::Range;

use super::plan::Cursor;
use super::term::{Fetch, ReadsOnly, VisitWriting};
use super::{Access, AccessMode};
use crate::entity::Entity;
use crate::relation::{ChildOf, Relation};
use crate::storage::{Component, Source};
use crate::store::Store;

/// Matches entities that have `T`, without borrowing it.
#[derive(Debug)]
pub struct With<T>(PhantomData<fn() -> T>);

/// Matches entities that lack `T`.
#[derive(Debug)]
pub struct Without<T>(PhantomData<fn() -> T>);

/// Matches every entity, and yields whether it has `T`.
#[derive(Debug)]
pub struct Has<T>(PhantomData<fn() -> T>);

/// Matches entities that have a parent in `R`, and yields the parent.
#[derive(Debug)]
pub struct Parent<R = ChildOf>(PhantomData<fn() -> R>);

/// Matches entities that match any term of a tuple, and yields an `Option` for each term.
#[derive(Debug)]
pub struct Or<Terms>(PhantomData<fn() -> Terms>);

/// Matches what both `Q` and `F` match, and yields `Q`'s item alone.
#[derive(Debug)]
pub struct Filtered<Q, F>(PhantomData<fn() -> (Q, F)>);

macro_rules! impl_presence_term {
    ($Term:ident, required: $required:literal, $Item:ty, |$present:ident| $item:expr) => {
        impl<T: Component> ReadsOnly for $Term<T> {}

        impl<T: Component> Fetch for $Term<T> {
            type Item<'a> = $Item;
            type State<'w> = Cursor<'w>;
            const NEEDS_A_ROW: bool = $required;

            #[inline]
            fn visit_access(visit: &mut impl FnMut(Access)) {
                visit(Access::new(Source::component::<T>(), AccessMode::Presence));
            }

            #[inline]
            unsafe fn borrow(store: &Store) -> Cursor<'_> {
                Cursor::new(store.table.component::<T>())
            }

            #[inline]
            fn visit_required<'w>(cursor: &mut Self::State<'w>, visit: &mut impl FnMut(&mut Cursor<'w>)) {
                if $required {
                    visit(cursor);
                }
            }

            #[inline(always)]
            unsafe fn fetch<'a, 'w: 'a, const DENSE: bool, const TRACK: bool>(
                cursor: &Self::State<'w>,
                entity: Entity,
                position: usize,
            ) -> Option<Self::Item<'a>> {
                let $present = $required && DENSE || cursor.row::<false>(entity, position).is_some();
                $item
            }
        }
    };
}

impl_presence_term!(With, required: true, (), |present| present.then_some(()));
impl_presence_term!(Without, required: false, (), |present| (!present).then_some(()));
impl_presence_term!(Has, required: false, bool, |present| Some(present));

impl<R: Relation> ReadsOnly for Parent<R> {}

impl<R: Relation> Fetch for Parent<R> {
    type Item<'a> = Entity;
    type State<'w> = (Cursor<'w>, &'w [Entity]);
    const NEEDS_A_ROW: bool = true;

    fn visit_access(visit: &mut impl FnMut(Access)) {
        visit(Access::new(Source::relation::<R>(), AccessMode::Read));
    }

    #[inline]
    unsafe fn borrow(store: &Store) -> Self::State<'_> {
        let cursor = Cursor::new(store.table.get(Source::relation::<R>()));
        (cursor, cursor.column.map_or(&[], |column| column.values().items()))
    }

    #[inline]
    fn visit_required<'w>((cursor, _): &mut Self::State<'w>, visit: &mut impl FnMut(&mut Cursor<'w>)) {
        visit(cursor);
    }

    #[inline(always)]
    unsafe fn fetch<'a, 'w: 'a, const DENSE: bool, const TRACK: bool>(
        (cursor, parents): &Self::State<'w>,
        entity: Entity,
        position: usize,
    ) -> Option<Self::Item<'a>> {
        Some(parents[cursor.row::<DENSE>(entity, position)?])
    }
}

impl<Q: ReadsOnly> ReadsOnly for Option<Q> {}

impl<Q: Fetch> Fetch for Option<Q> {
    type Item<'a> = Option<Q::Item<'a>>;
    type State<'w> = Q::State<'w>;
    const NEEDS_A_ROW: bool = false;

    #[inline]
    fn visit_access(visit: &mut impl FnMut(Access)) {
        Q::visit_access(visit);
    }

    #[inline]
    unsafe fn borrow(store: &Store) -> Self::State<'_> {
        // SAFETY: the access is `Q`'s.
        unsafe { Q::borrow(store) }
    }

    #[inline]
    fn is_tracked(state: &Self::State<'_>) -> bool {
        Q::is_tracked(state)
    }

    fn visit_writing(state: &mut Self::State<'_>, visitor: &mut impl VisitWriting) {
        Q::visit_writing(state, visitor);
    }

    #[inline(always)]
    unsafe fn fetch<'a, 'w: 'a, const DENSE: bool, const TRACK: bool>(
        state: &Self::State<'w>,
        entity: Entity,
        position: usize,
    ) -> Option<Self::Item<'a>> {
        // SAFETY: `Q`'s cursors are not required, so none is aligned and each is searched.
        Some(unsafe { Q::fetch::<false, TRACK>(state, entity, position) })
    }
}

impl<Q: ReadsOnly, F: ReadsOnly> ReadsOnly for Filtered<Q, F> {}

impl<Q: Fetch, F: Fetch> Fetch for Filtered<Q, F> {
    type Item<'a> = Q::Item<'a>;
    type State<'w> = <(Q, F) as Fetch>::State<'w>;
    const NEEDS_A_ROW: bool = <(Q, F)>::NEEDS_A_ROW;

    #[inline]
    fn visit_access(visit: &mut impl FnMut(Access)) {
        <(Q, F)>::visit_access(visit);
    }

    #[inline]
    unsafe fn borrow(store: &Store) -> Self::State<'_> {
        // SAFETY: the access is the pair's.
        unsafe { <(Q, F)>::borrow(store) }
    }

    #[inline]
    fn visit_required<'w>(state: &mut Self::State<'w>, visit: &mut impl FnMut(&mut Cursor<'w>)) {
        <(Q, F)>::visit_required(state, visit);
    }

    #[inline]
    fn prefetch(state: &Self::State<'_>, entity: Entity) {
        Q::prefetch(&state.0, entity);
    }

    #[inline]
    fn is_tracked(state: &Self::State<'_>) -> bool {
        <(Q, F)>::is_tracked(state)
    }

    fn visit_writing(state: &mut Self::State<'_>, visitor: &mut impl VisitWriting) {
        <(Q, F)>::visit_writing(state, visitor);
    }

    #[inline]
    unsafe fn narrow<'w, R>(state: Self::State<'w>, rows: Range<usize>, walk: impl FnOnce(Self::State<'w>) -> R) -> R {
        // SAFETY: the required columns are the pair's.
        unsafe { <(Q, F)>::narrow(state, rows, walk) }
    }

    #[inline(always)]
    unsafe fn fetch<'a, 'w: 'a, const DENSE: bool, const TRACK: bool>(
        state: &Self::State<'w>,
        entity: Entity,
        position: usize,
    ) -> Option<Self::Item<'a>> {
        // SAFETY: the cursors are the pair's.
        unsafe { <(Q, F)>::fetch::<DENSE, TRACK>(state, entity, position) }.map(|(item, _)| item)
    }
}
