//! The event queues of systems that are written by hand.

use mirrorset::prelude::*;
use mirrorset::reconcile::Event;
use mirrorset::reconcile::mock::MockTree;

use crate::fixture::{CLICK, add_child, two_tasks};

const HIT: Signal<u32> = Signal::new("hit");
const HEAL: Signal<u32> = Signal::new("heal");

#[test]
fn queue_holds_its_own_events_in_order_from_the_first_call() {
    let mut tree = MockTree::new();
    let [part, other] = ["part"; 2].map(|kind| tree.create(kind));
    assert!(!tree.fire(part, HIT, 0));
    assert!(tree.take_events(part, HIT).is_empty());
    assert!(tree.fire(part, HIT, 1) && tree.fire(part, HIT, 2));
    assert!(!tree.fire(part, HEAL, 3) && !tree.fire(other, HIT, 4));
    assert_eq!(tree.take_events(part, HIT), [1, 2]);
    assert!(tree.take_events(part, HIT).is_empty());
}

#[test]
fn queue_goes_after_a_frame_in_which_nobody_asked() {
    let mut tree = MockTree::new();
    let part = tree.create("part");
    tree.take_events(part, HIT);
    tree.end_frame();
    assert!(tree.fire(part, HIT, 1));
    tree.end_frame();
    assert_eq!(tree.listener_count(), 0);
    assert!(tree.take_events(part, HIT).is_empty());
}

#[test]
fn queue_goes_with_its_instance() {
    let mut tree = MockTree::new();
    let model = tree.create("model");
    let part = add_child(&mut tree, model, "part");
    tree.take_events(part, HIT);
    tree.fire(part, HIT, 1);
    tree.destroy(model);
    assert_eq!((tree.take_events(part, HIT), tree.listener_count()), (Vec::<u32>::new(), 0));
}

#[test]
fn view_and_system_both_hear_one_event() {
    let (mut world, mut view, [wash, _]) = two_tasks(MockHost::new());
    let button = view.find("list/wash/button");
    view.tree_mut().take_events(button, CLICK);
    view.fire(button, CLICK, ());
    assert_eq!(view.tree_mut().take_events(button, CLICK), [()]);
    view.pull(&mut world).unwrap();
    assert!(!world.contains(wash));
}

#[test]
fn event_that_seeks_a_listener_stops_at_the_nearest() {
    #[derive(Clone, Debug, PartialEq)]
    struct Tap;

    impl Event for Tap {
        type Payload = ();

        fn seeks_listener(&self) -> bool {
            true
        }
    }

    let mut tree = MockTree::new();
    let panel = tree.create("panel");
    let button = add_child(&mut tree, panel, "button");
    let icon = add_child(&mut tree, button, "icon");
    let heard = |tree: &mut MockTree| [panel, button].map(|instance| tree.take_events(instance, Tap).len());
    heard(&mut tree);
    assert!(tree.fire(icon, Tap, ()));
    assert_eq!(heard(&mut tree), [0, 1]);
}
