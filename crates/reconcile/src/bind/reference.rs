//! A property that holds another node.

use mirrorset_ecs::Entity;

use super::BindingRecipe;
use super::one_way::scoped;
use super::property_set::scoped_set;
use crate::graph::{Input, Scope, Target, ViewScope, dependencies_of, labelled_target};
use crate::host::{NodeId, Property, Set};
use crate::plan::{Part, Role, SiteKind};
use crate::tree::{InstanceId, Life, Tree};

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

    /// The node of an entity that has this [label](crate::Template::label), outside any list.
    pub const fn labelled(entity: Entity, label: &'static str) -> Self {
        Self { entity: Some(entity), label: Some(label) }
    }

    /// The nearest node with this [label](crate::Template::label) among the referring entity's own.
    pub const fn own(label: &'static str) -> Self {
        Self { entity: None, label: Some(label) }
    }

    /// `from` is the instance that refers.
    pub(crate) fn resolve(self, tree: &Tree, from: Option<InstanceId>) -> Option<NodeId> {
        let entity = if self.entity.is_some() { self.entity } else { tree[from?].entity };
        // A rule that is mounted once shows as the dangling id wherever an entity is named.
        let entity = entity.filter(|&entity| entity != Entity::DANGLING);
        let owners = from.filter(|_| self.entity.is_none()).into_iter().flat_map(|from| tree.owners(from));
        let nearby = owners.filter_map(|owner| self.find_with_owned(tree, owner));
        let anywhere = tree.order.iter().copied().filter(|&plan| !tree[plan].plan.repeats);
        nearby.chain(anywhere.filter_map(|plan| self.find_in(tree, tree.find_live(plan, entity)?))).next()
    }

    /// Looks in branches and portals too. It recurses only as deep as templates nest.
    fn find_with_owned(self, tree: &Tree, instance: InstanceId) -> Option<NodeId> {
        let owned = tree.sites_of(instance, |kind| kind != SiteKind::Slot).filter_map(|site| tree.first_member(site));
        let mut owned = owned.filter(|&owned| !tree.plan(owned).role.is_in_list() && tree[owned].life != Life::Paused);
        self.find_in(tree, instance).or_else(|| owned.find_map(|owned| self.find_with_owned(tree, owned)))
    }

    fn find_in(self, tree: &Tree, instance: InstanceId) -> Option<NodeId> {
        let plan = tree.plan(instance);
        let part = match self.label {
            None => (plan.role == Role::Rule).then_some(Part::ROOT),
            label => plan.all_parts().find(|&part| plan.part(part).label == label),
        };
        tree.node(instance.at(part?))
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
    let (tree, from) = scope.instance()?;
    match (target.entity, target.label) {
        (None, Some(label)) => {
            let lists =
                tree.owners(from).filter(|&owner| matches!(tree.plan(owner).role, Role::Item | Role::Row | Role::Rule));
            scope.reached.extend(lists.map(|owner| labelled_target(tree, owner, label)));
            // A row's entity may have the label in a rule of its own.
            scope.reached.push(Target::Node(tree[from].entity, Some(label)));
        }
        (entity, _) => scope.reached.push(Target::Node(entity.filter(|&it| it != Entity::DANGLING), target.label)),
    }
    target.resolve(tree, Some(from))
}
