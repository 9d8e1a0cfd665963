//! Makes, moves and removes instances.

use mirrorset_reconcile::{Adopt, Host, HostResult, NodeId, PushId, Sink};
use rbx_dom_weak::InstanceBuilder;
use rbx_dom_weak::types::Ref;

use super::{Node, RobloxHost, Role, Slot};
use crate::class::{Kind, Origin};
use crate::error::ModelError;
use crate::reflection::{check_class, is_service, pivot_migration};

impl<K: Kind> Host for RobloxHost<K> {
    type Kind = K;

    fn create(&mut self, node: NodeId, kind: &K, parent: Option<NodeId>) -> HostResult {
        let mut originals = Vec::new();
        let (instance, role, is_checked) = match kind.class().0 {
            Origin::New { class, checked } => {
                let mut builder = InstanceBuilder::new(&*class);
                if checked {
                    check_class(&class)?;
                    if let Some((name, value)) = pivot_migration(&class) {
                        builder.add_property(name, value.clone());
                        originals.push((Slot::Property(name), Some(value)));
                    }
                }
                (self.tree.create(builder), Role::New, checked)
            }
            Origin::Copy(prefab) => (prefab.copy_into(&mut self.tree), Role::Copy, true),
            Origin::Existing(name) => (self.free_child(self.referent_or_mount(parent)?, &name)?, Role::Existing, false),
        };
        let is_service = is_checked && is_service(&self.tree.get(instance)?.class);
        let found_in = parent.filter(|_| role == Role::Existing);
        self.add_node(node, Node { found_in, is_service, originals, ..Node::new(instance, role) });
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
            if changes_parent {
                self.reparent(instance, parent, before)?;
            } else {
                self.tree.place(instance, parent, before)?;
            }
        }
        self.state_mut(node)?.is_placed = true;
        Ok(())
    }

    fn destroy(&mut self, node: NodeId) -> HostResult {
        let &Node { instance, role, .. } = self.state(node)?;
        let outcome = match role {
            // It has been lost, or given back already.
            _ if self.node(instance) != Some(node) => Ok(()),
            Role::Existing => self.give_back(node),
            Role::New | Role::Copy => {
                self.owners.remove(&instance);
                self.destroy_subtree(instance);
                Ok(())
            }
        };
        self.nodes.remove(node);
        Ok(outcome?)
    }

    fn poll(&mut self, sink: &mut Sink<'_>) {
        self.reports.drain_into(sink);
    }

    fn begin(&mut self, push: PushId) {
        self.applied = push;
    }

    fn commit(&mut self) -> HostResult {
        self.settle();
        Ok(())
    }
}

impl<K: Kind> Adopt<Ref> for RobloxHost<K> {
    fn adopt(&mut self, node: NodeId, &instance: &Ref) -> HostResult {
        let name = &self.tree.get(instance)?.name;
        if self.node(instance).is_some() {
            return Err(ModelError::AlreadyNode(name.clone()).into());
        }
        self.add_node(node, Node::new(instance, Role::Existing));
        Ok(())
    }
}

impl<K> RobloxHost<K> {
    fn add_node(&mut self, node: NodeId, state: Node) {
        self.owners.insert(state.instance, node);
        self.nodes.insert(node, state);
    }

    /// Leaves an existing instance as it was found. An adopted node goes before those that were found in it, and
    /// another may adopt it at once, so they are given back with it.
    fn give_back(&mut self, top: NodeId) -> Result<(), ModelError> {
        let mut pending = vec![top];
        while let Some(node) = pending.pop() {
            let state = self.state_mut(node)?;
            let (instance, originals) = (state.instance, std::mem::take(&mut state.originals));
            self.owners.remove(&instance);
            self.pivots.clear(&mut self.tree, instance);
            originals.into_iter().try_for_each(|(slot, value)| self.store(instance, &slot, value))?;
            let inside = self.tree.children(instance).filter_map(|child| self.node(child));
            pending.extend(inside.filter(|&child| self.state(child).is_ok_and(|state| state.found_in == Some(node))));
        }
        Ok(())
    }

    /// Brings the data model up to date with a batch of changes.
    pub(super) fn settle(&mut self) {
        self.evict_second_services();
        self.pivots.settle(&mut self.tree);
        self.tree.close();
    }

    pub(super) fn reparent(&mut self, instance: Ref, parent: Ref, before: Option<Ref>) -> Result<(), ModelError> {
        self.admit_service(instance, parent)?;
        self.pivots.unsettle(&self.tree, instance);
        self.tree.place(instance, parent, before)?;
        self.pivots.unsettle(&self.tree, instance);
        self.pivots.carry(&mut self.tree, instance);
        Ok(())
    }

    /// The first node after an instance that the view has placed.
    fn next_placed(&self, parent: Ref, instance: Ref) -> Option<NodeId> {
        let later = self.tree.children(parent).skip_while(|&sibling| sibling != instance).skip(1);
        later.filter_map(|sibling| self.node(sibling)).find(|&node| self.state(node).is_ok_and(|state| state.is_placed))
    }

    /// Destroys a subtree, and reports the nodes in it as lost.
    pub(super) fn destroy_subtree(&mut self, top: Ref) {
        self.pivots.unsettle(&self.tree, top);
        for instance in self.tree.destroy(top) {
            self.pivots.forget(instance);
            if let Some(node) = self.owners.remove(&instance) {
                self.report().lost(node);
            }
        }
    }
}
