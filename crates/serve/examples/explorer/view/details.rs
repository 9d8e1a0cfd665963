//! The panel about one entry, with its note.

use mirrorset::history::{HistoryError, Undo};
use mirrorset::live::{Derived, EntitySet, In, List};
use mirrorset::prelude::*;
use mirrorset::reconcile::LocalState;
use mirrorset_host_dom::{Attr, BoolAttr, DomEvent, FullDom, On, Text, Value, html};

use super::format::{count, size};
use super::{Inspected, classed};
use crate::model::{Bytes, Files, Folder, Location, Name, Note, Unreadable};

/// The entry whose note is being typed, and what that was before.
#[derive(Clone, Default)]
struct Editing(Option<(Entity, Note)>);

pub fn details<H: FullDom>() -> Template<H> {
    let inspected = List::in_set::<With<Name>, _>(|it: LocalState<Inspected>| EntitySet::from_iter([it.0.0]));
    let note = html("textarea")
        .set(Attr("aria-label"), "Note")
        .set(Attr("placeholder"), "Add a note")
        .local(Editing::default())
        .sync_linked(
            |it: LocalState<Inspected>| Some(it.0.0),
            Value,
            |note: &Note| note.0.clone(),
            |note, text| note.0 = text,
        )
        .on(On::new("focus"), begin_note)
        .on(On::BLUR, record_note);
    let buttons = [
        history_button("Undo", |undo| undo.undo_labels().len(), Undo::undo),
        history_button("Redo", |undo| undo.redo_labels().len(), Undo::redo),
    ];
    classed("section", "details")
        .set(Attr("aria-label"), "Details")
        .each(inspected, facts())
        .child(note)
        .child(classed("div", "history").children(buttons))
}

fn facts<H: FullDom>() -> Template<H> {
    type ParentLocation = Via<Parent<ChildOf>, Derived<Location>>;
    let exactly = |bytes: Derived<Bytes>| format!("{} ({})", size(*bytes), count(*bytes, "byte", "bytes"));
    let files = html("p").bind_fn(Text, |files: Derived<Files>| count(*files, "file", "files"));
    html("div")
        .child(html("h2").bind(Text, Name::text))
        .child(classed("p", "location").bind_fn(Text, |location: In<ParentLocation>| format!("in {}", **location)))
        .child(html("p").bind_fn(Text, exactly))
        .when_present::<With<Folder>>(files)
        .when_present::<With<Unreadable>>(
            classed("p", "warning").bind(Text, |it: &Unreadable| format!("Not read: {}", it.0)),
        )
}

fn begin_note(cx: &mut Context<'_>, _: &DomEvent) {
    let before =
        cx.local::<Inspected>().and_then(|&Inspected(entry)| Some((entry, cx.world().get::<Note>(entry)?.clone())));
    cx.update_local(|editing: &mut Editing| editing.0 = before);
}

/// Makes one step of all that was typed. A transaction that stayed open meanwhile would take in the scan's entries too.
fn record_note(cx: &mut Context<'_>, _: &DomEvent) {
    let Some((entry, before)) = cx.local::<Editing>().and_then(|editing| editing.0.clone()) else { return };
    cx.edit(move |world, _| {
        let after = world.get::<Note>(entry).cloned().unwrap_or_default();
        world.insert(entry, (before,))?;
        Undo::in_resource(world, |undo, world| undo.record(world, "Note", |world| Ok(world.insert(entry, (after,))?)))
    });
}

type Travel = for<'a> fn(&'a mut Undo, &mut World) -> Result<Option<&'a str>, HistoryError>;

fn history_button<H: FullDom>(title: &str, steps: fn(&Undo) -> usize, travel: Travel) -> Template<H> {
    html("button").set(Text, title).bind_fn(BoolAttr("disabled"), move |In(undo): In<Res<Undo>>| steps(undo) == 0).on(
        On::CLICK,
        move |cx, _| {
            cx.edit(move |world, _| Undo::in_resource(world, |undo, world| Ok(travel(undo, world).map(drop)?)));
        },
    )
}
