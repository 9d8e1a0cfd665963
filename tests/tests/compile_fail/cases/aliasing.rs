use mirrorset::prelude::*;

fn two_guards_from_a_world(world: &mut World, unit: Entity) {
    let first = world.get_mut::<u32>(unit);
    let second = world.get_mut::<u32>(unit);
    drop((first, second));
}

fn two_guards_from_a_query(world: &mut World, unit: Entity) {
    let mut query = world.query_mut::<&mut u32>();
    let first = query.get_mut(unit);
    let second = query.get_mut(unit);
    drop((first, second));
}

fn two_walks_of_a_query(world: &mut World) {
    let mut query = world.query_mut::<&mut u32>();
    let first = query.iter_mut().next();
    let second = query.iter_mut().next();
    drop((first, second));
}

fn read_while_slices_are_lent(world: &mut World, unit: Entity) {
    let slice = world.query_mut::<&mut u32>().into_slices().unwrap();
    slice[0] = *world.get::<u32>(unit).unwrap();
}

fn main() {}
