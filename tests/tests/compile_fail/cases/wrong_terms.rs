use mirrorset::prelude::*;

const WIDTH: Prop<u32> = Prop::new("width");

struct Size(u32);

fn component_outside_a_tuple(world: &mut World) {
    world.spawn(Size(1));
}

fn bare_component_as_a_filter(template: Template<MockHost>) -> Rule<MockHost> {
    Rule::new::<Size>(template)
}

fn bare_component_as_an_input(template: Template<MockHost>) -> Template<MockHost> {
    template.bind_query::<Size, _>(WIDTH, |_| 1)
}

fn component_as_a_relation(world: &World) {
    world.hierarchy::<Size>();
}

fn setter_that_returns_a_bool(template: Template<MockHost>) -> Template<MockHost> {
    template.sync(WIDTH, |size: &Size| size.0, |_, width| width > 0)
}

fn number_as_a_transform(template: Template<MockHost>) -> Template<MockHost> {
    template.sync_transform(WIDTH)
}

fn main() {}
