use std::cmp::Reverse;

use mirrorset::live::{Along, Derive, Derived, EntitySet, Formula, List, ListRow, Sum, not_among};
use mirrorset::prelude::*;
use mirrorset::reconcile::{Host, HostResult, NodeId, NodeTree, Set, Sink};

use super::tree::{Entry, FAN_OUT, Library, WINDOW};

type Cells = (usize, String, u64);

const CELLS: Prop<Cells> = Prop::new("cells");

struct Name(String);
struct Size(u64);

#[derive(Default)]
struct Pane {
    closed: EntitySet,
    search: Option<String>,
    top: usize,
}

struct Bytes;

impl Derive for Bytes {
    type Key = Entity;
    type Value = u64;

    fn formula() -> Formula<Entity, u64> {
        Along::<ChildOf>::rollup(|size: &Size| Sum(size.0))
    }
}

fn pane() -> Template<Rows> {
    let list = List::tree::<ChildOf, With<Name>>()
        .search(|pane: &Pane| pane.search.clone(), |text: &String, name: &Name| name.0.contains(text))
        .open_when(not_among(|pane: &Pane| pane.closed.clone()))
        .sort(|bytes: Derived<Bytes>| Reverse(*bytes))
        .flatten()
        .window(|pane: &Pane| pane.top..pane.top + WINDOW);
    let cells = |row: ListRow, name: &Name, bytes: Derived<Bytes>| (row.depth, name.0.clone(), *bytes);
    Template::new(()).each(list, Template::new(()).bind_fn(CELLS, cells))
}

pub struct Mirrorset {
    world: World,
    view: View<Rows>,
    entities: Vec<Entity>,
    pane: Entity,
}

impl Mirrorset {
    fn edit_pane(&mut self, edit: impl FnOnce(&mut Pane)) {
        edit(&mut self.world.get_mut::<Pane>(self.pane).unwrap());
        self.view.push(&self.world).unwrap();
    }
}

impl Library for Mirrorset {
    fn new(entries: Vec<Entry>) -> Self {
        let mut world = World::new();
        let entities = world.spawn_batch(entries.into_iter().map(|entry| (Name(entry.name), Size(entry.size))));
        for (number, &entity) in entities.iter().enumerate().skip(1) {
            world.set_parent::<ChildOf>(entity, entities[(number - 1) / FAN_OUT]).unwrap();
        }
        Self { view: View::new(&mut world, Rows::default()), pane: world.spawn((Pane::default(),)), entities, world }
    }

    fn show(&mut self) {
        self.view.add(&mut self.world, Rule::new::<With<Pane>>(pane())).unwrap();
        self.view.push(&self.world).unwrap();
    }

    fn resize(&mut self, entry: usize, size: u64) {
        self.world.get_mut::<Size>(self.entities[entry]).unwrap().0 = size;
        self.view.push(&self.world).unwrap();
    }

    fn toggle(&mut self, entry: usize) {
        let entity = self.entities[entry];
        self.edit_pane(|pane| _ = pane.closed.toggle(entity));
    }

    fn jump(&mut self, top: usize) {
        self.edit_pane(|pane| pane.top = top);
    }

    fn search(&mut self, text: &str) {
        self.edit_pane(|pane| pane.search = Some(text.to_owned()));
    }

    fn rows(&self) -> Vec<Cells> {
        let tree = &self.view.host().0;
        tree.children(self.view.node_of(self.pane)).map(|row| tree.get(row).unwrap().clone()).collect()
    }
}

/// Keeps each node's cells, in order.
#[derive(Default)]
struct Rows(NodeTree<Cells>);

impl Host for Rows {
    type Kind = ();

    fn create(&mut self, node: NodeId, (): &(), _: Option<NodeId>) -> HostResult {
        self.0.insert(node, Cells::default());
        Ok(())
    }

    fn place(&mut self, node: NodeId, parent: Option<NodeId>, before: Option<NodeId>) -> HostResult {
        self.0.place(node, parent, before)
    }

    fn destroy(&mut self, node: NodeId) -> HostResult {
        self.0.remove(node);
        Ok(())
    }

    fn poll(&mut self, _: &mut Sink<'_>) {}
}

impl Set<Prop<Cells>> for Rows {
    fn set(&mut self, node: NodeId, _: &Prop<Cells>, cells: &Cells) -> HostResult {
        self.0.try_get_mut(node)?.clone_from(cells);
        Ok(())
    }

    fn clear(&mut self, node: NodeId, key: &Prop<Cells>) -> HostResult {
        self.set(node, key, &Cells::default())
    }

    fn held(&self, node: NodeId, _: &Prop<Cells>) -> Option<&Cells> {
        self.0.get(node)
    }
}
