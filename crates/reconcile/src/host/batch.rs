//! Values of properties that a host has reported one after another.
//!
//! A view takes them together, so that their cache misses overlap, and those of one property reach a binding in one call.

use std::any::{Any, TypeId};
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::{AnyData, NodeId, Property, PushId, Receiver};
use crate::collections::BATCH;

/// Each report searches the batch's columns, so a batch ends at this many.
const MAX_COLUMNS: usize = 8;

/// What the reports of a batch have in common.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Provenance {
    /// The value is what the host stored for the view's write, and no change of its own.
    pub(crate) is_echo: bool,
    /// `None` if the host had applied every push.
    pub(crate) as_of: Option<PushId>,
}

/// Where in a batch a report's value is.
#[derive(Clone, Copy)]
pub(crate) struct ValueSlot {
    pub(crate) column: u16,
    pub(crate) index: u16,
}

/// One property's values.
struct Column<P: Property> {
    key: P,
    values: Vec<P::Value>,
}

trait AnyColumn: Any {
    fn key(&self) -> &dyn AnyData;
    fn clear(&mut self);
}

impl<P: Property> AnyColumn for Column<P> {
    fn key(&self) -> &dyn AnyData {
        &self.key
    }

    fn clear(&mut self) {
        self.values.clear();
    }
}

#[derive(Default)]
pub(crate) struct ValueBatch {
    reports: Vec<(NodeId, ValueSlot)>,
    provenance: Provenance,
    /// Each with the type of its key. The first `used` are this batch's, and the others are kept for their memory.
    columns: Vec<(TypeId, Box<dyn AnyColumn>)>,
    used: usize,
}

impl ValueBatch {
    /// In order of arrival.
    #[inline]
    pub(crate) fn reports(&self) -> &[(NodeId, ValueSlot)] {
        &self.reports
    }

    #[inline]
    pub(crate) fn provenance(&self) -> Provenance {
        self.provenance
    }

    pub(crate) fn key(&self, slot: ValueSlot) -> &dyn AnyData {
        self.columns[usize::from(slot.column)].1.key()
    }

    /// The column that has a slot, if it is this property's.
    #[inline]
    pub(crate) fn values_of<P: Property>(&self, key: &P, slot: ValueSlot) -> Option<&[P::Value]> {
        let (_, column) = Some(&self.columns[usize::from(slot.column)]).filter(|it| it.0 == TypeId::of::<P>())?;
        let column = (&**column as &dyn Any).downcast_ref::<Column<P>>()?;
        (column.key == *key).then_some(&column.values)
    }

    /// Adds a report. If that needs a batch of its own, the earlier ones are delivered first.
    #[inline(always)]
    pub(super) fn add<P: Property>(
        &mut self,
        receiver: &mut dyn Receiver,
        (node, key, value): (NodeId, &P, &P::Value),
        provenance: Provenance,
    ) {
        if self.reports.len() == BATCH || self.used == MAX_COLUMNS || self.provenance != provenance {
            self.deliver_to(receiver);
            self.provenance = provenance;
        }
        catch_unwind(AssertUnwindSafe(|| self.push(node, key, value))).unwrap_or_else(|panic| receiver.hold(panic));
    }

    /// Passes on the reports, if there are any, and leaves the batch empty.
    pub(crate) fn deliver_to(&mut self, receiver: &mut dyn Receiver) {
        if !self.reports.is_empty() {
            receiver.receive_values(self);
            self.reports.clear();
        }
        for (_, column) in &mut self.columns[..std::mem::take(&mut self.used)] {
            catch_unwind(AssertUnwindSafe(|| column.clear())).unwrap_or_else(|panic| receiver.hold(panic));
        }
    }

    #[inline(always)]
    fn push<P: Property>(&mut self, node: NodeId, key: &P, value: &P::Value) {
        let mut used = self.columns[..self.used].iter_mut().enumerate();
        let known = used.find_map(|(position, it)| Some((position, downcast::<P>(it).filter(|it| it.key == *key)?)));
        let (position, column) = match known {
            Some(known) => known,
            None => self.add_column(key),
        };
        let slot = ValueSlot { column: position as u16, index: column.values.len() as u16 };
        column.values.push(value.clone());
        self.reports.push((node, slot));
    }

    #[inline(never)]
    fn add_column<P: Property>(&mut self, key: &P) -> (usize, &mut Column<P>) {
        let position = self.used;
        let spare = (position..self.columns.len()).find(|&spare| self.columns[spare].0 == TypeId::of::<P>());
        let spare = spare.unwrap_or_else(|| {
            self.columns.push((TypeId::of::<P>(), Box::new(Column { key: key.clone(), values: Vec::new() })));
            self.columns.len() - 1
        });
        self.columns.swap(position, spare);
        let column = downcast::<P>(&mut self.columns[position]).expect("it was chosen by its type");
        if column.key != *key {
            column.key = key.clone();
        }
        self.used += 1;
        (position, column)
    }
}

#[inline]
fn downcast<P: Property>((key_type, column): &mut (TypeId, Box<dyn AnyColumn>)) -> Option<&mut Column<P>> {
    (*key_type == TypeId::of::<P>()).then(|| (&mut **column as &mut dyn Any).downcast_mut())?
}
