//! Two-way bindings whose sides have both changed.

use mirrorset::prelude::*;

use crate::units::*;

#[test]
fn merge_runs_when_both_sides_reach_the_same_value() {
    let mut world = World::new();
    let mut view = view_of(&mut world, [units(field(Conflict::Merge(|agreed, world, host| world + host - agreed)))]);
    let entity = world.spawn((Unit(10),));
    view.push(&world).unwrap();
    view.edit(entity, VALUE, 11u32);
    world.insert(entity, (Unit(11),)).unwrap();
    view.settle(&mut world).unwrap();
    assert_eq!(world.get(entity), Some(&Unit(12)));
}

#[test]
fn edit_while_the_component_is_away_is_written_or_taken_back() {
    let mut world = World::new();
    let mut view = view_of(&mut world, [units(field(Conflict::WorldWins))]);
    let entity = world.spawn((Unit(1),));
    view.push(&world).unwrap();
    view.edit(entity, VALUE, 5u32);
    world.remove::<Unit>(entity);
    view.pull(&mut world).unwrap();
    world.insert(entity, (Unit(1),)).unwrap();
    view.settle(&mut world).unwrap();
    assert_eq!(view.property(entity, VALUE), Some(&world.get::<Unit>(entity).unwrap().0));
}
