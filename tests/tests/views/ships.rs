use mirrorset::prelude::*;
use mirrorset::reconcile::mock::game::Physics;
use mirrorset_examples::ships::{FRAME_SECONDS, FRAMES, Ship, add_scenery, blips, play, ships};
use mirrorset_examples::ships_by_hand::Bindings;

#[test]
fn by_hand_and_declared_bindings_agree() {
    let (mut world, mut other) = (World::new(), World::new());
    let (mut game, mut minimap) = (View::new(&mut world, MockHost::new()), View::new(&mut world, MockHost::new()));
    game.add(&mut world, ships()).unwrap();
    minimap.add(&mut world, blips()).unwrap();
    let mut by_hand = Bindings::new(&mut other).unwrap();
    add_scenery(game.tree_mut());
    add_scenery(&mut by_hand.game);
    let mut physics = [Physics::new(), Physics::new()];

    for frame in 0..FRAMES {
        physics[0].step(game.tree_mut(), FRAME_SECONDS);
        game.pull(&mut world).unwrap();
        play(&mut world, frame);
        game.push(&world).unwrap();
        minimap.push(&world).unwrap();

        physics[1].step(&mut by_hand.game, FRAME_SECONDS);
        by_hand.pull(&mut other).unwrap();
        play(&mut other, frame);
        by_hand.push(&mut other).unwrap();

        assert_eq!(game.tree().to_string(), by_hand.game.to_string(), "frame {frame}");
        assert_eq!(minimap.tree().to_string(), by_hand.minimap.to_string(), "frame {frame}");
    }
    assert_eq!(world.query::<&Ship>().iter().count(), 2);
    insta::assert_snapshot!(format!("{}{}", game.tree(), minimap.tree()), @r#"
    Model "Rock" Pivot=at [10.0, 0.0, 10.0]
      Part Anchored=true
    Model "Scout" Pivot=at [20.0, 0.0, 0.0]
      Part "Hull"
        BodyPosition Position=Vec3(20.0, 0.0, 0.0)
    Model "Jumper" Pivot=at [85.0, 0.0, 30.0]
      Part "Hull"
        BodyPosition Position=Vec3(90.0, 0.0, 30.0)
    Frame "Scout" Position=Vec3(2.0, 0.0, 0.0)
    Frame "Jumper" Position=Vec3(8.5, 3.0, 0.0)
    "#);
}
