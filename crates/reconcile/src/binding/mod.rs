//! Everything that a template says about one node's properties and listeners.

mod fixed;
mod one_way;
mod pass;
mod policy;
mod property_set;
mod reference;
#[cfg(feature = "transform")]
mod transform;
mod two_way;
#[cfg(feature = "transform")]
mod world_reports;
#[cfg(feature = "transform")]
mod world_space;

use std::any::Any;
use std::fmt::Debug;
use std::rc::Rc;

pub(crate) use fixed::{constant, listener};
use mirrorset_ecs::{Entity, World};
pub(crate) use one_way::one_way;
pub(crate) use pass::{Address, Pass, Site};
pub use policy::{Conflict, IntoVerdict, Verdict};
pub(crate) use property_set::property_set;
pub use reference::NodeRef;
pub(crate) use reference::{reference, reference_set};
#[cfg(feature = "transform")]
pub use transform::TransformPart;
pub(crate) use two_way::{Accessors, two_way};
#[cfg(feature = "transform")]
pub(crate) use world_space::world_space;

use crate::courier::Log;
use crate::host::{AnyData, Host, PushId};
use crate::stage::{Origin, Stage};
use crate::watch::{Dependencies, Tally};

/// One binding of one part of a block, with what it last sent for each row.
pub(crate) trait Binding<H: Host> {
    /// Brings the host up to date for the rows that are due: one dynamic call for the whole batch.
    fn update(&mut self, pass: Pass<'_, H>);

    /// These rows' nodes are gone. The next ones start from the host's defaults.
    fn forget(&mut self, rows: &[u32]);

    /// Whether it takes the host's changes to this property.
    fn hears(&self, _key: &dyn AnyData) -> bool {
        false
    }

    /// Hears of a property of its node, which need not be its own.
    fn receive(&mut self, _reading: Reading<'_>, _origin: Origin, _inbound: &mut Inbound<'_>) {}

    /// A place for its reports to wait, if they cannot be written one by one. A view keeps the first.
    fn deferral(&self) -> Option<Box<dyn Deferral>> {
        None
    }

    /// Comes after the last report of a pull that had any.
    fn finish_pull(&mut self, _inbound: &mut Inbound<'_>) {}

    /// The key, if the host shows an edit of this row that the world does not hold as it stands.
    fn draft(&self, _row: u32) -> Option<&dyn Debug> {
        None
    }

    /// Makes the next visit to the row write the world's value, whatever the host is thought to hold.
    fn overrule(&mut self, _row: u32) {}
}

/// Holds back the reports of all a view's bindings that can be written only once a pull has heard everything.
pub(crate) trait Deferral: Any {
    fn begin_pull(&mut self);

    /// Comes before the bindings hear any report about an entity, deferred or not.
    fn before_report(&mut self, world: &World, entity: Entity);

    fn after_report(&mut self, world: &World, entity: Entity);

    /// Writes what was held back. Comes before [`Binding::finish_pull`].
    fn settle(&mut self, world: &mut World);
}

/// A value that a host reported.
#[derive(Clone, Copy)]
pub(crate) struct Reading<'a> {
    pub(crate) key: &'a dyn AnyData,
    pub(crate) value: &'a dyn AnyData,
    /// It is what the host stored for our write, and no change of its own.
    pub(crate) is_echo: bool,
    /// The host made it before it was shown a restore, which overrules it.
    pub(crate) is_outdated: bool,
    pub(crate) as_of: Option<PushId>,
}

/// What a binding may use during a pull.
pub(crate) struct Inbound<'a> {
    pub(crate) world: &'a mut World,
    pub(crate) stage: &'a Stage,
    pub(crate) tallies: &'a [Tally],
    pub(crate) log: &'a mut Log,
    /// Rows that the binding wants to visit at the next push.
    pub(crate) again: &'a mut Vec<u32>,
    #[cfg_attr(not(feature = "transform"), expect(dead_code, reason = "only bindings in world space defer"))]
    pub(crate) deferral: Option<&'a mut dyn Deferral>,
}

/// A binding as a template holds it: a way to make one for each view.
pub(crate) struct BindingRecipe<H: Host> {
    /// The property or event that it owns, if it is just one.
    pub(crate) key: Option<Box<dyn AnyData>>,
    pub(crate) dependencies: Dependencies,
    pub(crate) build: Box<dyn Fn() -> Box<dyn Binding<H>>>,
}

impl<H: Host> BindingRecipe<H> {
    /// `build` is given the shared, unchanging half of the binding.
    pub(crate) fn new<S: 'static, B: Binding<H> + 'static>(
        key: Option<&dyn AnyData>,
        dependencies: Dependencies,
        shared: S,
        build: impl Fn(Rc<S>) -> B + 'static,
    ) -> Self {
        let shared = Rc::new(shared);
        Self { key: key.map(AnyData::boxed), dependencies, build: Box::new(move || Box::new(build(shared.clone()))) }
    }
}
