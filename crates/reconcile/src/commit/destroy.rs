//! Destroys retired nodes, each only once the host has nothing of ours below it.

use crate::collections::{BATCH, OrderedMap, Scratch};
use crate::host::{Host, HostResult, NodeId};
use crate::plan::Part;
use crate::sender::{Call, Sender, refusal};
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
        self.unflag_and_count(tree, &retired);
        let has_calls = retired.iter().any(|nodes| nodes.count > 0);
        let is_free_to_go = has_calls && self.parents.is_empty() && sender.causes.is_none();
        let taken = if is_free_to_go { self.destroy_run(tree, &retired, sender) } else { 0 };
        for &nodes in &retired[taken..] {
            (0..nodes.count).rev().for_each(|offset| self.destroy_or_keep(tree, nodes, offset, sender));
            if nodes.count == 0 {
                tree.release_ids(&[nodes]);
            }
        }
        retired.release();
        retired.append(&mut self.refused);
        retired.extend(self.parents.values().filter_map(|parent| parent.passed_over));
        retired.iter().for_each(|left| _ = tree[left.top.instance].set(Flag::Retiring, true));
        tree.work.retired = retired;
        self.parents.release();
    }

    /// Clears each entry's [`Flag::Retiring`]. In the same pass it counts, for each retired node, its children from other
    /// entries and those that have failed to move out.
    fn unflag_and_count(&mut self, tree: &mut Tree, retired: &[Retired]) {
        let mut last_survivor = NodeId::HOST;
        let mut count = |tree: &Tree, parent| {
            if parent == last_survivor || parent == NodeId::HOST || tree.locate(parent).is_some() {
                last_survivor = parent;
            } else {
                self.parents.entry(parent).or_default().children += 1;
            }
        };
        for nodes in retired {
            tree[nodes.top.instance].set(Flag::Retiring, false);
            nodes.host_parent.into_iter().for_each(|parent| count(tree, parent));
        }
        tree.pending_positions().filter_map(|at| tree.host_parent(at)).for_each(|parent| count(tree, parent));
    }

    /// Takes entries in one loop until the host refuses a call, and returns how many.
    fn destroy_run<H: Host>(&mut self, tree: &mut Tree, retired: &[Retired], sender: &mut Sender<H>) -> usize {
        let (mut done, outcome) = sender.send_run(|host, done| destroy_all(host, retired, done));
        tree.node_count -= done;
        let Err(error) = outcome else {
            tree.release_ids(retired);
            return retired.len();
        };
        let mut whole = 0;
        while let Some(rest) = done.checked_sub(retired[whole].count as usize) {
            (whole, done) = (whole + 1, rest);
        }
        tree.release_ids(&retired[..whole]);
        let (nodes, offset) = (retired[whole], retired[whole].count - done as u32 - 1);
        let at = single(tree, nodes, offset).top;
        sender.log.faults.extend(error.map(|error| tree.fault(at, refusal("destroy", None, error))));
        self.keep(tree, nodes, offset, true);
        (0..offset).rev().for_each(|offset| self.destroy_or_keep(tree, nodes, offset, sender));
        whole + 1
    }

    /// Destroys one of an entry's nodes, unless it has to wait.
    #[inline(never)]
    fn destroy_or_keep<H: Host>(&mut self, tree: &mut Tree, nodes: Retired, offset: u32, sender: &mut Sender<H>) {
        let single = single(tree, nodes, offset);
        if self.parents.get(&single.node).is_some_and(|parent| parent.children > 0) {
            self.keep(tree, nodes, offset, false);
        } else if !destroy(tree, single, sender) {
            self.keep(tree, nodes, offset, true);
        } else if offset == 0 {
            self.release_ancestors(tree, single, sender);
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

/// Walks each plan backwards, so that children go first.
#[inline(never)]
fn destroy_all<H: Host>(host: &mut H, retired: &[Retired], done: &mut usize) -> HostResult {
    for batch in retired.chunks(BATCH) {
        batch.iter().filter(|nodes| nodes.count > 0).for_each(|nodes| host.prefetch(nodes.node));
        for nodes in batch {
            for offset in (0..nodes.count).rev() {
                host.destroy(nodes.node.offset(offset))?;
                *done += 1;
            }
        }
    }
    Ok(())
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
        tree.release_ids(&[single]);
    }
    is_gone
}
