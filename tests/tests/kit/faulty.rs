//! The faulty host does what it is told, and a view survives it.

use mirrorset::prelude::*;
use mirrorset::reconcile::testing::{Faulty, assert_oracle};

use crate::fixture::{CLICK, SIZE, Size, task, to_do_list, two_tasks};

fn faulty() -> Faulty<MockHost> {
    Faulty::default()
}

#[test]
fn any_one_call_can_be_refused() {
    let mut messages = Vec::new();
    for number in 0.. {
        let (mut world, mut view) = to_do_list(faulty());
        world.spawn(task("wash", 1.0));
        view.host_mut().fail_call(number);
        let Err(error) = view.push(&world) else { break };
        assert_eq!(error.faults.len(), 1);
        messages.push(error.to_string());
        assert_oracle(&mut view, &mut world);
    }
    insta::assert_snapshot!(messages.join("\n"));
}

#[test]
fn refused_calls_reach_nothing_until_the_host_heals() {
    let (mut world, mut view, [wash, cook]) = two_tasks(faulty());
    let before = view.tree().to_string();
    view.host_mut().fail_calls(|_| true);
    world.despawn(wash).and(world.insert(cook, (Size(9.0),))).unwrap();
    for _ in 0..3 {
        view.push(&world).unwrap_err();
        assert_eq!(view.tree().to_string(), before);
    }
    view.host_mut().heal();
    view.push(&world).unwrap();
    assert_eq!(view.tree().to_string(), "list\n  row \"cook\" size=9.0\n    button\n");
}

#[test]
fn rounded_value_does_not_come_back_however_late() {
    for delay in 0..3 {
        let (mut world, mut view, [_, cook]) = two_tasks(faulty());
        view.host_mut().distort(SIZE, |size| size.round());
        view.host_mut().distort(Prop::<f32>::new("other"), |_| 0.0);
        view.host_mut().delay_reports(delay);
        world.insert(cook, (Size(2.75),)).unwrap();
        for _ in 0..5 {
            view.push(&world).unwrap();
            assert_eq!(view.pull(&mut world).unwrap().write_backs, 0);
        }
        assert_eq!((view.property(cook, SIZE), world.get::<Size>(cook).unwrap().0), (Some(&3.0), 2.75));
    }
}

#[test]
fn reports_come_as_many_polls_late_as_asked() {
    let (mut world, mut view, _) = two_tasks(faulty());
    view.host_mut().delay_reports(2);
    view.fire("list/wash/button", CLICK, ());
    assert_eq!([(); 4].map(|()| view.pull(&mut world).unwrap().handlers), [0, 0, 1, 0]);
}

#[test]
fn late_edit_does_not_undo_a_newer_write() {
    let (mut world, mut view, [_, cook]) = two_tasks(faulty());
    view.host_mut().delay_reports(2);
    view.edit(cook, SIZE, 5.0_f32);
    world.insert(cook, (Size(7.0),)).unwrap();
    for _ in 0..4 {
        view.push(&world).unwrap();
        view.pull(&mut world).unwrap();
    }
    assert_eq!((view.property(cook, SIZE), world.get::<Size>(cook).unwrap().0), (Some(&7.0), 7.0));
}

#[test]
fn destroyed_node_is_remounted() {
    let (mut world, mut view, [wash, _]) = two_tasks(faulty());
    let old = view.node_of(wash).unwrap();
    view.host_mut().destroy_nodes(&[old]);
    assert_eq!(view.find_all(wash), []);
    assert_oracle(&mut view, &mut world);
    assert_ne!(view.node_of(wash).unwrap(), old);
}

#[test]
fn host_that_destroys_every_new_node_meets_the_remount_limit() {
    let (mut world, mut view, _) = two_tasks(faulty());
    view.host_mut().destroy_new_nodes();
    let doomed = world.spawn(task("doomed", 0.0));
    assert_eq!(
        view.settle(&mut world).unwrap_err().to_string(),
        format!(
            "rule \"tasks\", entity {doomed}, node row: the host lost it 4 times in a row; it stays unmounted until \
             `View::remount`"
        )
    );
    view.host_mut().heal();
    assert!(view.remount(doomed));
    assert_oracle(&mut view, &mut world);
    assert_eq!(view.find_all(doomed).len(), 1);
}
