//! Turns a rule's template into plans, and subscribes its bindings and shapes.

use std::any::TypeId;
use std::rc::Rc;

use mirrorset_ecs::World;
use mirrorset_live::{ListExtent, ListRow, RowPosition};

use super::containers::Containers;
use super::template::{Child, Kind, ListChild, Place};
use super::{Rule, Template};
use crate::engine::Engine;
use crate::graph::{Dependencies, DependentId, Domain, Notice, Reach};
use crate::host::{ChildOrder, Host};
use crate::plan::{self, Part, PartPlan, Plan, PlanId, Role, RuleId, SiteKind, SiteRef};
use crate::pull::Moment;
use crate::select::{Criteria, ListLayout, Members, RowLayout, ShapeRecipe, SlotKey, Subject};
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
    /// The templates whose plans are being compiled, outermost first. A recursive one comes to itself again.
    open: Vec<OpenPlan<H>>,
    /// The recursive ones that are done. Compiling them again would take a plan for each order of their branches.
    recursive: Vec<OpenPlan<H>>,
    reads_positions: bool,
}

struct OpenPlan<H: Host> {
    template: *const Template<H>,
    plan: PlanId,
    row: Option<RowLayout>,
}

/// The rule must have passed its checks, which find whether it `reads_positions`.
pub(super) fn compile<H: Host>(
    (engine, containers, world): (&mut Engine<H>, &mut Containers, &mut World),
    (id, rule): (RuleId, &Rule<H>),
    order: ChildOrder,
    reads_positions: bool,
) {
    let criteria = &rule.criteria;
    let has_entity = criteria.filter.is_some();
    let adopts = rule.template.resolved().is_some_and(|root| root.is_adopted());
    let is_unlinked = adopts || has_entity && !criteria.gives_a_place() && order == ChildOrder::Unordered;
    let root = engine.tree.add_plan(Plan { is_unlinked, adopts, ..Plan::new(id, rule.name.clone(), has_entity) });
    let home = containers.add_group(&mut engine.tree, id, criteria.container, criteria.is_sorted());

    let (slots, open, recursive) = Default::default();
    let mut compiler =
        Compiler { engine, containers, world, criteria, rule: id, root, home, slots, open, recursive, reads_positions };
    compiler.add_node(root, None, &rule.template);
    compiler.add_nesting();
    let members = Members::new(criteria.clone(), (root, home), (world, &mut engine.graph, id));
    engine.selection.rules.insert(id, members);
    engine.inbox.loss_policies.insert(id, rule.loss_policy.clone());
    engine.has_work = true;
    engine.adopts |= adopts;
}

impl<H: Host> Compiler<'_, H> {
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
        let template = template.resolved().expect("the rule has been checked");
        let (fixed, description) = match &*template.kind {
            Kind::Fixed(kind) => (Some(kind.clone()), kind_in_errors(kind)),
            Kind::Adopted(_) => (None, "from the host".to_owned()),
            Kind::Bound(_) | Kind::Itself(..) => (None, "of a bound kind".to_owned()),
        };
        let layout = PartPlan { label: template.label, description: description.into(), ..PartPlan::default() };
        let Engine { tree, graph, selection, bindings, inbox, .. } = &mut *self.engine;
        let part = tree.add_part(plan, parent, layout, fixed.is_none());
        for (id, initial) in &template.locals {
            let index = tree.add_state(plan, initial.clone(), true);
            tree.show_state(plan, part, *id, index);
        }
        selection.shapes.kinds.add(plan, fixed);
        bindings.add((self.world, tree, graph), (plan, part), &template.bindings);
        inbox.add_handlers(plan, &template.handlers);
        inbox.hooks.add(plan, part, &template.hooks);
        if let Kind::Bound(shape) | Kind::Adopted(shape) = &*template.kind {
            self.add_shape(self.engine.selection.shapes.len(), shape, (plan, part, Subject::Kind));
        }
        let is_anchored = template.hooks.iter().any(|hook| hook.moment == Moment::Shift);
        template.children.iter().for_each(|child| self.add_child((plan, part), child, is_anchored));
    }

    fn add_child(&mut self, (plan, parent): (PlanId, Part), child: &Child<H>, is_anchored: bool) {
        match *child {
            Child::Node(ref template) => self.add_node(plan, Some(parent), template),
            Child::Owned { ref shape, place, ref template } => self.add_owned((plan, parent), shape, place, template),
            Child::List(ref list) => self.add_list((plan, parent), list, is_anchored),
            Child::Subrows => self.show_subrows(plan, parent),
            Child::Slot(key) => self.add_slot(plan, parent, key),
            Child::Container { name, stacks } => {
                self.containers.declare(&mut self.engine.tree, name, (plan, parent), stacks);
                self.note_shows_others(plan);
            }
        }
    }

    fn add_owned(
        &mut self,
        (plan, parent): (PlanId, Part),
        shape: &ShapeRecipe<H::Kind>,
        place: Place,
        template: &Template<H>,
    ) {
        let (tree, position) = (&mut self.engine.tree, self.engine.selection.shapes.len());
        let (role, kind, group) = match place {
            Place::Branch | Place::Kept => (Role::Branch, SiteKind::Owned, None),
            Place::List(_) => (Role::Item, SiteKind::Owned, None),
            Place::Portal(name) => {
                let group = self.containers.add_group(tree, self.rule, Some(name), false);
                (Role::Portal(parent), SiteKind::Portal, Some(group))
            }
        };
        let site = tree.add_site(plan, kind);
        if group.is_none() {
            tree.add_child(plan, parent, plan::Child::Site(site));
        }
        let new = tree[plan].plan.owned(site, role);
        let owned = self.reenter(template, &new).map(|open| open.plan).unwrap_or_else(|| {
            let owned = self.engine.tree.add_plan(new);
            self.add_plan_root(OpenPlan { template, plan: owned, row: None }, template);
            owned
        });
        self.add_shape(position, shape, (plan, parent, Subject::Site { index: site.index, plan: owned, group }));
    }

    fn add_list(&mut self, (plan, part): (PlanId, Part), child: &ListChild<H>, is_anchored: bool) {
        let ListChild { list, entities, headers, start } = child;
        let (tree, position) = (&mut self.engine.tree, self.engine.selection.shapes.len());
        let (site, extent) =
            (tree.add_site(plan, SiteKind::Owned), tree.add_state(plan, Rc::<ListExtent>::default(), false));
        tree.add_child(plan, part, plan::Child::Site(site));
        tree.site_plan_mut(site).extent = Some(extent);
        tree.show_state(plan, part, TypeId::of::<ListExtent>(), extent);
        tree.show_state_above(plan, part, TypeId::of::<ListExtent>(), extent);
        let has_tree_rows = list.is_nested() && list.header_type().is_none();
        let entities = entities.as_ref().map(|row| self.add_rows(site, row, None, has_tree_rows));
        let headers = headers.as_ref().map(|row| self.add_rows(site, row, list.header_type(), list.is_nested()));

        let layout = ListLayout { plan, part, site: site.index, extent, is_anchored, entities, headers };
        let watcher = self.watch(list.owner_dependencies(), plan.into());
        let shape = start(list.clone(), layout, (self.world, &mut self.engine.graph, self.rule));
        self.engine.selection.shapes.insert(position, shape, (plan, part, Subject::Rows), watcher);
    }

    /// The plan of a list's entities, or of its headers if there is a type of `group`.
    fn add_rows(&mut self, site: SiteRef, template: &Template<H>, group: Option<TypeId>, nests: bool) -> RowLayout {
        let new = Plan { has_entity: group.is_none(), ..self.engine.tree[site.plan].plan.owned(site, Role::Row) };
        if let Some(layout) = self.reenter(template, &new).and_then(|open| open.row) {
            return layout;
        }
        let tree = &mut self.engine.tree;
        let plan = tree.add_plan(new);
        let layout = RowLayout {
            plan,
            subrows: nests.then(|| tree.add_site(plan, SiteKind::Subrows).index),
            facts: tree.add_state(plan, Rc::<ListRow>::default(), false),
            position: self.reads_positions.then(|| tree.add_state(plan, Rc::<RowPosition>::default(), false)),
            group: group.map(|_| tree.add_state(plan, Rc::new(()), false)),
        };
        self.add_plan_root(OpenPlan { template, plan, row: Some(layout) }, template);
        self.show_subrows(plan, Part::ROOT);
        let facts = Some((TypeId::of::<ListRow>(), layout.facts));
        let position = layout.position.map(|index| (TypeId::of::<RowPosition>(), index));
        for (id, index) in [facts, position, group.zip(layout.group)].into_iter().flatten() {
            self.engine.tree.show_state(plan, Part::ROOT, id, index);
        }
        layout
    }

    fn add_plan_root(&mut self, open: OpenPlan<H>, template: &Template<H>) {
        let plan = self.open.push_mut(open).plan;
        self.add_node(plan, None, template);
        let done = self.open.pop();
        self.recursive.extend(done.filter(|_| self.engine.tree[plan].plan.is_recursive));
    }

    /// The plan that a recursive template has already, if it needs one like `new`.
    fn reenter(&mut self, template: &Template<H>, new: &Plan) -> Option<&OpenPlan<H>> {
        let tree = &mut self.engine.tree;
        let is_alike = |plan: &Plan| (plan.role, plan.has_entity) == (new.role, new.has_entity);
        let fits = |it: &OpenPlan<H>| std::ptr::eq(it.template, template) && is_alike(&tree[it.plan].plan);
        if let Some(done) = self.recursive.iter().find(|&it| fits(it)) {
            return Some(done);
        }
        let open = self.open.iter().find(|&it| fits(it))?;
        tree[open.plan].plan.is_recursive = true;
        for plan in Vec::from_iter(tree.order.iter().copied().skip_while(|&plan| plan != open.plan)) {
            tree[plan].plan.repeats = true;
        }
        Some(open)
    }

    /// Puts a row's nested rows last among a part's children, unless it has none or they have a place already.
    fn show_subrows(&mut self, plan: PlanId, parent: Part) {
        let tree = &mut self.engine.tree;
        let sites = &tree[plan].plan.sites;
        if let Some(index) = sites.iter().position(|site| site.kind == SiteKind::Subrows && site.outlet.is_none()) {
            tree.add_child(plan, parent, plan::Child::Site(SiteRef { plan, index: index as u32 }));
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

    /// `position` is the number of shapes that there were before the plan that this one mounts was compiled.
    fn add_shape(&mut self, position: usize, recipe: &ShapeRecipe<H::Kind>, place: (PlanId, Part, Subject)) {
        let watcher = self.watch(&recipe.dependencies, place.0.into());
        self.engine.selection.shapes.insert(position, (recipe.build)(), place, watcher);
    }

    fn watch(&mut self, dependencies: &Dependencies, domain: Domain) -> DependentId {
        self.engine.graph.watch(self.world, dependencies, domain, self.rule)
    }
}
