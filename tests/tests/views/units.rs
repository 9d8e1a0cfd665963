//! Numbered units, some of them folders.

use mirrorset::ecs::Registry;
use mirrorset::history::{RegisterHistory, Snapshot};
use mirrorset::prelude::*;

pub const CLICK: Signal<()> = Signal::new("click");
pub const VALUE: Prop<u32> = Prop::new("value");

#[derive(Clone, Debug, PartialEq)]
pub struct Unit(pub u32);
pub struct Open;

pub fn view_of(world: &mut World, rules: impl IntoIterator<Item = Rule<MockHost>>) -> View<MockHost> {
    let mut view = View::new(world, MockHost::new());
    rules.into_iter().for_each(|rule| view.add(world, rule).unwrap());
    view
}

pub fn snapshot_of(world: &World) -> Snapshot {
    let mut registry = Registry::new();
    registry.keep::<Unit>("unit").unwrap();
    Snapshot::take(world, &registry).unwrap()
}

pub fn units(template: Template<MockHost>) -> Rule<MockHost> {
    Rule::new::<With<Unit>>(template)
}

pub fn folder() -> Template<MockHost> {
    Template::new("folder").when::<With<Open>>(|()| true, Template::new("contents").slot::<ChildOf>())
}
