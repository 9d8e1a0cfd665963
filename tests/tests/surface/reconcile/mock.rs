use mirrorset::prelude::*;
use mirrorset::reconcile::mock::game::*;
use mirrorset::reconcile::mock::*;
use mirrorset::reconcile::{ChildOrder, Host};

use super::Outcome;

const TAP: Signal<u8> = Signal::new("tap");

#[test]
fn the_tree() -> Outcome {
    let mut tree = MockTree::new();
    let root: Instance = tree.root();
    let [ship, hull] = ["ship", "hull"].map(|kind| tree.create(kind));
    tree.set_parent(ship, root)?;
    tree.set_parent(hull, ship)?;
    tree.set(ship, NAME, "Argo")?;
    let copy = tree.clone_subtree(hull)?;
    tree.insert_before(copy, hull)?;

    assert_eq!((tree.kind(ship), tree.name(ship), tree.get(hull, NAME)), (Some(&"ship"), Some("Argo"), None));
    assert!(tree.children(ship).eq([copy, hull]) && tree.descendants(root).eq([ship, copy, hull]));
    assert!(
        tree.parent(hull) == Some(ship) && tree.ancestors(hull).eq([ship, root]) && tree.is_descendant_of(hull, root)
    );
    assert_eq!((tree.find(&tree.path(hull)), tree.find_from(ship, "hull")), (Some(hull), Some(copy)));
    assert_eq!(tree.subtree_text(root), tree.to_string());
    assert_eq!(tree.abridged_text(ship, 1), "ship \"Argo\"\n  hull\n  ... and 1 more\n");

    assert!(tree.take_events(hull, TAP).is_empty() && tree.fire(hull, TAP, 4));
    assert_eq!((tree.take_events(hull, TAP), tree.listener_count()), (vec![4], 1));
    tree.end_frame();

    assert!(matches!(tree.set_parent(ship, hull), Err(MockError::Link(_))));
    assert_eq!(tree.remove_parent(root), Err(MockError::Root));
    assert!(tree.destroy(hull) && !tree.contains(hull) && tree.instance_count() == 2);
    assert_eq!(tree.remove_parent(hull), Err(MockError::Destroyed));
    Ok(())
}

#[test]
fn the_host() -> Outcome {
    for order in [ChildOrder::AppendOnly, ChildOrder::Unordered] {
        let mut world = World::new();
        let mut view = View::new(&mut world, MockHost::with_order(order));
        view.add(&mut world, Rule::once(Template::new("field")))?;
        view.push(&world)?;
        assert_eq!(view.host().child_order(), order);

        let field = view.host().tree().find("field").unwrap();
        let node = Mocked::tree(view.host()).node(field).unwrap();
        let tree = Mocked::tree_mut(view.host_mut());
        assert_eq!(tree.instance(node), Some(field));
        tree.focus(Some(field));
        tree.sink().pinned(None);
        assert_eq!(view.pull(&mut world)?.reports, 2);
    }
    Ok(())
}

fn ship<H: GameHost>() -> Template<H> {
    Template::new(Class::Model)
        .set(Name, "Ship")
        .sync_transform(Pivot)
        .child(Template::new(Class::Part).set(Anchored, false).on(Touched, |cx, _| cx.insert(("touched",))))
        .when::<&Vec3>(|_| true, Template::new(Class::BodyPosition).bind(Position, Vec3::clone))
}

#[test]
fn the_game() -> Outcome {
    let mut world = World::new();
    let mut view = View::new(&mut world, MockHost::new());
    view.add(&mut world, Rule::once(Template::new(Class::Folder).child(Template::new(Class::Frame))))?;
    view.add(&mut world, Rule::new::<With<Transform>>(ship()).on_lost(Lost::Despawn))?;
    let flying = world.spawn((Transform::IDENTITY, Vec3::X * 100.0));
    let falling = world.spawn((Transform::from_xyz(FLYING_SPEED, FALLING_SPEED + TOUCH_DISTANCE / 2.0, 0.0),));
    let sinking = world.spawn((Transform::from_xyz(0.0, KILL_HEIGHT, 0.0),));
    view.push(&world)?;

    Physics::new().step(view.tree_mut(), 1.0);
    view.pull(&mut world)?;
    assert_eq!(world.get::<Transform>(flying).unwrap().translation.x, FLYING_SPEED);
    assert!(world.has::<&str>(falling) && !world.contains(sinking));
    Ok(())
}
