//! Tuples of components that are added together.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::thread::Result;

use crate::entity::Entity;
use crate::storage::{Component, Source};
use crate::store::Store;
use crate::tuples::for_each_tuple;

/// A tuple of up to 12 components. Where a type appears twice, the later value wins.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a tuple of components",
    note = "write one component as `(component,)`; each must be `Send + Sync + 'static`"
)]
pub trait Bundle: Unpack + Send + Sync + 'static {}

/// Seals [`Bundle`], and hides how one is stored.
pub trait Unpack: Sized {
    /// The position of each element's column.
    type Columns: AsRef<[usize]> + Copy;

    fn columns(store: &mut Store) -> Self::Columns;

    fn put(self, store: &mut Store, columns: Self::Columns, entity: Entity);

    /// Appends the values of each bundle to its distinct columns, without owners. Returns how many
    /// there were, and the iterator's panic if it ended in one.
    fn append(store: &mut Store, columns: Self::Columns, bundles: impl Iterator<Item = Self>) -> (usize, Result<()>);
}

impl Bundle for () {}

impl Unpack for () {
    type Columns = [usize; 0];

    fn columns(_: &mut Store) -> Self::Columns {
        []
    }

    fn put(self, _: &mut Store, _: Self::Columns, _: Entity) {}

    fn append(_: &mut Store, _: Self::Columns, bundles: impl Iterator<Item = Self>) -> (usize, Result<()>) {
        let mut count = 0;
        let outcome = catch_unwind(AssertUnwindSafe(|| bundles.for_each(|()| count += 1)));
        (count, outcome)
    }
}

macro_rules! impl_bundle {
    ($($T:ident $field:tt),+) => {
        impl<$($T: Component),+> Bundle for ($($T,)+) {}

        impl<$($T: Component),+> Unpack for ($($T,)+) {
            type Columns = [usize; [$($field),+].len()];

            #[inline]
            fn columns(store: &mut Store) -> Self::Columns {
                [$(store.table.position_or_add(Source::component::<$T>())),+]
            }

            #[inline]
            fn put(self, store: &mut Store, columns: Self::Columns, entity: Entity) {
                // Replaced values drop together at the end, so a panicking `Drop` splits no bundle.
                let _replaced = ($(store.put(columns[$field], entity, self.$field),)+);
            }

            #[inline]
            #[expect(non_snake_case, reason = "each column is named after its type parameter")]
            fn append(store: &mut Store, columns: Self::Columns, bundles: impl Iterator<Item = Self>) -> (usize, Result<()>) {
                let [$($T),+] = store.table.columns.get_disjoint_mut(columns).expect("the columns are distinct");
                $(let $T = $T.parts_mut::<$T>().1.items_untracked();)+
                // A tuple of owned vectors is extended without a capacity check for each value.
                let mut lent = ($(std::mem::take($T),)+);
                let before = lent.0.len();
                let outcome = catch_unwind(AssertUnwindSafe(|| lent.extend(bundles)));
                let count = lent.0.len() - before;
                $(*$T = lent.$field;)+
                (count, outcome)
            }
        }
    };
}

for_each_tuple!(impl_bundle);
