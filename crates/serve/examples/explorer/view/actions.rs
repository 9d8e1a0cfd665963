//! What the pointer and the keys do in a tree, beyond moving its cursor.

use mirrorset::live::RowId;
use mirrorset::prelude::*;
use mirrorset_host_dom::{DomEvent, ListCursor, On};

use super::{Inspected, Pane};
use crate::model::{Folder, Selected};

pub const KEY_DOWN: On = On::KEY_DOWN.prevent_default_for(&[
    "ArrowDown",
    "ArrowUp",
    "PageDown",
    "PageUp",
    "Home",
    "End",
    "ArrowLeft",
    "ArrowRight",
    "Shift+ArrowDown",
    "Shift+ArrowUp",
    " ",
]);

/// Where a tree's cursor was before the key that is being handled.
#[derive(Clone, Default)]
pub struct LastRow(Option<Entity>);

pub fn toggle(cx: &mut Context<'_>, _: &DomEvent) {
    if cx.world().has::<Folder>(cx.entity()) {
        toggle_open(cx, cx.entity());
    }
}

/// It runs before the list moves its cursor to the row.
pub fn click(cx: &mut Context<'_>, event: &DomEvent) {
    let entry = cx.entity();
    inspect(cx, entry);
    match rows_from_cursor(cx, entry).filter(|_| event.shift) {
        Some(rows) => rows.into_iter().for_each(|row| cx.commands().insert(row, (Selected,))),
        None if event.control || event.meta => toggle_selected(cx, entry),
        None => {
            deselect_all(cx);
            cx.insert((Selected,));
        }
    }
}

/// It runs after the list has moved its cursor.
pub fn key(cx: &mut Context<'_>, event: &DomEvent) {
    let (Some(rows), Some(mut entry)) = (cx.rows(), cursor(cx)) else { return };
    let Some(row) = rows.row(entry) else { return };
    let (mut next, is_open) = (None, row.has_children && row.is_open);
    match event.key.as_str() {
        "ArrowRight" if is_open => next = rows.children(entry).next(),
        "ArrowLeft" if !is_open || is_searching(cx) => next = rows.parent(entry),
        "ArrowRight" | "ArrowLeft" | "Enter" if row.has_children => toggle_open(cx, entry),
        "ArrowDown" | "ArrowUp" if event.shift => {
            let left = cx.local::<LastRow>().and_then(|last| last.0);
            left.into_iter().chain([entry]).for_each(|row| cx.commands().insert(row, (Selected,)));
        }
        " " => toggle_selected(cx, entry),
        "Escape" => deselect_all(cx),
        key if ListCursor::KEYS.contains(&key) => {}
        // Tab passes through the other pane on its way to the note, which must stay this entry's.
        _ => return,
    }
    if let Some(next) = next.and_then(RowId::entity) {
        ListCursor::move_to(cx, next);
        entry = next;
    }
    inspect(cx, entry);
}

fn cursor(cx: &Context<'_>) -> Option<Entity> {
    cx.local::<ListCursor>()?.entity()
}

/// A search holds every folder open.
fn is_searching(cx: &Context<'_>) -> bool {
    cx.local::<Pane>().is_some_and(|pane| !pane.search.is_empty())
}

fn rows_from_cursor(cx: &Context<'_>, to: Entity) -> Option<Vec<Entity>> {
    let rows = cx.rows()?;
    let (from, to) = (rows.position(cursor(cx)?)?, rows.position(to)?);
    (from.min(to)..=from.max(to)).map(|position| rows.get(position)?.entity()).collect()
}

fn inspect(cx: &mut Context<'_>, entry: Entity) {
    cx.update_local(move |inspected: &mut Inspected| inspected.0 = entry);
    cx.update_local(move |last: &mut LastRow| last.0 = Some(entry));
}

fn toggle_open(cx: &mut Context<'_>, entry: Entity) {
    if !is_searching(cx) {
        cx.update_local(move |pane: &mut Pane| _ = pane.open.toggle(entry));
    }
}

fn toggle_selected(cx: &mut Context<'_>, entry: Entity) {
    match cx.world().has::<Selected>(entry) {
        true => cx.commands().remove::<Selected>(entry),
        false => cx.commands().insert(entry, (Selected,)),
    }
}

fn deselect_all(cx: &mut Context<'_>) {
    for (entry, ()) in cx.world().query::<(Entity, With<Selected>)>() {
        cx.commands().remove::<Selected>(entry);
    }
}
