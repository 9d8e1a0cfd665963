use mirrorset::reconcile::testing::By;
use mirrorset::schedule::IntoSystem;
use mirrorset_host_dom::Text;
use mirrorset_inspector::tracing_subscriber::prelude::*;
use mirrorset_inspector::{Logs, tracing_subscriber};
use mirrorset_serve::NETWORK_THREAD;

use crate::support::{Game, heal};

#[test]
fn systems_are_listed_in_order_with_stages_and_failures() {
    let mut game = Game::new();
    game.schedule.add((|| Err::<(), _>("the disk is full")).named("save").after("heal")).unwrap();
    game.schedule.add(heal.named("heal")).unwrap();
    game.frame();
    game.click("Systems");
    let rows = game.texts("system");
    let starts = ["first hud::pull", "update heal", "save", "last hud::push"];
    assert!(rows.len() == 4 && rows.iter().zip(starts).all(|(row, start)| row.starts_with(start)), "{rows:?}");
    assert!(rows[2].ends_with("2 2 Disable `save` failed 2 times in frames 3 to 4: the disk is full"), "{rows:?}");
}

#[test]
fn one_system_is_paused() {
    let mut game = Game::new();
    game.schedule.add(heal.named("heal")).unwrap();
    game.click("Systems");
    game.click_in("system", "update heal", By::property(Text, "Disable"));
    game.frame();
    assert_eq!(game.health(), Some(12));
    game.click("Enable");
    game.frame();
    assert_eq!(game.health(), Some(13));
}

#[test]
fn the_schedule_is_paused_and_stepped() {
    let mut game = Game::new();
    game.schedule.add(heal).unwrap();
    game.click("Pause");
    game.frame();
    assert_eq!((game.health(), game.inspector.is_paused()), (Some(11), true));
    game.click("Step");
    (0..3).for_each(|_| game.frame());
    assert_eq!((game.health(), game.has("Frame 4")), (Some(12), true));
    game.click("Resume");
    game.frame();
    assert_eq!(game.health(), Some(13));
}

/// The subscriber is global, since other tests' threads would otherwise mark the schedule's spans as unwanted.
#[test]
fn logs_name_their_system_and_frame() {
    let logs = Logs::new();
    let test = std::thread::current().id();
    let only_this_test = tracing_subscriber::filter::dynamic_filter_fn(move |_, _| {
        std::thread::current().id() == test || std::thread::current().name() == Some(NETWORK_THREAD)
    });
    tracing_subscriber::registry().with(logs.clone()).with(only_this_test).init();
    let mut game = Game::with(|builder| builder.logs(logs));
    game.schedule.add((|| tracing::warn!(left = 3, "low on <arrows>")).named("count")).unwrap();
    game.schedule.add((|| tracing::info!(log.line = 7, "all is well")).named("report")).unwrap();
    let network = std::thread::Builder::new().name(NETWORK_THREAD.to_owned());
    network.spawn(|| tracing::info!("sending a frame")).unwrap().join().unwrap();
    game.click("Systems");
    assert_eq!(game.texts("log"), ["3 INFO report all is well", "3 WARN count low on <arrows> left=3"]);
    game.click_in("system", "report", By::property(Text, "report"));
    assert_eq!(game.texts("log"), ["4 INFO report all is well", "3 INFO report all is well"]);
    (0..250).for_each(|_| game.frame());
    assert_eq!(game.texts("log").len(), 200);
}
