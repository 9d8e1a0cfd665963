//! A property that holds another node.

use mirrorset_ecs::Entity;

use super::BindingRecipe;
use super::one_way::scoped;
use super::property_set::scoped_set;
use crate::host::{NodeId, Property, Set};
use crate::input::{Input, Scope, dependencies_of};
use crate::stage::{BlockRole, RowId, Stage};

/// A node of the same view, named by its entity. While there is no such node, the property is cleared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NodeRef {
    /// `None` for the entity of the node that refers.
    entity: Option<Entity>,
    label: Option<&'static str>,
}

impl NodeRef {
    /// An entity's root node, under the first rule that shows it.
    pub const fn root(entity: Entity) -> Self {
        Self { entity: Some(entity), label: None }
    }

    /// The node of an entity that has this [label](crate::Template::label), outside any keyed list.
    pub const fn labelled(entity: Entity, label: &'static str) -> Self {
        Self { entity: Some(entity), label: Some(label) }
    }

    /// The nearest node with this [label](crate::Template::label) among the referring entity's own.
    pub const fn own(label: &'static str) -> Self {
        Self { entity: None, label: Some(label) }
    }

    /// `from` is the row that refers.
    pub(crate) fn resolve(self, stage: &Stage, from: Option<RowId>) -> Option<NodeId> {
        let entity = self.entity.or_else(|| Some(stage.row(from?).entity))?;
        let nearby = from.filter(|_| self.entity.is_none()).into_iter().flat_map(|row| stage.lineage(row));
        let nearby = nearby.filter_map(|row| self.find_with_branches(stage, row));
        let anywhere = stage.blocks.iter().enumerate().filter(|(_, block)| !block.role.repeats());
        let anywhere = anywhere.filter_map(|(index, block)| Some(RowId { block: index, row: block.live_row(entity)? }));
        nearby.chain(anywhere.filter_map(|row| self.find_in(stage, row))).next()
    }

    fn find_with_branches(self, stage: &Stage, row: RowId) -> Option<NodeId> {
        self.find_in(stage, row).or_else(|| stage.branches(row).find_map(|row| self.find_with_branches(stage, row)))
    }

    fn find_in(self, stage: &Stage, row: RowId) -> Option<NodeId> {
        let block = &stage.blocks[row.block];
        let part = match self.label {
            None => matches!(block.role, BlockRole::Rule).then_some(0),
            label => block.parts.iter().position(|part| part.label == label),
        };
        stage.node(row, part? as u32)
    }
}

pub(crate) fn reference<H: Set<P>, I: Input, P: Property<Value = NodeId>>(
    key: P,
    target_of: impl Fn(I::Value<'_>) -> Option<NodeRef> + 'static,
) -> BindingRecipe<H> {
    let dependencies = dependencies_of::<I>().with_nodes();
    scoped::<H, I, P>(key, dependencies, move |input, scope| follow(target_of(input)?, scope))
}

pub(crate) fn reference_set<H: Set<P>, I: Input, P: Property<Value = NodeId>>(
    targets_of: impl Fn(I::Value<'_>) -> Vec<(P, NodeRef)> + 'static,
) -> BindingRecipe<H> {
    let dependencies = dependencies_of::<I>().with_nodes();
    scoped_set::<H, I, P>(dependencies, move |input, scope| {
        targets_of(input).into_iter().filter_map(|(key, target)| Some((key, follow(target, scope)?))).collect()
    })
}

/// Resolves a reference, and has its binding run again when the target's nodes change.
fn follow(target: NodeRef, scope: &mut Scope<'_>) -> Option<NodeId> {
    scope.visited.extend(target.entity.or(scope.row.map(|row| scope.stage.row(row).entity)));
    target.resolve(scope.stage, scope.row)
}
