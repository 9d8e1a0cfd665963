use insta::assert_snapshot;
use mirrorset::ecs::Query;
use mirrorset::prelude::*;
use mirrorset::schedule::{
    ChangedEntities, IntoSystem, Local, Resource, ResourceChanged, ResourceMut, Schedule, ScheduleError, Time,
};

use crate::support::*;

fn scored_world() -> World {
    let mut world = World::new();
    world.insert_resource(Score(0));
    world
}

fn count_ones(mut runs: Local<u32>, mut score: ResourceMut<Score>) {
    *runs += 1;
    score.0 = *runs;
}

fn count_hundreds(mut runs: Local<u32>, mut score: ResourceMut<Score>) {
    *runs += 100;
    score.0 = *runs;
}

#[test]
fn replacement_keeps_state_conditions_and_statistics() {
    let (mut schedule, mut world) = (Schedule::new(), scored_world());
    run_clean(schedule.add(count_ones.run_if(|time: Time| time.frame() != 4)).unwrap(), &mut world, 2);
    schedule.replace(count_ones, count_hundreds).unwrap();
    run_clean(&mut schedule, &mut world, 2);
    assert_eq!(world.resource(), Some(&Score(102)));
    assert_eq!(schedule.stats_of(count_ones).unwrap().runs, 3);
}

#[test]
fn replacement_never_inherits_a_reader_of_something_else() {
    let (log, sink) = Log::new();
    let (mut schedule, mut world) = (Schedule::new(), scored_world());
    run_clean(schedule.add((|_: ChangedEntities<Score>| {}).named("watch")).unwrap(), &mut world, 1);
    schedule.replace("watch", move |changed: ResourceChanged<Score>| sink.push(changed.get())).unwrap();
    run_clean(&mut schedule, &mut world, 2);
    assert_eq!(log.take(), [true, false]);
}

#[test]
fn replacement_may_become_exclusive_and_a_refused_one_changes_nothing() {
    let (mut schedule, mut world) = (Schedule::new(), scored_world());
    run_clean(schedule.add(count_ones).unwrap(), &mut world, 1);
    assert!(schedule.replace(count_ones, |_: Resource<Score>, _: ResourceMut<Score>| {}).is_err());
    run_clean(&mut schedule, &mut world, 1);
    assert_eq!(world.resource(), Some(&Score(2)));

    schedule.replace(count_ones, |world: &mut World| world.insert_resource(Score(7))).unwrap();
    run_clean(&mut schedule, &mut world, 1);
    assert_eq!(world.resource(), Some(&Score(7)));
}

#[test]
fn running_system_replaces_another_and_removes_itself() {
    let (mut schedule, mut world) = (Schedule::new(), scored_world());
    let handle = schedule.handle();
    let upgrade = move || {
        handle.queue(|schedule| schedule.replace(count_ones, count_hundreds));
        handle.queue(|schedule| schedule.remove("upgrade"));
    };
    schedule.add(upgrade.named("upgrade")).unwrap().add(count_ones).unwrap();
    run_clean(&mut schedule, &mut world, 3);
    assert_eq!((world.resource(), schedule.stats().count()), (Some(&Score(201)), 1));
}

#[test]
fn failed_edit_is_returned_once_and_later_edits_still_apply() {
    let (mut schedule, mut world) = (Schedule::new(), scored_world());
    let handle = schedule.handle();
    let other_thread = std::thread::spawn(move || {
        handle.queue(|schedule| schedule.remove("typo"));
        handle.queue(|schedule| schedule.add(count_ones).map(drop));
    });
    other_thread.join().unwrap();
    assert_eq!(schedule.run(&mut world, FRAME), Err(ScheduleError::NoSuchSystem("typo".into())));
    run_clean(&mut schedule, &mut world, 1);
    assert_eq!(world.resource(), Some(&Score(1)));
}

#[test]
fn system_that_another_names_cannot_be_removed() {
    let mut schedule = Schedule::new();
    schedule.add((|| {}).named("input")).unwrap().add((|_: Query<&Health>| {}).named("steer").after("input")).unwrap();
    assert_snapshot!(schedule.remove("input").unwrap_err(), @"`steer` is ordered against `input`; remove that first, or disable or replace `input`");
    assert_eq!((schedule.remove("steer"), schedule.remove("input")), (Ok(()), Ok(())));
}
