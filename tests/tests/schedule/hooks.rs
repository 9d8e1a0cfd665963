//! State for each key, timers, wrappers and eager commands.

use mirrorset::prelude::*;
use mirrorset::schedule::{IntoSystem, Keyed, Resource, Schedule, SystemError, Time, Timers};

use crate::support::*;

/// Logs its count when it is dropped.
struct Cooldown(u32, Log<u32>);

impl Drop for Cooldown {
    fn drop(&mut self) {
        self.1.push(self.0);
    }
}

#[test]
fn keyed_state_goes_with_its_key() {
    let (dropped, sink) = Log::new();
    let cool = move |units: Query<(Entity, &mut Score)>, mut cooldowns: Keyed<Entity, Cooldown>| {
        for (unit, mut score) in units {
            let cooldown = cooldowns.get_or_insert_with(unit, || Cooldown(0, sink.clone()));
            cooldown.0 += 1;
            score.0 = cooldown.0;
        }
    };
    let (mut schedule, mut world) = (Schedule::new(), World::new());
    let [leaver, stayer] = [(); 2].map(|()| world.spawn((Score(0),)));
    run_clean(schedule.add(cool.named("cool")).unwrap(), &mut world, 3);

    world.despawn(leaver).unwrap();
    let newcomer = world.spawn((Score(0),));
    assert_eq!(newcomer.index(), leaver.index());
    run_clean(&mut schedule, &mut world, 2);
    assert_eq!((dropped.take(), world.get(newcomer), world.get(stayer)), (vec![3], Some(&Score(2)), Some(&Score(5))));

    schedule.remove("cool").unwrap();
    assert_eq!(dropped.take(), [5, 2]);
}

#[test]
fn keyed_state_outlasts_failed_and_skipped_runs_and_can_be_cleaned_up_by_hand() {
    let (log, sink) = Log::new();
    let count = move |mut counts: Keyed<char, u32>, time: Time| {
        let keys = match time.frame() {
            2 => return Err("early"),
            ..=4 => "abc",
            _ => "b",
        };
        keys.chars().for_each(|key| *counts.get_or_default(key) += 1);
        counts.take_unused().for_each(|gone| sink.push((time.frame(), gone)));
        Ok(())
    };
    let (mut schedule, mut world) = (Schedule::new(), World::new());
    schedule.add(count.run_if(|time: Time| time.frame() != 3)).unwrap();
    (0..6).for_each(|_| schedule.run(&mut world, FRAME).unwrap());
    assert_eq!(log.take(), [(5, ('a', 2)), (5, ('c', 2))]);
}

#[test]
fn timers_finish_once_in_order_and_stand_still_in_a_pause() {
    let (log, sink) = Log::new();
    let wait = move |mut timers: Timers<char>, time: Time| {
        if time.frame() == 1 {
            let timers_to_start = [('z', 20), ('a', 20), ('b', 15), ('c', 5), ('d', 5), ('c', 30)];
            timers_to_start.into_iter().for_each(|(key, millis)| timers.start(key, ms(millis)));
            assert!(timers.cancel(&'d') && !timers.cancel(&'d'));
        }
        sink.push((time.frame(), String::from_iter(timers.finished()), timers.remaining(&'c')));
    };
    let (mut schedule, mut world) = (Schedule::new(), World::new());
    run_clean(schedule.add(wait.run_if(|time: Time| !(3..=9).contains(&time.frame()))).unwrap(), &mut world, 12);
    let expected = [(1, "", Some(30)), (2, "", Some(20)), (10, "bza", Some(10)), (11, "c", None), (12, "", None)];
    assert_eq!(log.take(), expected.map(|(frame, keys, left)| (frame, keys.to_owned(), left.map(ms))));
}

#[test]
fn each_key_is_throttled_alone_whether_or_not_it_is_asked_for() {
    let (log, sink) = Log::new();
    let shout = move |mut timers: Timers<char>, time: Time| {
        for (key, every) in [('a', 1), ('b', 2)] {
            if time.frame().is_multiple_of(every) && timers.throttle(key, FRAME * 3) {
                sink.push((time.frame(), key));
            }
        }
    };
    run_clean(Schedule::new().add(shout).unwrap(), &mut World::new(), 8);
    assert_eq!(log.take(), [(1, 'a'), (2, 'b'), (4, 'a'), (6, 'b'), (7, 'a')]);
}

#[test]
fn wrappers_go_around_every_run_and_see_its_failure() {
    let (log, mut schedule) = (Log::new().0, Schedule::new());
    for wrapper in ["inner", "outer"] {
        let log = log.clone();
        schedule.wrap(move |system| {
            let name = system.name();
            log.push(format!("{wrapper} starts {name} in {}", system.time().frame()));
            let outcome = system.run();
            log.push(format!("{wrapper} ends {name}: {outcome:?}"));
            outcome
        });
    }
    schedule.add((|| -> () { panic!("lost") }).named("a")).unwrap().add((|_: &mut World| {}).named("b")).unwrap();
    schedule.add((|| {}).run_if(|| false)).unwrap().run(&mut World::new(), FRAME).unwrap();
    let expected = [
        "outer starts a in 1",
        "inner starts a in 1",
        r#"inner ends a: Err(Panicked("lost"))"#,
        r#"outer ends a: Err(Panicked("lost"))"#,
        "outer starts b in 1",
        "inner starts b in 1",
        "inner ends b: Ok(())",
        "outer ends b: Ok(())",
    ];
    assert_eq!(log.take(), expected);
    assert_eq!(schedule.failures().count(), 1);
}

#[test]
fn wrapper_can_skip_a_system_and_its_panic_drops_the_commands() {
    let (mut schedule, mut world) = (Schedule::new(), World::new());
    schedule.wrap(|system| match system.time().frame() {
        1 => Ok(()),
        2 => system.run().map(|()| panic!("after")),
        _ => system.run(),
    });
    schedule.add((|commands: &mut Commands| _ = commands.spawn(())).named("spawn")).unwrap();
    (0..3).for_each(|_| schedule.run(&mut world, FRAME).unwrap());
    assert_eq!((world.len(), schedule.stats_of("spawn").unwrap().runs), (1, 2));
    assert_eq!(schedule.take_failures()[0].first, SystemError::Panicked("after".into()));
}

#[test]
fn eager_commands_are_seen_by_the_next_system() {
    for executor in executors() {
        let (log, sink) = Log::new();
        let (mut schedule, mut world) = (Schedule::new(), World::new());
        schedule.add(|commands: &mut Commands, time: Time| commands.insert_resource(time.frame())).unwrap();
        schedule.add(move |frame: Option<Resource<u64>>| sink.push(frame.map(|frame| *frame))).unwrap();
        run_clean(schedule.set_executor(executor), &mut world, 2);
        run_clean(schedule.set_eager_commands(true), &mut world, 1);
        assert_eq!(log.take(), [None, Some(1), Some(3)]);
    }
}
