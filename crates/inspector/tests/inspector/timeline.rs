use mirrorset::history::Snapshot;
use mirrorset::prelude::*;
use mirrorset::reconcile::testing::By;
use mirrorset_host_dom::{Attr, DomEvent, On};

use crate::support::{Game, Health, Unregistered, heal, registry};

#[test]
fn each_frame_has_its_patch() {
    let mut game = Game::new();
    game.schedule.add(heal).unwrap();
    game.frame();
    game.click("Timeline");
    assert_eq!(game.texts("call"), ["hud set bar fill 12 0v1 health changed"]);
    game.fire(By::property(Attr("title"), "Frame 3: 1"), On::new("pointerdown"), DomEvent::default());
    (0..150).for_each(|_| game.frame());
    assert_eq!(game.texts("call"), ["hud set bar fill 11 0v1 health changed"], "a chosen frame stays");
    game.keys("Recent frames", &["ArrowRight"]);
    assert_eq!(game.texts("heading"), ["Frame 4: 1 operation"]);
    game.click("Follow the program");
    assert_eq!(game.texts("heading"), ["Frame 157: 1 operation"]);
}

#[test]
fn frames_and_patches_are_bounded() {
    let mut game = Game::new();
    (0..150).for_each(|_| game.frame());
    for _ in 0..100 {
        game.world.spawn((Health(1),));
    }
    game.click("Timeline");
    assert_eq!(game.texts("heading"), ["Frame 153: 50 of 600 operations"]);
    let bars = By::property(Attr("role"), "option");
    assert_eq!(game.inspector.screen().find_all(bars).len(), 120);
}

#[test]
fn bindings_are_ranked_by_runs_and_by_idle_runs() {
    let mut game = Game::new();
    game.schedule.add(heal).unwrap();
    game.frame();
    game.click("Timeline");
    let [fill, alive] = ["bar fill hud, rule bars 3 0", "skull alive hud, rule bars 3 2"];
    assert_eq!(game.texts("binding"), [fill, alive, alive]);
}

/// The knight's health is 8 more than the frame's number, and it ends at frame 8.
fn travelling() -> Game {
    let mut game = Game::with(|builder| builder.time_travel(5));
    game.schedule.add(heal).unwrap();
    (0..5).for_each(|_| game.frame());
    game.click("Pause");
    game
}

#[test]
fn scrubbing_goes_both_ways_and_the_views_follow() {
    let mut game = travelling();
    for (wanted, frame) in [("5", 5), ("7", 7), ("0", 3), ("99", 8)] {
        game.type_in("Frame", wanted);
        assert_eq!((game.health(), game.fill()), (Some(frame + 8), Some(frame + 8)));
        assert_eq!(game.schedule.time().frame(), u64::from(frame));
    }
}

#[test]
fn resuming_from_the_past_drops_the_future() {
    let mut game = travelling();
    game.click("Back");
    game.click("Back");
    game.click("Step");
    game.frame();
    game.type_in("Frame", "99");
    assert_eq!((game.schedule.time().frame(), game.health()), (7, Some(15)));
    game.type_in("Frame", "4");
    game.click("Resume");
    game.frame();
    assert_eq!((game.schedule.time().frame(), game.health()), (5, Some(13)));
}

#[test]
fn going_back_revives_what_a_frame_despawned() {
    let mut game = travelling();
    let knight = game.knight;
    game.schedule.add(move |commands: &mut Commands| commands.despawn_if_alive(knight)).unwrap();
    game.click("Step");
    game.frame();
    assert_eq!(game.texts("entity").len(), 1);
    game.click("Back");
    assert_eq!((game.fill(), game.texts("entity").len()), (Some(16), 2));
}

#[test]
fn a_type_that_cannot_be_recorded_ends_time_travel_and_not_the_program() {
    let mut game = travelling();
    game.world.insert(game.rock, (Unregistered,)).unwrap();
    game.click("Resume");
    game.frame();
    assert_eq!((game.health(), game.has("Back")), (Some(17), false));
    let notice = game.texts("notice").remove(0);
    assert!(notice.starts_with("Time travel is off: `") && notice.contains("Unregistered"), "{notice}");
}

#[test]
fn the_past_starts_afresh_when_the_program_restores_its_world() {
    let mut game = travelling();
    let snapshot = Snapshot::take(&game.world, &registry()).unwrap();
    game.click("Resume");
    (0..2).for_each(|_| game.frame());
    snapshot.restore(&mut game.world).unwrap();
    game.frame();
    game.type_in("Frame", "0");
    assert_eq!((game.schedule.time().frame(), game.health()), (10, Some(16)));
    assert_eq!(game.texts("notice"), [""]);
}
