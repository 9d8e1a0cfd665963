use std::cell::RefCell;
use std::rc::Rc;
use std::thread;

use insta::assert_snapshot;
use mirrorset::ecs::Query;
use mirrorset::prelude::*;
use mirrorset::schedule::{
    ChangedEntities, Changes, Diffs, HierarchyOf, IntoSystem, Local, Resource, ResourceChanged, ResourceMut, Schedule,
    ScheduleError, SystemError, Time, Turns, param_bundle,
};

use crate::support::*;

#[test]
fn one_function_takes_every_kind_of_parameter() {
    fn inherit(
        (parents, mut children): (Query<(Entity, &Score)>, Query<&mut Health>),
        links: HierarchyOf,
        bonus: Resource<u32>,
        mut total: ResourceMut<Score>,
        mut runs: Local<u32>,
        commands: &mut Commands,
        time: Time,
    ) {
        *runs += 1;
        for (parent, score) in &parents {
            links.children(parent).for_each(|child| children.get_mut(child).unwrap().0 += score.0 + *bonus);
        }
        total.0 += *runs;
        commands.spawn((time.frame(),));
    }

    let mut world = World::new();
    let (parent, child) = (world.spawn((Score(3),)), world.spawn((Health(0),)));
    world.set_parent::<ChildOf>(child, parent).unwrap();
    world.insert_resource(10_u32);
    world.insert_resource(Score(0));
    run_clean(Schedule::new().add(inherit).unwrap(), &mut world, 2);
    assert_eq!((world.get(child), world.resource()), (Some(&Health(26)), Some(&Score(3))));
    assert_eq!(world.query::<&u64>().iter().collect::<Vec<_>>(), [&1, &2]);
}

#[test]
fn readers_of_a_paused_system_catch_up() {
    let (log, sink) = Log::new();
    let watch = move |mut changes: Changes<Health>, mut diffs: Diffs<Health>| {
        for (change, diff) in changes.read().zip(diffs.read()) {
            sink.push((change.kind, diff.old, change.new.copied()));
        }
    };
    let (mut schedule, mut world) = (Schedule::new(), World::new());
    let unit = world.spawn((Health(1),));
    run_clean(schedule.add(watch.named("watch")).unwrap(), &mut world, 2);
    assert_eq!(log.take(), [(ChangeKind::Added, None, Some(Health(1)))]);

    schedule.set_enabled("watch", false).unwrap();
    world.get_mut::<Health>(unit).unwrap().0 = 2;
    run_clean(&mut schedule, &mut world, 15);
    world.despawn(unit).unwrap();
    schedule.set_enabled("watch", true).unwrap();
    run_clean(&mut schedule, &mut world, 2);
    assert_eq!(log.take(), [(ChangeKind::Removed, Some(Health(1)), None)]);
}

fn clamp(mut healths: Query<&mut Health>, changed: ChangedEntities<Health>, limit: Resource<u32>) {
    for (entity, _) in changed.iter() {
        let mut health = healths.get_mut(entity).unwrap();
        health.set_if_different(Health(health.0.min(*limit)));
    }
}

#[test]
fn missing_resource_fails_the_run_and_loses_no_change() {
    let (mut schedule, mut world) = (Schedule::new(), World::new());
    let unit = world.spawn((Health(500),));
    schedule.add(clamp).unwrap().run(&mut world, FRAME).unwrap();
    assert_eq!(schedule.take_failures()[0].first, SystemError::MissingResource("u32"));

    world.insert_resource(100_u32);
    run_clean(&mut schedule, &mut world, 1);
    assert_eq!(world.get(unit), Some(&Health(100)));
}

#[test]
fn optional_resource_may_be_absent() {
    let double = |score: Option<ResourceMut<Score>>, absent: Option<Resource<Health>>| {
        assert!(absent.is_none());
        score.into_iter().for_each(|mut score| score.0 *= 2);
    };
    let (mut schedule, mut world) = (Schedule::new(), World::new());
    run_clean(schedule.add(double).unwrap(), &mut world, 1);
    world.insert_resource(Score(1));
    run_clean(&mut schedule, &mut world, 2);
    assert_eq!(world.resource(), Some(&Score(4)));
}

#[test]
fn condition_sees_what_earlier_systems_wrote_in_this_frame() {
    for executor in executors() {
        let (log, sink) = Log::new();
        let (mut schedule, mut world) = (Schedule::new(), World::new());
        world.insert_resource(Score(0));
        let score =
            |mut score: ResourceMut<Score>, time: Time| _ = score.set_if_different(Score(time.frame() as u32 / 3));
        let announce = (move |time: Time| sink.push(time.frame()))
            .named("announce")
            .run_if(|changed: ResourceChanged<Score>| changed.get())
            .run_if(|score: Resource<Score>| score.0 != 2);
        schedule.set_executor(executor).add(score).unwrap().add(announce).unwrap();
        run_clean(&mut schedule, &mut world, 10);
        assert_eq!(log.take(), [1, 3, 9]);
        assert_eq!(schedule.stats_of("announce").map(|stats| (stats.runs, stats.skips)), Ok((3, 7)));
    }
}

#[test]
fn exclusive_system_stays_on_the_calling_thread() {
    let seen = Rc::new(RefCell::new(Vec::new()));
    let sink = Rc::clone(&seen);
    let exclusive = move |_: &mut World, time: Time| sink.borrow_mut().push((thread::current().id(), time.frame()));
    let mut schedule = Schedule::new();
    schedule.set_executor(four_threads()).add(|| {}).unwrap();
    schedule.add(exclusive.run_if(|time: Time| time.frame() != 2)).unwrap();
    run_clean(&mut schedule, &mut World::new(), 3);
    assert_eq!(*seen.borrow(), [1, 3].map(|frame| (thread::current().id(), frame)));
}

#[test]
fn parameters_that_conflict_are_refused_when_added() {
    let mut schedule = Schedule::new();
    let error = schedule.add((|_: Query<&mut u32>, _: Changes<u32>| {}).named("heal")).unwrap_err();
    assert_snapshot!(error, @"`heal` borrows `u32` mutably and borrows it again; name it once, `partition` one query, or take `Turns`");
    assert!(schedule.add(|_: Query<(&mut u32, &u32)>| {}).is_err());
    assert!(schedule.add(|_: ResourceMut<u32>, _: Option<Resource<u32>>| {}).is_err());
    assert_eq!(schedule.order().unwrap().count(), 0);

    let compatible = |_: Query<&mut u32>, _: Query<With<u32>>, _: ResourceMut<u32>, _: ResourceChanged<u32>| {};
    let mut world = World::new();
    world.insert_resource(0_u32);
    run_clean(schedule.add(compatible.run_if(|_: Resource<u32>| true)).unwrap(), &mut world, 1);
}

#[test]
fn condition_may_only_read() {
    let (system, refusal) = (|| (|| {}).named("a"), Some(ScheduleError::WritingCondition("a".into())));
    assert_eq!(Schedule::new().add(system().run_if(|_: ResourceMut<u32>| true)).err(), refusal);
    assert_eq!(Schedule::new().add(system().run_if(|_: &mut Commands| true)).err(), refusal);
}

#[test]
fn parameters_that_take_turns_may_conflict_with_each_other_only() {
    type Healths = Query<'static, &'static mut Health>;
    type Scorers = Query<'static, (&'static Health, With<Score>)>;
    fn share(mut units: Turns<Scorers, Turns<Healths, Changes<Health>>>, mut seen: ResourceMut<usize>) {
        let bonus: u32 = units.first().iter().map(|(health, ())| health.0).sum();
        units.second().first().for_each(|mut health| health.0 += bonus);
        *seen = units.second().second().read().count();
    }

    let (mut schedule, mut world) = (Schedule::new(), World::new());
    let units = [world.spawn((Health(5), Score(0))), world.spawn((Health(1),))];
    world.insert_resource(0_usize);
    run_clean(schedule.add(share).unwrap(), &mut world, 2);
    assert_eq!(units.map(|unit| world.get::<Health>(unit).unwrap().0), [20, 16]);
    assert_eq!(world.resource(), Some(&2_usize));

    assert!(schedule.add(|_: Turns<Time, Healths>, _: Query<&Health>| {}).is_err());
    assert!(schedule.add(|_: Query<&Health>, _: Turns<Healths, Time>| {}).is_err());
    assert!(schedule.add(|_: Turns<Time, (Healths, Healths)>| {}).is_err());
    assert!(schedule.add((|| {}).run_if(|_: Turns<Time, &mut Commands>| true)).is_err());
}

param_bundle! {
    struct Tally<'a, T: Copy> {
        values: Query<'a, &'static T>,
        runs: Local<'a, u32>,
    }
}

param_bundle! {
    struct Referee<'a> {
        tally: Tally<'a, Health>,
        score: ResourceMut<'a, Score>,
        commands: &'a mut Commands,
    }
}

#[test]
fn bundle_is_one_parameter_with_the_state_and_conflicts_of_its_fields() {
    fn judge(mut referee: Referee) {
        *referee.tally.runs += 1;
        referee.score.0 = referee.tally.values.iter().map(|health| health.0).sum();
        referee.commands.spawn((Health(*referee.tally.runs),));
    }

    let (mut schedule, mut world) = (Schedule::new(), World::new());
    schedule.add(judge).unwrap().run(&mut world, FRAME).unwrap();
    assert!(matches!(schedule.take_failures()[0].first, SystemError::MissingResource(_)));
    world.insert_resource(Score(0));
    run_clean(&mut schedule, &mut world, 4);
    assert_eq!(world.resource(), Some(&Score(1 + 2 + 3)));
    assert!(schedule.add(|_: Referee, _: Query<&mut Health>| {}).is_err());
}
