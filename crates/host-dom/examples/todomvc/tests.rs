use std::cell::RefCell;

use mirrorset::prelude::*;
use mirrorset::reconcile::testing::By;
use mirrorset_host_dom::{Class, DomEvent, On, StrictMockDom, Tag, Text, Value};

use crate::model::{self, Route};
use crate::storage::{Saver, Store};

fn class(name: &'static str) -> By<Tag> {
    By::property(Class(name), true)
}

fn started(saved: &str) -> (World, View<StrictMockDom>) {
    let mut world = model::new_world();
    model::load(&mut world, saved).unwrap();
    let mut view = crate::view::view(&mut world, StrictMockDom::new()).unwrap();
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

impl Store for &RefCell<String> {
    fn read(&self) -> Option<String> {
        Some(self.borrow().clone())
    }

    fn write(&mut self, list: &str) -> bool {
        self.replace(list.to_owned());
        true
    }
}

#[test]
fn changes_that_two_tabs_make_at_once_are_merged() {
    let store = RefCell::new("-a\n-b\n-b\n".to_owned());
    let mut tabs = [(); 2].map(|()| (model::new_world(), Saver::new(&store)));
    tabs.iter_mut().for_each(|(world, saver)| saver.exchange(world).unwrap());
    model::load(&mut tabs[0].0, "-a\n-b\n-first\n").unwrap();
    model::load(&mut tabs[1].0, "xa\n-b\n-b\n-second\n").unwrap();
    for tab in [0, 1, 0] {
        let (world, saver) = &mut tabs[tab];
        saver.exchange(world).unwrap();
    }
    assert_eq!(*store.borrow(), "xa\n-b\n-second\n-first\n");
    assert!(tabs.iter().all(|(world, _)| model::save(world) == *store.borrow()));
}
