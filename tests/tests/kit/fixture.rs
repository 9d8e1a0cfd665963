//! A to-do list, for any host that accepts what the mock does.

use std::panic::{AssertUnwindSafe, catch_unwind};

use mirrorset::prelude::*;
use mirrorset::reconcile::mock::{Instance, MockTree, NAME};
use mirrorset::reconcile::{Get, Host, Listen, Set};

pub const SIZE: Prop<f32> = Prop::new("size");
pub const CLICK: Signal<()> = Signal::new("click");

pub struct Task(pub String);
pub struct Size(pub f32);

pub trait Screen: Host<Kind = &'static str> + Set<Prop<String>> + Get<Prop<f32>> + Listen<Signal<()>> {}

impl<H: Host<Kind = &'static str> + Set<Prop<String>> + Get<Prop<f32>> + Listen<Signal<()>>> Screen for H {}

pub fn task(name: &str, size: f32) -> (Task, Size) {
    (Task(name.to_owned()), Size(size))
}

/// A list with a row for each task, smallest first. Nothing is pushed yet.
pub fn to_do_list<H: Screen>(host: H) -> (World, View<H>) {
    let row = Template::new("row")
        .bind(NAME, |task: &Task| task.0.clone())
        .sync(SIZE, |size: &Size| size.0, |size, value| size.0 = value)
        .child(Template::new("button").on(CLICK, |cx, ()| cx.despawn()));
    let rows = Rule::new::<With<Task>>(row).sort_query::<Option<&Size>, _>(|size| size.map(|size| TotalOrder(size.0)));
    let (mut world, mut view) = view_of(host, Rule::once(Template::new("list").container("rows")).named("frame"));
    view.add(&mut world, rows.inside("rows").named("tasks")).unwrap();
    (world, view)
}

/// The list, pushed, with the tasks `wash` and `cook`.
pub fn two_tasks<H: Screen>(host: H) -> (World, View<H>, [Entity; 2]) {
    let (mut world, mut view) = to_do_list(host);
    let tasks = [task("wash", 1.0), task("cook", 2.0)].map(|task| world.spawn(task));
    view.push(&world).unwrap();
    (world, view, tasks)
}

pub fn view_of<H: Host>(host: H, rule: Rule<H>) -> (World, View<H>) {
    let mut world = World::new();
    let mut view = View::new(&mut world, host);
    view.add(&mut world, rule).unwrap();
    (world, view)
}

pub fn add_child(tree: &mut MockTree, parent: Instance, kind: &'static str) -> Instance {
    let child = tree.create(kind);
    tree.set_parent(child, parent).unwrap();
    child
}

pub fn panic_message<T>(act: impl FnOnce() -> T) -> String {
    *catch_unwind(AssertUnwindSafe(act)).err().expect("it should panic").downcast().unwrap()
}
