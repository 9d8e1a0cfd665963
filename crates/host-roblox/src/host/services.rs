//! Keeps the root to one service of each class.

use mirrorset_reconcile::NodeId;
use rbx_dom_weak::Instance;
use rbx_dom_weak::types::Ref;

use super::RobloxHost;
use crate::error::ModelError;

impl<K> RobloxHost<K> {
    /// A view places new nodes before it destroys old ones, so a clash with one of its own may yet pass.
    pub(super) fn admit_service(&mut self, instance: Ref, parent: Ref) -> Result<(), ModelError> {
        let Some(node) = self.service_node(instance).filter(|_| parent == self.dom().root_ref()) else { return Ok(()) };
        match self.twin_at_root(instance) {
            Some(first) if self.service_node(first.referent()).is_none() => return Err(second_service(first)),
            Some(_) => self.second_services.push(node),
            None => {}
        }
        Ok(())
    }

    pub(super) fn evict_second_services(&mut self) {
        while let Some(node) = self.second_services.pop() {
            if let Ok(instance) = self.referent(node)
                && self.tree.parent(instance) == Some(self.dom().root_ref())
                && let Some(error) = self.twin_at_root(instance).map(second_service)
            {
                self.tree.detach(instance);
                self.report().failed(Some(node), error.into());
            }
        }
    }

    fn service_node(&self, instance: Ref) -> Option<NodeId> {
        self.node(instance).filter(|&node| self.state(node).is_ok_and(|state| state.is_service))
    }

    fn twin_at_root(&self, instance: Ref) -> Option<&Instance> {
        let class = self.tree.get(instance).ok()?.class;
        let others = self.tree.children(self.dom().root_ref()).filter(|&other| other != instance);
        others.flat_map(|other| self.tree.get(other)).find(|other| other.class == class)
    }
}

fn second_service(first: &Instance) -> ModelError {
    ModelError::SecondService { class: first.class.to_string(), name: first.name.clone() }
}
