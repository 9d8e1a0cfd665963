//! What a `FullDom` adds. `examples/lab` uses `App::after_push` and `Running::edit_views`.

use mirrorset::live::List;
use mirrorset::prelude::*;
use mirrorset::reconcile::{LocalState, Problem};
use mirrorset_host_dom::*;

fn mount(template: Template<StrictMockDom>) -> Result<(World, View<StrictMockDom>), ViewError> {
    let mut world = World::new();
    world.spawn((7_u32,));
    let mut view = View::new(&mut world, StrictMockDom::new());
    view.add(&mut world, Rule::once(template))?;
    view.push(&world)?;
    Ok((world, view))
}

fn dialog<H: FullDom>() -> Template<H> {
    html("dialog").set(Modal, true).set(Scroll, Vec2::Y).children([
        html("select").set(BoolAttr("multiple"), true).set(Choices, vec!["red".to_owned()]),
        html("p").set(EditableText, "note"),
        html("video").set(DomProperty::<bool>::new("muted"), true).set(DomProperty::<f64>::new("volume"), 0.5),
        html("color-picker").set(DomProperty::<String>::new("hue"), "red"),
        mathml("math"),
    ])
}

#[test]
fn keys_are_written() -> Result<(), ViewError> {
    let _: (Template<DomHost>, Template<MockDom>, StrictMockDom) = (dialog(), dialog(), StrictMockDom::default());
    let (_, view) = mount(dialog())?;
    assert_eq!((view.property("dialog", Modal), view.property("dialog", Scroll)), (Some(&true), Some(&Vec2::Y)));
    assert_eq!(view.property("dialog/select", Choices).unwrap(), &["red"]);
    assert_eq!(view.property("dialog/p", EditableText).unwrap(), "note");
    let last = view.tree().children(view.find("dialog")).last().unwrap();
    assert_eq!(
        (view.tree().kind(last), DomProperty::<f64>::new("volume").name()),
        (Some(&Tag::MathMl("math")), "volume")
    );
    Ok(())
}

#[test]
fn events_have_options_and_payloads() -> Result<(), ViewError> {
    const DROP: OnWindow = On::new("drop").prevent_default_for(&["Enter"]).read_files(1_024).on_window();
    let page = html("p")
        .on(DROP, |cx, event: &DomEvent| cx.insert_resource(event.clone()))
        .on(Resized, |cx, &size: &Vec2| cx.insert_resource(size));
    let (mut world, mut view) = mount(page)?;
    let mut event = DomEvent::default();
    (event.code, event.repeat, event.pointer_id, event.pointer_type) = ("KeyW".into(), true, -1, "pen".into());
    (event.clicks, event.wheel, event.wheel_unit, event.text) = (2_u32, [0.0, 1.0], WheelUnit::Lines, "text".into());
    event.files = vec![DomFile::new("a.txt", "text/plain", b"ab")];
    view.fire("p", DROP, event.clone());
    view.fire("p", Resized, Vec2::ONE);
    view.pull(&mut world)?;
    assert_eq!((world.resource(), world.resource()), (Some(&event), Some(&Vec2::ONE)));
    let file = &event.files[0];
    assert_eq!((file.name(), file.media_type(), file.size(), file.bytes()), ("a.txt", "text/plain", 2, Ok(&b"ab"[..])));
    assert_eq!([WheelUnit::Pixels, WheelUnit::Pages].map(|unit| unit == WheelUnit::default()), [true, false]);
    Ok(())
}

#[test]
fn long_list_has_a_cursor() -> Result<(), ViewError> {
    let row = html("p").on(On::DOUBLE_CLICK, |cx, _| ListCursor::move_to(cx, cx.entity()));
    let list = virtual_list("numbers", List::of::<&u32>(), 20.0, row)
        .bind_fn(Class("chosen"), |cursor: LocalState<ListCursor>| cursor.entity().is_some());
    let (mut world, mut view) = mount(list)?;
    view.fire("div/div/p", On::DOUBLE_CLICK, DomEvent::default());
    view.settle(&mut world)?;
    assert_eq!(view.property("div", Class("chosen")), Some(&true));
    assert!(ListCursor::KEYS.contains(&"Home"));
    Ok(())
}

#[test]
fn errors_name_their_causes() {
    let refusal = |template| match mount(template).unwrap_err().faults.remove(0).problem {
        Problem::Host { error, .. } => error.downcast_ref::<DomError>().unwrap().clone(),
        other => panic!("{other}"),
    };
    assert!(matches!(
        refusal(html("p").set(Modal, true)),
        DomError::WrongElement { key: "Modal", needs, .. } if needs.contains("dialog")
    ));
    assert!(matches!(
        refusal(html("p").set(Scroll, Vec2::NAN)),
        DomError::InvalidValue { key: "Scroll", value, needs, .. } if value.contains("NaN") && needs.contains("finite")
    ));
    for (error, cause) in [
        (DomError::UnsupportedProperty("href"), "href"),
        (DomError::EditableWithContent, "EditableText"),
        (DomError::FileOverLimit("a.txt".into()), "limit"),
        (DomError::UnreadableFile("a.txt".into()), "a.txt"),
    ] {
        assert!(error.to_string().contains(cause), "{error}");
    }
}
