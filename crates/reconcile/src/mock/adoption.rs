//! The host's own instances as a view's nodes.

use std::collections::HashMap;

use super::object::Entry;
use super::{Instance, MockHost, MockTree, kind_step};
use crate::host::{Adopt, AnyData, Data, HostError, HostResult, NodeId};

/// For each adopted node, the keys that the view has written, each with what it held before.
#[derive(Default)]
pub(super) struct Originals(HashMap<NodeId, Vec<Original>>);

struct Original {
    key: Box<dyn AnyData>,
    entry: Option<Entry>,
}

/// The mock names its own instances by [`Instance`], or by [path](MockTree::find). Another host's handle counts as the
/// path that it prints as.
#[diagnostic::do_not_recommend]
impl<K: Data, N: Data> Adopt<N> for MockHost<K> {
    fn adopt(&mut self, node: NodeId, object: &N) -> HostResult {
        let tree = self.tree_mut();
        let named = (object as &dyn AnyData).downcast().copied().or_else(|| tree.find(&kind_step(object)));
        let Some(instance) = named.filter(|&instance| tree.kind(instance).is_some()) else {
            return Err(HostError::new(format!("there is no instance {object:?}")));
        };
        if tree.node(instance).is_some() {
            return Err(HostError::new(format!("{object:?} is a node already")));
        }
        tree.objects[instance.0].node = Some(node);
        tree.nodes.insert(node, instance);
        tree.originals.0.insert(node, Vec::new());
        Ok(())
    }
}

impl<K: Data> MockTree<K> {
    /// Comes before the view writes a property.
    pub(super) fn keep_original(&mut self, node: NodeId, instance: Instance, key: &dyn AnyData) {
        if let Some((originals, object)) = self.originals.0.get_mut(&node).zip(self.objects.get(instance.0))
            && !originals.iter().any(|original| original.key.equals(key))
        {
            let entry = object.properties.iter().find(|entry| entry.key.equals(key)).cloned();
            originals.push(Original { key: key.boxed(), entry });
        }
    }

    /// If the node is adopted, puts back each written property whose key passes a test, and returns true.
    pub(super) fn restore(&mut self, node: NodeId, instance: Instance, test: impl Fn(&dyn AnyData) -> bool) -> bool {
        let Some(originals) = self.originals.0.get_mut(&node) else { return false };
        if let Some(object) = self.objects.get_mut(instance.0) {
            for Original { key, entry } in originals.extract_if(.., |original| test(&*original.key)) {
                object.properties.retain(|written| !written.key.equals(&*key));
                object.properties.extend(entry);
            }
        }
        true
    }

    /// If the node is adopted, leaves its instance as it was before, and returns true.
    pub(super) fn give_back(&mut self, node: NodeId, instance: Instance) -> bool {
        self.restore(node, instance, |_| true);
        self.originals.0.remove(&node).is_some()
    }
}
