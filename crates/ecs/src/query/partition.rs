#![allow(unsafe_code, reason = "lends the rows of one borrow through two queries, each row through one")]

use std::marker::PhantomData;

use super::plan::Cursor;
use super::term::{Fetch, ReadsOnly, VisitWriting};
use super::{Access, Query, Term, With, Without};
use crate::entity::Entity;
use crate::storage::Component;
use crate::store::Store;

/// One side of a [partition](Query::partition): matches what both `Q` and `F` match, and yields `Q`'s item.
#[derive(Debug)]
pub struct Side<Q, F>(PhantomData<fn() -> (Q, F)>);

impl<'w, Q: Term> Query<'w, Q> {
    /// Two queries: of the matches that have `T`, and of those that lack it. No entity is in both, so both can
    /// write the same component at once. A side can be partitioned again.
    ///
    /// ```
    /// use mirrorset_ecs::World;
    ///
    /// struct Health(u32);
    /// struct Vampire;
    ///
    /// let mut world = World::new();
    /// let count = world.spawn((Health(1), Vampire));
    /// world.spawn_batch([(Health(9),), (Health(9),)]);
    ///
    /// let (vampires, mut victims) = world.query_mut::<&mut Health>().partition::<Vampire>();
    /// for mut vampire in vampires {
    ///     for mut victim in &mut victims {
    ///         victim.0 -= 2;
    ///         vampire.0 += 2;
    ///     }
    /// }
    /// assert_eq!(world.get::<Health>(count).unwrap().0, 5);
    /// ```
    #[expect(clippy::type_complexity, reason = "an alias would hide what the two sides are")]
    pub fn partition<T: Component>(self) -> (Query<'w, Side<Q, With<T>>>, Query<'w, Side<Q, Without<T>>>) {
        let Self { store, state } = self;
        // SAFETY: the filters touch no values. They let each entity's item through one side only, and `T`
        // cannot come or go while the store is borrowed.
        let (with, without) = unsafe { (With::<T>::borrow(store), Without::<T>::borrow(store)) };
        (Query { store, state: (with, state) }, Query { store, state: (without, state) })
    }
}

impl<Q: ReadsOnly, F: ReadsOnly> ReadsOnly for Side<Q, F> {}

// Unlike `Filtered`, this must never refer to a row that `F` refuses, since the other side may have lent it.
// So `F` is tried first, and there is no `narrow`, which would claim a whole run of rows.
impl<Q: Fetch, F: Fetch> Fetch for Side<Q, F> {
    type Item<'a> = Q::Item<'a>;
    type State<'w> = <(F, Q) as Fetch>::State<'w>;
    const NEEDS_A_ROW: bool = <(F, Q)>::NEEDS_A_ROW;

    #[inline]
    fn visit_access(visit: &mut impl FnMut(Access)) {
        <(F, Q)>::visit_access(visit);
    }

    #[inline]
    unsafe fn borrow(store: &Store) -> Self::State<'_> {
        // SAFETY: the access is the pair's.
        unsafe { <(F, Q)>::borrow(store) }
    }

    #[inline]
    fn visit_required<'w>(state: &mut Self::State<'w>, visit: &mut impl FnMut(&mut Cursor<'w>)) {
        <(F, Q)>::visit_required(state, visit);
    }

    #[inline]
    fn is_tracked(state: &Self::State<'_>) -> bool {
        <(F, Q)>::is_tracked(state)
    }

    fn visit_writing(state: &mut Self::State<'_>, visitor: &mut impl VisitWriting) {
        <(F, Q)>::visit_writing(state, visitor);
    }

    #[inline(always)]
    unsafe fn fetch<'a, 'w: 'a, const DENSE: bool, const TRACK: bool>(
        state: &Self::State<'w>,
        entity: Entity,
        position: usize,
    ) -> Option<Self::Item<'a>> {
        // SAFETY: the cursors are the pair's, and a tuple stops at the first term that does not match.
        unsafe { <(F, Q)>::fetch::<DENSE, TRACK>(state, entity, position) }.map(|(_, item)| item)
    }
}
