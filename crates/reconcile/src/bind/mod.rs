//! Everything that a template says about its nodes' properties and listeners.

mod baselines;
mod fixed;
mod one_way;
mod output;
mod pass;
mod policy;
mod property_set;
mod reference;
mod set;
#[cfg(feature = "transform")]
mod transform;
mod two_way;
#[cfg(feature = "transform")]
mod world_reports;
#[cfg(feature = "transform")]
mod world_space;
mod writable;

use std::any::Any;
use std::fmt::Debug;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

pub(crate) use fixed::{constant, listener};
use mirrorset_ecs::{Entity, World};
pub(crate) use one_way::one_way;
use output::Writer;
use pass::Pass;
pub use policy::{Conflict, IntoVerdict, Verdict};
pub(crate) use property_set::property_set;
pub use reference::NodeRef;
pub(crate) use reference::{reference, reference_set};
pub(crate) use set::Bindings;
#[cfg(feature = "transform")]
pub use transform::TransformPart;
pub(crate) use two_way::{Accessors, two_way};
#[cfg(feature = "transform")]
pub(crate) use world_space::world_space;
pub(crate) use writable::{InItem, InLocalState, InResource, Linked, OnEntity, Writable};

use crate::collections::{Row, RowSet};
use crate::graph::{Dependencies, DependentId, Graph};
use crate::host::{AnyData, Host, Property, ValueBatch, ValueSlot};
use crate::outcome::Log;
use crate::tree::{Position, Table, Tree};

/// One binding of one part of a plan, with what it last sent for each row.
pub(crate) trait Binding<H: Host> {
    /// Brings the host up to date for the rows that are due: one dynamic call for the whole batch.
    fn update(&mut self, pass: Pass<'_, H>);

    /// These rows' nodes are gone. The next ones start from the host's defaults.
    fn forget(&mut self, rows: &RowSet);

    /// Frees what it keeps for all but the first rows.
    fn trim(&mut self, _rows: usize) {}

    /// Whether it takes the host's changes to this property.
    fn hears(&self, _key: &dyn AnyData) -> bool {
        false
    }

    /// Starts to fetch what it will need for reports about these nodes.
    fn prefetch(&self, _recipients: &[Recipient], _world: &World, _table: &Table) {}

    /// Hears of one property of its nodes, which need not be its own.
    fn receive(&mut self, _reading: &Reading<'_>, _inbound: &mut Inbound<'_>) {}

    /// A place for its reports to wait, if they cannot be written one by one. A view keeps the first.
    fn deferral(&self) -> Option<Box<dyn Deferral>> {
        None
    }

    /// Comes after [`Deferral::settle`].
    fn finish_pull(&mut self, _inbound: &mut Inbound<'_>) {}

    /// The key, if the host shows an edit of this row that the world does not hold as it stands.
    fn draft(&self, _row: Row) -> Option<&dyn Debug> {
        None
    }

    /// Makes the next visit to the row write the world's value, whatever the host is thought to hold.
    fn overrule(&mut self, _row: Row) {}
}

/// Holds back the reports of all a view's bindings that can be written only once a pull has heard everything.
pub(crate) trait Deferral: Any {
    fn begin_pull(&mut self);

    /// Comes before a binding that does not defer writes a report about an entity.
    fn before_report(&mut self, world: &World, entity: Entity);

    fn after_report(&mut self, world: &World, entity: Entity);

    /// Writes what was held back.
    fn settle(&mut self, world: &mut World);
}

/// Values that a host has reported, for nodes of one part of one plan.
#[derive(Clone, Copy)]
pub(crate) struct Reading<'a> {
    pub(crate) batch: &'a ValueBatch,
    pub(crate) recipients: &'a [Recipient],
    /// The host made them before it was shown a restore, which overrules them.
    pub(crate) is_outdated: bool,
}

impl<'a> Reading<'a> {
    /// The values, if they are this property's. All the recipients must have theirs in one column.
    #[inline]
    fn values_of<P: Property>(&self, key: &P) -> Option<&'a [P::Value]> {
        self.batch.values_of(key, self.recipients[0].slot)
    }
}

/// A node that a batch has a value for.
#[derive(Clone, Copy)]
pub(crate) struct Recipient {
    pub(crate) at: Position,
    pub(crate) slot: ValueSlot,
}

/// What a binding may use during a pull.
pub(crate) struct Inbound<'a> {
    world: &'a mut World,
    tree: &'a mut Tree,
    graph: &'a mut Graph,
    log: &'a mut Log,
    watcher: DependentId,
    deferral: Option<&'a mut dyn Deferral>,
    /// The pull's first panic.
    panic: &'a mut Option<Box<dyn Any + Send>>,
}

impl Inbound<'_> {
    /// Visits each node of a reading with its value. A panic costs only that report, since a host makes each only once.
    #[inline(always)]
    fn for_each<V>(&mut self, reading: &Reading<'_>, values: &[V], mut visit: impl FnMut(&mut Self, Position, &V)) {
        for &Recipient { at, slot } in reading.recipients {
            if let Err(panic) = catch_unwind(AssertUnwindSafe(|| visit(self, at, &values[usize::from(slot.index)]))) {
                self.panic.get_or_insert(panic);
            }
        }
    }

    /// Has the binding visit a row at the next push.
    #[inline]
    fn make_due(&mut self, row: Row) {
        self.graph[self.watcher].due.insert(row);
    }

    #[inline]
    fn note_write_back(&mut self, at: Position, key: &dyn Debug) {
        self.log.activity.write_backs += 1;
        if self.log.writers.is_some() {
            self.tree.note_writer(self.log, at, "the binding of", key);
        }
    }
}

/// A binding as a template holds it: a way to make one for each view.
pub(crate) struct BindingRecipe<H: Host> {
    /// The property or event that it owns, if it is just one.
    pub(crate) key: Option<Box<dyn AnyData>>,
    pub(crate) dependencies: Dependencies,
    /// False for a listener.
    pub(crate) is_property: bool,
    build: Box<dyn Fn() -> Box<dyn Binding<H>>>,
}

impl<H: Host> BindingRecipe<H> {
    /// `build` is given the shared, unchanging half of the binding.
    fn new<S: 'static, B: Binding<H> + 'static>(
        key: Option<&dyn AnyData>,
        dependencies: Dependencies,
        shared: S,
        build: impl Fn(Rc<S>) -> B + 'static,
    ) -> Self {
        let shared = Rc::new(shared);
        Self {
            key: key.map(AnyData::boxed),
            dependencies,
            is_property: true,
            build: Box::new(move || Box::new(build(shared.clone()))),
        }
    }
}
