//! Gives a node to each visible position that has none.

use crate::host::{Host, NodeId};
use crate::plan::Part;
use crate::select::Kinds;
use crate::sender::{Call, Sender};
use crate::tree::{Flag, InstanceId, Life, Nodes, Tree};

/// Each of `instances` is visible, and comes after the one that it stands under.
pub(super) fn create_nodes<H: Host>(
    tree: &mut Tree,
    instances: &[InstanceId],
    kinds: &Kinds<H::Kind>,
    sender: &mut Sender<H>,
) {
    for &instance in instances {
        let record = &tree[instance];
        if record.life != Life::Live || record.nodes == Nodes::Computed {
            continue;
        }
        if record.nodes == Nodes::Listed || record.is(Flag::Retiring) {
            create_singly(tree, instance, Part::ROOT, kinds, sender);
        } else if let Some(outer) = tree.parent_node(instance.root()) {
            let root = tree.issue_ids(instance);
            let created = create_whole(tree, instance, (root, outer), kinds, sender);
            finish_creating(tree, instance, created, kinds, sender);
        }
    }
}

/// Walks a plan with computed ids. Returns how many nodes it has created, which is all unless one cannot be.
#[inline]
fn create_whole<H: Host>(
    tree: &Tree,
    instance: InstanceId,
    (root, outer): (NodeId, NodeId),
    kinds: &Kinds<H::Kind>,
    sender: &mut Sender<H>,
) -> u32 {
    let parts = &tree.plan(instance).parts;
    for (index, (part, kind)) in parts.iter().zip(kinds.of_plan(instance.plan)).enumerate() {
        let (at, node) = (instance.at(Part(index as u32)), root.offset(index as u32));
        let parent = part.parent.map_or(outer, |(parent, _)| root.offset(parent.0)).as_parent();
        let Some(kind) = kind.of(instance.row) else { return at.part.0 };
        if !sender.send(tree, Call::structural("create", at), |host| host.create(node, kind, parent)) {
            return at.part.0;
        }
    }
    parts.len() as u32
}

/// Notes that an instance's first nodes have been created. The next cannot be, so this goes on with those after it.
#[inline]
pub(super) fn finish_creating<H: Host>(
    tree: &mut Tree,
    instance: InstanceId,
    created: u32,
    kinds: &Kinds<H::Kind>,
    sender: &mut Sender<H>,
) {
    if created > 0 {
        tree.note_created(instance, created);
    }
    if created + 1 < tree.plan(instance).width() {
        create_singly(tree, instance, Part(created + 1), kinds, sender);
    }
}

/// Gives a spare id to each part, from `first` on, that lacks a node and can have one.
#[inline(never)]
fn create_singly<H: Host>(
    tree: &mut Tree,
    instance: InstanceId,
    first: Part,
    kinds: &Kinds<H::Kind>,
    sender: &mut Sender<H>,
) {
    for at in (first.0..tree.plan(instance).width()).map(|number| instance.at(Part(number))) {
        let kind = kinds.of_plan(instance.plan)[at.part.index()].of(instance.row);
        if let (None, Some(kind), Some(parent)) = (tree.node(at), kind, tree.parent_node(at)) {
            tree.create_spare(at, |tree, node| {
                sender.send(tree, Call::structural("create", at), |host| host.create(node, kind, parent.as_parent()))
            });
        }
    }
}
