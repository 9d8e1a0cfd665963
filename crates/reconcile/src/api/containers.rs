//! Named containers. Each is a run of groups among the children of one part, which a later rule may declare.

use crate::collections::OrderedMap;
use crate::plan::{Child, Part, PlanId, SiteKind, SiteRef};
use crate::tree::Tree;

#[derive(Default)]
struct Container {
    /// One for each rule and portal that goes in it, in the order added.
    groups: Vec<SiteRef>,
    declaration: Option<Declaration>,
}

struct Declaration {
    plan: PlanId,
    part: Part,
    /// In a stack, the group that takes the members of all others that are not sorted.
    shared: Option<SiteRef>,
}

#[derive(Default)]
pub(super) struct Containers(OrderedMap<&'static str, Container>);

impl Containers {
    /// The names that rules or portals use, and no template declares.
    pub(super) fn undeclared(&self) -> impl Iterator<Item = &'static str> {
        self.0.iter().filter(|(_, container)| container.declaration.is_none()).map(|(&name, _)| name)
    }

    /// A new group at the end of a container, or of the host's root.
    pub(super) fn add_group(&mut self, tree: &mut Tree, name: Option<&'static str>, is_sorted: bool) -> SiteRef {
        let group = tree.add_site(PlanId::HOST, SiteKind::Group { is_sorted, shared: None });
        match name {
            None => tree.add_child(PlanId::HOST, Part::ROOT, Child::Site(group)),
            Some(name) => {
                let container = self.0.entry(name).or_default();
                container.groups.push(group);
                container.declaration.iter().for_each(|declaration| declaration.show(tree, name, group));
            }
        }
        group
    }

    /// Puts a container last among a part's children.
    pub(super) fn declare(&mut self, tree: &mut Tree, name: &'static str, (plan, part): (PlanId, Part), stacks: bool) {
        tree.add_child(plan, part, Child::ContainerEnd(name));
        let shared = stacks.then(|| tree.add_site(PlanId::HOST, SiteKind::Group { is_sorted: false, shared: None }));
        shared.into_iter().for_each(|shared| tree.add_child(plan, part, Child::Site(shared)));
        let container = self.0.entry(name).or_default();
        let declaration = container.declaration.insert(Declaration { plan, part, shared });
        container.groups.iter().for_each(|&group| declaration.show(tree, name, group));
    }
}

impl Declaration {
    fn show(&self, tree: &mut Tree, name: &'static str, group: SiteRef) {
        let children = &tree[self.plan].plan.part(self.part).children;
        let end = children.iter().position(|&child| child == Child::ContainerEnd(name)).expect("it was declared there");
        tree.insert_child(self.plan, self.part, end, Child::Site(group));
        if let SiteKind::Group { is_sorted: false, shared } = &mut tree.site_plan_mut(group).kind {
            *shared = self.shared;
        }
    }
}
