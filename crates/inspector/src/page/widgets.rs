//! The small parts that every panel is made of.

use std::hash::Hash;

use mirrorset_ecs::{Component, Entity};
use mirrorset_host_dom::{Attr, Class, FullDom, On, Text, html};
use mirrorset_reconcile::{Context, Data, Item, Res, Template};

use crate::command::{Arrow, Command, Inbox};

pub(super) fn classed<H: FullDom>(tag: &'static str, class: &'static str) -> Template<H> {
    html::<H>(tag).set(Class(class), true)
}

pub(super) fn pane<H: FullDom>(name: &'static str) -> Template<H> {
    classed::<H>("section", "pane").set(Attr("aria-label"), name)
}

pub(super) fn heading<H: FullDom>(title: &'static str) -> Template<H> {
    html::<H>("h2").set(Text, title)
}

/// An element whose text comes from a resource.
pub(super) fn text_of<H: FullDom, R: Component>(
    tag: &'static str,
    class: &'static str,
    text: fn(&R) -> String,
) -> Template<H> {
    classed::<H>(tag, class).bind_query::<Res<R>, _>(Text, text)
}

/// An element whose text comes from the item of a list.
pub(super) fn cell<H: FullDom, U: Data>(tag: &'static str, class: &'static str, text: fn(&U) -> String) -> Template<H> {
    classed::<H>(tag, class).bind_query::<Item<U>, _>(Text, text)
}

/// Gives `parent` a child for each item in a resource.
pub(super) fn listing<H: FullDom, R: Component, U: Data, K: Data + Eq + Hash>(
    parent: Template<H>,
    items: fn(&R) -> Vec<U>,
    key: fn(&U) -> K,
    child: Template<H>,
) -> Template<H> {
    parent.list_query::<Res<R>, U, K>(items, key, child)
}

pub(super) fn send(cx: &mut Context<'_>, command: impl Into<Command>) {
    let command = command.into();
    cx.update_resource(move |inbox: &mut Inbox| inbox.0.push(command));
}

pub(super) fn plain_button<H: FullDom>() -> Template<H> {
    html::<H>("button").set(Attr("type"), "button")
}

pub(super) fn button<H: FullDom>(title: &'static str, command: impl Into<Command>) -> Template<H> {
    let command: Command = command.into();
    plain_button::<H>().set(Text, title).on(On::CLICK, move |cx, _| send(cx, command.clone()))
}

/// Makes a click send the command that the item of a list gives, if any.
pub(super) fn clickable<H: FullDom, U: Data>(node: Template<H>, command_of: fn(&U) -> Option<Command>) -> Template<H> {
    node.on(On::CLICK, move |cx, _| {
        if let Some(command) = cx.item::<U>().and_then(command_of) {
            send(cx, command);
        }
    })
}

/// Lets a node take the focus, and sends a command for each arrow key.
pub(super) fn with_arrows<H: FullDom>(node: Template<H>, command_of: fn(Arrow) -> Command) -> Template<H> {
    const KEYS: [&str; 4] = ["ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight"];
    node.set(Attr("tabindex"), "0").on(On::KEY_DOWN.prevent_default_for(&KEYS), move |cx, event| {
        if let Some(position) = KEYS.iter().position(|&key| key == event.key) {
            send(cx, command_of([Arrow::Up, Arrow::Down, Arrow::Left, Arrow::Right][position]));
        }
    })
}

/// A box that scrolls, also by keyboard.
pub(super) fn scroller<H: FullDom>() -> Template<H> {
    classed::<H>("div", "scroll").set(Attr("tabindex"), "0")
}

/// Gives `parent` a link to the entity that the item of a list names, while it names one.
pub(super) fn with_entity_link<H: FullDom, U: Data>(
    parent: Template<H>,
    entity_of: fn(&U) -> Option<Entity>,
) -> Template<H> {
    let link = plain_button::<H>()
        .set(Class("link"), true)
        .bind_optional::<Item<U>, _>(Text, move |item| entity_of(item).map(|entity| entity.to_string()))
        .on(On::CLICK, move |cx, _| {
            if let Some(entity) = cx.item::<U>().and_then(entity_of) {
                send(cx, Command::GoToEntity(entity));
            }
        });
    parent.when::<Item<U>>(move |item| entity_of(item).is_some(), link)
}
