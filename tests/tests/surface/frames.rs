use std::time::Duration;

use mirrorset::ecs::{Registry, Side};
use mirrorset::frames::*;
use mirrorset::history::{Checkpoint, DataError, HistoryError, RegisterHistory, Undo};
use mirrorset::prelude::*;
use mirrorset::schedule::*;

type Outcome = Result<(), Box<dyn std::error::Error>>;

const SECOND: Duration = Duration::from_secs(1);

param_bundle! {
    /// A user's own parameter.
    #[derive(Debug)]
    pub struct Mail<'a, E: Clone> {
        pub clock: Time,
        pub inbox: Local<'a, Vec<E>, NotRewound>,
    }
}

fn only_in<S: StateValue>(state: S, system: System) -> System {
    system.run_if(in_state(state))
}

#[test]
fn events_states_and_sets() -> Outcome {
    fn send(mut events: EventWriter<u8>, commands: &mut Commands) {
        events.send(2);
        commands.send_event(3_u8);
        commands.spawn((During("menu"),));
    }
    fn hear(mut events: EventReader<u8>, mut state: ResourceMut<State<&'static str>>) {
        assert_eq!((events.len(), events.missed(), events.is_empty()), (2, 1, false));
        assert!(events.read().eq(&[2, 3]));
        state.set("game");
        assert_eq!((state.get(), state.next()), (&"menu", Some(&"game")));
    }

    let (mut world, mut schedule) = (World::new(), Schedule::new());
    world.insert_resource(Events::<u8>::with_limit(2));
    world.send_event(1_u8);
    schedule.add_state("menu").set_eager_commands(true).add(only_in("menu", System::set("menu")))?;
    schedule.add(send.on_enter("menu"))?.add(hear.in_set("menu"))?.add((|| {}).on_exit("menu"))?;
    schedule.run(&mut world, SECOND)?;
    assert_eq!((schedule.failures().next(), world.len()), (None, 0));
    // None is dropped in the frame in which a reader joins.
    schedule.run(&mut world, SECOND)?;
    assert!(world.resource::<Events<u8>>().is_some_and(Events::is_empty));
    assert_eq!(Events::<u8>::new().len(), Events::<u8>::default().len());
    Ok(())
}

#[test]
fn hooks() -> Outcome {
    fn keep(mut counts: Keyed<u8, u32, Rewound>, mut timers: Timers<u8>, mail: Mail<u8>) {
        *counts.get_or_default(1) += *counts.get_or_insert_with(2, || 5);
        assert_eq!(counts.take_unused().count(), 0);
        timers.start(1, mail.clock.delta());
        assert!(!timers.throttle(1, SECOND) && timers.finished().is_empty() && mail.inbox.is_empty());
        assert!(timers.remaining(&1) == Some(SECOND) && timers.cancel(&1));
    }
    fn write(mut turns: Turns<Query<&u8>, Query<&mut u8>>) {
        let sum = turns.first().iter().sum::<u8>();
        let (_, plain): (Query<Side<&mut u8, With<bool>>>, _) = turns.second().partition::<bool>();
        plain.for_each(|mut value| *value += sum);
    }

    let (mut world, mut schedule) = (World::new(), Schedule::new());
    let unit = world.spawn((2_u8,));
    schedule.wrap(
        |system: SystemRun| if system.name().is_empty() || system.time().frame() > 1 { Ok(()) } else { system.run() },
    );
    schedule.add(keep)?.add(write)?.run(&mut world, SECOND)?;
    assert_eq!((schedule.failures().next(), world.get(unit)), (None, Some(&4_u8)));
    assert!(world.share().lease().sibling().query::<&u8>().is_ok());
    Ok(())
}

#[test]
fn stored_values_and_views() -> Outcome {
    let (mut world, mut schedule) = (World::new(), Schedule::new());
    let view: Stored<View<MockHost>> = schedule.add_view("hud", View::new(&mut world, MockHost::new()))?;
    let frames = schedule.store(0);
    schedule.add(frames.system(|frames, _: &mut World, time: Time| *frames += time.frame()).before("hud::push"))?;
    *schedule.get_mut(frames).unwrap() = 10;
    schedule.run(&mut world, SECOND)?;
    assert_eq!((schedule.take(frames), schedule.get(view).map(View::node_count)), (Some(11), Some(0)));
    Ok(())
}

#[test]
fn going_back() -> Outcome {
    let (mut world, mut schedule, mut registry) = (World::new(), Schedule::new(), Registry::new());
    registry.keep_resource::<State<u8>>("state")?.saved();
    registry.keep::<During<u8>>("during")?.saved();
    registry.keep_resource::<Events<u8>>("events")?.unsaved();
    let snapshot: ScheduleSnapshot = schedule.save();
    assert!(snapshot.is_of(&schedule) && snapshot.time() == schedule.time());
    assert_eq!(Schedule::new().restore(&snapshot), Err(ScheduleError::WrongSchedule));

    let mut rollback = Rollback::new(&mut world, &registry, 1);
    let start: Checkpoint = rollback.save(&mut world, &mut schedule)?;
    assert_eq!(rollback.before_frame(1), Some(start));
    rollback.save(&mut world, &mut schedule)?;
    let gone = rollback.rewind(&mut world, &mut schedule, start);
    assert_eq!(gone, Err(RollbackError::History(HistoryError::CheckpointGone)));

    Undo::new(&mut world, &registry).spare_left_out_entities(&mut world)?;
    assert!(DataError::Damaged.to_string().contains("damaged"));
    Ok(())
}

#[test]
fn errors_of_sets_and_states() -> Outcome {
    let run = |systems: Vec<System>| {
        let mut schedule = Schedule::new();
        systems.into_iter().try_for_each(|system| schedule.add(system).map(drop))?;
        schedule.run(&mut World::new(), SECOND)
    };
    let a = || (|| {}).named("a");
    assert!(matches!(
        run(vec![a().in_set("b")]),
        Err(ScheduleError::NoSuchSet { system, set, .. }) if system == "a" && set == "b"
    ));
    assert!(matches!(
        run(vec![System::set("b"), a().in_set("b").in_stage(Stage::LAST)]),
        Err(ScheduleError::OutsideSet { system, stage: Stage::LAST, set, set_stage: Stage::UPDATE, .. })
            if system == "a" && set == "b"
    ));
    assert!(matches!(
        run(vec![a().on_enter(0_u8)]),
        Err(ScheduleError::UnknownState { system, state: "u8", .. }) if system == "a"
    ));
    assert!(matches!(RollbackError::from(ScheduleError::WrongSchedule), RollbackError::Schedule(_)));

    let mut schedule = Schedule::new();
    let flip = |mut state: ResourceMut<State<bool>>| {
        let other = !state.get();
        state.set(other);
    };
    let taken = schedule.store(0_u8);
    schedule.add_state(true).add(flip.on_enter(true).named("on"))?.add(flip.on_enter(false).named("off"))?;
    schedule.add(taken.system(|_, _, _| {}))?.take(taken);
    schedule.run(&mut World::new(), SECOND)?;
    assert!(schedule.failures().any(|failure| failure.first == SystemError::MissingValue("u8")));
    assert!(schedule.failures().any(|failure| matches!(failure.first, SystemError::EndlessTransitions(1..))));
    Ok(())
}
