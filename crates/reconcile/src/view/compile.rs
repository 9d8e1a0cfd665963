//! Flattens a rule's template into blocks, and subscribes its bindings.

use std::sync::Arc;

use mirrorset_ecs::World;

use super::Engine;
use super::check::Declared;
use super::engine::{Bound, Container, PartLogic, Shaped, Worker};
use crate::courier::Topic;
use crate::host::{ChildOrder, Host};
use crate::rule::{Members, Rule};
use crate::shape::ShaperRecipe;
use crate::stage::{Block, BlockRole, Outlet, PartRole, Portal, ROOT, SpotRole};
use crate::template::{Child, Kind, SlotKey, Template};
use crate::text::kind_in_errors;
use crate::watch::{Dependencies, DueRows, Reach};

struct Compiler<'a, H: Host> {
    engine: &'a mut Engine<H>,
    world: &'a mut World,
    rule: usize,
    name: Arc<str>,
    /// The rule's own block.
    root: usize,
}

impl<H: Host> Engine<H> {
    /// The rule must have passed [`Engine::check`].
    pub(super) fn compile(&mut self, world: &mut World, rule: Rule<H>, order: ChildOrder) {
        let (selection, declared) = (rule.selection.clone(), Declared::by(&rule).unwrap_or_default());
        let (index, root) = (self.rules.len(), self.stage.blocks.len());
        let mut compiler = Compiler { engine: self, world, rule: index, name: selection.name.clone(), root };
        let role = if selection.ranking.is_some() { SpotRole::Group } else { SpotRole::Heap };
        let home = compiler.add_group(selection.container, role);
        compiler.add_block(BlockRole::Rule, &rule.template);
        if let Some(nesting) = selection.nesting.filter(|nesting| !declared.slots.contains(&nesting.key)) {
            compiler.add_slot(root, 0, nesting.key);
        }

        let topic = Some(Topic::Structure { rule: index });
        if let Some(nesting) = selection.nesting {
            let mut moves = Dependencies::default();
            moves.add(nesting.key.relation, Reach::Own);
            self.nests.add_tenant(nesting, root, home, self.watchers.add(world, &moves, topic));
        }
        self.declared_slots.extend(declared.slots);
        for (name, inside) in declared.containers {
            self.containers[name].declared_inside = Some(inside);
        }
        let window = selection.window.as_ref().map(|(_, dependencies)| self.watchers.add(world, dependencies, topic));
        let watch = self.watchers.add(world, &selection.dependencies, topic);
        let first = self.watchers.get(watch).0;
        (first.all_due, first.asleep) = (true, true);
        let is_plain = selection.container.is_none() && selection.nesting.is_none() && selection.ranking.is_none();
        let home = (!is_plain || order != ChildOrder::Unordered).then_some(home);
        self.members.push(Members::new(selection, root, home, watch, window));
        self.rules.push(rule);
        (self.pending, self.has_new_rules) = (true, true);
    }
}

impl<H: Host> Compiler<'_, H> {
    fn add_block(&mut self, role: BlockRole, template: &Template<H>) {
        let block = self.engine.stage.blocks.len();
        self.engine.stage.blocks.push(Block::new(role, self.rule, self.name.clone()));
        self.engine.parts.push(Vec::new());
        self.add_node(block, None, None, template);
    }

    fn add_node(&mut self, block: usize, parent: Option<u32>, portal: Option<Portal>, template: &Template<H>) {
        let part = self.add_part(block, PartRole::Node, parent);
        if let Some(Portal { owner, .. }) = portal {
            self.engine.stage.blocks[block].parts[owner as usize].portals.push(part);
        }
        let kind = match &*template.kind {
            Kind::Fixed(kind) => Some(kind.clone()),
            Kind::Bound(shaper) => {
                self.add_shaper(block, part, shaper);
                None
            }
        };
        let description = kind.as_ref().map_or_else(|| "of a bound kind".to_owned(), |kind| kind_in_errors(kind));
        let placed = &mut self.engine.stage.blocks[block].parts[part as usize];
        (placed.portal, placed.label, placed.description) = (portal, template.label, description.into());

        let first = self.engine.bindings.len();
        for recipe in &template.bindings {
            let Dependencies { exit: runs_in_exit, nodes: refers_to_nodes, .. } = recipe.dependencies;
            let due = self.due_rows(&recipe.dependencies, Topic::Binding(self.engine.bindings.len()));
            let worker = Worker { logic: (recipe.build)(), block, part, due };
            self.engine.deferral = self.engine.deferral.take().or_else(|| worker.logic.deferral());
            self.engine.bindings.push(Bound { worker, runs_in_exit, refers_to_nodes });
            if refers_to_nodes {
                self.engine.stage.renoded.get_or_insert_default();
            }
        }
        if !template.handlers.is_empty() {
            self.engine.departed.get_or_insert_default();
        }
        let bindings = first..self.engine.bindings.len();
        self.engine.parts[block][part as usize] = PartLogic { kind, bindings, handlers: template.handlers.clone() };
        template.children.iter().for_each(|child| self.add_child(block, part, child));
    }

    fn add_child(&mut self, block: usize, parent: u32, child: &Child<H>) {
        match child {
            Child::Node(template) => self.add_node(block, Some(parent), None, template),
            Child::Portal { container, template } => {
                let group = self.add_group(Some(container), SpotRole::Heap);
                self.add_node(block, None, Some(Portal { group, owner: parent }), template);
            }
            Child::Nested { shaper, item, template } => {
                let anchor = self.add_part(block, PartRole::Anchor, Some(parent));
                self.add_shaper(block, anchor, shaper);
                let repeats = item.is_some() || self.engine.stage.blocks[block].role.repeats();
                self.add_block(BlockRole::Nested { owner: block, repeats }, template);
            }
            Child::Slot(key) => self.add_slot(block, parent, *key),
            Child::Container(name) => {
                let outlet = Outlet::Container(self.container_spot(name));
                self.add_part(block, PartRole::Outlet(outlet), Some(parent));
            }
        }
    }

    /// A slot always belongs to the rule's own row, so that its members outlast a branch that shows it.
    fn add_slot(&mut self, block: usize, parent: u32, key: SlotKey) {
        let slot = self.add_part(self.root, PartRole::Slot, (block == self.root).then_some(parent));
        self.engine.nests.add_slot(key, self.root, slot);
        if block != self.root {
            self.add_part(block, PartRole::Outlet(Outlet::Slot(slot)), Some(parent));
        }
    }

    fn add_part(&mut self, block: usize, role: PartRole, parent: Option<u32>) -> u32 {
        self.engine.parts[block].push(PartLogic { kind: None, bindings: 0..0, handlers: Vec::new() });
        self.engine.stage.blocks[block].add_part(role, parent)
    }

    /// A shaper that mounts rows does so in the next block to be added.
    fn add_shaper(&mut self, block: usize, part: u32, recipe: &ShaperRecipe<H::Kind>) {
        let due = self.due_rows(&recipe.dependencies, Topic::Structure { rule: self.rule });
        let worker = Worker { logic: (recipe.build)(), block, part, due };
        self.engine.shapers.push(Shaped { worker, nested: self.engine.stage.blocks.len() });
    }

    fn due_rows(&mut self, dependencies: &Dependencies, topic: Topic) -> DueRows {
        let watch = self.engine.watchers.add(self.world, dependencies, Some(topic));
        self.engine.watchers.get(watch).0.asleep = true;
        let is_simple = matches!(dependencies.sources[..], [] | [(_, Reach::Own | Reach::Presence | Reach::Global)]);
        DueRows::new(watch, !is_simple || dependencies.nodes)
    }

    /// A new group at the end of a container, or of the host's root.
    fn add_group(&mut self, container: Option<&'static str>, role: SpotRole) -> u32 {
        let parent = container.map_or(ROOT, |name| self.container_spot(name));
        let wanted = &mut self.engine.stage.wanted;
        let group = wanted.add(role);
        wanted.link(group, parent, None);
        group
    }

    fn container_spot(&mut self, name: &'static str) -> u32 {
        let new = || Container { spot: self.engine.stage.wanted.add(SpotRole::Group), declared_inside: None };
        self.engine.containers.entry(name).or_insert_with(new).spot
    }
}
