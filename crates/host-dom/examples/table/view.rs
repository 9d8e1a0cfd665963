//! The view, for any [`Dom`]. `plain.html` makes the same markup by hand.

use mirrorset::prelude::*;
use mirrorset_host_dom::{Attr, Class, Dom, On, Text, html};

use crate::model::{self, Label, Operation, Row, Selected, Table};

const BUTTONS: [(&str, &str, Operation); 6] = [
    ("run", "Create 1,000 rows", |table, world| table.replace(world, 1_000)),
    ("runlots", "Create 10,000 rows", |table, world| table.replace(world, 10_000)),
    ("add", "Append 1,000 rows", |table, world| table.append(world, 1_000)),
    ("update", "Update every 10th row", Table::update),
    ("clear", "Clear", Table::clear),
    ("swaprows", "Swap rows", Table::swap),
];

pub fn view<H: Dom>(world: &mut World, host: H) -> Result<View<H>, ViewError> {
    let buttons = BUTTONS.map(|(id, title, operation)| {
        html("button")
            .set(Attr("id"), id)
            .set(Text, title)
            .on(On::CLICK, move |cx, _| cx.commands().run(id, move |world| model::run(world, operation)))
    });
    let page =
        html("main").child(html("nav").children(buttons)).child(html("table").child(html("tbody").container("rows")));

    let mut view = View::new(world, host);
    view.add(world, Rule::once(page))?;
    view.add(world, Rule::new::<With<Row>>(row()).sort(|row: &Row| row.rank).inside("rows"))?;
    Ok(view)
}

fn row<H: Dom>() -> Template<H> {
    let cell = |class: &str| html("td").set(Attr("class"), class);
    let icon = html("span").set(Attr("class"), "icon").set(Attr("aria-hidden"), "true");
    html("tr")
        .bind_optional::<With<Selected>, _>(Class("danger"), |()| Some(true))
        .child(cell("id").bind(Text, |row: &Row| row.id.to_string()))
        .child(cell("label").child(link(Table::select).bind(Text, |label: &Label| label.0.clone())))
        .child(cell("remove").child(link(Table::remove).child(icon)))
        .child(cell("rest"))
}

fn link<H: Dom>(operation: fn(&mut Table, &mut World, Entity) -> Result<(), WorldError>) -> Template<H> {
    html("a").on(On::CLICK, move |cx, _| {
        let row = cx.entity();
        cx.commands().run("edit a row", move |world| model::run(world, |table, world| operation(table, world, row)));
    })
}
