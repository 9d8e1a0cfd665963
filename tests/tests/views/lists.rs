use std::ops::Range;

use insta::assert_snapshot;
use mirrorset::prelude::*;
use proptest::prelude::*;

use crate::scene::*;

struct Letters(Vec<char>);

fn letters() -> (Scene, Entity) {
    let letter = Template::new("letter").bind_query::<Item<char>, _>(NAME, |letter| letter.to_string());
    let mut scene = Scene::new([shown(row().list(|all: &Letters| &all.0, char::to_ascii_lowercase, letter))]);
    let entity = scene.world.spawn((Label("word".into()), Letters(vec!['a', 'b'])));
    scene.push();
    (scene, entity)
}

#[test]
fn items_keep_their_nodes_through_edits_and_reorders() {
    let (mut scene, entity) = letters();
    scene.set(entity, Letters("abcd".chars().collect()));
    scene.push();
    let node = scene.view.find("word/a");
    scene.set(entity, Letters("cdA".chars().collect()));
    assert_snapshot!(scene.push(), @r#"
    set word/A name="A"
    move word/A
    destroy word/b
    "#);
    assert_eq!(scene.view.find("word/A"), node);
}

#[test]
fn duplicate_key_is_named_and_survived() {
    let (mut scene, entity) = letters();
    scene.set(entity, Letters(vec!['a', 'b', 'b']));
    assert_snapshot!(
        scene.view.push(&scene.world).unwrap_err(),
        @r#"rule "rows", entity 0v1, node letter: two items of a list have the key 'b'; only the first is shown"#
    );
    scene.set(entity, Letters(vec!['a', 'b']));
    assert!(scene.push().is_empty());
    assert_eq!(scene.names_under("word"), "a b");
}

#[test]
fn nan_keys_sort_last_and_ties_go_by_entity_id() {
    let mut scene = Scene::new([shown(row()).sort(|number: &Number| TotalOrder(number.0))]);
    for (label, number) in [("nan", -f32::NAN), ("zero", 0.0), ("also", -0.0), ("low", -1.0)] {
        scene.world.spawn((Label(label.into()), Number(number)));
    }
    scene.push();
    assert_eq!(scene.names_under(""), "low zero also nan");
}

proptest! {
    #![proptest_config(mirrorset_tests::seeded(64))]

    #[test]
    fn window_shows_its_range_of_the_sorted_matches(
        frames in prop::collection::vec((prop::collection::vec((0..20_usize, 0..8_u8), 0..6), 0..16_usize, 0..8_usize), 1..20),
    ) {
        let rule = shown(row()).filter(|&key: &u8| key > 0).sort(|&key: &u8| key).window_query::<Res<Range<usize>>>(Range::clone);
        let mut scene = Scene::new([rule]);
        let rows: Vec<Entity> = (0..20).map(|position| scene.spawn(&position.to_string())).collect();
        let mut keys = [0; 20];
        for (edits, start, length) in frames {
            for (row, key) in edits {
                keys[row] = key;
                scene.set(rows[row], key);
            }
            scene.world.insert_resource(start..start + length);
            scene.push();
            let mut sorted: Vec<usize> = (0..20).filter(|&row| keys[row] > 0).collect();
            sorted.sort_by_key(|&row| keys[row]);
            let expected: Vec<String> = sorted.iter().skip(start).take(length).map(usize::to_string).collect();
            prop_assert_eq!(scene.names_under(""), expected.join(" "));
        }
    }
}
