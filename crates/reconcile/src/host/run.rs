//! Values of one property that a host has reported one after another.
//!
//! A view takes them together, so that it looks up their binding once, and their cache misses overlap.

use std::any::Any;

use super::{AnyData, NodeId, Property, PushId, Receiver};
use crate::collections::BATCH;

/// What the reports of a run have in common, besides their key.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Provenance {
    /// The value is what the host stored for the view's write, and no change of its own.
    pub(crate) is_echo: bool,
    /// `None` if the host had applied every push.
    pub(crate) as_of: Option<PushId>,
}

struct Values<P: Property> {
    key: P,
    values: Vec<P::Value>,
}

trait AnyValues: Any {
    fn key(&self) -> &dyn AnyData;
    fn clear(&mut self);
}

impl<P: Property> AnyValues for Values<P> {
    fn key(&self) -> &dyn AnyData {
        &self.key
    }

    fn clear(&mut self) {
        self.values.clear();
    }
}

#[derive(Default)]
pub(crate) struct Run {
    nodes: Vec<NodeId>,
    provenance: Provenance,
    /// The run's own come first. Those of other types of key are kept for their memory.
    values: Vec<Box<dyn AnyValues>>,
}

impl Run {
    #[inline]
    pub(crate) fn nodes(&self) -> &[NodeId] {
        &self.nodes
    }

    #[inline]
    pub(crate) fn provenance(&self) -> Provenance {
        self.provenance
    }

    pub(crate) fn key(&self) -> &dyn AnyData {
        self.values[0].key()
    }

    /// A value for each node, or none if they are not this property's.
    #[inline]
    pub(crate) fn values_of<P: Property>(&self, key: &P) -> &[P::Value] {
        let own = (&*self.values[0] as &dyn Any).downcast_ref::<Values<P>>();
        own.filter(|own| own.key == *key).map_or(&[], |own| &own.values)
    }

    /// Adds a report, and says so, unless it needs a run of its own.
    #[inline]
    pub(super) fn extend<P: Property>(&mut self, node: NodeId, key: &P, value: &P::Value, from: Provenance) -> bool {
        if !(1..BATCH).contains(&self.nodes.len()) || self.provenance != from {
            return false;
        }
        let own = downcast::<P>(&mut self.values[0]).filter(|own| own.key == *key);
        own.map(|own| own.values.push(value.clone())).inspect(|()| self.nodes.push(node)).is_some()
    }

    /// Gives an empty run its first report.
    #[inline(never)]
    pub(super) fn start<P: Property>(&mut self, node: NodeId, key: &P, value: &P::Value, from: Provenance) {
        let known = self.values.iter_mut().position(|values| downcast::<P>(values).is_some());
        let position = known.unwrap_or_else(|| {
            self.values.push(Box::new(Values { key: key.clone(), values: Vec::new() }));
            self.values.len() - 1
        });
        self.values.swap(0, position);
        let own = downcast::<P>(&mut self.values[0]).expect("they have just been found");
        own.key.clone_from(key);
        own.values.push(value.clone());
        self.nodes.push(node);
        self.provenance = from;
    }

    /// Passes on the reports, if there are any, and leaves the run empty.
    #[inline]
    pub(crate) fn deliver_to(&mut self, receiver: &mut dyn Receiver) {
        if !self.nodes.is_empty() {
            receiver.receive_values(self);
            self.nodes.clear();
            self.values[0].clear();
        }
    }
}

#[inline]
fn downcast<P: Property>(values: &mut Box<dyn AnyValues>) -> Option<&mut Values<P>> {
    (&mut **values as &mut dyn Any).downcast_mut()
}
