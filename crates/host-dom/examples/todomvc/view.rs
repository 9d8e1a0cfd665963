//! The view, for any [`Dom`].

use mirrorset::prelude::*;
use mirrorset_host_dom::{Attr, Checked, Class, Dom, Focused, On, Text, Value, html, text};

use crate::model::{self, Done, Editing, NewTodo, Route, Todo};

type Total = Count<With<Todo>>;
type Remaining = Count<(With<Todo>, Without<Done>)>;

pub fn view<H: Dom>(world: &mut World, host: H) -> Result<View<H>, ViewError> {
    let app = classed("section", "todoapp")
        .child(classed("header", "header").child(html("h1").set(Text, "todos")).child(new_todo()))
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

fn checkbox<H: Dom>(class: &'static str, label: &str) -> Template<H> {
    classed("input", class).set(Attr("type"), "checkbox").set(Attr("aria-label"), label)
}

fn new_todo<H: Dom>() -> Template<H> {
    classed("input", "new-todo")
        .set(Attr("placeholder"), "What needs to be done?")
        .set(Focused, true)
        .sync_resource(Value, |next: &NewTodo| next.title.clone(), |next, title| next.title = title)
        .on(On::KEY_DOWN, |cx, event| {
            if event.key == "Enter" {
                cx.commands().run("submit", model::submit);
            }
        })
}

fn list<H: Dom>() -> Template<H> {
    let toggle_all = checkbox("toggle-all", "Mark all as complete")
        .bind_query::<Remaining, _>(Checked, |remaining| remaining == 0)
        .on(On::CHANGE, |cx, _| cx.commands().run("toggle all", model::toggle_all));
    classed("main", "main").child(toggle_all).child(classed("ul", "todo-list").container("todos"))
}

fn item<H: Dom>() -> Template<H> {
    let toggle = checkbox("toggle", "Done")
        .bind_query::<Has<Done>, _>(Checked, |done| done)
        .on(On::CHANGE, |cx, _| if cx.get::<Done>().is_some() { cx.remove::<Done>() } else { cx.insert((Done,)) });
    let title = html("label").bind(Text, |todo: &Todo| todo.title.clone()).on(On::DOUBLE_CLICK, |cx, _| {
        if let Some(todo) = cx.get::<Todo>() {
            cx.insert((Editing(todo.title.clone()),));
        }
    });
    let destroy = classed("button", "destroy").set(Attr("aria-label"), "Delete").on(On::CLICK, |cx, _| cx.despawn());
    html("li")
        .bind_query::<Has<Done>, _>(Class("completed"), |done| done)
        .bind_query::<Has<Editing>, _>(Class("editing"), |editing| editing)
        .child(classed("div", "view").children([toggle, title, destroy]))
        .when::<With<Editing>>(|()| true, editor())
}

fn editor<H: Dom>() -> Template<H> {
    fn finish(cx: &mut Context<'_>) {
        let todo = cx.entity();
        cx.commands().run("finish editing", move |world| model::finish_editing(world, todo));
    }
    classed("input", "edit")
        .sync(Value, |editing: &Editing| editing.0.clone(), |editing, title| editing.0 = title)
        .set(Focused, true)
        .on(On::BLUR, |cx, _| finish(cx))
        .on(On::KEY_DOWN, |cx, event| match event.key.as_str() {
            "Enter" => finish(cx),
            "Escape" => cx.remove::<Editing>(),
            _ => {}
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
