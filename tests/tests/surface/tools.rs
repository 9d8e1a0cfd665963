//! What a tool uses to watch and edit a program whose types it does not know.

use mirrorset::ecs::{Registry, Source};
use mirrorset::history::{HistoryError, RegisterHistory, TextForm, Undo};
use mirrorset::prelude::*;
use mirrorset::schedule::{IntoSystem, Schedule, Stage, SystemStatus};

type Outcome = Result<(), Box<dyn std::error::Error>>;

#[test]
fn values_as_text() -> Outcome {
    let (mut world, mut registry) = (World::new(), Registry::new());
    registry.keep::<u32>("health")?.printed().saved();
    let unit = world.spawn(());
    let health = TextForm::of(&registry, Source::component::<u32>()).unwrap();
    assert_eq!((health.name(), health.is_writable()), ("health", true));
    health.write(&mut world, unit, "7")?;
    assert_eq!(health.read(&world, unit)?, health.printed(&world, unit).map(|value| format!("{value:?}")));
    assert_eq!(health.read_start(&world, unit, 100)?.as_deref(), Some("7"));
    health.remove(&mut world, unit)?;
    assert!(!world.has::<u32>(unit));
    Ok(())
}

#[test]
fn undo_in_a_resource() -> Outcome {
    let mut world = World::new();
    let take_back = |world: &mut World| Undo::in_resource(world, |undo, world| undo.undo(world).map(|it| it.is_some()));
    assert_eq!(take_back(&mut world), Err(HistoryError::NoUndo));
    let undo = Undo::new(&mut world, &Registry::new()).leaving_out_unregistered();
    world.insert_resource(undo);
    world.spawn(("unregistered",));
    assert_eq!(take_back(&mut world), Ok(false));
    Ok(())
}

#[test]
fn systems_as_they_stand() -> Outcome {
    let mut schedule = Schedule::new();
    schedule.add((|| {}).named("idle"))?;
    let SystemStatus { name, stage, is_enabled, stats, failure, .. } = schedule.systems()?.next().unwrap();
    assert_eq!((name, stage, is_enabled, stats.runs, failure), ("idle", Stage::UPDATE, true, 0, None));
    Ok(())
}
