use mirrorset::prelude::*;
use mirrorset::reconcile::testing::By;
use mirrorset_host_dom::{Class, StrictMockDom, Translation, Value};

use crate::game::{self, Goal, Score};
use crate::views;

#[test]
fn dragging_a_ship_to_its_star_shows_in_every_view() -> Result<(), ViewError> {
    let mut world = game::new_world(2);
    let mut arena = views::arena(&mut world, StrictMockDom::new())?;
    let mut minimap = views::minimap(&mut world, StrictMockDom::new())?;
    let mut scoreboard = views::scoreboard(&mut world, StrictMockDom::new())?;
    [&mut arena, &mut minimap, &mut scoreboard].into_iter().try_for_each(|view| view.push(&world).map(drop))?;

    let (ship, star) = world.query::<(Entity, &Goal)>().into_iter().map(|(ship, goal)| (ship, goal.0)).last().unwrap();
    let dragged = arena.find_all(By::property(Class("ship"), true))[1];
    arena.edit(dragged, Translation, star);
    scoreboard.edit(By::entity(ship).then("input"), Value, "<Winner>");
    arena.pull(&mut world)?;
    scoreboard.pull(&mut world)?;
    game::play(&mut world, 0.0);
    [&mut arena, &mut minimap, &mut scoreboard].into_iter().try_for_each(|view| view.push(&world).map(drop))?;

    insta::assert_snapshot!(format!("{}\n{}\n{}", arena.tree(), minimap.tree(), scoreboard.tree()));
    Ok(())
}

#[test]
fn every_ship_keeps_reaching_stars() {
    let mut world = game::new_world(24);
    (0..60 * 60).for_each(|_| assert!(game::play(&mut world, 1.0 / 60.0)));
    assert!(world.query::<&Score>().into_iter().all(|score| score.0 >= 4));
}
