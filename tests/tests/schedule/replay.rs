use std::time::Duration;

use mirrorset::ecs::Registry;
use mirrorset::frames::{Rollback, RollbackError};
use mirrorset::history::{HistoryError, RegisterHistory, SavedWorld, Snapshot};
use mirrorset::prelude::*;
use mirrorset::schedule::{
    During, EventReader, EventWriter, Events, FixedStep, IntoSystem, Keyed, Local, ResourceMut, Rewound, Schedule,
    ScheduleError, SendEvent, State, System, Time, Timers, in_state,
};
use mirrorset_tests::seeded;
use proptest::collection::vec;
use proptest::prelude::*;

use crate::support::*;

fn registry() -> Registry {
    let mut registry = Registry::new();
    registry.keep::<During<bool>>("during").unwrap().saved();
    registry.keep_resource::<State<bool>>("state").unwrap().saved();
    registry.keep_resource::<Events<u64>>("events").unwrap().unsaved();
    registry
}

#[test]
fn replay_has_the_same_clocks() {
    let log = Log::new().0;
    let watcher = |name: &'static str| {
        let log = log.clone();
        move |time: Time| log.push((name, time.frame(), time.delta(), time.elapsed()))
    };
    let (mut schedule, mut world) = (Schedule::new(), World::new());
    schedule.set_fixed_step(PHYSICS, FixedStep::new(ms(20))).unwrap();
    schedule.add(watcher("step").in_stage(PHYSICS)).unwrap().add(watcher("turn").every(ms(20))).unwrap();
    let mut rollback = Rollback::new(&mut world, &registry(), 2);
    run_clean(&mut schedule, &mut world, 1);
    log.take();

    let saved = rollback.save(&mut world, &mut schedule).unwrap();
    for _ in 0..3 {
        run_clean(&mut schedule, &mut world, 1);
        assert_eq!((log.take(), schedule.time().elapsed()), (vec![("step", 2, ms(20), ms(20))], ms(20)));
        rollback.rewind(&mut world, &mut schedule, saved).unwrap();
    }
    run_clean(&mut schedule, &mut world, 2);
    assert_eq!(log.take(), [("step", 2, ms(20), ms(20)), ("turn", 3, ms(20), ms(30))]);
}

/// Uses all that goes back in time, and logs what it sees.
fn game(log: &Log<String>) -> Schedule {
    let [heard, entered] = [(); 2].map(|()| log.clone());
    let send = |mut events: EventWriter<u64>, mut sent: Local<u64, Rewound>| {
        *sent += 1;
        events.send(*sent);
    };
    let hear = move |mut events: EventReader<u64>, mut timers: Timers<u64>, mut state: ResourceMut<State<bool>>| {
        for &event in events.read() {
            heard.push(format!("heard {event}"));
            timers.throttle(event % 3, ms(event % 5 * 20));
        }
        timers.finished().iter().for_each(|key| state.set(*key != 0));
    };
    let spawn = |commands: &mut Commands| _ = commands.spawn((During(true),));
    let age = move |members: Query<(Entity, &During<bool>)>, mut ages: Keyed<Entity, Duration, Rewound>, time: Time| {
        for (member, _) in members {
            *ages.get_or_default(member) += time.delta();
            entered.push(format!("{member} is {:?} at {time:?}", ages.get_or_default(member)));
        }
    };
    let every_other_try = |mut tries: Local<u8, Rewound>| {
        *tries ^= 1;
        *tries == 0
    };
    let mut schedule = Schedule::new();
    schedule.add_state(true).set_fixed_step(PHYSICS, FixedStep::new(ms(25))).unwrap();
    for system in [
        send.every(ms(15)).run_if(every_other_try),
        hear.in_stage(PHYSICS),
        spawn.on_enter(true),
        System::set("alive").every(ms(20)).run_if(in_state(true)),
        spawn.in_set("alive"),
        age.in_set("alive"),
    ] {
        schedule.add(system).unwrap();
    }
    schedule
}

proptest! {
    #![proptest_config(seeded(32))]

    /// Before each frame, a guess of some frames is run and taken back.
    #[test]
    fn replay_equals_a_run_that_never_went_back(frames in vec((0..40_u64, vec(0..60_u64, 0..4)), 1..40), by_snapshot: bool) {
        let ((straight_log, _), (log, _)) = (Log::new(), Log::new());
        let (mut straight, mut straight_world) = (game(&straight_log), World::new());
        let (mut schedule, mut world) = (game(&log), World::new());
        let mut rollback = Rollback::new(&mut world, &registry(), 8);
        for (delta, guesses) in frames {
            let checkpoint = rollback.save(&mut world, &mut schedule).unwrap();
            let snapshots = (Snapshot::take(&world, &registry()).unwrap(), schedule.save());
            for guess in guesses {
                world.send_event(guess);
                schedule.run(&mut world, ms(guess)).unwrap();
                rollback.save(&mut world, &mut schedule).unwrap();
            }
            if by_snapshot {
                snapshots.0.restore(&mut world).unwrap();
                schedule.restore(&snapshots.1).unwrap();
            } else {
                rollback.rewind(&mut world, &mut schedule, checkpoint).unwrap();
            }
            log.take();

            schedule.run(&mut world, ms(delta)).unwrap();
            straight.run(&mut straight_world, ms(delta)).unwrap();
            prop_assert_eq!(log.take(), straight_log.take());
            prop_assert_eq!(world.resource::<Events<u64>>(), straight_world.resource());
            prop_assert_eq!(world.resource::<State<bool>>(), straight_world.resource());
        }
        prop_assert_eq!(schedule.take_failures(), []);
    }
}

#[test]
fn only_state_that_opts_in_goes_back_and_a_later_system_starts_afresh() {
    let log = Log::new().0;
    let counter = |log: Log<_>| {
        move |mut plain: Local<u32>, mut rewound: Local<u32, Rewound>| {
            (*plain, *rewound) = (*plain + 1, *rewound + 1);
            log.push((*plain, *rewound));
        }
    };
    let (mut schedule, mut world) = (Schedule::new(), World::new());
    run_clean(schedule.add(counter(log.clone()).named("old")).unwrap(), &mut world, 1);
    let snapshot = schedule.save();
    run_clean(schedule.add(counter(log.clone()).after("old")).unwrap(), &mut world, 2);
    log.take();

    schedule.restore(&snapshot).unwrap();
    run_clean(&mut schedule, &mut world, 1);
    assert_eq!(log.take(), [(4, 2), (3, 1)]);
}

#[test]
fn refused_rewind_takes_neither_back() {
    let (mut schedule, mut world) = (Schedule::new(), World::new());
    let mut rollback = Rollback::new(&mut world, &registry(), 2);
    let [forgotten, held, _] = [(); 3].map(|()| {
        let checkpoint = rollback.save(&mut world, &mut schedule).unwrap();
        world.spawn(());
        run_clean(&mut schedule, &mut world, 1);
        checkpoint
    });
    assert_eq!([1, 2].map(|frame| rollback.before_frame(frame)), [None, Some(held)]);
    assert_eq!(rollback.rewind(&mut world, &mut schedule, forgotten), Err(HistoryError::CheckpointGone.into()));
    assert_eq!(rollback.rewind(&mut world, &mut Schedule::new(), held), Err(ScheduleError::WrongSchedule.into()));
    let mut commands = world.commands();
    commands.spawn(());
    assert!(matches!(rollback.rewind(&mut world, &mut schedule, held), Err(RollbackError::History(_))));
    assert_eq!((world.len(), schedule.time().frame()), (3, 3));
}

#[test]
fn loaded_world_is_in_its_state_without_entering_it_again() {
    let schedule = || {
        let mut schedule = Schedule::new();
        let spawn = |commands: &mut Commands| _ = commands.spawn((During(true),));
        schedule.add_state(true).add(spawn.on_enter(true)).unwrap();
        schedule
    };
    let (mut world, mut loaded) = (World::new(), World::new());
    run_clean(&mut schedule(), &mut world, 1);
    let file = SavedWorld::of(&world, &registry()).unwrap().to_json();
    assert!(
        file.contains(r#""state": {"current":true,"queued":[]}"#) && file.contains(r#"{"during": true}"#),
        "{file}"
    );
    SavedWorld::from_json(file).unwrap().load(&mut loaded, &registry()).unwrap();
    run_clean(&mut schedule(), &mut loaded, 1);
    assert_eq!(loaded.len(), 1);
}
