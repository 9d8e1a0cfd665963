//! Rules that are sorted more than once.

use mirrorset::prelude::*;

use crate::units::*;

struct Team(u32);
struct Age(u32);

fn by_team_then_age() -> Rule<MockHost> {
    units(row()).sort(|age: &Age| age.0).sort(|team: &Team| team.0)
}

fn values(view: &View<MockHost>) -> Vec<u32> {
    view.tree().children(view.tree().root()).map(|row| *view.tree().get(row, VALUE).unwrap()).collect()
}

#[test]
fn second_sort_key_is_not_dropped() {
    let mut world = World::new();
    let mut view = view_of(&mut world, [by_team_then_age()]);
    let rows = [(0, 2, 10), (1, 1, 30), (2, 1, 20), (3, 1, 20)];
    let rows = rows.map(|(value, team, age)| world.spawn((Unit(value), Team(team), Age(age))));
    view.push(&world).unwrap();
    assert_eq!(values(&view), [2, 3, 1, 0]);
    world.insert(rows[1], (Age(5),)).unwrap();
    assert_eq!((view.push(&world).unwrap().operations, values(&view)), (1, vec![1, 2, 3, 0]));
    world.insert(rows[0], (Age(1),)).unwrap();
    assert_eq!(view.push(&world).unwrap().operations, 0);
}

#[test]
fn entity_needs_only_the_leading_key() {
    let mut world = World::new();
    let mut view = view_of(&mut world, [by_team_then_age()]);
    let rows = [(0, 1), (1, 1), (2, 2)].map(|(value, team)| world.spawn((Unit(value), Team(team), Age(value))));
    world.spawn((Unit(3), Age(0)));
    view.push(&world).unwrap();
    world.remove::<Age>(rows[0]);
    assert_eq!((view.push(&world).unwrap().operations, values(&view)), (1, vec![1, 0, 2]));
}

#[test]
fn window_follows_every_key_wherever_it_is_declared() {
    let by_value = |unit: &Unit| std::cmp::Reverse(unit.0);
    let rules = [
        units(row()).window(0..2).sort(by_value).sort(|age: &Age| age.0).sort(|team: &Team| team.0),
        units(row()).sort(by_value).sort(|age: &Age| age.0).window(0..2).sort(|team: &Team| team.0),
    ];
    for rule in rules {
        let mut world = World::new();
        let mut view = view_of(&mut world, [rule]);
        let rows = [(0, 1, 1), (1, 1, 1), (2, 1, 2), (3, 2, 0)];
        world.spawn_batch(rows.map(|(value, team, age)| (Unit(value), Team(team), Age(age))));
        view.push(&world).unwrap();
        assert_eq!(values(&view), [1, 0]);
    }
}
