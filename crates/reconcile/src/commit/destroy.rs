//! Destroys retired nodes, each only once the host has nothing of ours below it.

use crate::collections::{OrderedMap, Scratch};
use crate::host::{Host, NodeId};
use crate::plan::Part;
use crate::sender::{Call, Sender};
use crate::tree::{Flag, Retired, Tree};

/// A retired node that has children in the host.
#[derive(Default)]
struct Parent {
    children: u32,
    /// Set if its turn has come and gone. It goes as soon as its last child has.
    passed_over: Option<Retired>,
}

#[derive(Default)]
pub(super) struct Destroyer {
    /// Empty unless one instance goes from under another that goes, or the host refuses a call.
    parents: OrderedMap<NodeId, Parent>,
    refused: Vec<Retired>,
}

impl Destroyer {
    /// A node that cannot go yet stays retired for the next push.
    pub(super) fn destroy_nodes<H: Host>(&mut self, tree: &mut Tree, sender: &mut Sender<H>) {
        let mut retired = std::mem::take(&mut tree.work.retired);
        self.count_children(tree, &retired);
        for &nodes in &retired {
            tree[nodes.top.instance].set(Flag::Retiring, false);
            self.destroy_instance(tree, nodes, sender);
        }
        retired.release();
        retired.append(&mut self.refused);
        retired.extend(self.parents.values().filter_map(|parent| parent.passed_over));
        retired.iter().for_each(|left| _ = tree[left.top.instance].set(Flag::Retiring, true));
        tree.work.retired = retired;
        self.parents.release();
    }

    /// Counts, for each retired node, its children from other entries and those that have failed to move out.
    fn count_children(&mut self, tree: &Tree, retired: &[Retired]) {
        let stuck = tree.pending_positions().filter_map(|at| tree.host_parent(at));
        let mut last_survivor = NodeId::HOST;
        for parent in retired.iter().filter_map(|nodes| nodes.host_parent).chain(stuck) {
            if parent == last_survivor || parent == NodeId::HOST || tree.locate(parent).is_some() {
                last_survivor = parent;
            } else {
                self.parents.entry(parent).or_default().children += 1;
            }
        }
    }

    /// Walks the plan backwards, so that children go first.
    #[inline]
    fn destroy_instance<H: Host>(&mut self, tree: &mut Tree, nodes: Retired, sender: &mut Sender<H>) {
        let (Retired { top, node: first, count, .. }, mut left) = (nodes, nodes.count);
        while left > 0 && self.parents.is_empty() {
            left -= 1;
            let (at, node) = (top.instance.at(Part(top.part.0 + left)), first.offset(left));
            if !sender.send(tree, Call::structural("destroy", at), |host| host.destroy(node)) {
                tree.node_count -= (count - left - 1) as usize;
                self.keep(tree, nodes, left, true);
                return self.destroy_carefully(tree, nodes, left, sender);
            }
        }
        tree.node_count -= (count - left) as usize;
        if left > 0 {
            self.destroy_carefully(tree, nodes, left, sender);
        } else if count <= 1 {
            tree.release_id(first);
        }
    }

    /// Destroys the first `left` nodes of an entry, where any of them may have to wait.
    #[inline(never)]
    fn destroy_carefully<H: Host>(&mut self, tree: &mut Tree, nodes: Retired, left: u32, sender: &mut Sender<H>) {
        for offset in (0..left).rev() {
            let single = single(tree, nodes, offset);
            if self.parents.get(&single.node).is_some_and(|parent| parent.children > 0) {
                self.keep(tree, nodes, offset, false);
            } else if !destroy(tree, single, sender) {
                self.keep(tree, nodes, offset, true);
            } else if offset == 0 {
                self.release_ancestors(tree, single, sender);
            }
        }
    }

    /// One of an entry's nodes stays for now, and so holds up its parent.
    fn keep(&mut self, tree: &Tree, nodes: Retired, offset: u32, is_refused: bool) {
        let single = single(tree, nodes, offset);
        if is_refused {
            self.refused.push(single);
        } else {
            self.parents[&single.node].passed_over = Some(single);
        }
        // The top one's parent has counted it already.
        if let Some(parent) = single.host_parent.filter(|_| offset > 0) {
            self.parents.entry(parent).or_default().children += 1;
        }
    }

    /// A node that its parent had counted has been destroyed.
    fn release_ancestors<H: Host>(&mut self, tree: &mut Tree, mut gone: Retired, sender: &mut Sender<H>) {
        while let Some(parent) = gone.host_parent.and_then(|parent| self.parents.get_mut(&parent)) {
            parent.children -= 1;
            let Some(waiting) = parent.passed_over.take_if(|_| parent.children == 0) else { return };
            if !destroy(tree, waiting, sender) {
                return self.refused.push(waiting);
            }
            gone = waiting;
        }
    }
}

/// One of an entry's nodes, as an entry of its own.
fn single(tree: &Tree, nodes: Retired, offset: u32) -> Retired {
    if offset == 0 {
        return Retired { count: 1, ..nodes };
    }
    let parent = tree.plan(nodes.top.instance).part(Part(offset)).parent;
    let host_parent = parent.map(|(parent, _)| nodes.node.offset(parent.0));
    Retired { top: nodes.top.instance.at(Part(offset)), node: nodes.node.offset(offset), count: 1, host_parent }
}

fn destroy<H: Host>(tree: &mut Tree, single: Retired, sender: &mut Sender<H>) -> bool {
    let is_gone = sender.send(tree, Call::structural("destroy", single.top), |host| host.destroy(single.node));
    if is_gone {
        tree.node_count -= 1;
        tree.release_id(single.node);
    }
    is_gone
}
