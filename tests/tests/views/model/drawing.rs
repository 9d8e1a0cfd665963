//! The tree that a model's instances make. This says again, in plain code, what `rules` declares.

use std::collections::BTreeMap;

use mirrorset::prelude::*;

use super::facts::{Container, Role, Slot, doors};
use super::host::{Key, Name, Part};
use super::instances::{Home, Id, Instance, Life, Model};
use super::rules::CONSTANT;
use super::state::{Serial, Shelf};

/// What is promised about a node's position among the siblings in its run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Order {
    /// The lesser goes first.
    Key(u32, Option<Entity>),
    /// It keeps its order with those that it stood with before. Where both pushes are known, the earlier goes first.
    Mounted(Option<(u32, Entity)>),
    /// It has lost its place in the relation.
    Any,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reference {
    To(Option<Name>),
    /// Its binding stands still.
    Frozen,
}

pub struct Node {
    pub name: Name,
    pub kind: u8,
    pub values: [Option<u8>; 3],
    pub peer: Reference,
    /// The push that mounted its instance.
    pub mounted_in: u32,
    pub parent: Option<Name>,
    /// Siblings stand in runs, each from one declaration, and runs stand in the order of these numbers.
    pub run: u8,
    pub order: Order,
}

impl Node {
    pub fn listens(&self) -> bool {
        matches!(self.name.1, Part::Folder | Part::Book(..) | Part::Page | Part::Input(_) | Part::File)
    }
}

#[derive(Default)]
pub struct Drawing {
    /// By name.
    pub nodes: Vec<Node>,
}

impl Drawing {
    pub fn of(model: &Model, world: &World) -> Self {
        let mut tenants = BTreeMap::<_, Vec<_>>::new();
        model.instances.iter().for_each(|(&id, instance)| tenants.entry(instance.home).or_default().push(id));
        let mut pen = Pen { model, world, tenants, nodes: Vec::new() };
        pen.frame();
        pen.nodes.sort_unstable_by_key(|node| node.name);
        let mut drawing = Self { nodes: pen.nodes };
        drawing.resolve_targets(model);
        drawing
    }

    pub fn position(&self, name: Name) -> Option<usize> {
        self.nodes.binary_search_by_key(&name, |node| node.name).ok()
    }

    pub fn find(&self, name: Name) -> Option<&Node> {
        self.position(name).map(|position| &self.nodes[position])
    }

    pub fn names(&self) -> impl Iterator<Item = Name> {
        self.nodes.iter().map(|node| node.name)
    }

    /// An entity's root node, under the first rule that shows it.
    pub fn root_of(&self, model: &Model, entity: Entity) -> Option<Name> {
        let instances = model.instances.iter().filter(|(_, it)| it.entity == entity && it.life == Life::Live);
        instances.map(|(&(serial, role), _)| Name(serial, role.root())).find(|&name| self.find(name).is_some())
    }

    fn resolve_targets(&mut self, model: &Model) {
        for (&(serial, role), instance) in &model.instances {
            if role == Role::Folder
                && instance.life == Life::Live
                && let Some(position) = self.position(Name(serial, Part::Folder))
            {
                self.nodes[position].peer = Reference::To(instance.facts.target.and_then(|it| self.root_of(model, it)));
            }
        }
    }
}

/// Where a node goes: its parent, its run, and its order in that.
type Place = (Option<Name>, u8, Order);

const ONLY: Order = Order::Key(0, None);

fn frames(part: Part) -> Name {
    Name(Serial::default(), part)
}

/// Draws from the root down, so whatever has no way to the root is left out: what is hidden, and what is in a cycle.
struct Pen<'a> {
    model: &'a Model,
    world: &'a World,
    tenants: BTreeMap<Home, Vec<Id>>,
    nodes: Vec<Node>,
}

impl Pen<'_> {
    fn node(&mut self, name: Name, (parent, run, order): Place) -> &mut Node {
        let instance = Role::of(name.1).map(|role| &self.model.instances[&(name.0, role)]);
        let mounted_in = instance.map_or(self.model.frame_mounted_in, |instance| instance.mounted_in);
        let peer = Reference::To(None);
        self.nodes.push(Node { name, kind: 0, values: [None; 3], peer, mounted_in, parent, run, order });
        self.nodes.last_mut().expect("it was just added")
    }

    fn frame(&mut self) {
        let (frame, doors) = (frames(Part::Frame), doors(self.world));
        let count = Role::Folder.matches(self.world).len() as u8;
        self.node(frame, (None, 0, ONLY)).values[Key::Value as usize] = Some(count);
        self.fill(Home::Container(Container::Root), None, 1);
        let panes =
            [(Part::Left, Container::Left), (Part::Right, Container::Right), (Part::Harbour, Container::Harbour)];
        for (run, (part, container)) in (0..).zip(panes).filter(|(_, (_, it))| it.is_open(self.world)) {
            self.node(frames(part), (Some(frame), run, ONLY));
            self.fill(Home::Container(container), Some(frames(part)), 0);
        }
        if doors.overlay {
            self.node(frames(Part::Overlay), (Some(frame), 3, ONLY));
        }
        self.fill(Home::Container(Container::Board), Some(frame), 4);
        self.node(frames(Part::Footer), (Some(frame), u8::MAX, ONLY));
    }

    /// A slot is one run. A container has one for each rule, from `run` on.
    fn fill(&mut self, home: Home, parent: Option<Name>, run: u8) {
        for id @ (_, role) in self.tenants.remove(&home).unwrap_or_default() {
            let instance = &self.model.instances[&id];
            let place = match (home, role) {
                (Home::Slot(..), _) if instance.is_despawned => (parent, run, Order::Any),
                (Home::Slot(holder, _), _) if self.model.instances[&holder].life != Life::Live => {
                    (parent, run, Order::Mounted(None))
                }
                (Home::Slot(_, slot), _) => {
                    let position = slot.position(self.world, instance.entity).expect("it has a parent");
                    (parent, run, Order::Key((position * Role::ALL.len() + role as usize) as u32, None))
                }
                (_, Role::Rank) => (parent, run, Order::Key(instance.facts.sort_key, Some(instance.entity))),
                (_, Role::Page) => {
                    let mounted = (instance.mounted_in > 0).then_some((instance.mounted_in, instance.entity));
                    (parent, run, Order::Mounted(mounted))
                }
                _ => (parent, run + role as u8, Order::Mounted(None)),
            };
            self.instance(id, instance, place);
        }
    }

    fn instance(&mut self, id @ (serial, role): Id, instance: &Instance, place: Place) {
        let (facts, root) = (&instance.facts, Name(serial, role.root()));
        let (kind, value) = match role {
            Role::Folder => (facts.style.map_or(0, |style| style % 2), facts.score_of_parents_target),
            Role::Mirror => (0, facts.target_is_a_page.map(u8::from)),
            Role::Page => match facts.style {
                Some(style) => (style % 3, None),
                None => return,
            },
            Role::Boat => (0, None),
            Role::File | Role::Token => (0, facts.score),
            Role::Rank => (0, facts.score.map(|score| score ^ facts.scroll)),
        };
        let node = self.node(root, place);
        (node.kind, node.values) = (kind, [value, Some((instance.life != Life::Live).into()), None]);
        match role {
            Role::Folder => {
                node.peer = Reference::Frozen;
                self.folder(id, instance);
            }
            Role::Mirror | Role::File => self.fill(Home::Slot(id, Slot::Children), Some(root), 0),
            Role::Page => {
                for (position, input) in instance.inputs.iter().enumerate() {
                    let node = self.node(Name(serial, Part::Input(position)), (Some(root), position as u8, ONLY));
                    node.values[Key::Text as usize] = input.shown;
                }
                self.fill(Home::Slot(id, Slot::Children), Some(root), 3);
                self.portal(id, Part::Popup, Slot::Docked);
            }
            Role::Boat => {
                self.fill(Home::Slot(id, Slot::Docked), Some(root), 0);
                self.portal(id, Part::Cabin, Slot::Children);
            }
            Role::Rank => {}
            Role::Token => _ = self.node(Name(serial, Part::Badge), (Some(root), 0, ONLY)),
        }
    }

    fn folder(&mut self, id @ (serial, _): Id, instance: &Instance) {
        let (facts, named) = (&instance.facts, |part| Name(serial, part));
        let root = Some(named(Part::Folder));
        for (position, Shelf(key, books)) in (0..).zip(&facts.shelves) {
            let shelf = self.node(named(Part::Shelf(*key)), (root, 0, Order::Key(position, None)));
            shelf.values[Key::Value as usize] = facts.score.map(|score| score ^ books.len() as u8);
            for (position, &book) in (0..).zip(books) {
                self.node(
                    named(Part::Book(*key, book)),
                    (Some(named(Part::Shelf(*key))), 0, Order::Key(position, None)),
                );
            }
            if let Some(&book) = books.first() {
                self.node(named(Part::Ribbon(*key, book)), (Some(named(Part::Book(*key, book))), 0, ONLY));
            }
        }
        let contents = facts.is_open.then_some(named(Part::Contents));
        if let Some(contents) = contents {
            self.node(contents, (root, 1, ONLY));
            self.fill(Home::Slot(id, Slot::Children), Some(contents), 0);
        }
        self.fill(Home::Slot(id, Slot::Docked), root, 2);
        if let Some(style) = facts.style {
            self.node(named(Part::Tail), (root, 3, ONLY)).kind = style % 3;
            self.node(named(Part::Tip), (Some(named(Part::Tail)), 0, ONLY)).values[Key::Value as usize] =
                Some(CONSTANT);
        }
        if let Some(plate) = self.in_overlay(id, Part::Plate) {
            plate.peer = Reference::To(contents);
        }
    }

    fn in_overlay(&mut self, (serial, role): Id, part: Part) -> Option<&mut Node> {
        let place = (Some(frames(Part::Overlay)), role as u8, Order::Mounted(None));
        doors(self.world).overlay.then(|| self.node(Name(serial, part), place))
    }

    fn portal(&mut self, id: Id, part: Part, slot: Slot) {
        if self.in_overlay(id, part).is_some() {
            self.fill(Home::Slot(id, slot), Some(Name(id.0, part)), 0);
        }
    }
}
