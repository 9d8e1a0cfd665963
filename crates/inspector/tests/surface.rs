//! Uses every public item as a user would, so that a break fails to compile.

use std::sync::Arc;
use std::time::Duration;

use mirrorset::ecs::Registry;
use mirrorset::frames::AddView;
use mirrorset::prelude::*;
use mirrorset::schedule::{Schedule, ScheduleError};
use mirrorset_host_dom::MockDom;
use mirrorset_inspector::tracing_subscriber::layer::SubscriberExt;
use mirrorset_inspector::{AnyView, Builder, Inspector, Logs, Screen, tracing_subscriber};
use mirrorset_serve::{ServeError, Server, Site};

type Outcome = Result<(), Box<dyn std::error::Error>>;

/// Users write functions over this trait, so that one loop serves a browser and a test.
fn step(
    inspector: &mut Inspector<impl Screen>,
    world: &mut World,
    schedule: &mut Schedule,
) -> Result<(), ScheduleError> {
    inspector.run(world, schedule, Duration::from_secs(1))
}

#[test]
fn program_with_a_schedule() -> Outcome {
    let (mut world, mut schedule, logs) = (World::new(), Schedule::new(), Logs::new());
    let _guard = tracing::subscriber::set_default(tracing_subscriber::registry().with(logs.clone()));
    let hud = schedule.add_view("hud", View::<MockHost>::new(&mut world, MockHost::new()))?;
    let builder: Builder = Inspector::builder()
        .registry(Registry::new())
        .label(String::clone)
        .view("hud", hud)
        .logs(logs)
        .time_travel(8)
        .read_only(false);
    let mut inspector: Inspector<View<MockDom>> = builder.show_in(MockDom::new())?;
    step(&mut inspector, &mut world, &mut schedule)?;
    assert_eq!((schedule.time().frame(), inspector.is_paused()), (1, false));
    assert!(inspector.screen().node_count() > 0 && Builder::STYLESHEET.contains('{'));
    Ok(())
}

#[test]
fn program_with_its_own_loop() -> Outcome {
    let mut world = World::new();
    let mut hud = View::<MockHost>::new(&mut world, MockHost::new());
    let builder = Inspector::builder().registry(Arc::new(Registry::new())).logs(Logs::default());
    let mut inspector: Inspector = builder.site(Site::new().token("0123456789abcdef")).listen()?;
    inspector.frame(&mut world, &mut [("hud", &mut hud as &mut dyn AnyView)]);
    assert!(inspector.url().contains("0123456789abcdef"));
    let server: &mut Server = inspector.screen_mut();
    assert!(server.views().is_empty());

    let plain: Result<Inspector<Server>, ServeError> = Inspector::listen();
    assert_ne!(plain?.url(), inspector.url());
    Ok(())
}
