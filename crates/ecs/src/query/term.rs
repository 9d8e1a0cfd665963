#![allow(unsafe_code, reason = "declares the contract under which terms lend rows")]

use std::ops::Range;

use super::Access;
use super::component::Writing;
use super::plan::Cursor;
use crate::entity::Entity;
use crate::storage::Component;
use crate::store::Store;

/// Something that a query can ask for.
///
/// | Term | Matches an entity that | Yields |
/// |---|---|---|
/// | `Entity` | is alive | its id |
/// | `&T` | has `T` | `&T` |
/// | `&mut T` | has `T` | [`Mut<T>`](crate::Mut) |
/// | `Option<Q>` | is alive | `Q`'s item, if it matches |
/// | [`With<T>`](crate::With), [`Without<T>`](crate::Without) | has `T`, lacks `T` | `()` |
/// | [`Has<T>`](crate::Has) | is alive | whether it has `T` |
/// | [`Parent<R>`](crate::Parent) | has a parent in `R` | the parent |
/// | [`Or<(A, B, ..)>`](crate::Or) | matches any | an `Option` for each |
/// | `(A, B, ..)` | matches all | a tuple |
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a query term",
    note = "ask for a component as `&T` or `&mut T`, or filter with `With<T>` or `Without<T>`"
)]
pub trait Term: Fetch {}

impl<Q: Fetch> Term for Q {}

/// A [`Term`] that writes nothing, and so needs only a shared world.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a read-only query term",
    note = "read a component as `&T`; to write one, use `query_mut`"
)]
pub trait ReadOnlyTerm: Term + ReadsOnly {}

impl<Q: ReadsOnly> ReadOnlyTerm for Q {}

/// A [`Term`] that can yield all its rows at once: `Entity`, `&T`, `&mut T`, and tuples of those.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be read as slices",
    note = "only `Entity`, `&T`, `&mut T` and tuples of them can"
)]
pub trait SliceTerm: Term + FetchSlices {}

impl<Q: FetchSlices> SliceTerm for Q {}

/// Seals [`Term`], and hides how one is fetched.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a query term",
    note = "ask for a component as `&T` or `&mut T`, or filter with `With<T>` or `Without<T>`"
)]
pub trait Fetch {
    /// What the term yields for one entity.
    type Item<'a>;
    /// The borrowed columns.
    type State<'w>: Copy;
    /// Whether a match implies a row in some column, and so a living entity.
    const NEEDS_A_ROW: bool;

    /// Must name every column whose values `borrow` touches.
    fn visit_access(visit: &mut impl FnMut(Access));

    /// # Safety
    ///
    /// For `'w`, nothing may use the store in a way that conflicts with this term's access.
    unsafe fn borrow(store: &Store) -> Self::State<'_>;

    /// Visits the columns in which every match has a row.
    fn visit_required<'w>(_state: &mut Self::State<'w>, _visit: &mut impl FnMut(&mut Cursor<'w>)) {}

    /// Starts to fetch an entity's values, and touches none.
    fn prefetch(_state: &Self::State<'_>, _entity: Entity) {}

    /// Whether any column that it writes has a reader.
    fn is_tracked(_state: &Self::State<'_>) -> bool {
        false
    }

    /// Must visit every column that it writes, always in the same order.
    fn visit_writing(_state: &mut Self::State<'_>, _visitor: &mut impl VisitWriting) {}

    /// Calls `walk` with a state that reaches only `rows` of the required columns that it writes. The
    /// optimiser then knows that those overlap nothing else, and may work on several rows at once.
    ///
    /// # Safety
    ///
    /// Every required column has these rows, and no item of them lives. `walk` fetches no others.
    #[inline]
    unsafe fn narrow<'w, R>(state: Self::State<'w>, _rows: Range<usize>, walk: impl FnOnce(Self::State<'w>) -> R) -> R {
        walk(state)
    }

    /// The item of the candidate at `position`, if it matches. An aligned column, and with `DENSE`
    /// any required one, is not searched, and its journal must expect the row. Without `TRACK`, writes are not noted.
    ///
    /// # Safety
    ///
    /// Every aligned cursor, and with `DENSE` every required one, has `entity` in row `position`.
    /// Unless the term is read-only, no other item or slice of `entity` lives during `'a`.
    unsafe fn fetch<'a, 'w: 'a, const DENSE: bool, const TRACK: bool>(
        state: &Self::State<'w>,
        entity: Entity,
        position: usize,
    ) -> Option<Self::Item<'a>>;
}

/// A closure over written columns of any type.
pub trait VisitWriting {
    /// Visits one column.
    fn visit<T: Component>(&mut self, writing: &mut Writing<'_, T>);
}

/// Seals [`ReadOnlyTerm`]: shared queries are sound only because no term that writes has it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a read-only query term",
    note = "read a component as `&T`; to write one, use `query_mut`"
)]
pub trait ReadsOnly: Fetch {}

/// Seals [`SliceTerm`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be read as slices",
    note = "only `Entity`, `&T`, `&mut T` and tuples of them can"
)]
pub trait FetchSlices: Fetch {
    /// What the term yields for all its matches.
    type Slices<'a>;

    /// # Safety
    ///
    /// Every required column starts with the rows of `entities`. Unless the term is read-only, no
    /// other item or slice lives during `'w`.
    unsafe fn slices<'w>(state: &Self::State<'w>, entities: &'w [Entity]) -> Self::Slices<'w>;
}
