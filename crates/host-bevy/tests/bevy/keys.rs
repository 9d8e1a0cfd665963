use bevy::ecs::resource::IsResource;
use bevy::prelude::*;
use mirrorset_host_bevy::prelude::*;

use crate::support::{Game, Score, TEXT, score_label};

/// It has no `Clone`, `PartialEq` or `Debug`.
#[derive(Component, Default)]
struct Engine {
    power: u32,
    fuel: Fuel,
}

/// It has no `PartialEq` or `Debug`.
#[derive(Component, Clone, Default)]
struct Fuel(u32);

fn game_of(template: fn() -> NodeTemplate) -> (Game, ms::Entity) {
    let mut game = Game::new(move || [Rule::new::<ms::Entity>(template()).named("rows")]);
    let entity = game.model().spawn((Score(5),));
    (game, entity)
}

fn width(score: &Score) -> Val {
    px(score.0)
}

#[test]
fn unchanged_frame_marks_no_bevy_component() {
    let (mut game, entity) = game_of(|| {
        let label = score_label().bind(whole(), |score: &Score| ZIndex(score.0 as i32));
        node(Transform::default()).sync_transform(TRANSFORM).on(observed::<PointerClick>(), |_, _| {}).child(label)
    });
    game.model().insert(entity, (ms::Transform::IDENTITY,)).unwrap();
    game.app.mirror::<Score>().world_mut().spawn(Score(1));
    game.frame();

    // Resources are components too, and a frame changes some of bevy's own.
    let changes_since = |world: &mut World, since| {
        let (now, mut entities) = (world.change_tick(), world.query_filtered::<EntityRef, Without<IsResource>>());
        let ticks = entities.iter(world).flat_map(|entity| {
            let components = entity.archetype().components().to_vec();
            components.into_iter().filter_map(move |id| entity.get_change_ticks_by_id(id))
        });
        ticks.filter(|ticks| ticks.is_changed(since, now)).count()
    };
    let start = game.world().increment_change_tick();
    (0..100).for_each(|_| game.frame());
    assert_eq!(changes_since(game.world(), start), 0);

    game.model().insert(entity, (Score(5),)).unwrap();
    game.frame();
    assert_eq!(changes_since(game.world(), start), 0);

    game.model().insert(entity, (Score(6),)).unwrap();
    game.frame();
    assert_eq!(changes_since(game.world(), start), 2);
}

#[test]
fn cleared_key_returns_to_what_the_kind_gave() {
    let (mut game, entity) = game_of(|| {
        node((Node { width: px(99), ..default() }, Name::new("plain")))
            .bind(field!(Node, width), width)
            .bind(field!(Node, margin.left), width)
            .bind(whole(), |score: &Score| Name::new(score.0.to_string()))
            .bind(whole(), |score: &Score| GlobalZIndex(score.0 as i32))
    });
    let read = |game: &mut Game| {
        game.frame();
        let node = game.node_of(entity);
        let (node, name, z) = game.world().entity(node).components::<(&Node, &Name, Option<&GlobalZIndex>)>();
        (node.width, node.margin.left, name.to_string(), z.map(|z| z.0))
    };
    assert_eq!(read(&mut game), (px(5), px(5), "5".into(), Some(5)));
    game.model().insert(entity, (Score(6),)).unwrap();
    assert_eq!(read(&mut game), (px(6), px(6), "6".into(), Some(6)));
    game.model().remove::<Score>(entity);
    assert_eq!(read(&mut game), (px(99), px(0), "plain".into(), None));
}

#[test]
fn component_without_traits_is_a_key() {
    let (mut game, entity) = game_of(|| {
        NodeTemplate::new(NodeKind::with(Engine::default))
            .bind(field!(Engine, power), |score: &Score| score.0)
            .bind(field!(Engine, fuel).opaque(), |score: &Score| Opaque::new(Fuel(score.0 * 10)))
            .bind(whole().opaque(), |score: &Score| Opaque::new(Fuel(score.0 * 100)))
    });
    let read = |game: &mut Game| {
        game.frame();
        game.assert_oracle();
        let node = game.node_of(entity);
        let (engine, fuel) = game.world().entity(node).components::<(&Engine, Option<&Fuel>)>();
        (engine.power, engine.fuel.0, fuel.map(|fuel| fuel.0))
    };
    assert_eq!(read(&mut game), (5, 50, Some(500)));
    game.model().insert(entity, (Score(6),)).unwrap();
    assert_eq!(read(&mut game), (6, 60, Some(600)));
    game.model().remove::<Score>(entity);
    assert_eq!(read(&mut game), (0, 0, None));
}

#[test]
fn field_and_whole_bindings_do_not_fight() {
    let (mut game, entity) = game_of(|| {
        node(())
            .bind(whole(), |score: &Score| Node { height: width(score), ..default() })
            .bind(field!(Node, width), width)
    });
    for score in [5, 6] {
        game.model().insert(entity, (Score(score),)).unwrap();
        let [fault] = &game.try_frame()[..] else { panic!("one fault") };
        assert!(fault.contains("Node.width failed: Node is bound on this node too, and they overlap"), "{fault}");
        let node = game.node_of(entity);
        assert_eq!(game.world().get(node), Some(&Node { height: px(score), ..default() }));
    }
}

#[test]
fn only_fields_that_hold_the_same_data_overlap() {
    let (mut game, _) = game_of(|| {
        node(Node::default())
            .set(field!(Node, border), UiRect::all(px(1)))
            .set(field!(Node, border_radius), BorderRadius::MAX)
            .set(field!(Node, margin.left), px(1))
            .set(field!(Node, margin.top), px(1))
            .set(field!(Node, border.left), px(2))
    });
    let [fault] = &game.try_frame()[..] else { panic!("one fault") };
    assert!(fault.contains("Node.border.left failed: Node.border is bound") && !fault.contains('\n'), "{fault}");
}

#[test]
fn key_that_a_node_cannot_hold_is_an_error() {
    let (mut game, entity) = game_of(|| node(Node::default()).set(TEXT, "hi").bind(field!(Node, width), width));
    assert_eq!(
        game.try_frame(),
        [format!(
            "rule \"rows\", entity {entity}, node Node: set Text.0 failed: the entity has no Text; add one to the node's kind"
        )]
    );
    let node = game.node_of(entity);
    assert_eq!(game.world().get::<Node>(node).unwrap().width, px(5));

    game.world().entity_mut(node).insert(Text::default());
    game.frame();
    assert_eq!(game.texts(), ["hi"]);
}

#[test]
fn parent_is_not_a_key() {
    let (mut game, _) = game_of(|| node(()).set(whole(), ChildOf(Entity::PLACEHOLDER)));
    assert!(game.try_frame()[0].contains("the view keeps ChildOf and Children itself"));
    assert_eq!(game.children(game.root).len(), 1);
}

#[test]
fn bound_kind_replaces_the_entity_only_when_it_changes() {
    let (mut game, entity) = game_of(|| {
        let kinds = ["even", "odd"].map(|text| NodeKind::new(Text::new(text)));
        NodeTemplate::with_kind::<&Score>(move |score| kinds[score.0 as usize % 2].clone())
    });
    let [five, seven, eight] = [(5, "odd"), (7, "odd"), (8, "even")].map(|(score, text)| {
        game.model().insert(entity, (Score(score),)).unwrap();
        game.frame();
        assert_eq!(game.texts(), [text]);
        game.node_of(entity)
    });
    assert!(five == seven && seven != eight);
}
