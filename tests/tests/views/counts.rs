//! Counts in rules that are added mid-game.

use mirrorset::prelude::*;

use crate::units::*;

const COUNT: Prop<usize> = Prop::new("count");

fn counter() -> Rule<MockHost> {
    Rule::once(Template::new("counter").bind_query::<Count<With<Unit>>, _>(COUNT, |count| count))
}

#[test]
fn count_added_mid_game_forgets_an_entity_that_went_before_the_push() {
    let mut world = World::new();
    let mut view = view_of(&mut world, [units(row())]);
    view.push(&world).unwrap();
    let entity = world.spawn((Unit(1),));
    view.add(&mut world, counter()).unwrap();
    world.despawn(entity).unwrap();
    view.settle(&mut world).unwrap();
    assert_eq!(view.property("counter", COUNT), Some(&0));
}

#[test]
fn count_added_mid_game_sees_a_component_that_came_back_before_the_push() {
    let mut world = World::new();
    let mut view = view_of(&mut world, [units(row())]);
    let entity = world.spawn((Unit(1),));
    view.push(&world).unwrap();
    world.remove::<Unit>(entity);
    view.add(&mut world, counter()).unwrap();
    world.insert(entity, (Unit(1),)).unwrap();
    view.settle(&mut world).unwrap();
    assert_eq!(view.property("counter", COUNT), Some(&1));
}
