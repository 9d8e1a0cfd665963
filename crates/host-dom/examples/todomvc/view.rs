//! The view, for any [`FullDom`].

use mirrorset::prelude::*;
use mirrorset_host_dom::{Attr, Checked, Class, Dom, Focused, FullDom, On, Text, Value, html, text};

use crate::model::{self, Done, Editing, Focus, NewTodo, Route, Todo, Unsaved};

type Total = Count<With<Todo>>;
type Remaining = Count<(With<Todo>, Without<Done>)>;

const FOCUS_IN: On = On::new("focusin");

pub fn view<H: FullDom>(world: &mut World, host: H) -> Result<View<H>, ViewError> {
    let unsaved = classed("p", "unsaved")
        .set(Attr("role"), "alert")
        .set(Text, "This list is not saved: the browser’s storage is full or blocked.");
    let app = classed("section", "todoapp")
        .on(On::new("hashchange").on_window(), |cx, event| cx.insert_resource(Route::of(&event.text)))
        // Another tab has saved. The frame that this asks for takes that in.
        .on(On::new("storage").on_window(), |_, _| {})
        .on(FOCUS_IN, |cx, _| cx.insert_resource(Focus::Elsewhere))
        .child(classed("header", "header").child(html("h1").set(Text, "todos")).child(new_todo()))
        .when::<Res<Unsaved>>(|unsaved| unsaved.0, unsaved)
        .when::<Total>(|total| total > 0, list())
        .when::<Total>(|total| total > 0, footer());
    let todos = Rule::new::<With<Todo>>(item())
        .filter_query::<(Res<Route>, Has<Done>)>(|(route, done)| route.shows(done))
        .sort(|todo: &Todo| todo.serial)
        .inside("todos");

    let mut view = View::new(world, host);
    view.add(world, Rule::once(app))?;
    view.add(world, todos)?;
    Ok(view)
}

fn classed<H: Dom>(tag: &'static str, class: &'static str) -> Template<H> {
    html(tag).set(Class(class), true)
}

fn checkbox<H: Dom>(class: &'static str) -> Template<H> {
    classed("input", class).set(Attr("type"), "checkbox")
}

/// Names a row's control after its todo, for those who cannot see the row.
fn named<H: Dom>(control: Template<H>, verb: &'static str) -> Template<H> {
    control.bind(Attr("aria-label"), move |todo: &Todo| format!("{verb} {}", todo.title))
}

/// Queues a change to the handler's todo.
fn change(cx: &mut Context<'_>, name: &'static str, change: fn(&mut World, Entity) -> Result<(), WorldError>) {
    let todo = cx.entity();
    cx.commands().run(name, move |world| change(world, todo));
}

fn new_todo<H: Dom>() -> Template<H> {
    classed("input", "new-todo")
        .set(Attr("placeholder"), "What needs to be done?")
        .set(Attr("aria-label"), "New todo")
        .bind_query::<Res<Focus>, _>(Focused, |&focus| focus == Focus::NewTodo)
        .on(FOCUS_IN, |cx, _| cx.insert_resource(Focus::NewTodo))
        .sync_resource(Value, |next: &NewTodo| next.title.clone(), |next, title| next.title = title)
        .on(On::KEY_DOWN, |cx, event| {
            if event.key == "Enter" {
                cx.commands().run("submit", model::submit);
            }
        })
}

fn list<H: Dom>() -> Template<H> {
    let toggle_all = checkbox("toggle-all")
        .set(Attr("aria-label"), "Mark all as complete")
        .bind_query::<Remaining, _>(Checked, |remaining| remaining == 0)
        .on(On::CHANGE, |cx, _| cx.commands().run("toggle all", model::toggle_all));
    classed("div", "main").child(toggle_all).child(classed("ul", "todo-list").container("todos"))
}

fn item<H: Dom>() -> Template<H> {
    fn edit(cx: &mut Context<'_>) {
        if let Some(todo) = cx.get::<Todo>() {
            cx.insert((Editing(todo.title.clone()),));
        }
    }
    let toggle = named(checkbox("toggle"), "Complete")
        .bind_query::<Has<Done>, _>(Checked, |done| done)
        .on(On::CHANGE, |cx, _| change(cx, "toggle", model::toggle));
    let title = html("label").bind(Text, |todo: &Todo| todo.title.clone()).on(On::DOUBLE_CLICK, |cx, _| edit(cx));
    let rename = named(classed("button", "rename"), "Edit")
        .bind_query::<(Entity, Res<Focus>), _>(Focused, |(todo, &focus)| focus == Focus::Todo(todo))
        .on(FOCUS_IN, |cx, _| cx.insert_resource(Focus::Todo(cx.entity())))
        .on(On::CLICK, |cx, _| edit(cx));
    let destroy = named(classed("button", "destroy"), "Delete").on(On::CLICK, |cx, event| {
        // The second click of a double click lands on the row that has moved up.
        if event.clicks < 2 {
            change(cx, "delete", model::delete);
        }
    });
    html("li")
        .bind_query::<Has<Done>, _>(Class("completed"), |done| done)
        .bind_query::<Has<Editing>, _>(Class("editing"), |editing| editing)
        .child(classed("div", "view").children([toggle, title, rename, destroy]))
        .when::<With<Editing>>(|()| true, editor())
}

fn editor<H: Dom>() -> Template<H> {
    named(classed("input", "edit"), "New text for")
        .sync(Value, |editing: &Editing| editing.0.clone(), |editing, title| editing.0 = title)
        .set(Focused, true)
        .on(On::BLUR, |cx, _| change(cx, "finish editing", model::finish_editing))
        .on(On::KEY_DOWN, |cx, event| {
            if matches!(event.key.as_str(), "Enter" | "Escape") {
                cx.insert_resource(Focus::Todo(cx.entity()));
            }
            match event.key.as_str() {
                "Enter" => change(cx, "finish editing", model::finish_editing),
                "Escape" => cx.remove::<Editing>(),
                _ => {}
            }
        })
}

fn footer<H: Dom>() -> Template<H> {
    let noun = |remaining| if remaining == 1 { " item left" } else { " items left" };
    let count = classed("span", "todo-count")
        .child(html("strong").bind_query::<Remaining, _>(Text, |remaining| remaining.to_string()))
        .child(text().bind_query::<Remaining, _>(Text, move |remaining| noun(remaining).to_owned()));
    let link = |route: Route| {
        html("a")
            .set(Attr("href"), route.hash())
            .set(Text, format!("{route:?}"))
            .bind_query::<Res<Route>, _>(Class("selected"), move |&current| current == route)
    };
    let clear = classed("button", "clear-completed")
        .set(Text, "Clear completed")
        .on(On::CLICK, |cx, _| cx.commands().run("clear completed", model::clear_completed));
    classed("footer", "footer")
        .child(count)
        .child(classed("nav", "filters").children(Route::EVERY.map(link)))
        .when::<Count<With<Done>>>(|done| done > 0, clear)
}
