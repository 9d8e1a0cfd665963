//! Uses every public item as a user would, so that a break fails to compile. Those that need a browser are
//! used by `examples/checks`, which `cargo test` compiles and `.ci/browser` runs.

use mirrorset::prelude::*;
use mirrorset::reconcile::HostError;
use mirrorset_host_dom::{
    Attr, Checked, Class, Dom, DomError, DomEvent, DomHost, Focused, MockDom, On, Style, Tag, Text, Translation, Value,
    html, svg, text,
};

#[derive(Default)]
struct Form {
    name: String,
    agrees: bool,
    place: Vec3,
    heard: Vec<DomEvent>,
}

fn mount(template: Template<MockDom>) -> (World, Entity, View<MockDom>) {
    let mut world = World::new();
    let form = world.spawn((Form::default(),));
    let mut view = View::new(&mut world, MockDom::new());
    view.add(&mut world, Rule::new::<With<Form>>(template)).unwrap();
    view.push(&world).unwrap();
    (world, form, view)
}

fn field<H: Dom>() -> Template<H> {
    html("input")
        .set(Attr("type"), "checkbox")
        .set(Attr(String::from("data-row")), "7")
        .set(Class("wide"), true)
        .set(Style("color"), "red")
        .set(Focused, true)
        .sync(Value, |form: &Form| form.name.clone(), |form, name| form.name = name)
        .sync(Checked, |form: &Form| form.agrees, |form, agrees| form.agrees = agrees)
        .sync(Translation, |form: &Form| form.place, |form, place| form.place = place)
}

#[test]
fn nodes_have_tags() {
    let _: Template<DomHost> = field();
    let (_, _, view) = mount(html("p").child(svg("svg")).child(text().set(Text, "after")));
    let tags = ["p", "p/svg-svg", "p/text"].map(|path| view.tree().kind(view.find(path)).copied());
    assert_eq!(tags, [Tag::Html("p"), Tag::Svg("svg"), Tag::Text].map(Some));
    assert_eq!(view.property("p/text", Text).unwrap(), "after");
}

#[test]
fn keys_are_written_and_read() {
    let (mut world, form, mut view) = mount(field());
    assert_eq!(view.property("input", Attr("type")).unwrap(), "checkbox");
    assert_eq!(view.property("input", Style("color")).unwrap(), "red");
    assert_eq!((view.property("input", Class("wide")), view.property("input", Focused)), (Some(&true), Some(&true)));
    view.edit("input", Value, "Ahab");
    view.edit("input", Checked, true);
    view.edit("input", Translation, Vec3::X);
    view.pull(&mut world).unwrap();
    let form = world.get::<Form>(form).unwrap();
    assert_eq!((form.name.as_str(), form.agrees, form.place), ("Ahab", true, Vec3::X));
}

#[test]
fn events_have_names_and_payloads() {
    let events = [On::CLICK, On::DOUBLE_CLICK, On::KEY_DOWN, On::CHANGE, On::BLUR, On::SUBMIT.prevent_default()];
    assert_eq!(events.map(On::name), ["click", "dblclick", "keydown", "change", "blur", "submit"]);

    let (mut world, form, mut view) = mount(html("p").on(On::new("wheel"), |cx, event| {
        let event = event.clone();
        cx.update(|form: &mut Form| form.heard.push(event));
    }));
    let mut chord = DomEvent::of_key("a");
    (chord.shift, chord.control, chord.alt, chord.meta, chord.button) = (true, true, true, true, 2);
    view.fire("p", On::new("wheel"), chord);
    view.fire("p", On::new("wheel"), DomEvent::at(1.0, 2.0));
    view.pull(&mut world).unwrap();
    let heard = &world.get::<Form>(form).unwrap().heard;
    assert_eq!(format!("{:?}", heard[0]), r#"key "a", button 2 at (0, 0), shift, control, alt, meta"#);
    assert_eq!((heard[0].key.as_str(), heard[1].pointer), ("a", [1.0, 2.0]));
}

#[test]
fn errors_name_their_causes() {
    assert_eq!(DomHost::mount("#app").unwrap_err(), DomError::NoBrowser);
    for (error, cause) in [
        (DomError::NoBrowser, "wasm32"),
        (DomError::NoSuchElement("#app".into()), "#app"),
        (DomError::InvalidName("a b".into()), "a b"),
        (DomError::Script("onclick".into()), "onclick"),
        (DomError::WholeAndParts("class"), "class"),
        (DomError::NotAnElement, "text node"),
        (DomError::NotAField, "input"),
        (DomError::UnknownNode, "does not exist"),
        (DomError::Thrown("TypeError".into()), "TypeError"),
    ] {
        let wrapped = HostError::from(error.clone());
        assert!(wrapped.to_string().contains(cause), "{wrapped}");
        assert_eq!(wrapped.downcast_ref(), Some(&error));
    }
}

#[path = "surface/full.rs"]
mod full;
