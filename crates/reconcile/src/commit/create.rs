//! Gives a node to each visible position that has none.

use crate::host::{Host, NodeId};
use crate::plan::Part;
use crate::select::Kinds;
use crate::sender::{Call, Sender};
use crate::tree::{Flag, InstanceId, Life, Nodes, Position, Tree};

/// Each of `instances` is visible, and comes after the one that it stands under.
pub(super) fn create_nodes<H: Host>(
    tree: &mut Tree,
    instances: &[InstanceId],
    kinds: &Kinds<H::Kind>,
    sender: &mut Sender<H>,
) {
    for &instance in instances {
        let record = &tree[instance];
        let first_missing = match record.nodes {
            _ if record.life != Life::Live => continue,
            Nodes::Computed => continue,
            Nodes::None if !record.is(Flag::Retiring) => {
                let created = create_whole(tree, instance, kinds, sender);
                if created > 0 {
                    tree.note_created(instance, created);
                }
                // It has stopped at a part that cannot be made now, if at any.
                created + 1
            }
            Nodes::None | Nodes::Listed => 0,
        };
        for part in (first_missing..tree.plan(instance).width()).map(Part) {
            create_single(tree, instance.at(part), kinds, sender);
        }
    }
}

/// Walks the plan with computed ids. Returns how many nodes it has created, which is all unless one cannot be.
#[inline(always)]
fn create_whole<H: Host>(tree: &mut Tree, instance: InstanceId, kinds: &Kinds<H::Kind>, sender: &mut Sender<H>) -> u32 {
    let Some(outer) = tree.parent_node(instance.root()) else { return 0 };
    let root = tree.issue_ids(instance);
    let (plan, kinds) = (tree.plan(instance), kinds.of_plan(instance.plan));
    for ((number, part), kind) in (0..).zip(&plan.parts).zip(kinds) {
        let parent = part.parent.map_or(outer, |(parent, _)| root.offset(parent.0));
        let create = |kind| create(tree, instance.at(Part(number)), root.offset(number), kind, parent, sender);
        if !kind.of(instance.row).is_some_and(create) {
            return number;
        }
    }
    plan.width()
}

#[inline(never)]
fn create_single<H: Host>(tree: &mut Tree, at: Position, kinds: &Kinds<H::Kind>, sender: &mut Sender<H>) {
    let kind = kinds.of_plan(at.instance.plan)[at.part.index()].of(at.instance.row);
    if let (None, Some(kind), Some(parent)) = (tree.node(at), kind, tree.parent_node(at)) {
        tree.create_spare(at, |tree, node| create(tree, at, node, kind, parent, sender));
    }
}

#[inline(always)]
fn create<H: Host>(
    tree: &Tree,
    at: Position,
    node: NodeId,
    kind: &H::Kind,
    parent: NodeId,
    sender: &mut Sender<H>,
) -> bool {
    sender.send(tree, Call::structural("create", at), |host| host.create(node, kind, parent.as_parent()))
}
