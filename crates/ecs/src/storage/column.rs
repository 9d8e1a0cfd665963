#![allow(unsafe_code, reason = "erases a column's type, and lends disjoint columns mutably")]

use std::any::TypeId;
use std::cell::UnsafeCell;

use super::values::AnyValues;
use super::{Component, Source, Values};
use crate::cache::prefetch;
use crate::entity::Entity;
use crate::rows::Rows;

/// [`Values`] of a type that is known at run time only.
pub(super) struct Cells {
    value_type: TypeId,
    values: Box<UnsafeCell<dyn AnyValues + Send + Sync>>,
}

// SAFETY: the values are `Sync`. The only way to change them through a shared reference is
// `Column::values_unchecked_mut`, whose caller guarantees that nothing else is using them.
unsafe impl Sync for Cells {}

impl Cells {
    pub(super) fn new<T: Component>() -> Self {
        Self { value_type: TypeId::of::<T>(), values: Box::new(UnsafeCell::new(Values::<T>::default())) }
    }

    #[inline]
    fn typed<T: Component>(&self) -> *mut Values<T> {
        assert!(self.value_type == TypeId::of::<T>(), "a column holds the type that its source names");
        self.values.get().cast()
    }
}

/// One sparse set. It has exactly as many values as rows, in the same order.
///
/// The rows stand apart from the values so that a filter can read them while the values are lent.
pub(crate) struct Column {
    pub(crate) source: Source,
    pub(crate) rows: Rows,
    /// The group that owns this column's order.
    pub(crate) group: Option<usize>,
    cells: Cells,
}

impl Column {
    pub(super) fn new(source: Source) -> Self {
        Self { source, rows: Rows::default(), group: None, cells: (source.new_cells)() }
    }

    #[inline]
    pub(super) fn holds<T: Component>(&self) -> bool {
        self.cells.value_type == TypeId::of::<T>()
    }

    #[inline]
    pub(crate) fn values<T: Component>(&self) -> &Values<T> {
        // SAFETY: `typed` checked the type, and a caller of `values_unchecked_mut` rules this call out.
        unsafe { &*self.cells.typed() }
    }

    #[inline]
    pub(crate) fn parts_mut<T: Component>(&mut self) -> (&mut Rows, &mut Values<T>) {
        // SAFETY: `typed` checked the type, and `self` is borrowed exclusively.
        (&mut self.rows, unsafe { &mut *self.cells.typed() })
    }

    /// # Safety
    ///
    /// Nothing else may use this column's values while the result lives.
    #[inline]
    #[expect(clippy::mut_from_ref, reason = "the caller proves that access is exclusive")]
    pub(crate) unsafe fn values_unchecked_mut<T: Component>(&self) -> &mut Values<T> {
        // SAFETY: `typed` checked the type, and the caller guarantees exclusive access.
        unsafe { &mut *self.cells.typed() }
    }

    pub(crate) fn any_values(&self) -> &dyn AnyValues {
        // SAFETY: a caller of `values_unchecked_mut` rules this call out.
        unsafe { &*self.cells.values.get() }
    }

    #[inline]
    pub(crate) fn any_parts_mut(&mut self) -> (&mut Rows, &mut dyn AnyValues) {
        (&mut self.rows, self.cells.values.get_mut())
    }

    #[inline]
    pub(crate) fn get<T: Component>(&self, entity: Entity) -> Option<&T> {
        self.values().items().get(self.rows.find(entity)?)
    }

    /// Starts to fetch an entity's row.
    #[inline]
    pub(crate) fn prefetch(&self, entity: Entity) {
        if let Some(row) = self.rows.find(entity) {
            prefetch(&self.rows.owners()[row]);
            self.any_values().prefetch(row);
        }
    }

    pub(super) fn swap(&mut self, a: usize, b: usize) {
        if a != b {
            let (rows, values) = self.any_parts_mut();
            rows.swap(a, b);
            values.swap(a, b);
        }
    }
}
