use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};

use mirrorset::history::{RegisterHistory, Snapshot};
use mirrorset::prelude::*;
use mirrorset::reconcile::testing::By;
use mirrorset_host_dom::{Class, Resized, Scroll, StrictMockDom};
use mirrorset_inspector::Inspector;
use serde::{Deserialize, Serialize, Serializer};

use crate::support::{Game, Gold, Health, Name, Unregistered, hud, registry, texts};

const KNIGHT: &str = "0v1 Knight name, health, shield";
const SWORD: &str = "1v1 Sword name";
const ROCK: &str = "2v1 Rock name";

#[test]
fn the_tree_follows_the_world() {
    let mut game = Game::new();
    assert_eq!(game.texts("entity"), [KNIGHT, ROCK]);
    game.click_in("entity", "0v1", By::property(Class("twisty"), true));
    assert_eq!(game.texts("entity"), [KNIGHT, SWORD, ROCK]);

    game.world.remove_parent::<ChildOf>(game.sword);
    game.world.insert(game.rock, (Name("Stone".into()), Unregistered)).unwrap();
    game.world.spawn(());
    game.world.despawn(game.knight).unwrap();
    game.frame();
    assert_eq!(game.texts("entity"), [SWORD, "2v1 Stone name, Unregistered", "3v1"]);
}

#[test]
fn the_tree_follows_a_restore() {
    let mut game = Game::new();
    game.click_in("entity", "0v1", By::property(Class("twisty"), true));
    let snapshot = Snapshot::take(&game.world, &registry()).unwrap();
    game.world.despawn(game.knight).unwrap();
    game.world.spawn((Health(1),));
    game.frame();
    snapshot.restore(&mut game.world).unwrap();
    game.frame();
    game.type_in("Search", "sword");
    assert_eq!(game.texts("entity"), [KNIGHT, SWORD]);
}

#[test]
fn a_search_shows_its_matches_with_their_ancestors() {
    let mut game = Game::new();
    for (text, rows) in [("SWO", vec![KNIGHT, SWORD]), ("2v", vec![ROCK]), ("shie", vec![KNIGHT]), ("no", vec![])] {
        game.type_in("Search", text);
        assert_eq!(game.texts("entity"), rows, "{text}");
    }
}

#[test]
fn a_query_goes_by_with_and_without() {
    let mut game = Game::new();
    game.world.insert(game.rock, (Health(1),)).unwrap();
    game.type_in("With", "Name, health");
    assert_eq!(game.texts("entity"), [KNIGHT, "2v1 Rock name, health"]);
    game.type_in("Without", "shield");
    assert_eq!(game.texts("entity"), ["2v1 Rock name, health"]);
}

#[test]
fn a_large_world_has_nodes_only_for_the_rows_in_view() {
    let mut game = Game::new();
    for health in 0..5_000 {
        game.world.spawn((Health(health),));
    }
    game.frame();
    assert!(game.has("5002 rows"));
    assert!(game.inspector.screen().node_count() < 500);
}

#[test]
fn values_and_links_are_live() {
    let mut game = Game::new();
    game.world.insert(game.knight, (Unregistered,)).unwrap();
    game.world.set_parent::<ChildOf>(game.knight, game.rock).unwrap();
    game.type_in("Search", "knight");
    game.click("Knight");
    game.world.insert(game.knight, (Health(11),)).unwrap();
    game.frame();
    let fields = [
        "Unregistered",
        "child_of 2v1 Edit Remove",
        "health 11 Edit Remove",
        "name \"Knight\" Edit Remove",
        "shield Shield(3)",
    ];
    assert_eq!(game.texts("field"), fields);
    game.press("child_of", "2v1");
    assert_eq!(game.texts("title"), ["2v1 Rock Despawn"]);
}

#[test]
fn resources_are_live() {
    let mut game = Game::new();
    game.click("Resources");
    game.world.insert_resource(Gold(6));
    game.frame();
    assert_eq!(game.texts("field"), ["gold Gold(6) Edit Remove"]);
}

#[test]
fn a_huge_value_is_cut_short_and_cannot_be_edited() {
    let mut game = Game::new();
    game.click("Rock");
    game.world.insert(game.rock, (Name("é".repeat(100_000)),)).unwrap();
    game.frame();
    assert_eq!(game.texts("text"), [format!("\"{}…", "é".repeat(499))]);
    game.press("name", "Edit");
    assert_eq!(game.texts("notice"), ["name is 200002 bytes long, and only 65536 can be edited"]);
}

#[test]
fn looking_changes_nothing() {
    let mut game = Game::new();
    let sources = Vec::from_iter(game.world.sources().map(|(source, _)| source));
    let mut readers = Vec::from_iter(sources.into_iter().map(|source| game.world.source_reader(source)));
    readers.iter_mut().for_each(|reader| drop(reader.read(&game.world)));
    for text in ["Knight", "Show node", "Edit", "Cancel", "Resources", "Systems", "Timeline"] {
        game.click(text);
    }
    assert!(readers.iter_mut().all(|reader| reader.read(&game.world).len() == 0));
    assert_eq!(game.world.spawn(()).to_string(), "3v1");
}

#[test]
fn a_program_needs_no_schedule_and_no_registry() {
    let mut world = World::new();
    let mut view = hud(&mut world);
    world.spawn((Health(1),));
    view.push(&world).unwrap();
    let mut inspector = Inspector::builder().show_in(StrictMockDom::new()).unwrap();
    inspector.frame(&mut world, &mut [("hud", &mut view)]);
    assert_eq!(texts(inspector.screen(), "entity"), ["0v1 Health"]);
    assert_eq!(texts(inspector.screen(), "node"), ["hud 2 nodes", "bar 0v1"]);
}

#[test]
fn ancestors_that_do_not_match_are_told_apart() {
    let mut game = Game::new();
    game.type_in("Without", "health");
    assert_eq!((game.texts("entity").len(), game.texts("unmatched")), (3, vec![KNIGHT.to_owned()]));
}

#[test]
fn the_selection_follows_the_arrow_keys() {
    let mut game = Game::new();
    for (keys, title) in [
        (&["ArrowDown"][..], "0v1"),
        (&["ArrowRight", "ArrowRight"], "1v1"),
        (&["ArrowRight", "ArrowLeft"], "0v1"),
        (&["ArrowLeft", "ArrowDown"], "2v1"),
    ] {
        game.keys("Entity tree", keys);
        assert!(game.texts("title")[0].starts_with(title), "{keys:?}");
    }
}

#[test]
fn the_tree_scrolls_to_a_new_entity_and_follows_it_to_a_parent() {
    let mut game = Game::new();
    game.world.spawn_batch((0..500).map(|_| (Unregistered,)));
    game.click("Spawn");
    game.frame();
    assert_eq!(game.texts("current"), ["503v1"]);
    game.click("+ child_of");
    game.apply("1v1");
    game.frame();
    assert_eq!(game.texts("entity")[..4], [KNIGHT, SWORD, "503v1", ROCK]);
}

#[test]
fn a_selected_entity_that_has_gone_says_so() {
    let mut game = Game::new();
    game.click("Rock");
    game.world.despawn(game.rock).unwrap();
    game.frame();
    assert_eq!(game.texts("hint"), ["Entity 2v1 is not alive."]);
}

#[test]
fn a_huge_collection_is_read_only_as_far_as_it_is_shown() {
    static READS: AtomicUsize = AtomicUsize::new(0);

    #[derive(Clone, PartialEq, Deserialize)]
    struct Tile(u8);

    impl Serialize for Tile {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            READS.fetch_add(1, Ordering::Relaxed);
            self.0.serialize(serializer)
        }
    }

    let mut registry = registry();
    registry.keep::<Vec<Vec<Tile>>>("map").unwrap().saved();
    registry.keep::<BTreeMap<u32, Tile>>("marks").unwrap().saved();
    let mut game = Game::with(|builder| builder.registry(registry));
    game.world.insert(game.rock, (BTreeMap::from_iter((0..10_000_u32).map(|place| (place, Tile(1)))),)).unwrap();
    game.world.insert(game.rock, (vec![vec![Tile(7); 300]; 300],)).unwrap();
    game.click("Rock");
    assert_eq!(game.texts("text")[0], format!("[[{}7], [{}…", "7, ".repeat(299), "7, ".repeat(198)));
    assert!(READS.load(Ordering::Relaxed) <= 2_000);
}

#[test]
fn another_world_is_shown_afresh() {
    let mut inspector = Inspector::builder().show_in(StrictMockDom::new()).unwrap();
    let (mut menu, mut level) = (World::new(), World::new());
    menu.spawn_batch([(Unregistered,), (Unregistered,)]);
    level.spawn((Health(1),));
    inspector.frame(&mut menu, &mut []);
    inspector.frame(&mut level, &mut []);
    assert_eq!(texts(inspector.screen(), "entity"), ["0v1 Health"]);
}

#[test]
fn a_tree_that_has_no_height_yet_scrolls_to_the_row_and_not_past_it() {
    let mut game = Game::new();
    let tree = game.labelled("Entity tree");
    game.inspector.screen_mut().fire(tree, Resized, Vec2::ZERO);
    game.click("Spawn");
    game.frame();
    assert_eq!(game.inspector.screen().tree().get(tree, Scroll), Some(&Vec2::new(0.0, 2.0 * 22.0)));
}
