//! Turns a rule's template into plans, and subscribes its bindings and shapes.

use mirrorset_ecs::World;

use super::containers::Containers;
use super::template::{Child, Kind, Place};
use super::{Rule, Template};
use crate::engine::Engine;
use crate::graph::{Dependencies, DependentId, Domain, Notice, Reach, Topic};
use crate::host::{ChildOrder, Host};
use crate::plan::{self, Part, PartPlan, Plan, PlanId, Role, RuleId, SiteKind, SiteRef};
use crate::select::{Criteria, Members, ShapeRecipe, SlotKey, Subject};
use crate::text::kind_in_errors;

struct Compiler<'a, H: Host> {
    engine: &'a mut Engine<H>,
    containers: &'a mut Containers,
    world: &'a mut World,
    criteria: &'a Criteria,
    rule: RuleId,
    /// The rule's own plan, and its group.
    root: PlanId,
    home: SiteRef,
    slots: Vec<SlotKey>,
}

/// The rule must have passed its checks.
pub(super) fn compile<H: Host>(
    engine: &mut Engine<H>,
    containers: &mut Containers,
    world: &mut World,
    rule: &Rule<H>,
    order: ChildOrder,
) {
    let (id, criteria) = (RuleId(engine.selection.rules.len()), &rule.criteria);
    let has_entity = criteria.filter.is_some();
    let is_plain = criteria.container.is_none() && criteria.nesting.is_none() && !criteria.is_sorted();
    let is_unlinked = has_entity && is_plain && order == ChildOrder::Unordered;
    let root = engine.tree.add_plan(Plan { is_unlinked, ..Plan::new(id, rule.name.clone(), has_entity) });
    let home = containers.add_group(&mut engine.tree, criteria.container, criteria.is_sorted());

    let mut compiler = Compiler { engine, containers, world, criteria, rule: id, root, home, slots: Vec::new() };
    compiler.add_node(root, None, &rule.template);
    compiler.add_nesting();
    compiler.add_members();
    engine.inbox.loss_policies.push(rule.loss_policy.clone());
    engine.has_work = true;
}

impl<H: Host> Compiler<'_, H> {
    fn add_members(&mut self) {
        let criteria = self.criteria;
        let window = criteria.window.as_ref().map(|(_, dependencies)| self.watch(dependencies, Domain::Single));
        let watcher = self
            .watch(&criteria.dependencies, if criteria.filter.is_some() { Domain::Entities } else { Domain::Single });
        self.engine.selection.rules.push(Members::new(criteria.clone(), (self.root, self.home), watcher, window));
    }

    fn add_nesting(&mut self) {
        let Some(nesting) = self.criteria.nesting else { return };
        if !self.slots.contains(&nesting.key) {
            self.add_slot(self.root, Part::ROOT, nesting.key);
        }
        let mut moves = Dependencies::default();
        moves.add(nesting.key.relation, Reach::Own, Notice::Writes);
        let watcher = self.watch(&moves, Domain::Entities);
        self.engine.selection.nests.add_tenant(nesting, (self.root, self.home), self.criteria, watcher);
    }

    fn add_node(&mut self, plan: PlanId, parent: Option<Part>, template: &Template<H>) {
        let fixed = match &*template.kind {
            Kind::Fixed(kind) => Some(kind.clone()),
            Kind::Bound(_) => None,
        };
        let description = fixed.as_ref().map_or_else(|| "of a bound kind".to_owned(), |kind| kind_in_errors(kind));
        let layout = PartPlan { label: template.label, description: description.into(), ..PartPlan::default() };
        let Engine { tree, graph, selection, bindings, inbox, .. } = &mut *self.engine;
        let part = tree.add_part(plan, parent, layout, fixed.is_none());
        selection.shapes.kinds.add(plan, fixed);
        bindings.add((self.world, tree, graph), (plan, part), template.bindings.iter().map(|recipe| &**recipe));
        inbox.add_handlers(plan, &template.handlers);
        if let Kind::Bound(shape) = &*template.kind {
            self.add_shape(plan, shape, Subject::Kind(part));
        }
        template.children.iter().for_each(|child| self.add_child(plan, part, child));
    }

    fn add_child(&mut self, plan: PlanId, parent: Part, child: &Child<H>) {
        match *child {
            Child::Node(ref template) => self.add_node(plan, Some(parent), template),
            Child::Owned { ref shape, place, ref template } => {
                let tree = &mut self.engine.tree;
                let (role, kind, group) = match place {
                    Place::Branch => (Role::Branch, SiteKind::Owned, None),
                    Place::List(_) => (Role::Item, SiteKind::Owned, None),
                    Place::Portal(name) => (
                        Role::Portal(parent),
                        SiteKind::Portal,
                        Some(self.containers.add_group(tree, Some(name), false)),
                    ),
                };
                let site = tree.add_site(plan, kind);
                if group.is_none() {
                    tree.add_child(plan, parent, plan::Child::Site(site));
                }
                let owned = tree.add_plan(tree[plan].plan.owned(site, role));
                self.add_shape(plan, shape, Subject::Site { index: site.index, plan: owned, group });
                self.add_node(owned, None, template);
            }
            Child::Slot(key) => self.add_slot(plan, parent, key),
            Child::Container { name, stacks } => {
                self.containers.declare(&mut self.engine.tree, name, (plan, parent), stacks);
                self.note_shows_others(plan);
            }
        }
    }

    fn add_slot(&mut self, plan: PlanId, parent: Part, key: SlotKey) {
        let slot = self.engine.tree.add_site(self.root, SiteKind::Slot);
        self.engine.tree.add_child(plan, parent, plan::Child::Site(slot));
        self.engine.selection.nests.add_provider(key, slot, self.home, self.criteria);
        self.slots.push(key);
        self.note_shows_others(plan);
    }

    fn note_shows_others(&mut self, plan: PlanId) {
        let mut next = Some(plan);
        while let Some(plan) = next.map(|plan| &mut self.engine.tree[plan].plan) {
            plan.shows_others = true;
            next = plan.owner.map(|site| site.plan);
        }
    }

    fn add_shape(&mut self, plan: PlanId, recipe: &ShapeRecipe<H::Kind>, subject: Subject) {
        let watcher = self.watch(&recipe.dependencies, Domain::Instances(plan));
        self.engine.selection.shapes.add(recipe, plan, subject, watcher);
    }

    fn watch(&mut self, dependencies: &Dependencies, domain: Domain) -> DependentId {
        self.engine.graph.add(self.world, dependencies, domain, Some(Topic::Structure(self.rule)))
    }
}
