//! Checks that run in the page, with no user.

use std::error::Error;

use mirrorset::prelude::*;
use mirrorset::reconcile::testing::{Conformance, check_oracle};
use mirrorset::reconcile::{Inspect, NodeId};
use mirrorset_host_dom::{Attr, Class, DomHost, On, Style, Tag, Text, Value, html, svg, text};
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, HtmlElement, HtmlInputElement};

type Outcome = Result<(), Box<dyn Error>>;
type Check = fn() -> Outcome;

pub const CHECKS: [(&str, Check); 5] = [
    ("HTML conforms", html_conforms),
    ("SVG conforms", svg_conforms),
    ("clones hold their own values", clones_hold_their_own_values),
    ("forms are read back whatever their controls are named", forms_are_read_back),
    ("refusals name their cause", refusals_name_their_cause),
];

fn new_root() -> Element {
    let document = web_sys::window().and_then(|window| window.document()).expect("this runs in a page");
    let (scratch, root) = (document.get_element_by_id("scratch"), document.create_element("div").expect("it is valid"));
    scratch.expect("the page has it").append_child(&root).expect("it is new");
    root
}

fn new_host() -> DomHost {
    DomHost::new(&new_root())
}

fn real<T: JsCast>(host: &DomHost, node: NodeId) -> T {
    host.dom_node(node).expect("the suite names only living nodes").unchecked_into()
}

fn html_conforms() -> Outcome {
    let values = || ["one".to_owned(), "two 🚀".to_owned()];
    let suite = Conformance::new(new_host, Tag::Html("div"), Tag::Html("input"), Attr("title"), values())
        .event(On::CLICK, |host, node| real::<HtmlElement>(host, node).click())
        .edit(Value, values(), |host, node, value| {
            let input: HtmlInputElement = real(host, node);
            input.set_value(value);
            input.dispatch_event(&Event::new("input").expect("it is valid")).expect("it is new");
        })
        .loss(|host, node| real::<Element>(host, node).remove());
    Ok(suite.check()?)
}

fn svg_conforms() -> Outcome {
    let values = ["one".to_owned(), "<two>".to_owned()];
    Ok(Conformance::new(new_host, Tag::Svg("svg"), Tag::Svg("text"), Text, values).check()?)
}

/// Rows of many shapes, sizes and values, against the markup that each should have.
fn clones_hold_their_own_values() -> Outcome {
    struct Row(u32);
    let colour = |n: u32| ["red", "no colour", "blue"][n as usize % 3];
    let row = html("p")
        .bind(Attr("title"), |row: &Row| format!("é{}🚀", row.0 % 4))
        .bind(Class("odd"), |row: &Row| row.0 % 2 == 1)
        .set(Class("row"), true)
        .child(html("b").set(Style("top"), "0px").bind(Style("color"), move |row: &Row| colour(row.0).to_owned()))
        .bind(Text, |row: &Row| row.0.to_string())
        .when::<&Row>(|row| row.0.is_multiple_of(5), html("x-custom").child(svg("svg")))
        .list_query::<&Row, _, _>(|row| (0..row.0 % 61).collect(), |&n| n, html("i"))
        .child(text().bind(Text, |row: &Row| "!".repeat(row.0 as usize % 3)));
    let markup = |n: u32| {
        let class = if n % 2 == 1 { "odd row" } else { "row" };
        let colour = if n % 3 == 1 { String::new() } else { format!(" color: {};", colour(n)) };
        let custom = if n.is_multiple_of(5) { "<x-custom><svg></svg></x-custom>" } else { "" };
        let (title, items, end) = (n % 4, "<i></i>".repeat(n as usize % 61), "!".repeat(n as usize % 3));
        format!(r#"<p title="é{title}🚀" class="{class}">{n}<b style="top: 0px;{colour}"></b>{custom}{items}{end}</p>"#)
    };

    let (mut world, root) = (World::new(), new_root());
    let mut view = View::new(&mut world, DomHost::new(&root));
    view.add(&mut world, Rule::new::<With<Row>>(row).sort(|row: &Row| row.0))?;
    let rows = world.spawn_batch((0..400).map(|n| (Row(n),)));
    view.push(&world)?;
    let (found, expected) = (root.inner_html(), (0..400).map(markup).collect::<String>());
    if let Some((found, expected)) = found.split("<p").zip(expected.split("<p")).find(|(a, b)| a != b) {
        return Err(format!("expected {expected}, found {found}").into());
    }
    for (&row, n) in rows.iter().zip(0..) {
        if n % 7 < 2 { world.despawn(row)? } else { world.insert(row, (Row(n * 37 % 401),))? }
    }
    Ok(check_oracle(&mut view, &mut world, new_host())?)
}

fn forms_are_read_back() -> Outcome {
    let read_back = |control: &str| -> Result<_, ViewError> {
        let form = html("form").set(Text, "a").set(Attr("id"), "b").set(Class("c"), true).set(Style("top"), "0px");
        let mut world = World::new();
        let mut view = View::new(&mut world, new_host());
        view.add(&mut world, Rule::once(form.child(html("input").set(Attr("name"), control))))?;
        view.push(&world)?;
        let form = view.host().children(None)[0];
        let found = (view.host().describe(form), view.host().children(Some(form)).len());
        view.close()?;
        Ok(found)
    };
    let expected = read_back("harmless")?;
    for control in ["childNodes", "firstChild", "localName", "attributes", "classList", "style", "matches", "checked"] {
        let found = read_back(control)?;
        if found != expected {
            return Err(format!("with a control named {control}: expected {expected:?}, found {found:?}").into());
        }
    }
    Ok(())
}

fn refusals_name_their_cause() -> Outcome {
    for (template, cause) in [
        (html("script"), r#""script" is refused"#),
        (html("img").set(Attr("onerror"), "f()"), r#""onerror" is refused"#),
        (html("p").set(Attr("a b".to_owned()), ""), r#""a b" is not a valid name"#),
        (html("p").set(Attr("class"), "a").set(Class("b"), true), "class attribute whole or in parts"),
        (html("p").set(Value, "a"), "only an input"),
        (text().child(html("p")), "a text node has only its text"),
    ] {
        let mut world = World::new();
        let mut view = View::new(&mut world, new_host());
        view.add(&mut world, Rule::once(template))?;
        let message = view.push(&world).err().map(|error| error.to_string()).unwrap_or_default();
        if !message.contains(cause) {
            return Err(format!("expected {cause:?}, found {message:?}").into());
        }
    }
    Ok(())
}
