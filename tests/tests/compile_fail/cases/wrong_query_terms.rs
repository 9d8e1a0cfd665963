use mirrorset::prelude::*;

struct Size(u32);

fn bare_component(world: &mut World) {
    let _ = world.query_mut::<Size>();
}

fn bare_component_in_a_tuple(world: &mut World) {
    let _ = world.query_mut::<(Entity, Size)>();
}

fn slices_of_an_option(world: &World) {
    let _ = world.query::<Option<&Size>>().into_slices();
}

fn main() {}
