//! A form for the tests that need a user. Its `output` shows what the world holds.

use std::error::Error;

use mirrorset::prelude::*;
use mirrorset_host_dom::{Attr, Checked, Dom, On, Text, Value, html};

#[derive(Clone, Debug, Default)]
struct Form {
    name: String,
    shout: String,
    size: String,
    sides: [bool; 2],
    heard: Vec<&'static str>,
}

/// The keys of a list of inputs.
struct Order(Vec<u32>);

/// Holds the note, or does not.
struct Tray;

/// The text of a field that can move between trays. A reorder would leave a focused field in place.
struct Note(String);

pub fn view<H: Dom>(world: &mut World, host: H) -> Result<View<H>, Box<dyn Error>> {
    let shout = |form: &mut Form, typed: String| {
        form.shout = typed.to_uppercase();
        Verdict::Rewrite
    };
    let side = |id, side: usize| {
        let radio = with_id("input", id).set(Attr("type"), "radio").set(Attr("name"), "side");
        radio.sync(Checked, move |form: &Form| form.sides[side], move |form, checked| form.sides[side] = checked)
    };
    let sizes = ["small", "medium", "large"].map(|size| html("option").set(Text, size));
    let size = with_id("select", "size").children(sizes);
    let item = html("input").bind_query::<Item<u32>, _>(Attr("id"), |key| format!("item{key}"));
    let form = html("div").children([
        with_id("input", "name").sync(Value, |form: &Form| form.name.clone(), |form, typed| form.name = typed),
        with_id("input", "shout").sync(Value, |form: &Form| form.shout.clone(), shout),
        size.sync(Value, |form: &Form| form.size.clone(), |form, size| form.size = size),
        side("port", 0),
        side("starboard", 1),
        with_id("a", "echo")
            .bind(Attr("href"), |form: &Form| form.name.clone())
            .bind(Text, |form: &Form| form.name.clone()),
        with_id("button", "prefix").on(On::CLICK, |cx, _| cx.update(|form: &mut Form| form.name.insert_str(0, "Dr "))),
        with_id("button", "rotate").on(On::CLICK, |cx, _| cx.update(|order: &mut Order| order.0.rotate_left(1))),
        with_id("p", "items").list(|order: &Order| &order.0, |&key| key, item),
        hears(html("p"), On::CLICK, "outer").children([
            hears(with_id("a", "stay"), On::CLICK.prevent_default(), "stay")
                .set(Attr("href"), "#left")
                .set(Text, "Stay"),
            with_id("b", "inner").set(Text, "Inner"),
        ]),
        html("output").bind(Text, |form: &Form| format!("{form:?}")),
    ]);

    world.spawn((Form { size: "medium".to_owned(), sides: [true, false], ..Form::default() }, Order(vec![0, 1, 2, 3])));
    let mut view = View::new(world, host);
    view.add(world, Rule::new::<With<Form>>(form))?;
    add_trays(world, &mut view)?;
    Ok(view)
}

fn add_trays<H: Dom>(world: &mut World, view: &mut View<H>) -> Result<(), Box<dyn Error>> {
    let trays = world.spawn_batch([(Tray,), (Tray,)]);
    let note = world.spawn((Note(String::new()),));
    world.set_parent::<ChildOf>(note, trays[0])?;
    let tray = html("p").set(Attr("class"), "tray").slot::<ChildOf>().on(On::DOUBLE_CLICK, move |cx, _| {
        let tray = cx.entity();
        cx.commands().set_parent::<ChildOf>(note, tray);
    });
    let field = with_id("input", "note")
        .sync(Value, |note: &Note| note.0.clone(), |note, typed| note.0 = typed)
        .bind(Attr("title"), |note: &Note| note.0.clone());
    view.add(world, Rule::new::<With<Tray>>(tray))?;
    Ok(view.add(world, Rule::new::<With<Note>>(field).nested::<ChildOf>())?)
}

fn with_id<H: Dom>(tag: &'static str, id: &str) -> Template<H> {
    html(tag).set(Attr("id"), id)
}

fn hears<H: Dom>(element: Template<H>, event: On, name: &'static str) -> Template<H> {
    element.on(event, move |cx, _| cx.update(move |form: &mut Form| form.heard.push(name)))
}
