//! What a reference to a node depends on.

use super::Target;
use crate::plan::Role;
use crate::tree::{InstanceId, Position, Tree};

/// What the references that can name a position have reached.
pub(crate) fn targets_naming(tree: &Tree, at: Position) -> impl Iterator<Item = Target> {
    let (plan, entity) = (tree.plan(at.instance), tree[at.instance].entity);
    let is_root = at == at.instance.root() && plan.role == Role::Rule;
    let labelled = plan.part(at.part).label.map(|label| labelled_target(tree, at.instance, label));
    is_root.then_some(Target::Node(entity, None)).into_iter().chain(labelled)
}

/// The node with this label in an instance, or in the same item of a list.
pub(crate) fn labelled_target(tree: &Tree, instance: InstanceId, label: &'static str) -> Target {
    match tree.owners(instance).find(|&owner| tree.plan(owner).role.is_in_list()) {
        Some(item) => Target::ItemNode(item.root().into(), label),
        None => Target::Node(tree[instance].entity, Some(label)),
    }
}
