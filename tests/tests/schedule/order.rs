use insta::assert_snapshot;
use mirrorset::ecs::Query;
use mirrorset::prelude::*;
use mirrorset::schedule::{Executor, IntoSystem, Schedule, ScheduleError, Stage, System};

use crate::support::*;

fn idle(name: &str) -> System {
    (|| {}).named(name)
}

fn schedule_of(systems: impl IntoIterator<Item = System>) -> Schedule {
    let mut schedule = Schedule::new();
    for system in systems {
        schedule.add(system).unwrap();
    }
    schedule
}

fn order_of(systems: impl IntoIterator<Item = System>) -> String {
    match schedule_of(systems).order() {
        Ok(names) => names.collect::<Vec<_>>().join(" "),
        Err(error) => error.to_string(),
    }
}

mod physics {
    pub fn step() {}
    pub fn settle() {}
}

mod sound {
    pub fn step() {}
}

#[test]
fn stage_outranks_constraints_then_priority_then_age() {
    let order = order_of([
        idle("draw").in_stage(Stage::LAST).priority(99),
        idle("old"),
        idle("young"),
        idle("urgent").priority(5),
        idle("held").priority(9).after("old"),
        idle("animate").in_stage(Stage::new("animate", 250)),
        idle("input").in_stage(Stage::FIRST).priority(-1).before("draw"),
    ]);
    assert_eq!(order, "input urgent old held young animate draw");
}

#[test]
fn ties_stay_stable_as_systems_come_and_go() {
    let mut schedule = schedule_of([idle("a"), idle("b"), idle("c"), idle("gate").after("c").before("a")]);
    assert_eq!(schedule.order().unwrap().collect::<Vec<_>>(), ["b", "c", "gate", "a"]);
    schedule.remove("gate").unwrap();
    assert_eq!(schedule.order().unwrap().collect::<Vec<_>>(), ["a", "b", "c"]);
}

#[test]
fn cycle_names_its_members_and_no_others() {
    let error =
        order_of([idle("waiting").after("b"), idle("a").after("c"), idle("b").after("a"), idle("c").after("b")]);
    assert_snapshot!(error, @"these systems wait for each other in a cycle: `b`, then `c`, then `a`, then the first again");
    assert_eq!(schedule_of([idle("a").after("a")]).order().err(), Some(ScheduleError::Cycle(vec!["a".into()])));
}

#[test]
fn order_against_the_stages_names_both() {
    let error = order_of([idle("draw").in_stage(Stage::LAST), idle("fly").after("draw")]);
    assert_snapshot!(error, @"`draw` must run before `fly`, but its stage `last` comes after `update`");
}

#[test]
fn missing_dependency_stops_the_frame_until_it_is_added() {
    let (mut schedule, mut world) = (schedule_of([idle("free"), idle("steer").after("input")]), World::new());
    let error = schedule.run(&mut world, FRAME).unwrap_err();
    assert_snapshot!(error, @"`steer` is ordered against `input`, but there is no system of that name");
    assert_eq!((schedule.stats_of("free").unwrap().runs, schedule.time().frame()), (0, 0));

    schedule.add(idle("input")).unwrap();
    run_clean(&mut schedule, &mut world, 1);
    assert!(schedule.stats().all(|(_, stats)| stats.runs == 1));
}

#[test]
fn functions_are_known_by_value_and_by_any_unique_tail_of_their_path() {
    let order =
        order_of([sound::step.after("settle"), physics::settle.after(physics::step), physics::step.into_system()]);
    assert_eq!(order.replace("schedule::order::", ""), "physics::step physics::settle sound::step");

    let error = order_of([physics::step.into_system(), sound::step.into_system(), idle("late").after("step")]);
    assert_snapshot!(error, @"`step` could mean `schedule::order::physics::step` or `schedule::order::sound::step`; give more of its path");
}

#[test]
fn function_needs_a_name_to_be_added_twice() {
    let mut schedule = schedule_of([physics::step.into_system(), (|| {}).into_system(), (|| {}).into_system()]);
    assert!(matches!(schedule.add(physics::step), Err(ScheduleError::DuplicateName(_))));
    assert_eq!(schedule.add(physics::step.named("again")).unwrap().order().unwrap().count(), 4);
}

#[test]
fn order_holds_between_systems_that_share_nothing() {
    for executor in executors() {
        let (log, mut schedule) = (Log::new().0, Schedule::new());
        for step in 0..6 {
            let log = log.clone();
            let system = (move || log.push(step)).named(step.to_string());
            schedule.add(if step < 5 { system.after((step + 1).to_string()) } else { system }).unwrap();
        }
        run_clean(schedule.add(idle("aside")).unwrap().set_executor(executor), &mut World::new(), 20);
        assert_eq!(log.take(), [5, 4, 3, 2, 1, 0].repeat(20));
    }
}

#[test]
fn commands_show_after_a_constraint_an_exclusive_system_or_the_stage() {
    let log = Log::new().0;
    let spawn = |name: &str| (|commands: &mut Commands| _ = commands.spawn((Health(1),))).named(name);
    let count = |name: &'static str| {
        let log = log.clone();
        (move |units: Query<&Health>| log.push((name, units.iter().count()))).named(name)
    };
    let exclusive_log = log.clone();
    let mut schedule = schedule_of([
        spawn("first"),
        count("beside"),
        count("after").after("first"),
        spawn("second"),
        (move |world: &mut World| exclusive_log.push(("exclusive", world.len()))).into_system(),
        spawn("third"),
        count("next stage").in_stage(Stage::LAST),
    ]);
    run_clean(schedule.set_executor(Executor::serial()), &mut World::new(), 1);
    assert_eq!(log.take(), [("beside", 0), ("after", 1), ("exclusive", 2), ("next stage", 3)]);
}

#[test]
fn schedule_keeps_to_its_first_world() {
    let (mut schedule, mut world) = (schedule_of([idle("a")]), World::new());
    run_clean(&mut schedule, &mut world, 1);
    assert_eq!(schedule.run(&mut World::new(), FRAME), Err(ScheduleError::WrongWorld));
    run_clean(&mut schedule, &mut world, 1);
}
