use bevy::prelude::*;
use mirrorset_host_bevy::prelude::*;

use crate::support::{Game, Score, click, score_label};

#[derive(Default)]
struct Heard(Vec<&'static str>);

fn hear(cx: &mut ms::Context<'_>, name: &'static str) {
    cx.update_resource(move |heard: &mut Heard| heard.0.push(name));
}

/// A panel, its button and the button's label. Only the label does not listen.
fn nested<E>(bubbles: bool) -> (Game, [Entity; 3])
where
    E: mirrorset_host_bevy::NodeEvent + Clone,
{
    let mut game = Game::new(move || {
        let button = node(Node::default()).child(node(Text::default())).on(observed::<E>(), move |cx, _| {
            hear(cx, "button");
            if bubbles {
                cx.bubble();
            }
        });
        [Rule::once(node(Node::default()).on(observed::<E>(), |cx, _| hear(cx, "panel")).child(button))]
    });
    game.model().insert_resource(Heard::default());
    game.frame();
    let panel = game.children(game.root)[0];
    let button = game.children(panel)[0];
    let label = game.children(button)[0];
    (game, [panel, button, label])
}

fn heard(game: &mut Game) -> Vec<&'static str> {
    (0..2).for_each(|_| game.frame());
    std::mem::take(&mut game.model().resource_mut::<Heard>().unwrap().0)
}

#[test]
fn click_is_handled_once() {
    let (mut game, [panel, button, label]) = nested::<PointerClick>(false);
    click(game.world(), label);
    assert_eq!(heard(&mut game), ["button"]);

    let icon = game.world().spawn(ChildOf(button)).id();
    [icon, button, panel, game.root].into_iter().for_each(|entity| click(game.app.world_mut(), entity));
    assert_eq!(heard(&mut game), ["button", "button", "panel"]);
}

#[test]
fn handler_can_pass_a_click_on() {
    let (mut game, [.., label]) = nested::<PointerClick>(true);
    click(game.world(), label);
    assert_eq!(heard(&mut game), ["button", "panel"]);
}

#[test]
fn bevys_own_observers_keep_their_say() {
    let (mut game, [.., label]) = nested::<PointerClick>(false);
    let root = game.root;
    game.world()
        .entity_mut(root)
        .insert(Score(0))
        .observe(|_: On<PointerClick>, mut score: Single<&mut Score>| score.0 += 1);
    click(game.world(), label);
    assert_eq!((heard(&mut game), game.world().get(root)), (vec!["button"], Some(&Score(1))));

    game.world().entity_mut(label).observe(|mut click: On<PointerClick>| click.propagate(false));
    click(game.world(), label);
    assert_eq!(heard(&mut game), [""; 0]);
}

/// It has no `PartialEq` or `Debug`, and does not propagate.
#[derive(EntityEvent, Clone)]
struct Hit {
    entity: Entity,
    damage: u32,
}

#[test]
fn event_that_does_not_propagate_reaches_only_its_target() {
    let (mut game, entities) = nested::<Hit>(false);
    entities.into_iter().for_each(|entity| game.world().trigger(Hit { entity, damage: 1 }));
    assert_eq!(heard(&mut game), ["panel", "button"]);
}

#[test]
fn event_shows_in_the_same_frame() {
    let mut game = Game::new(|| {
        [Rule::new::<ms::With<Score>>(score_label().on(observed::<Hit>(), |cx, hit| {
            let damage = hit.damage;
            cx.update(move |score: &mut Score| score.0 -= damage);
        }))]
    });
    let orc = game.model().spawn((Score(10),));
    game.frame();
    let entity = game.node_of(orc);
    game.frame_with(move |world| world.trigger(Hit { entity, damage: 3 }));
    assert_eq!(game.texts(), ["7"]);
}
