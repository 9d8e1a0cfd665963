//! Named containers. Each is a run of groups among the children of one part, which a later rule may declare.

use crate::collections::OrderedMap;
use crate::plan::{Child, Part, PlanId, RuleId, SiteKind, SiteRef};
use crate::tree::Tree;

#[derive(Default)]
struct Container {
    declaration: Option<Declaration>,
    /// Once it has been a stack, the group that takes the members of all others that are not sorted.
    shared: Option<SiteRef>,
}

#[derive(Clone, Copy)]
struct Declaration {
    plan: PlanId,
    part: Part,
    stacks: bool,
}

/// What one rule or portal puts in a container, or in the host's root.
struct Group {
    site: SiteRef,
    rule: RuleId,
    container: Option<&'static str>,
}

#[derive(Default)]
pub(super) struct Containers {
    named: OrderedMap<&'static str, Container>,
    /// In the order added.
    groups: Vec<Group>,
}

impl Containers {
    /// The names that rules or portals use, and no template declares.
    pub(super) fn undeclared(&self) -> impl Iterator<Item = &'static str> {
        let is_used = |name| self.groups.iter().any(|group| group.container == Some(name));
        self.named.iter().filter(move |&(&name, it)| it.declaration.is_none() && is_used(name)).map(|(&name, _)| name)
    }

    /// A new group at the end of a container, or of the host's root.
    pub(super) fn add_group(
        &mut self,
        tree: &mut Tree,
        rule: RuleId,
        name: Option<&'static str>,
        is_sorted: bool,
    ) -> SiteRef {
        let site = tree.add_group(is_sorted);
        match name {
            None => tree.add_child(PlanId::HOST, Part::ROOT, Child::Site(site)),
            Some(name) => self.named.entry(name).or_default().show(tree, name, site),
        }
        self.groups.push(Group { site, rule, container: name });
        site
    }

    /// Puts a container last among a part's children.
    pub(super) fn declare(&mut self, tree: &mut Tree, name: &'static str, (plan, part): (PlanId, Part), stacks: bool) {
        let container = self.named.entry(name).or_default();
        container.declaration = Some(Declaration { plan, part, stacks });
        container.shared = container.shared.or_else(|| stacks.then(|| tree.add_group(false)));
        tree.add_child(plan, part, Child::ContainerEnd(name));
        container.shared.into_iter().for_each(|shared| tree.add_child(plan, part, Child::Site(shared)));
        let groups = self.groups.iter().filter(|group| group.container == Some(name));
        groups.for_each(|group| container.show(tree, name, group.site));
    }

    /// Comes after the rule's instances have been unmounted. What stood in its containers is left without a place.
    pub(super) fn remove_rule(&mut self, tree: &mut Tree, rule: RuleId) {
        self.groups.extract_if(.., |group| group.rule == rule).for_each(|group| tree.remove_group(group.site));
        for (&name, container) in &mut self.named {
            if container.declaration.take_if(|declaration| tree[declaration.plan].plan.rule == rule).is_some() {
                let groups = self.groups.iter().filter(|group| group.container == Some(name)).map(|group| group.site);
                groups.chain(container.shared).for_each(|site| tree.site_plan_mut(site).outlet = None);
            }
        }
    }
}

impl Container {
    /// Puts a group last, if the container has been declared.
    fn show(&self, tree: &mut Tree, name: &'static str, group: SiteRef) {
        let Some(Declaration { plan, part, stacks }) = self.declaration else { return };
        let children = &tree[plan].plan.part(part).children;
        let end = children.iter().position(|&child| child == Child::ContainerEnd(name)).expect("it was declared there");
        tree.insert_child(plan, part, end, Child::Site(group));
        if let SiteKind::Group { is_sorted: false, shared } = &mut tree.site_plan_mut(group).kind {
            *shared = self.shared.filter(|_| stacks);
        }
    }
}
