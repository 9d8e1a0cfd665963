//! The selected entity and the resources: values, their editor, and why each view shows the entity or not.

use mirrorset_ecs::{Component, SourceKind};
use mirrorset_host_dom::{Attr, Class, Focused, FullDom, On, Text, Value, html};
use mirrorset_reconcile::{Item, Res, Template};

use super::widgets::{
    self, button, cell, classed, clickable, heading, listing, plain_button, scroller, send, text_of, with_entity_link,
};
use crate::command::{Change, Command};
use crate::model::fields::{Editor, Field, Fields, ResourceFields, Subject};
use crate::model::origins::{Appearance, Appearances, Property};
use crate::model::toolbar::Toolbar;

pub(super) fn pane<H: FullDom>() -> Template<H> {
    let despawn = plain_button::<H>().set(Text, "Despawn").on(On::CLICK, |cx, _| {
        if let Some(entity) = cx.resource::<Subject>().and_then(|subject| subject.entity) {
            send(cx, Change::Despawn(entity));
        }
    });
    let title = classed::<H>("div", "title")
        .child(text_of("span", "id", |subject: &Subject| subject.entity.map(|it| it.to_string()).unwrap_or_default()))
        .child(text_of("strong", "label", |subject: &Subject| subject.label.clone()))
        .when::<Res<Toolbar>>(|bar| !bar.is_read_only, despawn);
    let appearances = listing(html::<H>("div"), |all: &Appearances| all.0.clone(), |it| it.position, appearance());
    let entity = scroller::<H>()
        .children([title, heading("Components and links"), fields::<H, Fields>(|fields| fields)])
        .when::<Res<Appearances>>(|all| !all.0.is_empty(), heading("In the views"))
        .child(appearances);
    let hint = text_of("p", "hint", |subject: &Subject| match subject.entity {
        Some(entity) => format!("Entity {entity} is not alive."),
        None => "Select an entity to see its components, and where it is shown.".to_owned(),
    });
    widgets::pane::<H>("Entity")
        .when::<Res<Subject>>(|subject| subject.is_alive, entity)
        .when::<Res<Subject>>(|subject| !subject.is_alive, hint)
}

pub(super) fn resources<H: FullDom>() -> Template<H> {
    let list = fields::<H, ResourceFields>(|resources| &resources.0);
    let hint = classed::<H>("p", "hint").set(Text, "The world has no resources.");
    let list = scroller::<H>().when::<Res<ResourceFields>>(|it| it.0.present.is_empty(), hint).child(list);
    widgets::pane::<H>("Resources").child(list)
}

pub(super) fn property<H: FullDom>() -> Template<H> {
    classed::<H>("div", "property").children([
        cell("span", "name", |property: &Property| property.name.clone()),
        cell("span", "note", |property: &Property| property.reads.clone()),
        cell("span", "cause", |property: &Property| property.cause.clone()),
    ])
}

fn fields<H: FullDom, R: Component>(fields_of: fn(&R) -> &Fields) -> Template<H> {
    let add = plain_button::<H>().bind_query::<Item<Field>, _>(Text, |field| format!("+ {}", field.name));
    let add = clickable(add, |field: &Field| Some(Change::OpenEditor(field.slot).into()));
    let present =
        html::<H>("div").list_query::<Res<R>, Field, _>(move |it| fields_of(it).present.clone(), |it| it.slot, field());
    let absent = classed::<H>("div", "absent");
    let absent = absent.list_query::<Res<R>, Field, _>(move |it| fields_of(it).absent.clone(), |it| it.slot, add);
    html::<H>("div").children([present, absent])
}

fn field<H: FullDom>() -> Template<H> {
    let name = cell::<H, _>("span", "name", |field: &Field| field.name.clone())
        .bind_query::<Item<Field>, _>(Attr("title"), |field| field.slot.source.type_name().to_owned());
    let text = cell("code", "text", |field: &Field| field.value.clone().unwrap_or_default());
    let value = classed::<H>("span", "value").when::<Item<Field>>(|field| field.target.is_none(), text);
    let actions = classed::<H>("span", "actions").children([
        clickable(plain_button::<H>().set(Text, "Edit"), |field: &Field| Some(Change::OpenEditor(field.slot).into())),
        clickable(plain_button::<H>().set(Text, "Remove"), |field: &Field| Some(Change::Remove(field.slot).into())),
    ]);
    classed::<H>("div", "field")
        .children([name, with_entity_link(value, |field: &Field| field.target)])
        .when::<Item<Field>>(|field| field.is_editable && !field.is_in_editor, actions)
        .when::<Item<Field>>(|field| field.is_in_editor, editor())
}

fn editor<H: FullDom>() -> Template<H> {
    let draft = html::<H>("textarea")
        .set(Attr("aria-label"), "Value")
        .set(Attr("spellcheck"), "false")
        .set(Focused, true)
        .bind_query::<Res<Editor>, _>(Attr("placeholder"), |editor| {
            let is_link = editor.slot.is_some_and(|slot| slot.source.kind() == SourceKind::Relation);
            if is_link { "The parent's id, such as 3v1" } else { "The value, as JSON" }.to_owned()
        })
        .bind_query::<Res<Editor>, _>(Attr("aria-invalid"), |editor| (!editor.error.is_empty()).to_string())
        .sync_resource(
            Value,
            |editor: &Editor| editor.draft.clone(),
            |editor: &mut Editor, text: String| editor.draft = text,
        )
        .on(On::KEY_DOWN.prevent_default_for(&["Enter"]), |cx, event| match event.key.as_str() {
            "Enter" if !event.shift => send(cx, Change::ApplyDraft),
            "Escape" => send(cx, Change::CloseEditor),
            _ => {}
        });
    let error = text_of::<H, _>("p", "error", |editor: &Editor| editor.error.clone()).set(Attr("role"), "alert");
    let buttons = [button("Apply", Change::ApplyDraft), button("Cancel", Change::CloseEditor)];
    classed::<H>("div", "editor").children([draft, error]).children(buttons)
}

fn appearance<H: FullDom>() -> Template<H> {
    let show = plain_button::<H>().set(Class("link"), true).set(Text, "Show node");
    let show = clickable(show, |it: &Appearance| it.node.as_ref().ok().map(|&place| Command::SelectNode(place)));
    let reason = cell("p", "reason", |it: &Appearance| {
        it.node.as_ref().err().map(|why| format!("Not shown: {why}")).unwrap_or_default()
    });
    let title = classed::<H>("div", "subtitle")
        .child(cell("strong", "label", |it: &Appearance| it.view.clone()))
        .child(cell("span", "note", |it: &Appearance| it.rule.clone()))
        .when::<Item<Appearance>>(|it| it.node.is_ok(), show);
    classed::<H>("div", "appearance")
        .child(title)
        .when::<Item<Appearance>>(|it| it.node.is_err(), reason)
        .list_query::<Item<Appearance>, Property, _>(|it| it.properties.clone(), |it| it.position, property())
}
