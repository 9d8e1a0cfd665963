//! Makes, moves and removes instances.

use mirrorset_reconcile::{Host, HostResult, NodeId, PushId, Sink};
use rbx_dom_weak::InstanceBuilder;
use rbx_dom_weak::types::Ref;

use super::{Node, RobloxHost, Role};
use crate::class::{Kind, Origin};
use crate::error::ModelError;
use crate::reflection::check_class;

impl<K: Kind> Host for RobloxHost<K> {
    type Kind = K;

    fn create(&mut self, node: NodeId, kind: &K, parent: Option<NodeId>) -> HostResult {
        let (instance, role) = match kind.class().0 {
            Origin::New { class, checked } => {
                if checked {
                    check_class(&class)?;
                }
                (self.tree.create(InstanceBuilder::new(&*class)), Role::New)
            }
            Origin::Copy(prefab) => (prefab.copy_into(&mut self.tree), Role::Copy),
            Origin::Existing(name) => (self.free_child(self.referent_or_mount(parent)?, &name)?, Role::Existing),
        };
        let (originals, watched, listeners) = Default::default();
        self.nodes.insert(node, Node { instance, role, is_placed: false, originals, watched, listeners });
        self.owners.insert(instance, node);
        Ok(())
    }

    fn place(&mut self, node: NodeId, parent: Option<NodeId>, before: Option<NodeId>) -> HostResult {
        let (&Node { instance, role, .. }, parent) = (self.state(node)?, self.referent_or_mount(parent)?);
        let changes_parent = self.tree.parent(instance) != Some(parent);
        if role == Role::Existing && changes_parent {
            // It stands for a child of its old parent. The node that replaces it will look in the new one.
            self.report().lost(node);
        } else if role != Role::Existing || self.next_placed(parent, instance) != before {
            let before = before.map(|before| self.referent(before)).transpose()?;
            self.tree.place(instance, parent, before)?;
            if changes_parent {
                self.pivots.carry(&mut self.tree, instance);
            }
        }
        self.state_mut(node)?.is_placed = true;
        Ok(())
    }

    fn destroy(&mut self, node: NodeId) -> HostResult {
        let Node { instance, role, originals, .. } = self.nodes.remove(node).ok_or(ModelError::Missing)?;
        match (self.owners.remove(&instance), role) {
            (None, _) => {}
            (Some(_), Role::New | Role::Copy) => self.destroy_subtree(instance),
            (Some(_), Role::Existing) => {
                self.pivots.clear(&mut self.tree, instance);
                originals.into_iter().try_for_each(|(slot, value)| self.store(instance, &slot, value))?;
            }
        }
        Ok(())
    }

    fn poll(&mut self, sink: &mut Sink<'_>) {
        self.reports.drain_into(sink);
    }

    fn begin(&mut self, push: PushId) {
        self.applied = push;
    }

    fn commit(&mut self) -> HostResult {
        self.tree.close();
        Ok(())
    }
}

impl<K> RobloxHost<K> {
    /// The first node after an instance that the view has placed.
    fn next_placed(&self, parent: Ref, instance: Ref) -> Option<NodeId> {
        let later = self.tree.children(parent).skip_while(|&sibling| sibling != instance).skip(1);
        later.filter_map(|sibling| self.node(sibling)).find(|&node| self.state(node).is_ok_and(|state| state.is_placed))
    }

    /// Destroys a subtree, and reports the nodes in it as lost.
    pub(super) fn destroy_subtree(&mut self, top: Ref) {
        for instance in self.tree.destroy(top) {
            self.pivots.forget(instance);
            if let Some(node) = self.owners.remove(&instance) {
                self.report().lost(node);
            }
        }
    }
}
