//! What becomes of the entities that are nested in one whose exit begins.

use mirrorset::prelude::*;
use mirrorset::reconcile::testing::assert_oracle;

use crate::units::*;

const FADING: Prop<bool> = Prop::new("fading");
const WHOLE: &str = "page\n  row value=1\n    row value=2\n";

struct Page;

/// A page with an exit, and a child and a grandchild whose rule has none.
fn open_page(exit: Exit, row: Template<MockHost>) -> (World, View<MockHost>, [Entity; 3]) {
    let mut world = World::new();
    let pages = Rule::new::<With<Page>>(Template::new("page").slot::<ChildOf>()).exit(exit);
    // The rows come first, so that nothing depends on the page's rule having had its turn.
    let mut view = view_of(&mut world, [units(row).nested::<ChildOf>(), pages]);
    let family = [world.spawn((Page,)), world.spawn((Unit(1),)), world.spawn((Unit(2),))];
    family.windows(2).for_each(|pair| world.set_parent::<ChildOf>(pair[1], pair[0]).unwrap());
    view.push(&world).unwrap();
    (world, view, family)
}

fn hide_all(world: &mut World, view: &mut View<MockHost>, [page, child, grandchild]: [Entity; 3]) {
    world.remove::<Page>(page);
    [child, grandchild].into_iter().for_each(|entity| world.insert(entity, (Hidden,)).unwrap());
    assert_eq!(view.push(world).unwrap().operations, 0);
}

#[test]
fn fading_page_keeps_its_contents() {
    for exit in [Exit::AfterPushes(2), Exit::WhenReleased] {
        let (mut world, mut view, family) = open_page(exit, row());
        world.despawn(family[0]).unwrap();
        for _ in 0..2 {
            assert_eq!(view.push(&world).unwrap().operations, 0);
            assert_eq!(view.tree().to_string(), WHOLE);
            let mut exiting = Vec::from_iter(view.exiting());
            exiting.sort_unstable();
            assert_eq!(exiting, family);
        }
        if exit == Exit::WhenReleased {
            assert!(view.release(family[0]));
        }
        assert_eq!(view.push(&world).unwrap().operations, 3);
        assert_eq!((view.node_count(), view.exiting().count(), view.has_pending_work()), (0, 0, false));
    }
}

#[test]
fn kept_contents_know_that_they_are_exiting() {
    let (mut world, mut view, [page, ..]) =
        open_page(Exit::WhenReleased, row().bind_query::<Exiting, _>(FADING, |exiting| exiting));
    world.despawn(page).unwrap();
    view.push(&world).unwrap();
    assert_eq!(view.tree().to_string(), "page\n  row fading=true value=1\n    row fading=true value=2\n");
}

#[test]
fn kept_contents_go_when_the_page_comes_back_without_them() {
    let (mut world, mut view, family) = open_page(Exit::WhenReleased, row());
    hide_all(&mut world, &mut view, family);
    world.insert(family[0], (Page,)).unwrap();
    assert_eq!(view.push(&world).unwrap().operations, 2);
    assert_eq!((view.tree().to_string().as_str(), view.exiting().count()), ("page\n", 0));
}

#[test]
fn kept_contents_come_back_with_the_page() {
    let (mut world, mut view, family) = open_page(Exit::WhenReleased, row());
    hide_all(&mut world, &mut view, family);
    world.insert(family[0], (Page,)).unwrap();
    family.into_iter().for_each(|entity| _ = world.remove::<Hidden>(entity));
    assert_eq!(view.push(&world).unwrap().operations, 0);
    assert_eq!((view.tree().to_string().as_str(), view.exiting().count()), (WHOLE, 0));
    assert_oracle(&mut view, &mut world);
}

#[test]
fn contents_that_still_match_move_out_and_are_not_kept_later() {
    let (mut world, mut view, [page, child, _]) = open_page(Exit::WhenReleased, row());
    world.remove::<Page>(page);
    assert_eq!(view.push(&world).unwrap().operations, 1);
    assert_eq!(view.tree().to_string(), "row value=1\n  row value=2\npage\n");
    world.despawn(child).unwrap();
    view.push(&world).unwrap();
    assert_eq!(view.tree().to_string(), "page\n");
}

#[test]
fn contents_of_a_page_that_stays_go_at_once() {
    let (mut world, mut view, [_, child, _]) = open_page(Exit::WhenReleased, row());
    world.despawn(child).unwrap();
    view.push(&world).unwrap();
    assert_eq!((view.tree().to_string().as_str(), view.exiting().count()), ("page\n", 0));
}
