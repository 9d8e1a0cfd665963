use mirrorset::prelude::*;
use mirrorset::reconcile::testing::By;
use mirrorset_host_dom::{Class, DomEvent, MockDom, On, Tag, Text, Value};

use crate::model::{self, Route};

fn class(name: &'static str) -> By<Tag> {
    By::property(Class(name), true)
}

fn started(saved: &str) -> (World, View<MockDom>) {
    let mut world = model::new_world();
    model::load(&mut world, saved).unwrap();
    let mut view = crate::view::view(&mut world, MockDom::new()).unwrap();
    view.settle(&mut world).unwrap();
    (world, view)
}

#[test]
fn todos_are_typed_in_and_completed() {
    let (mut world, mut view) = started("");
    for title in ["  Chart the <coast> ", " ", "Mend the sail"] {
        view.edit(class("new-todo"), Value, title);
        view.fire(class("new-todo"), On::KEY_DOWN, DomEvent::of_key("Enter"));
        view.settle(&mut world).unwrap();
    }
    view.fire(class("todo-list").then("li").then(class("toggle")), On::CHANGE, DomEvent::default());
    view.settle(&mut world).unwrap();
    insta::assert_snapshot!(view.tree());
}

#[test]
fn a_route_filters_the_list() {
    let (mut world, mut view) = started("xdone\n-open\n");
    for (route, title) in [(Route::Active, "open"), (Route::Completed, "done")] {
        world.insert_resource(route);
        view.settle(&mut world).unwrap();
        assert_eq!(view.property(By::kind(Tag::Html("label")), Text).unwrap(), title);
    }
}

#[test]
fn an_edit_is_kept_dropped_or_deletes() {
    for (typed, key, saved) in [("new ", "Enter", "-new\n"), ("new", "Escape", "-old\n"), (" ", "Enter", "")] {
        let (mut world, mut view) = started("-old\n");
        view.fire(By::kind(Tag::Html("label")), On::DOUBLE_CLICK, DomEvent::default());
        view.settle(&mut world).unwrap();
        view.edit(class("edit"), Value, typed);
        view.fire(class("edit"), On::KEY_DOWN, DomEvent::of_key(key));
        view.fire(class("edit"), On::BLUR, DomEvent::default());
        view.settle(&mut world).unwrap();
        assert_eq!(model::save(&world), saved);
    }
}
