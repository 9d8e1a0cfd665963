//! Brings the host's nodes after the tree, with the fewest calls. It runs none of the user's closures.
//!
//! Whatever the host refuses stays in the tree's [`Work`](crate::tree::Work), and so is tried again at the next push.

mod adopt;
mod ancestors;
mod arrivals;
mod create;
mod destroy;
mod moves;
mod place;
mod reorder;
mod subsequence;
mod visibility;

pub(crate) use adopt::exchange_adopted;
pub(crate) use moves::{HostMove, MoveLog};

use crate::collections::Scratch;
use crate::host::Host;
use crate::select::Kinds;
use crate::sender::Sender;
use crate::tree::{Flag, InstanceId, Life, Nodes, Placement, Tree};

#[derive(Default)]
pub(crate) struct Commit {
    visibility: visibility::Visibility,
    ancestors: ancestors::Ancestors,
    placer: place::Placer,
    reorder: reorder::Reorder,
    destroyer: destroy::Destroyer,
    pub(crate) moves: MoveLog,
    /// The queued instances, each after those that it stands under.
    ordered: Vec<InstanceId>,
}

impl Commit {
    #[inline]
    pub(crate) fn is_needed(&self, tree: &Tree) -> bool {
        has_refused_work(tree)
            || !tree.work.arriving.is_empty()
            || !(tree.work.unchecked.is_empty() && tree.work.reordered.is_empty() && self.visibility.cyclic.is_empty())
    }

    /// The half that comes before the bindings: hides what can no longer be shown, and creates what can.
    pub(crate) fn create_nodes<H: Host>(&mut self, tree: &mut Tree, kinds: &Kinds<H::Kind>, sender: &mut Sender<H>) {
        self.visibility.update(tree, &mut self.ancestors, &mut sender.log.faults);
        let mut refused = Vec::new();
        for position in 0..tree.work.arriving.len() {
            refused.extend(arrivals::create(tree, tree.work.arriving[position], kinds, sender));
        }
        self.order_queue(tree);
        create::create_nodes(tree, &self.ordered, kinds, sender);
        refused.iter().for_each(|&instance| tree.enqueue(instance));
        self.ordered.splice(..0, refused);
    }

    /// The half that comes after them: places nodes, and destroys those that were retired.
    pub(crate) fn place_and_destroy<H: Host>(&mut self, tree: &mut Tree, sender: &mut Sender<H>) {
        let known = tree.work.queue.len();
        self.reorder.choose_moves(tree, sender.host.child_order());
        for position in 0..tree.work.arriving.len() {
            self.placer.deferred.extend(arrivals::place(tree, tree.work.arriving[position], sender));
        }
        tree.work.arriving.clear();
        // These only move among their siblings or stand in the root, so any order will do.
        self.ordered.extend_from_slice(&tree.work.queue[known..]);
        self.moves.bound(tree.node_count);
        self.placer.place_nodes(tree, &self.ordered, &mut self.moves, sender);
        self.ordered.release();
        dequeue_finished(tree);
        self.destroy_nodes(tree, sender);
    }

    pub(crate) fn destroy_nodes<H: Host>(&mut self, tree: &mut Tree, sender: &mut Sender<H>) {
        if !tree.work.retired.is_empty() {
            self.destroyer.destroy_nodes(tree, sender);
        }
    }

    /// A node can be created only after its parent. It can be moved safely only after its ancestors, since until then
    /// the host may have its new parent below it.
    fn order_queue(&mut self, tree: &mut Tree) {
        let queue = std::mem::take(&mut tree.work.queue);
        let is_shown = |tree: &Tree, it: InstanceId| tree[it].life != Life::Unmounted && tree[it].is(Flag::Visible);
        let above = |tree: &Tree, below: InstanceId| Some(tree.parent(below.root())?.instance);
        let queued_above = |tree: &Tree, below| above(tree, below).filter(|&above| tree[above].is(Flag::Queued));
        for &instance in &queue {
            if tree.holds_others(instance) && is_shown(tree, instance) {
                self.ancestors.visit(tree, instance, above);
            }
        }
        for &instance in &queue {
            if is_shown(tree, instance) {
                self.ancestors.visit(tree, instance, queued_above);
            }
        }
        self.ordered.clear();
        self.ordered.reserve(queue.len());
        self.ancestors.finish(tree, |tree, it| self.ordered.extend(tree[it].is(Flag::Queued).then_some(it)));
        tree.work.queue = queue;
    }
}

/// Whether there are nodes to create, place or destroy. After a push, those are what the host refused.
#[inline]
pub(crate) fn has_refused_work(tree: &Tree) -> bool {
    !(tree.work.queue.is_empty() && tree.work.retired.is_empty())
}

fn dequeue_finished(tree: &mut Tree) {
    let mut queue = std::mem::take(&mut tree.work.queue);
    queue.retain(|&instance| {
        let stays = !is_finished(tree, instance);
        tree[instance].set(Flag::Queued, stays);
        if cfg!(debug_assertions) {
            tree.assert_invariants(instance);
        }
        stays
    });
    if queue.is_empty() {
        queue.release();
        tree.work.misplaced.release();
    }
    tree.work.queue = queue;
}

#[inline]
fn is_finished(tree: &Tree, instance: InstanceId) -> bool {
    let record = &tree[instance];
    if record.nodes == Nodes::Computed {
        return record.placement == Placement::Placed;
    }
    tree.plan(instance).all_parts().map(|part| instance.at(part)).all(|at| match tree.node(at) {
        Some(_) => tree.placement(at) == Placement::Placed,
        None => record.life != Life::Live || !tree.is_visible(at),
    })
}
