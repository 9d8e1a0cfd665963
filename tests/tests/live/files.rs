//! A tree of files, and views of it.

use std::cell::Cell;
use std::cmp::Reverse;
use std::rc::Rc;

use mirrorset::ecs::Registry;
use mirrorset::history::RegisterHistory;
pub use mirrorset::live::*;
pub use mirrorset::prelude::*;
pub use mirrorset::reconcile::testing::{OperationKind, Recorder, assert_oracle};
pub use mirrorset::reconcile::{LocalState, NodeId, Owner, Problem};

pub const NAME: Prop<String> = Prop::new("text");
pub const NUMBER: Prop<u64> = Prop::new("n");
pub const FLAG: Prop<bool> = Prop::new("flag");
pub const CLICK: Signal<()> = Signal::new("click");

pub type Host = Recorder<MockHost>;
pub type Node = Template<Host>;

#[derive(Clone, Debug, PartialEq)]
pub struct Name(pub String);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Size(pub u64);

#[derive(Clone, Default)]
pub struct Pane {
    pub search: Option<String>,
    pub open: EntitySet,
    pub top: usize,
    pub is_by_name: bool,
}

pub struct Bytes;

impl Derive for Bytes {
    type Key = Entity;
    type Value = u64;

    fn formula() -> Formula<Entity, u64> {
        Along::<ChildOf>::rollup(|size: &Size| Sum(size.0))
    }
}

pub fn file(world: &mut World, parent: Option<Entity>, name: &str, size: u64) -> Entity {
    let file = world.spawn((Name(name.to_owned()), Size(size)));
    parent.inspect(|&parent| world.set_parent::<ChildOf>(file, parent).unwrap());
    file
}

/// Files named by their numbers, which are their sizes too.
pub fn numbered(world: &mut World, parent: Option<Entity>, count: u64) -> Vec<Entity> {
    (0..count).map(|number| file(world, parent, &number.to_string(), number)).collect()
}

pub fn resize(world: &mut World, file: Entity, size: u64) {
    world.get_mut::<Size>(file).unwrap().0 = size;
}

pub fn row() -> Node {
    Template::new("row").bind(NAME, |name: &Name| name.0.clone())
}

/// A flattened tree whose owner is an entity with a [`Pane`].
pub fn pane_list(height: usize) -> List {
    List::tree::<ChildOf, With<Name>>()
        .search(|pane: &Pane| pane.search.clone(), |text: &String, name: &Name| name.0.contains(text))
        .open_when(among(|pane: &Pane| pane.open.clone()))
        .sort(given(
            |pane: &Pane| pane.is_by_name,
            |by_name: &bool, bytes: Derived<Bytes>| Reverse(if *by_name { 0 } else { *bytes }),
        ))
        .then(|name: &Name| name.0.clone())
        .flatten()
        .window(move |pane: &Pane| pane.top..pane.top + height)
}

pub fn panes(height: usize) -> Rule<Host> {
    let pane = Template::new("pane").bind_fn(NUMBER, |extent: ListExtent| extent.len as u64);
    Rule::new::<With<Pane>>(pane.each(pane_list(height), row()))
}

pub fn edit_pane(world: &mut World, pane: Entity, edit: impl FnOnce(&mut Pane)) {
    edit(&mut world.get_mut::<Pane>(pane).unwrap());
}

/// A view that has been pushed, and has recorded nothing yet.
pub fn view_of(world: &mut World, rules: impl IntoIterator<Item = Rule<Host>>) -> View<Host> {
    let mut view = View::new(world, Host::default());
    rules.into_iter().for_each(|rule| view.add(world, rule).unwrap());
    view.push(world).unwrap();
    view.take_patch();
    view
}

pub fn once(world: &mut World, template: Node) -> View<Host> {
    view_of(world, [Rule::once(template)])
}

/// The names of all the nodes below one, in order.
pub fn names(view: &View<Host>, below: impl Into<mirrorset::reconcile::testing::By<&'static str>>) -> String {
    let tree = view.tree();
    Vec::from_iter(tree.descendants(view.find(below)).filter_map(|node| tree.get(node, NAME).cloned())).join(" ")
}

pub fn node_at(view: &View<Host>, path: &str) -> NodeId {
    view.tree().node(view.find(path)).unwrap()
}

/// The patch of one push.
pub fn pushed(view: &mut View<Host>, world: &World) -> String {
    view.push(world).unwrap();
    view.take_patch().to_string()
}

pub fn registry() -> Registry {
    let mut registry = Registry::new();
    registry.keep::<Name>("name").unwrap();
    registry.keep::<Size>("size").unwrap();
    registry.keep_relation::<ChildOf>("parent").unwrap();
    registry
}

/// Counts the runs of a closure.
#[derive(Clone, Default)]
pub struct Runs(Rc<Cell<usize>>);

impl Runs {
    pub fn note(&self) {
        self.0.set(self.0.get() + 1);
    }

    pub fn take(&self) -> usize {
        self.0.take()
    }
}
