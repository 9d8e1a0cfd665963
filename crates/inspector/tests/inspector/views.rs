use mirrorset::reconcile::testing::By;
use mirrorset_host_dom::{Class, Text};

use crate::support::{Game, Health};

#[test]
fn a_node_leads_to_its_rule_bindings_and_entity() {
    let mut game = Game::new();
    assert_eq!(game.texts("node"), ["hud 2 nodes", "bar 0v1"]);
    game.click_in("node", "bar", By::property(Class("twisty"), true));
    game.click("skull");
    assert_eq!(game.texts("node-details"), ["skull rule bars Entity 0v1 skull alive reads health"]);
    game.click("Entity 0v1");
    assert_eq!(game.texts("title"), ["0v1 Knight Despawn"]);
    assert_eq!(game.texts("related"), ["bar 0v1", "skull 0v1"]);
}

#[test]
fn an_entity_leads_to_its_node_however_far_down() {
    let mut game = Game::new();
    for _ in 0..100 {
        game.world.spawn((Health(1),));
    }
    game.frame();
    game.world.insert(game.rock, (Health(1),)).unwrap();
    game.click("Rock");
    game.click_in("appearance", "hud", By::property(Text, "Show node"));
    assert_eq!(game.texts("node")[41..], ["bar 2v1", "Show more"]);
    game.click("Show more");
    assert_eq!(game.texts("node").len(), 83);
}

#[test]
fn a_property_names_the_change_that_last_caused_it() {
    let mut game = Game::new();
    game.world.insert(game.knight, (Health(9),)).unwrap();
    game.click("Knight");
    assert_eq!(
        game.texts("property"),
        ["bar fill reads health last sent when health changed", "skull alive reads health"]
    );
}

#[test]
fn an_entity_says_why_it_is_not_shown() {
    let mut game = Game::new();
    game.click("Rock");
    assert_eq!(
        game.texts("appearance"),
        ["hud rule bars Not shown: it does not match `With<Health>`; it lacks Health"]
    );
}

#[test]
fn a_tree_of_nodes_is_walked_by_the_arrow_keys() {
    let mut game = Game::new();
    game.keys("View trees", &["ArrowDown", "ArrowDown", "ArrowRight", "ArrowRight"]);
    assert!(game.texts("node-details")[0].starts_with("skull"));
    game.keys("View trees", &["ArrowLeft", "ArrowLeft"]);
    assert!(game.texts("node-details")[0].starts_with("bar"));
    assert_eq!(game.texts("node"), ["hud 2 nodes", "bar 0v1"]);
}
