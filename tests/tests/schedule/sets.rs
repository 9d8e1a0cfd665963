use insta::assert_snapshot;
use mirrorset::prelude::*;
use mirrorset::schedule::{IntoSystem, Resource, ResourceMut, Schedule, ScheduleError, Stage, System, Time};

use crate::support::*;

fn idle(name: &str) -> System {
    (|| {}).named(name)
}

fn schedule_of(systems: impl IntoIterator<Item = System>) -> Schedule {
    let mut schedule = Schedule::new();
    systems.into_iter().for_each(|system| _ = schedule.add(system).unwrap());
    schedule
}

fn order(systems: impl IntoIterator<Item = System>) -> String {
    schedule_of(systems).order().map_or_else(|error| error.to_string(), |names| Vec::from_iter(names).join(" "))
}

#[test]
fn members_take_the_constraints_stage_and_priority_of_their_sets() {
    let systems = [
        idle("draw").after("world"),
        idle("sound"),
        idle("bounce").in_set("physics").after("fall"),
        idle("fall").in_set("physics"),
        idle("think").in_set("world").priority(-1),
        System::set("physics").in_set("world"),
        System::set("world").after("input").before("sound"),
        idle("input"),
        idle("plain").in_stage(Stage::LAST),
        idle("save").in_set("files"),
        System::set("files").in_stage(Stage::LAST).priority(1),
    ];
    assert_eq!(order(systems), "input world physics fall bounce think draw sound files save plain");
}

#[test]
fn members_run_or_sit_out_together() {
    for executor in executors() {
        let (log, sink) = Log::new();
        let mut schedule = schedule_of([
            System::set("game").run_if(|open: Resource<bool>| *open),
            System::set("inner").in_set("game"),
            (|mut open: ResourceMut<bool>| *open = false).in_set("game"),
            (move |open: Resource<bool>, time: Time| sink.push((time.frame(), *open))).in_set("inner"),
        ]);
        let mut world = World::new();
        world.insert_resource(true);
        run_clean(schedule.set_executor(executor), &mut world, 2);
        for enabled in [false, true] {
            world.insert_resource(true);
            schedule.set_enabled("game", enabled).unwrap();
            run_clean(&mut schedule, &mut world, 1);
        }
        assert_eq!(log.take(), [(1, false), (4, false)]);
        assert_eq!(schedule.stats_of("game").map(|stats| (stats.runs, stats.skips)), Ok((2, 2)));
    }
}

#[test]
fn members_get_the_time_of_their_sets_period_and_its_followers_their_commands() {
    let (log, sink) = Log::new();
    let mut schedule = schedule_of([
        (move |spawned: Query<&u128>| sink.push(spawned.iter().sum::<u128>())).after("slow"),
        System::set("slow").every(FRAME * 2),
        (|commands: &mut Commands, time: Time| _ = commands.spawn((time.delta().as_millis(),))).in_set("slow"),
    ]);
    run_clean(&mut schedule, &mut World::new(), 5);
    assert_eq!(log.take(), [10, 10, 30, 30, 50]);
}

#[test]
fn members_of_a_set_run_side_by_side() {
    let meeting = Meeting::of(2);
    let member = |meeting: Meeting| (move || meeting.attend()).in_set("both");
    let mut schedule = schedule_of([System::set("both"), member(meeting.clone()), member(meeting)]);
    run_clean(schedule.set_executor(four_threads()), &mut World::new(), 1);
}

#[test]
fn mistakes_with_sets_are_named() {
    let set = System::set;
    assert_snapshot!(order([idle("a").in_set("b"), idle("b")]), @r#"`a` is put in `b`, but there is no set of that name; add `System::set("b")`"#);
    assert_snapshot!(order([idle("a").in_set("s").in_stage(Stage::LAST), set("s")]), @"`a` is put in the stage `last`, but its set `s` is in `update`");
    assert_snapshot!(order([idle("a").in_set("s"), set("s").in_set("t"), set("t").in_set("s")]), @"these systems wait for each other in a cycle: `s`, then `t`, then the first again");
    assert_snapshot!(order([idle("a").in_set("s").after("s"), set("s")]), @"these systems wait for each other in a cycle: `a`, then the first again");
    assert!(matches!(
        schedule_of([idle("a").in_set("s"), set("s")]).remove("s"),
        Err(ScheduleError::StillNeeded { .. })
    ));
}
