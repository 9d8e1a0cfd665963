use bevy::prelude::*;
use mirrorset_host_bevy::mirrorset::ecs::Source;
use mirrorset_host_bevy::prelude::*;
use mirrorset_host_bevy::{Mirrored, Original, Outbox};

use crate::support::{Game, Score, TEXT, click, score_label, sorted_scores};

#[derive(Resource, Clone, Debug, PartialEq)]
struct Gold(u32);

/// One player, whose row has this handler of clicks. The row has just been clicked.
fn clicked(handler: fn(&mut ms::Context<'_>)) -> (Game, Entity) {
    let row = move || score_label().on(observed::<PointerClick>(), move |cx, _| handler(cx));
    let mut game = Game::new(move || [Rule::new::<ms::With<Score>>(row())]);
    game.app.mirror::<Score>().mirror_resource::<Gold>().insert_resource(Gold(0));
    let player = game.world().spawn(Score(1)).id();
    game.frame();
    let row = game.children(game.root)[0];
    click(game.world(), row);
    (game, player)
}

#[test]
fn mirrored_bevy_state_drives_a_view() {
    let mut game = Game::new(|| [sorted_scores()]);
    let [early, late] = [game.world().spawn(Score(5)).id(), game.world().spawn_empty().id()];
    game.app.mirror::<Score>().mirror::<Score>();
    game.frame_with(move |world| _ = world.spawn(Score(3)));
    assert_eq!(game.texts(), ["3", "5"]);
    game.frame_with(move |world| _ = world.entity_mut(late).insert(Score(4)));
    assert_eq!(game.texts(), ["3", "4", "5"]);
    game.frame_with(move |world| world.get_mut::<Score>(early).unwrap().0 = 1);
    assert_eq!(game.texts(), ["1", "3", "4"]);
    game.frame_with(move |world| _ = world.entity_mut(late).remove::<Score>().insert(Score(4)));
    assert_eq!(game.texts(), ["1", "3", "4"]);
    game.frame_with(move |world| _ = world.entity_mut(late).remove::<Score>());
    assert_eq!(game.texts(), ["1", "3"]);
    game.frame_with(move |world| [early, late].into_iter().for_each(|entity| _ = world.despawn(entity)));
    assert_eq!(game.texts(), ["3"]);
    assert_eq!(game.model().len(), 1);
}

#[test]
fn removal_is_mirrored_however_long_the_pull_sits_out() {
    #[derive(Resource)]
    struct Paused;

    let mut game = Game::new(|| [sorted_scores()]);
    let is_running = |paused: Option<Res<Paused>>| paused.is_none();
    game.app.mirror::<Score>();
    game.app.configure_sets(RunFixedMainLoop, MirrorsetSystems::Pull.run_if(is_running));
    game.app.configure_sets(SpawnScene, MirrorsetSystems::Pull.run_if(is_running));
    let [leaver, _] = [1, 2].map(|score| game.world().spawn(Score(score)).id());
    game.frame();

    game.world().insert_resource(Paused);
    game.world().entity_mut(leaver).remove::<Score>();
    (0..5).for_each(|_| game.frame());
    assert_eq!(game.texts(), ["1", "2"]);
    game.world().remove_resource::<Paused>();
    game.frame();
    assert_eq!(game.texts(), ["2"]);
}

#[test]
fn mirrored_resource_comes_changes_and_goes() {
    let purse = || node(Text::new("none")).bind_query::<ms::Res<Gold>, _>(TEXT, |gold| gold.0.to_string());
    let mut game = Game::new(move || [Rule::once(purse())]);
    game.app.mirror_resource::<Gold>();
    game.frame_with(|world| world.insert_resource(Gold(1)));
    assert_eq!(game.texts(), ["1"]);
    game.frame_with(|world| world.resource_mut::<Gold>().0 += 1);
    assert_eq!(game.texts(), ["2"]);
    game.frame_with(|world| _ = world.remove_resource::<Gold>());
    assert_eq!(game.texts(), ["none"]);
}

#[test]
fn sparse_and_immutable_components_are_mirrored() {
    #[derive(Component, Clone)]
    #[component(storage = "SparseSet", immutable)]
    struct Title(&'static str);

    let title = || node(Text::default()).bind(TEXT, |title: &Title| title.0.into());
    let mut game = Game::new(move || [Rule::new::<ms::With<Title>>(title())]);
    let player = game.app.mirror::<Title>().world_mut().spawn_empty().id();
    for title in ["Sir", "Dame"] {
        game.frame_with(move |world| _ = world.entity_mut(player).insert(Title(title)));
        assert_eq!(game.texts(), [title]);
    }
}

#[test]
fn handlers_edits_reach_bevy_before_update_and_undo_nothing() {
    let (mut game, player) = clicked(|cx| {
        cx.update(|score: &mut Score| score.0 += 1);
        cx.update_resource(|gold: &mut Gold| gold.0 += 5);
    });
    game.world().get_mut::<Score>(player).unwrap().0 = 10;
    game.frame_with(move |world| {
        assert_eq!((world.get(player), world.resource()), (Some(&Score(11)), &Gold(5)));
    });
    assert_eq!(game.texts(), ["11"]);

    let written = |world: &World| {
        (world.entity(player).get_ref::<Score>().unwrap().last_changed(), world.resource_ref::<Gold>().last_changed())
    };
    let before = written(game.world());
    (0..3).for_each(|_| game.frame());
    assert_eq!(written(game.world()), before);
}

#[test]
fn handler_can_remove_and_despawn_in_bevy() {
    let (mut game, player) = clicked(|cx| cx.remove::<Score>());
    game.frame();
    assert!(!game.world().entity(player).contains::<Score>() && game.texts().is_empty());

    let (mut game, player) = clicked(|cx| cx.despawn());
    game.frame();
    assert!(game.world().get_entity(player).is_err() && game.texts().is_empty());
}

#[test]
fn handlers_command_runs_after_its_edits_and_shows_in_the_same_frame() {
    let (mut game, player) = clicked(|cx| {
        let player = cx.original().unwrap();
        cx.queue(move |world: &mut World| {
            assert!(world.contains_resource::<MirrorWorld>());
            world.get_mut::<Score>(player).unwrap().0 *= 10;
        });
        cx.update(|score: &mut Score| score.0 += 1);
    });
    game.frame();
    assert_eq!(game.texts(), ["20"]);
    assert_eq!(game.world().get(player), Some(&Score(20)));
}

#[test]
fn click_on_the_row_of_a_despawned_entity_is_dropped() {
    let (mut game, player) = clicked(|cx| cx.update_resource(|gold: &mut Gold| gold.0 += 5));
    game.world().despawn(player);
    game.frame();
    assert_eq!(game.world().resource::<Gold>(), &Gold(0));
}

#[test]
fn what_is_not_mirrored_stays_on_its_own_side() {
    struct Selected;

    let (mut game, player) = clicked(|cx| cx.insert((Selected,)));
    game.model().spawn((Score(7),));
    game.frame_with(move |world| world.get_mut::<Score>(player).unwrap().0 = 2);
    let copy = game.world().get::<Mirrored>(player).unwrap().entity();
    assert!(game.model().has::<Selected>(copy));
    assert_eq!(game.world().query::<&Score>().iter(game.app.world()).collect::<Vec<_>>(), [&Score(2)]);
}

/// History refuses a world that has a type which its registry lacks.
#[test]
fn program_can_name_every_type_in_the_mirror_world() {
    let (mut game, _) = clicked(|cx| cx.queue(|_: &mut World| {}));
    game.frame();
    let named = [
        Source::entities(),
        Source::component::<Score>(),
        Source::component::<Original>(),
        Source::resource::<Gold>(),
        Source::resource::<Outbox>(),
    ];
    let others = game.model().sources().filter(|(source, count)| *count > 0 && !named.contains(source));
    assert_eq!(others.map(|(source, _)| source.type_name()).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn nodes_are_not_mirrored() {
    let mut game = Game::new(|| [Rule::new::<ms::With<Score>>(node(Score(0)))]);
    game.app.mirror::<Score>().world_mut().spawn(Score(1));
    (0..3).for_each(|_| game.frame());
    assert_eq!((game.model().len(), game.node_count()), (1, 1));
}

#[test]
fn live_list_follows_bevys_state() {
    let mut game = Game::new(|| {
        let affordable = live::List::of::<ms::With<Score>>()
            .search(
                |live::In(gold): live::In<ms::Res<Gold>>| Some(gold.0),
                |&gold: &u32, price: &Score| price.0 <= gold,
            )
            .sort(|price: &Score| price.0);
        [Rule::once(node(Node::default()).each(affordable, score_label()))]
    });
    game.app.mirror::<Score>().mirror_resource::<Gold>();
    game.world().spawn_batch([9, 2, 5].map(Score));
    for (gold, expected) in [(5, &["2", "5"][..]), (9, &["2", "5", "9"]), (2, &["2"])] {
        game.frame_with(move |world| world.insert_resource(Gold(gold)));
        let rows = game.children(game.children(game.root)[0]);
        let texts: Vec<_> = rows.iter().map(|&row| game.app.world().get::<Text>(row).unwrap().as_str()).collect();
        assert_eq!(texts, expected);
    }
}
