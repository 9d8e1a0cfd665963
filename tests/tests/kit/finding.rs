//! Finding nodes, acting on them, and what a failed lookup says.

use mirrorset::prelude::*;
use mirrorset::reconcile::mock::NAME;
use mirrorset::reconcile::testing::By;

use crate::fixture::{CLICK, SIZE, Size, Task, panic_message, task, to_do_list, two_tasks, view_of};

#[test]
fn path_kind_property_and_entity_agree() {
    let (_world, view, [wash, cook]) = two_tasks(MockHost::new());
    let row = view.find(cook);
    assert_eq!([view.find("list/cook"), view.find(By::property(SIZE, 2.0_f32)), view.find(row)], [row; 3]);
    assert_eq!(view.find_all(By::kind("row")), [view.find(wash), row]);
    assert_eq!(view.find(By::entity(cook).then(By::kind("button"))), view.find(view.tree().path(row) + "/button"));
    assert_eq!(view.find_all(By::kind("row").then("button")).len(), 2);
    assert_eq!(view.find_all(By::kind("slider")), []);
    assert_eq!((view.property(cook, SIZE), view.property("list", SIZE)), (Some(&2.0), None));
}

#[test]
fn entity_has_its_portal_too() {
    let screen = Template::new("overlay").container("overlay");
    let (mut world, mut view) = view_of(MockHost::new(), Rule::once(screen));
    let figure = Template::new("figure").portal("overlay", Template::new("plate"));
    view.add(&mut world, Rule::new::<With<Task>>(figure)).unwrap();
    let unit = world.spawn(task("guard", 1.0));
    view.push(&world).unwrap();
    assert_eq!(view.find_all(unit), [view.find("overlay/plate"), view.find("figure")]);
    assert_eq!(view.find(By::path("overlay").then(unit)), view.find("overlay/plate"));
}

#[test]
fn events_and_edits_wait_for_the_pull() {
    let (mut world, mut view, [wash, cook]) = two_tasks(MockHost::new());
    view.fire("list/wash/button", CLICK, ());
    view.edit(cook, SIZE, 5.0_f32);
    assert!(world.contains(wash));
    view.settle(&mut world).unwrap();
    assert_eq!((world.contains(wash), world.get::<Size>(cook).unwrap().0), (false, 5.0));
}

#[test]
fn failed_lookups_show_the_nearby_tree() {
    let (mut world, mut view, [wash, cook]) = two_tasks(MockHost::new());
    let unseen = world.spawn(());
    let messages = [
        panic_message(|| view.find("list/cook/buton")),
        panic_message(|| view.find("lost")),
        panic_message(|| view.find(unseen)),
        panic_message(|| view.find(By::entity(wash).then(By::property(NAME, "a\nb")))),
        panic_message(|| view.find(By::kind("button"))),
        panic_message(|| view.fire(cook, CLICK, ())),
        panic_message(|| to_do_list(MockHost::new()).1.find("list")),
    ];
    insta::assert_snapshot!(messages.join("\n\n"));
}

#[test]
fn long_list_does_not_hide_what_follows_it() {
    let (mut world, mut view) = to_do_list(MockHost::new());
    view.add(&mut world, Rule::once(Template::new("footer"))).unwrap();
    world.spawn_batch((0..500).map(|number| task(&format!("task-{number}"), 1.0)));
    view.push(&world).unwrap();
    insta::assert_snapshot!(panic_message(|| view.find("foter")));
}
