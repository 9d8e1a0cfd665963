use std::num::NonZeroUsize;
use std::time::Duration;

use mirrorset::prelude::*;
use mirrorset::schedule::*;

type Outcome = Result<(), Box<dyn std::error::Error>>;

const SECOND: Duration = Duration::from_secs(1);

#[derive(Clone, Debug, PartialEq)]
struct Fuel(u32);
#[derive(Debug, Default, PartialEq)]
struct Log(Vec<String>);

fn idle() {}

fn ignore(_: impl Param) {}

/// Users write functions over these traits, to add systems of their own making.
fn add_after<F, L, C>(function: impl SystemFn<F>, leader: impl Label<L>, condition: impl Condition<C>) -> System {
    function.into_system().after(leader).run_if(condition)
}

#[test]
fn parameters() -> Outcome {
    fn burn(tanks: Query<&mut Fuel>, changed: ChangedEntities<Fuel>, mut runs: Local<u32>, mut log: ResourceMut<Log>) {
        tanks.for_each(|mut fuel| fuel.0 -= 1);
        *runs += 1;
        log.0.push(format!("run {}: {} {}", *runs, changed.len(), changed.is_empty()));
        assert!(changed.iter().all(|(_, kind)| kind == ChangeKind::Added));
    }
    fn watch(
        mut changes: Changes<Fuel>,
        mut diffs: Diffs<Fuel>,
        links: HierarchyOf<ChildOf>,
        mut log: ResourceMut<Log>,
    ) {
        let ship = changes.read().next().unwrap().entity;
        log.0.push(format!("{:?} {:?}", diffs.read().next().unwrap().new, links.parent(ship)));
    }
    fn copy(from: Resource<u8>, mut to: ResourceMut<u16>, (absent, commands): (Option<Resource<u32>>, &mut Commands)) {
        assert!(to.set_if_different((*from).into()) && absent.is_none());
        commands.spawn(());
    }

    let mut world = World::new();
    world.spawn((Fuel(5),));
    world.insert_resource(Log::default());
    world.insert_resource(7_u8);
    world.insert_resource(0_u16);
    let mut schedule = Schedule::new();
    let copy = add_after(copy, watch, |source: ResourceChanged<u8>| source.get());
    schedule.add(copy)?.add(watch)?.add(burn.before(watch))?.run(&mut world, SECOND)?;

    assert_eq!(schedule.failures().next(), None);
    assert_eq!(world.resource::<Log>().unwrap().0, ["run 1: 1 false", "Some(Fuel(4)) None"]);
    assert_eq!((world.resource(), world.len()), (Some(&7_u16), 2));
    Ok(())
}

#[test]
fn order_and_time() -> Outcome {
    const PHYSICS: Stage = Stage::new("physics", Stage::PRE_UPDATE.rank() + 1);
    assert!([Stage::FIRST, Stage::PRE_UPDATE, PHYSICS, Stage::UPDATE, Stage::POST_UPDATE, Stage::LAST].is_sorted());
    assert_eq!(PHYSICS.name(), PHYSICS.to_string());

    let mut schedule = Schedule::new();
    schedule.set_fixed_step(PHYSICS, FixedStep::new(SECOND * 2).with_limit(2))?;
    schedule.add(idle.every(SECOND * 60))?.add(idle.named("urgent").priority(1))?;
    schedule.add((|_: &mut World, time: Time| ignore(time)).named("step").in_stage(PHYSICS))?;
    assert!(schedule.order()?.take(2).eq(["step", "urgent"]));

    let mut world = World::new();
    for executor in [Executor::serial(), Executor::parallel(), Executor::with_threads(NonZeroUsize::MIN)?] {
        schedule.set_executor(executor).run(&mut world, SECOND)?;
    }
    let time: Time = schedule.time();
    assert_eq!((time.delta(), time.delta_secs(), time.elapsed()), (SECOND, 1.0, SECOND * 3));
    assert_eq!((time.frame(), time.overstep()), (3, 0.5));

    let stats @ SystemStats { runs, skips, failures, latest, longest, total, .. } = schedule.stats_of(idle)?;
    assert_eq!((runs, skips, failures), (1, 2, 0));
    assert_eq!([latest, longest, stats.mean()], [total; 3]);

    let handle: ScheduleHandle = schedule.handle();
    handle.queue(|schedule| schedule.remove("urgent"));
    schedule.replace("step", idle)?;
    schedule.set_enabled("step", false)?;
    schedule.run(&mut world, SECOND)?;
    assert!(schedule.stats().map(|(_, stats)| stats.runs).eq([1, 1]));
    Ok(())
}

#[test]
fn failures() -> Outcome {
    let mut schedule = Schedule::new();
    schedule.add((|| Err::<(), _>("full")).named("save"))?.add(|| -> () { panic!("lost") })?;
    schedule.add(|_: Resource<u8>| {})?.add(|commands: &mut Commands| commands.despawn(Entity::DANGLING))?;
    schedule.run(&mut World::new(), SECOND)?;

    let failures = schedule.take_failures();
    let Failure { system, count, first, first_frame, latest, latest_frame, .. } = &failures[0];
    assert_eq!((system.as_str(), [*count, *first_frame, *latest_frame]), ("save", [1; 3]));
    assert_eq!([first, latest], [&SystemError::Returned("full".into()); 2]);
    assert_eq!(failures[1].first, SystemError::Panicked("lost".into()));
    assert_eq!(failures[2].first, SystemError::MissingResource("u8"));
    assert!(matches!(failures[3].first, SystemError::Rejected(_)));
    Ok(())
}

#[test]
fn schedule_errors() {
    let of = |systems: Vec<System>| -> Result<Schedule, ScheduleError> {
        let mut schedule = Schedule::new();
        systems.into_iter().try_for_each(|system| schedule.add(system).map(drop))?;
        schedule.run(&mut World::new(), SECOND).map(|()| schedule)
    };
    let (a, b) = (|| idle.named("a"), || idle.named("b"));

    assert_eq!(of(vec![a(), a()]).unwrap_err(), ScheduleError::DuplicateName("a".into()));
    assert_eq!(of(vec![a().after("a")]).unwrap_err(), ScheduleError::Cycle(vec!["a".into()]));
    assert_eq!(of(vec![a().run_if(|_: &mut Commands| true)]).unwrap_err(), ScheduleError::WritingCondition("a".into()));
    assert!(matches!(
        of(vec![a().after("b")]),
        Err(ScheduleError::MissingDependency { system, missing, .. }) if system == "a" && missing == "b"
    ));
    assert!(matches!(
        of(vec![idle.named("x::b"), idle.named("y::b"), a().after("b")]),
        Err(ScheduleError::AmbiguousName { name, matches, .. }) if name == "b" && matches.len() == 2
    ));
    assert!(matches!(
        of(vec![a().after("b"), b().in_stage(Stage::LAST)]),
        Err(ScheduleError::AgainstStages { first, first_stage: Stage::LAST, second, second_stage: Stage::UPDATE, .. })
            if first == "b" && second == "a"
    ));
    assert!(matches!(
        of(vec![(|_: Resource<u8>, _: ResourceMut<u8>| {}).named("a")]),
        Err(ScheduleError::ConflictingParams { system, name: "u8", .. }) if system == "a"
    ));

    let mut schedule = of(vec![a().after("b"), b()]).unwrap();
    assert_eq!(schedule.remove("c"), Err(ScheduleError::NoSuchSystem("c".into())));
    assert!(matches!(
        schedule.remove("b"),
        Err(ScheduleError::StillNeeded { system, dependent, .. }) if system == "b" && dependent == "a"
    ));
    let zero = schedule.set_fixed_step(Stage::FIRST, FixedStep::new(Duration::ZERO));
    assert_eq!(zero.unwrap_err(), ScheduleError::ZeroStep(Stage::FIRST));
    assert_eq!(schedule.run(&mut World::new(), SECOND), Err(ScheduleError::WrongWorld));
}

#[test]
fn parallel_queries() {
    let mut world = World::new();
    world.spawn_batch((0..4).map(|fuel| (Fuel(fuel),)));
    ParallelQuery::par_for_each(&mut world.query_mut::<&mut Fuel>(), |mut fuel| fuel.0 *= 2);
    assert_eq!(world.query::<&Fuel>().par_filter_map(|fuel| fuel.0.checked_sub(3)), [1, 3]);
}

#[test]
fn frames() -> Outcome {
    let (mut sender, mut receiver): (FrameSender<u32>, FrameReceiver<u32>) = frame_channel(Pacing::LatestWins);
    sender.send(|frame| *frame = 1)?;
    sender.send(|frame| *frame = 2)?;
    assert_eq!((sender.skipped(), receiver.try_recv()?), (1, Some(&mut 2)));
    drop(sender);
    assert_eq!(receiver.recv(), Err(Disconnected::Closed));
    assert_eq!(receiver.current(), &2);

    let mut pipeline = Pipeline::<u32, _>::spawn(Pacing::BackPressure, |frames| frames.recv().copied())?;
    pipeline.extract(|frame| *frame = 3)?;
    assert_eq!((pipeline.skipped(), pipeline.close()?), (0, Ok(3)));

    let broken = Pipeline::<u32>::spawn(Pacing::BackPressure, |_| panic!("no screen"))?;
    assert_eq!(broken.close(), Err(Disconnected::Panicked(Some("no screen".into()))));
    Ok(())
}
