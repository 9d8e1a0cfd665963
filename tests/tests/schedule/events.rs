use std::sync::Arc;

use mirrorset::prelude::*;
use mirrorset::schedule::{
    EventReader, EventWriter, Events, FixedStep, IntoSystem, Schedule, SendEvent, Stage, SystemError, Time,
};

use crate::support::*;

fn send_frame(mut events: EventWriter<u64>, time: Time) {
    events.send(time.frame());
}

fn listener(log: &Log<u64>) -> impl FnMut(EventReader<u64>) + use<> {
    let log = log.clone();
    move |mut events| events.read().for_each(|&event| log.push(event))
}

fn queued(world: &World) -> usize {
    world.resource::<Events<u64>>().unwrap().len()
}

#[test]
fn event_reaches_each_reader_once() {
    for executor in executors() {
        let ((slow, _), (fast, _), (early, _)) = (Log::new(), Log::new(), Log::new());
        let (mut schedule, mut world) = (Schedule::new(), World::new());
        schedule.set_executor(executor).set_fixed_step(PHYSICS, FixedStep::new(FRAME * 4)).unwrap();
        schedule.set_fixed_step(Stage::UPDATE, FixedStep::new(FRAME / 2)).unwrap();
        schedule.add(listener(&early).in_stage(Stage::FIRST)).unwrap().add(send_frame.in_stage(Stage::FIRST)).unwrap();
        schedule.add(listener(&slow).in_stage(PHYSICS)).unwrap().add(listener(&fast)).unwrap();

        run_clean(&mut schedule, &mut world, 3);
        assert_eq!((slow.take(), fast.take(), early.take()), (vec![], vec![1, 2, 3], vec![1, 2]));
        run_clean(&mut schedule, &mut world, 5);
        assert_eq!((slow.take(), fast.take()), (Vec::from_iter(1..=8), Vec::from_iter(4..=8)));
        assert_eq!((early.take(), queued(&world)), (Vec::from_iter(3..=7), 1));
    }
}

#[test]
fn stalled_reader_holds_no_more_than_the_limit_and_learns_what_it_missed() {
    let (log, sink) = Log::new();
    let stalled = move |mut events: EventReader<u64>| {
        sink.push((events.missed(), events.len(), events.read().copied().collect::<Vec<_>>()));
        assert!(events.is_empty() && events.missed() == 0);
    };
    let (mut schedule, mut world) = (Schedule::new(), World::new());
    world.insert_resource(Events::<u64>::with_limit(3));
    schedule.add(send_frame).unwrap().add(stalled.run_if(|time: Time| time.frame() > 99)).unwrap();
    run_clean(&mut schedule, &mut world, 99);
    assert_eq!(queued(&world), 3);
    run_clean(&mut schedule, &mut world, 2);
    assert_eq!(log.take(), [(97, 3, vec![98, 99, 100]), (0, 1, vec![101])]);

    let mut unread = Events::new();
    (0..70_000).for_each(|event| unread.send(event));
    assert_eq!(unread.len(), 65_536);
}

#[test]
fn event_is_dropped_once_heard_and_waits_for_no_removed_reader() {
    let (event, listen) = (Arc::new(()), |mut events: EventReader<Arc<()>>| events.read().for_each(drop));
    let (mut schedule, mut world) = (Schedule::new(), World::new());
    schedule.add(listen.named("awake")).unwrap().add(listen.named("asleep").run_if(|| false)).unwrap();
    world.send_event(Arc::clone(&event));
    run_clean(&mut schedule, &mut world, 2);
    assert_eq!(Arc::strong_count(&event), 2);
    schedule.remove("asleep").unwrap();
    world.send_event(Arc::clone(&event));
    run_clean(&mut schedule, &mut world, 1);
    assert_eq!(Arc::strong_count(&event), 1);
}

#[test]
fn two_schedules_share_the_events_of_their_world() {
    let ((near, _), (far, _)) = (Log::new(), Log::new());
    let (mut game, mut screen, mut world) = (Schedule::new(), Schedule::new(), World::new());
    run_clean(screen.add(listener(&far)).unwrap(), &mut world, 1);
    run_clean(game.add(send_frame).unwrap().add(listener(&near)).unwrap(), &mut world, 3);
    run_clean(&mut screen, &mut world, 2);
    assert_eq!((near.take(), far.take(), queued(&world)), (vec![1, 2, 3], vec![1, 2, 3], 0));
}

#[test]
fn event_that_makes_its_reader_fail_is_not_heard_again_even_by_a_replacement() {
    let log = Log::new().0;
    let (mut schedule, mut world) = (Schedule::new(), World::new());
    let fragile = |mut events: EventReader<u64>| assert!(events.read().all(|&event| event != 2), "two");
    schedule.add(send_frame).unwrap().add(fragile.named("reader")).unwrap();
    schedule.add((|_: EventReader<u64>| {}).named("never reads")).unwrap();
    (0..3).for_each(|_| schedule.run(&mut world, FRAME).unwrap());
    let failure = schedule.take_failures().remove(0);
    assert_eq!((failure.count, failure.first), (1, SystemError::Panicked("two".into())));

    schedule.replace("reader", listener(&log)).unwrap();
    run_clean(&mut schedule, &mut world, 1);
    assert_eq!(log.take(), [4]);
}

#[test]
fn condition_hears_events_for_an_exclusive_system() {
    let (log, sink) = Log::new();
    let (mut schedule, mut world) = (Schedule::new(), World::new());
    let send = |commands: &mut Commands| commands.send_event(0_u64);
    let react = move |_: &mut World, time: Time| sink.push(time.frame());
    schedule.add(send.every(FRAME * 3)).unwrap();
    schedule.add(react.run_if(|mut events: EventReader<u64>| events.read().len() > 0)).unwrap();
    run_clean(&mut schedule, &mut world, 8);
    assert_eq!(log.take(), [1, 4, 7]);
}

#[test]
fn reader_in_a_later_schedule_hears_the_first_frame() {
    let ((near, _), (far, _)) = (Log::new(), Log::new());
    let (mut game, mut sound, mut world) = (Schedule::new(), Schedule::new(), World::new());
    game.add(send_frame).unwrap().add(listener(&near)).unwrap();
    sound.add(listener(&far)).unwrap();
    for _ in 0..2 {
        run_clean(&mut game, &mut world, 1);
        run_clean(&mut sound, &mut world, 1);
    }
    assert_eq!((near.take(), far.take(), queued(&world)), (vec![1, 2], vec![1, 2], 0));
}

#[test]
fn queue_that_a_system_replaces_reaches_the_readers_of_every_stage() {
    let ((early, _), (late, _)) = (Log::new(), Log::new());
    let reset = |world: &mut World| {
        world.insert_resource(Events::<u64>::with_limit(10));
        world.send_event(7_u64);
    };
    let (mut schedule, mut world) = (Schedule::new(), World::new());
    schedule.add(reset.in_stage(Stage::FIRST).run_if(|time: Time| time.frame() == 2)).unwrap();
    schedule.add(listener(&early)).unwrap().add(listener(&late).in_stage(Stage::LAST)).unwrap();
    run_clean(&mut schedule, &mut world, 3);
    assert_eq!((early.take(), late.take(), queued(&world)), (vec![7], vec![7], 0));
}
