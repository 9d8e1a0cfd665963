use std::collections::HashMap;

use mirrorset_ecs::{Entity, World};
use mirrorset_host_roblox::rbx_dom_weak::types::{Ref, Variant};
use mirrorset_host_roblox::rbx_dom_weak::{Instance, InstanceBuilder, WeakDom, ustr};
use mirrorset_host_roblox::{Class, Format, RobloxHost, decode, encode, import, instances};
use mirrorset_reconcile::{Rule, Template, View};

/// A model of two welded parts, with a class and a property that Roblox does not have.
pub const CART: &str = include_str!("cart.rbxmx");

pub fn model(children: impl IntoIterator<Item = InstanceBuilder>) -> WeakDom {
    WeakDom::new(InstanceBuilder::new("DataModel").with_children(children))
}

pub fn view_of(world: &mut World, host: RobloxHost, rule: Rule<RobloxHost>) -> View<RobloxHost> {
    let mut view = View::new(world, host);
    view.add(world, rule).unwrap();
    view
}

pub fn node(class: &'static str) -> Template<RobloxHost> {
    Template::new(Class::new(class))
}

/// Pushes one template into a data model.
pub fn show(dom: WeakDom, template: Template<RobloxHost>) -> View<RobloxHost> {
    let mut world = World::new();
    let mut view = view_of(&mut world, RobloxHost::from_dom(dom), Rule::once(template));
    view.push(&world).unwrap();
    view
}

/// The message of a push that fails.
pub fn refusal(template: Template<RobloxHost>) -> String {
    let mut world = World::new();
    view_of(&mut world, RobloxHost::new(), Rule::once(template)).push(&world).unwrap_err().to_string()
}

/// What the XML file and the binary file of a data model load as.
pub fn reloaded(dom: &WeakDom) -> [WeakDom; 2] {
    [Format::Xml, Format::Binary].map(|format| decode(&encode(dom, format).unwrap()).unwrap())
}

/// Imports a data model, and reconciles it into an empty one.
pub fn mirror(dom: &WeakDom) -> (World, View<RobloxHost>, Vec<Entity>) {
    let mut world = World::new();
    let tops = import(&mut world, dom);
    let mut view = view_of(&mut world, RobloxHost::new(), instances());
    view.push(&world).unwrap();
    (world, view, tops)
}

pub fn children<'a>(dom: &'a WeakDom, parent: &'a Instance) -> impl Iterator<Item = &'a Instance> {
    parent.children().iter().map(|&child| dom.get_by_ref(child).unwrap())
}

pub fn names<'a>(dom: &'a WeakDom, parent: &'a Instance) -> Vec<&'a str> {
    children(dom, parent).map(|child| child.name.as_str()).collect()
}

pub fn find<'a>(dom: &'a WeakDom, path: &str) -> &'a Instance {
    path.split('/').fold(dom.root(), |parent, name| children(dom, parent).find(|child| child.name == name).expect(path))
}

pub fn property<'a>(dom: &'a WeakDom, path: &str, name: &str) -> Option<&'a Variant> {
    find(dom, path).properties.get(&ustr(name))
}

/// A line for each instance and property, in which instances are numbered, so that data models compare.
pub fn listing(dom: &WeakDom) -> Vec<String> {
    let numbers: HashMap<Ref, usize> = dom.descendants().map(Instance::referent).zip(0..).collect();
    let lines = |instance: &Instance| {
        let number = numbers[&instance.referent()];
        let line = |(name, value): (_, &Variant)| match value {
            Variant::Ref(target) => format!("{number}.{name} -> {:?}", numbers.get(target)),
            _ => format!("{number}.{name} = {value:?}"),
        };
        let mut lines: Vec<String> = instance.properties.iter().map(line).collect();
        lines.push(format!("{number} {} {:?} in {}", instance.class, instance.name, numbers[&instance.parent()]));
        lines.sort();
        lines
    };
    dom.descendants().skip(1).flat_map(lines).collect()
}
