use mirrorset::prelude::*;

use crate::support::{Game, Gold, Health, Name, Unregistered};

#[test]
fn an_edit_can_be_undone_and_redone() {
    let mut game = Game::new();
    game.world.insert(game.rock, (Unregistered,)).unwrap();
    game.click("Knight");
    game.press("health", "Edit");
    game.apply("42");
    assert_eq!((game.health(), game.has("Apply")), (Some(42), false));
    game.click("Undo");
    assert_eq!(game.health(), Some(10));
    game.click("Redo");
    assert_eq!(game.health(), Some(42));
}

#[test]
fn a_bad_edit_says_why_and_changes_nothing() {
    let mut game = Game::new();
    game.click("Knight");
    game.press("health", "Edit");
    for (draft, cause) in [("{", "EOF while parsing"), ("-1", "expected u32"), ("\"ten\"", "expected u32")] {
        game.apply(draft);
        let errors = game.texts("error");
        assert!(errors[0].contains(cause), "{errors:?}");
        assert_eq!(game.health(), Some(10));
    }
}

#[test]
fn a_component_is_added_from_an_example_and_removed() {
    let mut game = Game::new();
    game.click("Rock");
    game.click("+ health");
    game.click("Apply");
    assert_eq!(game.world.get(game.rock), Some(&Health(10)));
    game.press("name", "Remove");
    assert_eq!(game.world.get::<Name>(game.rock), None);
}

#[test]
fn entities_are_spawned_and_despawned() {
    let mut game = Game::new();
    game.click("Spawn");
    assert_eq!((game.world.len(), game.texts("title")), (4, vec!["3v1 Despawn".to_owned()]));
    game.click("Knight");
    game.click("Despawn");
    assert_eq!(game.world.len(), 2);
    game.click("Undo");
    assert_eq!(game.world.hierarchy::<ChildOf>().parent(game.sword), Some(game.knight));
    assert_eq!(game.texts("title"), ["0v1 Knight Despawn"]);
}

#[test]
fn an_entity_is_reparented_unless_that_makes_a_cycle() {
    let mut game = Game::new();
    let parent = |game: &Game| game.world.hierarchy::<ChildOf>().parent(game.knight);
    game.click("Knight");
    game.click("+ child_of");
    for refused in ["1v1", "9v9", "rock"] {
        game.apply(refused);
        assert_eq!((parent(&game), game.texts("error")[0].is_empty()), (None, false), "{refused}");
    }
    game.apply("2v1");
    assert_eq!(parent(&game), Some(game.rock));
    game.press("child_of", "Remove");
    assert_eq!(parent(&game), None);
}

#[test]
fn a_resource_is_edited() {
    let mut game = Game::new();
    game.click("Resources");
    game.press("gold", "Edit");
    game.apply("7");
    assert_eq!(game.world.resource(), Some(&Gold(7)));
}

#[test]
fn an_edit_in_a_pause_reaches_the_views() {
    let mut game = Game::new();
    game.click("Pause");
    game.click("Knight");
    game.press("health", "Edit");
    game.apply("3");
    assert_eq!(game.fill(), Some(3));
}

#[test]
fn read_only_has_no_control_that_changes_anything() {
    let mut game = Game::with(|builder| builder.time_travel(10).read_only(true));
    game.click("Knight");
    game.click("Systems");
    assert_eq!(game.texts("field"), ["health 10", "name \"Knight\"", "shield Shield(3)"]);
    for control in ["Spawn", "Despawn", "+ child_of", "Undo", "Pause", "Step", "Back", "Disable"] {
        assert!(!game.has(control), "{control}");
    }
}

#[test]
fn an_editor_closes_when_another_entity_is_selected() {
    let mut game = Game::new();
    game.click("Knight");
    game.press("health", "Edit");
    game.click("Rock");
    game.click("Knight");
    assert!(!game.has("Apply"));
}
