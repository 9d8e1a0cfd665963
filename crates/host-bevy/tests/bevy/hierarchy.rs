use bevy::prelude::*;
use mirrorset_host_bevy::prelude::*;

use crate::support::{Game, Score, score_label, sorted_scores};

struct Folder;

fn scores<const N: usize>(scores: [u32; N]) -> (Game, [ms::Entity; N]) {
    let mut game = Game::new(|| [sorted_scores()]);
    let entities = scores.map(|score| game.model().spawn((Score(score),)));
    game.frame();
    (game, entities)
}

#[test]
fn bevy_despawn_is_a_loss() {
    let mut game = Game::new(|| {
        let rule = |score, policy| {
            let rule = Rule::new::<ms::With<Score>>(node(Node::default()).child(score_label()));
            rule.filter(move |it: &Score| it.0 == score).nested::<ms::ChildOf>().on_lost(policy)
        };
        [
            Rule::new::<ms::With<Folder>>(node(Node::default()).slot::<ms::ChildOf>()),
            rule(0, ms::Lost::Remount),
            rule(1, ms::Lost::Despawn),
            rule(2, ms::Lost::StayUnmounted),
        ]
    });
    let folder = game.model().spawn((Folder,));
    let [remounted, despawned, unmounted] = [0, 1, 2].map(|score| {
        let child = game.model().spawn((Score(score),));
        game.model().set_parent::<ms::ChildOf>(child, folder).unwrap();
        child
    });
    game.frame();
    assert_eq!(game.node_count(), 7);

    let old = game.node_of(folder);
    game.frame_with(move |world| world.entity_mut(old).despawn());
    let (new, child) = (game.node_of(folder), game.node_of(remounted));
    assert_eq!((game.children(game.root), game.children(new), game.node_count()), (vec![new], vec![child], 3));
    assert!(new != old && !game.model().contains(despawned));
    assert_eq!(game.view(|view, _| view.unmounted().collect::<Vec<_>>()), [unmounted]);
    game.assert_oracle();
}

#[test]
fn node_that_bevy_moves_stays_there_and_is_lost_with_its_new_parent() {
    let (mut game, [one, two, _]) = scores([1, 2, 3]);
    let (node, hand) = (game.node_of(one), game.world().spawn_empty().id());
    game.world().entity_mut(node).insert(ChildOf(hand));
    game.frame();
    game.model().insert(two, (Score(4),)).unwrap();
    game.frame();
    assert_eq!((game.texts(), game.children(hand)), (vec!["3", "4"], vec![node]));

    game.world().despawn(hand);
    game.frame();
    assert_eq!(game.texts(), ["1", "3", "4"]);
}

#[test]
fn node_that_leaves_and_returns_between_frames_regains_its_place() {
    let (mut game, [one, ..]) = scores([1, 2, 3]);
    let (node, root) = (game.node_of(one), game.root);
    game.world().entity_mut(node).remove::<ChildOf>().insert(ChildOf(root));
    assert_eq!(game.texts(), ["2", "3", "1"]);
    game.frame();
    assert_eq!(game.texts(), ["1", "2", "3"]);
}

#[test]
fn bevys_own_children_keep_their_positions() {
    let (mut game, [one, ..]) = scores([1, 2, 3]);
    let (heading, root) = (game.world().spawn(Text::new("top")).id(), game.root);
    game.world().entity_mut(root).insert_child(0, heading);
    game.model().insert(one, (Score(4),)).unwrap();
    game.frame();
    assert_eq!(game.texts(), ["top", "2", "3", "4"]);
}

#[test]
fn push_to_an_entity_that_has_just_gone_is_an_error_and_then_a_loss() {
    let (mut game, [one, two]) = scores([1, 2]);
    let node = game.node_of(one);
    game.world().despawn(node);
    game.model().insert(one, (Score(3),)).unwrap();
    game.model().insert(two, (Score(0),)).unwrap();
    let error = game.view(|view, model| view.push(model)).unwrap_err();
    assert!(error.to_string().ends_with("bevy has despawned the entity"), "{error}");
    game.frame();
    assert_eq!(game.texts(), ["0", "3"]);
}

#[test]
fn observer_that_despawns_each_new_node_ends_at_the_remount_limit() {
    let (mut game, []) = scores([]);
    game.app.add_observer(|added: On<Add<Text>>, mut commands: Commands| commands.entity(added.entity).despawn());
    game.model().spawn((Score(1),));
    let faults: Vec<_> = (0..8).flat_map(|_| game.try_frame()).collect();
    assert!(faults.last().unwrap().contains("the host lost it 4 times in a row"), "{faults:?}");
    game.frame();
    assert_eq!(game.node_count(), 0);
}

#[test]
fn move_that_would_close_a_cycle_in_bevy_is_refused() {
    let mut game = Game::new(|| [Rule::new::<ms::With<Score>>(score_label()).nested::<ms::ChildOf>()]);
    let [a, b] = [1, 2].map(|score| game.model().spawn((Score(score),)));
    game.frame();
    let (upper, lower) = (game.node_of(a), game.node_of(b));
    game.world().entity_mut(lower).insert(ChildOf(upper));
    game.model().set_parent::<ms::ChildOf>(a, b).unwrap();
    let error = game.view(|view, model| view.push(model)).unwrap_err();
    assert!(error.to_string().ends_with("the node would be its own ancestor"), "{error}");
    assert_eq!(game.children(game.root), [upper]);
}

#[test]
fn any_history_gives_the_sorted_state() {
    for seed in 0..20 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut game = Game::new(|| [sorted_scores().remount_limit(u32::MAX)]);
        game.app.mirror::<Score>();
        let (root, mut players) = (game.root, vec![game.world().spawn(Score(0)).id()]);
        for _ in 0..60 {
            for _ in 0..random.usize(..6) {
                let (player, row) = (players[random.usize(..players.len())], random.choice(game.children(root)));
                let (world, score) = (game.world(), Score(random.u32(..50)));
                match (random.u8(..9), row) {
                    (0..3, _) => players.push(world.spawn(score).id()),
                    (3..5, _) => _ = world.get_entity_mut(player).map(|mut it| _ = it.insert(score)),
                    (5, _) => _ = world.get_entity_mut(player).map(|mut it| _ = it.remove::<Score>()),
                    (6, Some(row)) => _ = world.despawn(row),
                    (7, _) => _ = world.spawn((Text::new("foreign"), ChildOf(root))),
                    _ => _ = world.try_despawn(player),
                }
            }
            game.frame();
            let mut scores: Vec<u32> = game.world().query::<&Score>().iter(game.app.world()).map(|it| it.0).collect();
            scores.sort_unstable();
            let shown: Vec<u32> = game.texts().iter().filter_map(|text| text.parse().ok()).collect();
            assert_eq!((game.node_count(), shown), (scores.len(), scores), "seed {seed}");
        }
        game.assert_oracle();
    }
}
