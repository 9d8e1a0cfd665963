//! Numbered units, some of them folders.

use mirrorset::ecs::Registry;
use mirrorset::history::{RegisterHistory, Snapshot};
use mirrorset::prelude::*;
use mirrorset::reconcile::NodeId;

pub const CLICK: Signal<()> = Signal::new("click");
pub const TOUCHED: Signal<NodeId> = Signal::new("touched");
pub const VALUE: Prop<u32> = Prop::new("value");

#[derive(Clone, Debug, PartialEq)]
pub struct Unit(pub u32);
pub struct Open;
pub struct Hidden;

pub fn view_of(world: &mut World, rules: impl IntoIterator<Item = Rule<MockHost>>) -> View<MockHost> {
    let mut view = View::new(world, MockHost::new());
    rules.into_iter().for_each(|rule| view.add(world, rule).unwrap());
    view
}

pub fn registry() -> Registry {
    let mut registry = Registry::new();
    registry.keep::<Unit>("unit").unwrap();
    registry
}

pub fn snapshot_of(world: &World) -> Snapshot {
    Snapshot::take(world, &registry()).unwrap()
}

pub fn units(template: Template<MockHost>) -> Rule<MockHost> {
    Rule::new::<(With<Unit>, Without<Hidden>)>(template)
}

pub fn folder() -> Template<MockHost> {
    Template::new("folder").when::<With<Open>>(|()| true, Template::new("contents").slot::<ChildOf>())
}

pub fn row() -> Template<MockHost> {
    Template::new("row").bind(VALUE, |unit: &Unit| unit.0)
}

pub fn field(conflict: Conflict<u32>) -> Template<MockHost> {
    Template::new("field").sync_with(VALUE, conflict, |unit: &Unit| unit.0, |unit, value| unit.0 = value)
}
