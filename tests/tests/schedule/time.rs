use std::time::Duration;

use mirrorset::prelude::*;
use mirrorset::schedule::{Executor, FixedStep, IntoSystem, Schedule, ScheduleError, Time};

use crate::support::*;

/// A system that logs the frame, delta and elapsed milliseconds.
fn clock_watcher(log: &Log<(u64, u128, u128)>) -> impl FnMut(Time) + use<> {
    let log = log.clone();
    move |time| log.push((time.frame(), time.delta().as_millis(), time.elapsed().as_millis()))
}

fn run_frames(schedule: &mut Schedule, millis: &[u64]) {
    let mut world = World::new();
    millis.iter().for_each(|&delta| schedule.run(&mut world, ms(delta)).unwrap());
}

#[test]
fn interval_neither_drifts_nor_bursts() {
    let log = Log::new().0;
    run_frames(Schedule::new().add(clock_watcher(&log).every(ms(100))).unwrap(), &[60, 60, 60, 60, 60, 1000, 1, 59]);
    assert_eq!(log.take(), [(1, 60, 60), (3, 120, 180), (5, 120, 300), (6, 1000, 1300), (8, 60, 1360)]);
}

#[test]
fn false_condition_does_not_use_up_a_turn() {
    let log = Log::new().0;
    let system = clock_watcher(&log).every(ms(100)).run_if(|time: Time| time.frame().is_multiple_of(2));
    run_frames(Schedule::new().add(system).unwrap(), &[10; 100]);
    let turns = log.take();
    assert!(turns.iter().map(|&(frame, ..)| frame).eq((2..100).step_by(10)));
    assert!(turns[1..].iter().all(|&(_, delta, _)| delta == 100));
}

#[test]
fn turns_that_were_held_back_do_not_pile_up() {
    let log = Log::new().0;
    let system = clock_watcher(&log).every(ms(100)).run_if(|time: Time| time.frame() > 55);
    run_frames(Schedule::new().add(system).unwrap(), &[10; 70]);
    assert_eq!(log.take(), [(56, 100, 560), (61, 100, 610)]);
}

#[test]
fn interval_of_zero_is_every_frame() {
    let log = Log::new().0;
    run_frames(Schedule::new().add(clock_watcher(&log).every(Duration::ZERO)).unwrap(), &[0, 5]);
    assert_eq!(log.take(), [(1, 0, 0), (2, 5, 5)]);
}

#[test]
fn fixed_stage_carries_the_remainder_over() {
    let (log, (leftovers, sink)) = (Log::new().0, Log::new());
    let mut schedule = Schedule::new();
    schedule.set_fixed_step(PHYSICS, FixedStep::new(ms(20))).unwrap();
    schedule.add(clock_watcher(&log).in_stage(PHYSICS)).unwrap();
    run_frames(schedule.add(move |time: Time| sink.push(time.overstep())).unwrap(), &[5, 45, 10]);
    assert_eq!(log.take(), [(2, 20, 20), (2, 20, 40), (3, 20, 60)]);
    assert_eq!(leftovers.take(), [0.25, 0.5, 0.0]);
}

#[test]
fn each_fixed_step_runs_the_whole_stage_and_its_commands() {
    let (log, sink) = Log::new();
    let mut schedule = Schedule::new();
    schedule.set_executor(Executor::serial()).set_fixed_step(PHYSICS, FixedStep::new(ms(10))).unwrap();
    schedule.add((move |world: &mut World| sink.push(world.len())).in_stage(PHYSICS)).unwrap();
    schedule.add((|commands: &mut Commands| _ = commands.spawn((Health(1),))).in_stage(PHYSICS)).unwrap();
    run_frames(&mut schedule, &[30]);
    assert_eq!(log.take(), [0, 1, 2]);
}

#[test]
fn long_frame_is_not_caught_up_beyond_the_limit() {
    let log = Log::new().0;
    let mut schedule = Schedule::new();
    schedule.set_fixed_step(PHYSICS, FixedStep::new(ms(10)).with_limit(2)).unwrap();
    run_frames(schedule.add(clock_watcher(&log).in_stage(PHYSICS)).unwrap(), &[u64::MAX, 0]);
    assert_eq!(log.take(), [(1, 10, 10), (1, 10, 20)]);
}

#[test]
fn step_that_cannot_advance_is_refused() {
    for step in [FixedStep::new(Duration::ZERO), FixedStep::new(FRAME).with_limit(0)] {
        assert_eq!(Schedule::new().set_fixed_step(PHYSICS, step).err(), Some(ScheduleError::ZeroStep(PHYSICS)));
    }
}

#[test]
fn stats_time_each_system() {
    let mut schedule = Schedule::new();
    run_frames(schedule.add((|| std::thread::sleep(ms(1))).named("nap")).unwrap(), &[1, 1, 1]);
    let stats = schedule.stats_of("nap").unwrap();
    assert_eq!((stats.runs, stats.mean()), (3, stats.total / 3));
    // A sleep may be longer than was asked for, but never shorter.
    assert!(ms(1) <= stats.latest && stats.latest <= stats.longest && stats.longest + ms(2) <= stats.total);
}
