#![allow(unsafe_code, reason = "passes the contract of `Fetch` on to each term of a tuple")]

use std::ops::Range;

use super::plan::Cursor;
use super::term::{Fetch, FetchSlices, ReadsOnly, VisitWriting};
use super::{Access, Or};
use crate::entity::Entity;
use crate::store::Store;
use crate::tuples::for_each_tuple;

macro_rules! impl_tuple_terms {
    ($($Q:ident $field:tt),+) => {
        impl<$($Q: ReadsOnly),+> ReadsOnly for ($($Q,)+) {}

        impl<$($Q: Fetch),+> Fetch for ($($Q,)+) {
            type Item<'a> = ($($Q::Item<'a>,)+);
            type State<'w> = ($($Q::State<'w>,)+);
            const NEEDS_A_ROW: bool = $($Q::NEEDS_A_ROW)||+;

            #[inline]
            fn visit_access(visit: &mut impl FnMut(Access)) {
                $($Q::visit_access(visit);)+
            }

            #[inline]
            unsafe fn borrow(store: &Store) -> Self::State<'_> {
                // SAFETY: the tuple's access is that of all its terms.
                unsafe { ($($Q::borrow(store),)+) }
            }

            #[inline]
            fn visit_required<'w>(state: &mut Self::State<'w>, visit: &mut impl FnMut(&mut Cursor<'w>)) {
                $($Q::visit_required(&mut state.$field, visit);)+
            }

            #[inline]
            fn prefetch(state: &Self::State<'_>, entity: Entity) {
                $($Q::prefetch(&state.$field, entity);)+
            }

            #[inline]
            fn is_tracked(state: &Self::State<'_>) -> bool {
                $($Q::is_tracked(&state.$field))||+
            }

            fn visit_writing(state: &mut Self::State<'_>, visitor: &mut impl VisitWriting) {
                $($Q::visit_writing(&mut state.$field, visitor);)+
            }

            #[inline]
            unsafe fn narrow<'w, R>(state: Self::State<'w>, rows: Range<usize>, walk: impl FnOnce(Self::State<'w>) -> R) -> R {
                // The closures move, since the optimiser loses track of a pointer that is stored in a caller's frame.
                $(let rows_of_term = rows.clone();
                let walk = move |state: Self::State<'w>| {
                    let walk = move |narrowed| {
                        let mut state = state;
                        state.$field = narrowed;
                        walk(state)
                    };
                    // SAFETY: the tuple's required columns are those of all its terms.
                    unsafe { $Q::narrow(state.$field, rows_of_term, walk) }
                };)+
                walk(state)
            }

            #[inline(always)]
            unsafe fn fetch<'a, 'w: 'a, const DENSE: bool, const TRACK: bool>(
                state: &Self::State<'w>,
                entity: Entity,
                position: usize,
            ) -> Option<Self::Item<'a>> {
                // SAFETY: the tuple's cursors are those of all its terms.
                unsafe { Some(($($Q::fetch::<DENSE, TRACK>(&state.$field, entity, position)?,)+)) }
            }
        }

        impl<$($Q: FetchSlices),+> FetchSlices for ($($Q,)+) {
            type Slices<'a> = ($($Q::Slices<'a>,)+);

            #[inline]
            unsafe fn slices<'w>(state: &Self::State<'w>, entities: &'w [Entity]) -> Self::Slices<'w> {
                // SAFETY: the tuple's required columns are those of all its terms.
                unsafe { ($($Q::slices(&state.$field, entities),)+) }
            }
        }

        impl<$($Q: ReadsOnly),+> ReadsOnly for Or<($($Q,)+)> {}

        impl<$($Q: Fetch),+> Fetch for Or<($($Q,)+)> {
            type Item<'a> = ($(Option<$Q::Item<'a>>,)+);
            type State<'w> = ($($Q::State<'w>,)+);
            const NEEDS_A_ROW: bool = $($Q::NEEDS_A_ROW)&&+;

            #[inline]
            fn visit_access(visit: &mut impl FnMut(Access)) {
                <($($Q,)+)>::visit_access(visit);
            }

            #[inline]
            unsafe fn borrow(store: &Store) -> Self::State<'_> {
                // SAFETY: the access is the tuple's.
                unsafe { <($($Q,)+)>::borrow(store) }
            }

            #[inline]
            fn is_tracked(state: &Self::State<'_>) -> bool {
                <($($Q,)+)>::is_tracked(state)
            }

            fn visit_writing(state: &mut Self::State<'_>, visitor: &mut impl VisitWriting) {
                <($($Q,)+)>::visit_writing(state, visitor);
            }

            #[inline(always)]
            unsafe fn fetch<'a, 'w: 'a, const DENSE: bool, const TRACK: bool>(
                state: &Self::State<'w>,
                entity: Entity,
                position: usize,
            ) -> Option<Self::Item<'a>> {
                // SAFETY: no cursor is required, so none is aligned and each is searched.
                let items = unsafe { ($($Q::fetch::<false, TRACK>(&state.$field, entity, position),)+) };
                ($(items.$field.is_some())||+).then_some(items)
            }
        }
    };
}

for_each_tuple!(impl_tuple_terms);
