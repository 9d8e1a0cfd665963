//! Tuples of components that are added together.

use crate::entity::Entity;
use crate::panics::DeferredPanic;
use crate::storage::Component;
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

    /// Appends the values of each bundle to its distinct columns, without owners. Returns their
    /// tags, and the iterator's panic if it ended in one.
    fn append<Tag>(
        store: &mut Store,
        columns: Self::Columns,
        bundles: impl Iterator<Item = (Tag, Self)>,
    ) -> (Vec<Tag>, DeferredPanic);

    /// Takes back the last bundle that was appended, while it has no owner.
    fn take_appended(store: &mut Store, columns: Self::Columns) -> Self;
}

impl Bundle for () {}

impl Unpack for () {
    type Columns = [usize; 0];

    fn columns(_: &mut Store) -> Self::Columns {
        []
    }

    fn put(self, _: &mut Store, _: Self::Columns, _: Entity) {}

    fn append<Tag>(
        _: &mut Store,
        _: Self::Columns,
        bundles: impl Iterator<Item = (Tag, Self)>,
    ) -> (Vec<Tag>, DeferredPanic) {
        let (mut tags, mut panic) = (Vec::new(), DeferredPanic::default());
        panic.run(|| tags.extend(bundles.map(|(tag, ())| tag)));
        (tags, panic)
    }

    fn take_appended(_: &mut Store, _: Self::Columns) {}
}

macro_rules! impl_bundle {
    ($($T:ident $field:tt),+) => {
        impl<$($T: Component),+> Bundle for ($($T,)+) {}

        impl<$($T: Component),+> Unpack for ($($T,)+) {
            type Columns = [usize; [$($field),+].len()];

            #[inline]
            fn columns(store: &mut Store) -> Self::Columns {
                [$(store.table.component_position_or_add::<$T>()),+]
            }

            #[inline]
            fn put(self, store: &mut Store, columns: Self::Columns, entity: Entity) {
                // Replaced values drop at the end, so a panicking `Drop` splits no bundle.
                let replaced = ($(store.put(columns[$field], entity, self.$field),)+);
                let mut panic = DeferredPanic::default();
                $(panic.discard(replaced.$field);)+
                panic.resume();
            }

            #[inline]
            #[expect(non_snake_case, reason = "each column is named after its type parameter")]
            fn append<Tag>(
                store: &mut Store,
                columns: Self::Columns,
                bundles: impl Iterator<Item = (Tag, Self)>,
            ) -> (Vec<Tag>, DeferredPanic) {
                let [$($T),+] = store.table.columns.get_disjoint_mut(columns).expect("the columns are distinct");
                $(let $T = $T.parts_mut::<$T>().1.items_untracked();)+
                // A tuple of owned vectors is extended without a capacity check for each value.
                let mut lent = (Vec::new(), ($(std::mem::take($T),)+));
                let mut panic = DeferredPanic::default();
                panic.run(|| lent.extend(bundles));
                $(*$T = lent.1.$field;)+
                (lent.0, panic)
            }

            fn take_appended(store: &mut Store, columns: Self::Columns) -> Self {
                let all = &mut store.table.columns;
                ($(all[columns[$field]].parts_mut::<$T>().1.items_untracked().pop().expect("it was appended"),)+)
            }
        }
    };
}

for_each_tuple!(impl_bundle);
