//! The oracle catches a wrong tree, and only a wrong one.

use std::cell::Cell;

use mirrorset::prelude::*;
use mirrorset::reconcile::mock::NAME;
use mirrorset::reconcile::testing::{Faulty, assert_oracle, check_oracle};
use mirrorset::reconcile::{Host, Listen, NodeId, Set};

use crate::fixture::{CLICK, SIZE, Size, Task, add_child, panic_message, task, two_tasks, view_of};

/// The oracle's complaint, once the host has been changed behind the view's back.
fn complaint(tamper: impl FnOnce(&mut MockHost, NodeId, [NodeId; 2])) -> String {
    let (mut world, mut view, tasks) = two_tasks(MockHost::new());
    assert_oracle(&mut view, &mut world);
    let (list, rows) = (view.tree().node(view.find("list")).unwrap(), tasks.map(|task| view.node_of(task).unwrap()));
    tamper(view.host_mut(), list, rows);
    check_oracle(&mut view, &mut world, MockHost::new()).unwrap_err().to_string()
}

#[test]
fn each_kind_of_difference_is_named() {
    let button = |host: &MockHost| host.tree().node(host.tree().find("list/wash/button").unwrap()).unwrap();
    let complaints = [
        complaint(|host, _, [wash, _]| host.set(wash, &NAME, &"dry".to_owned()).unwrap()),
        complaint(|host, _, [wash, _]| host.set(wash, &SIZE, &1.0_f32.next_up()).unwrap()),
        complaint(|host, _, [wash, _]| host.clear(wash, &NAME).unwrap()),
        complaint(|host, list, _| host.set(list, &SIZE, &1.0).unwrap()),
        complaint(|host, _, [wash, _]| host.listen(wash, &CLICK).unwrap()),
        complaint(|host, list, [wash, _]| host.place(wash, Some(list), None).unwrap()),
        complaint(|host, _, [_, cook]| host.place(cook, None, None).unwrap()),
        complaint(|host, _, _| host.destroy(button(host)).unwrap()),
    ];
    insta::assert_snapshot!(complaints.join("\n"));
}

#[test]
fn binding_that_reads_more_than_its_inputs_is_caught() {
    thread_local!(static SCALE: Cell<f32> = const { Cell::new(1.0) });

    let row = Template::new("row").bind(SIZE, |size: &Size| size.0 * SCALE.get());
    let rule = Rule::new::<With<Task>>(row).filter(|size: &Size| size.0 < 4.0 * SCALE.get());
    let (mut world, mut view) = view_of(MockHost::new(), rule);
    world.spawn_batch([task("small", 2.0), task("large", 5.0)]);
    view.push(&world).unwrap();
    for (scale, ending) in [
        (1.125, "has size=2.0 where a fresh build has size=2.25"),
        (2.0, "is missing"),
        (0.0, "is not in a fresh build"),
    ] {
        SCALE.set(scale);
        let message = panic_message(|| assert_oracle(&mut view, &mut world));
        assert!(message.ends_with(ending), "{message}");
    }
}

#[test]
fn order_of_mounting_and_the_hosts_own_doing_are_exempt() {
    let row = Template::new("row").bind(NAME, |task: &Task| task.0.clone());
    let (mut world, mut view) = view_of(MockHost::new(), Rule::new::<With<Task>>(row).on_lost(Lost::StayUnmounted));
    let late = world.spawn(());
    let [_, moved, lost] = ["early", "moved", "lost"].map(|name| world.spawn(task(name, 1.0)));
    view.push(&world).unwrap();
    world.insert(late, task("late", 1.0)).unwrap();
    let (root, moved, lost) = (view.tree().root(), view.find(moved), view.find(lost));
    let folder = add_child(view.tree_mut(), root, "folder");
    view.tree_mut().set_parent(moved, folder).unwrap();
    view.tree_mut().destroy(lost);
    assert_oracle(&mut view, &mut world);
    assert_eq!(view.tree().to_string(), "row \"early\"\nfolder\n  row \"moved\"\nrow \"late\"\n");
}

#[test]
fn host_that_rounds_needs_a_fresh_one_that_rounds() {
    let rounding = || {
        let mut host = Faulty::new(MockHost::new());
        host.distort(SIZE, |size| size.round());
        host
    };
    let (mut world, mut view, [_, cook]) = two_tasks(rounding());
    world.insert(cook, (Size(2.25),)).unwrap();
    check_oracle(&mut view, &mut world, rounding()).unwrap();
    check_oracle(&mut view, &mut world, Faulty::default()).unwrap_err();
}
