use mirrorset::prelude::*;

fn despawn_in_a_query(world: &mut World) {
    for entity in world.query::<Entity>() {
        world.despawn(entity).unwrap();
    }
}

fn spawn_while_reading_changes(world: &mut World, reader: &mut ChangeReader<u32>) {
    for _ in reader.read(world) {
        world.spawn((0_u32,));
    }
}

fn unlink_while_walking_children(world: &mut World, parent: Entity) {
    for child in world.hierarchy::<ChildOf>().children(parent) {
        world.remove_parent::<ChildOf>(child);
    }
}

fn keep_a_reference_across_a_spawn(world: &mut World, unit: Entity) -> u32 {
    let health = world.query::<&u32>().get(unit).unwrap();
    world.spawn((0_u32,));
    *health
}

fn main() {}
