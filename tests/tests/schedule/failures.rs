use insta::assert_snapshot;
use mirrorset::ecs::Query;
use mirrorset::prelude::*;
use mirrorset::schedule::{IntoSystem, Resource, Schedule, SystemError, Time};

use crate::support::*;

fn heal(units: Query<&mut Health>) {
    units.for_each(|mut health| health.0 += 1);
}

fn explode(mut units: Query<&mut Health>, commands: &mut Commands) {
    let _held = units.iter_mut().next();
    commands.spawn((Score(666),));
    panic!("out of fuel");
}

fn reward(commands: &mut Commands) {
    commands.spawn((Score(1),));
}

fn scores(world: &World) -> Vec<u32> {
    world.query::<&Score>().iter().map(|score| score.0).collect()
}

#[test]
fn panicking_system_spares_the_others() {
    for executor in executors() {
        let (mut schedule, mut world) = (Schedule::new(), World::new());
        let unit = world.spawn((Health(0),));
        schedule.set_executor(executor).add(explode.named("explode")).unwrap();
        schedule.add(heal).unwrap().add(reward).unwrap();
        (0..5).for_each(|_| schedule.run(&mut world, FRAME).unwrap());

        assert_eq!((world.get(unit), scores(&world)), (Some(&Health(5)), vec![1; 5]));
        let reports: Vec<_> = schedule.take_failures().iter().map(ToString::to_string).collect();
        assert_eq!(reports, ["`explode` failed 5 times in frames 1 to 5: it panicked: out of fuel"]);
        assert_eq!(schedule.failures().count(), 0);
        assert_eq!(schedule.stats().map(|(_, stats)| stats.failures).collect::<Vec<_>>(), [5, 0, 0]);
    }
}

#[test]
fn error_drops_the_commands_of_that_run_alone() {
    let flaky = |commands: &mut Commands, time: Time| {
        commands.spawn((Score(time.frame() as u32),));
        if time.frame().is_multiple_of(2) { Err(format!("no luck in {}", time.frame())) } else { Ok(()) }
    };
    let (mut schedule, mut world) = (Schedule::new(), World::new());
    schedule.add(flaky.named("flaky")).unwrap();
    (0..5).for_each(|_| schedule.run(&mut world, FRAME).unwrap());
    assert_eq!(scores(&world), [1, 3, 5]);
    assert_snapshot!(schedule.failures().next().unwrap(), @"`flaky` failed 2 times in frames 2 to 4: no luck in 2 (most recently: no luck in 4)");
}

/// The cause with which one system fails, in a schedule whose other system must be unharmed.
fn cause_of<M>(system: impl IntoSystem<M>) -> (SystemError, World) {
    let (mut schedule, mut world) = (Schedule::new(), World::new());
    schedule.add(system).unwrap().add(reward).unwrap().run(&mut world, FRAME).unwrap();
    let [failure] = schedule.take_failures().try_into().unwrap();
    assert_eq!(scores(&world).last(), Some(&1));
    (failure.first, world)
}

#[test]
fn rejected_command_is_charged_to_its_system() {
    let (cause, world) = cause_of(|commands: &mut Commands| {
        let unit = commands.spawn((Health(1),));
        commands.despawn(unit);
        commands.insert(unit, (Score(2),));
        commands.spawn((Score(3),));
    });
    assert!(matches!(&cause, SystemError::Rejected(error) if error.rejected[0].command == "insert"), "{cause}");
    assert_eq!(scores(&world), [3, 1]);
}

#[test]
fn panicking_command_drops_those_behind_it() {
    let (cause, world) = cause_of(|commands: &mut Commands| {
        commands.spawn((Score(2),));
        commands.run("boom", |_| panic!("in a command"));
        commands.spawn((Score(3),));
    });
    assert_eq!((cause, scores(&world)), (SystemError::Panicked("in a command".into()), vec![2, 1]));
}

struct Bomb;

impl Drop for Bomb {
    fn drop(&mut self) {
        panic!("in a drop");
    }
}

#[test]
fn panic_while_dropping_a_panic_is_contained() {
    fn throw() {
        std::panic::panic_any(Bomb);
    }
    assert_eq!(cause_of(throw).0, SystemError::Panicked("a value that is not text".into()));
}

#[test]
fn panic_while_dropping_commands_is_contained() {
    let (cause, world) = cause_of(|commands: &mut Commands| {
        commands.spawn((Bomb,));
        commands.spawn((Bomb,));
        Err::<(), _>("gave up")
    });
    assert_eq!((cause, world.len()), (SystemError::Returned("gave up".into()), 1));
}

#[test]
fn exclusive_systems_and_conditions_are_contained_too() {
    fn wreck(_: &mut World) {
        std::panic::panic_any(7);
    }
    fn doubt() -> bool {
        panic!("undecided");
    }
    assert_eq!(cause_of(wreck).0, SystemError::Panicked("a value that is not text".into()));
    assert_eq!(cause_of(explode.run_if(doubt)).0, SystemError::Panicked("undecided".into()));
    assert_eq!(cause_of(explode.run_if(|on: Resource<bool>| *on)).0, SystemError::MissingResource("bool"));
}
