//! The tree of entities, with its search.

use mirrorset_ecs::{Entity, With};
use mirrorset_host_dom::{
    Attr, BoolAttr, Class, DomEvent, FullDom, ListCursor, On, Style, Text, Value, html, virtual_list,
};
use mirrorset_live::{List, ListExtent, ListRow, RowId};
use mirrorset_reconcile::{Context, LocalState, Res, Template};

use super::widgets::{self, button, classed, listing, send};
use crate::command::{Change, Command};
use crate::model::entities::{Below, EntityRow, Open, Reveal, Selected};
use crate::model::toolbar::Toolbar;

const ROW_HEIGHT: f32 = 22.0;

const KEYS: [&str; 8] = ["ArrowDown", "ArrowUp", "PageDown", "PageUp", "Home", "End", "ArrowLeft", "ArrowRight"];

/// What is typed in the three fields.
#[derive(Clone, Default)]
struct Search {
    text: String,
    with: String,
    without: String,
}

#[derive(PartialEq)]
struct Query {
    /// In lower case.
    text: String,
    with: Vec<String>,
    without: Vec<String>,
}

impl Search {
    fn query(&self) -> Option<Query> {
        let names =
            |list: &str| Vec::from_iter(list.split(',').map(str::trim).filter(|it| !it.is_empty()).map(str::to_owned));
        let query =
            Query { text: self.text.trim().to_lowercase(), with: names(&self.with), without: names(&self.without) };
        (!query.text.is_empty() || !query.with.is_empty() || !query.without.is_empty()).then_some(query)
    }
}

impl Query {
    fn matches(&self, row: &EntityRow) -> bool {
        let has = |name: &String| row.components.iter().any(|own| own.eq_ignore_ascii_case(name));
        let holds_text = |own: &str| own.to_lowercase().contains(&self.text);
        self.with.iter().all(has)
            && !self.without.iter().any(has)
            && (self.text.is_empty()
                || holds_text(&row.label)
                || row.components.iter().any(|name| holds_text(name))
                || row.entity.to_string().starts_with(&self.text))
    }
}

pub(super) fn pane<H: FullDom>() -> Template<H> {
    let tree = List::tree::<Below, With<EntityRow>>()
        .search(|search: LocalState<Search>| search.query(), |query: &Query, row: &EntityRow| query.matches(row))
        .open_when(|open: Option<&Open>| open.is_some())
        .sort(|row: &EntityRow| row.entity)
        .flatten();
    let tools = classed::<H>("div", "tools").children([
        search_field("Search", "Search ids, names and components", |it| it.text.clone(), |it, text| it.text = text),
        search_field("With", "With components", |it| it.with.clone(), |it, text| it.with = text),
        search_field("Without", "Without", |it| it.without.clone(), |it, text| it.without = text),
    ]);
    let rows = virtual_list::<H>("entity", tree, ROW_HEIGHT, row())
        .set(Attr("role"), "tree")
        .set(Attr("aria-label"), "Entity tree")
        .on(On::KEY_DOWN.prevent_default_for(&KEYS), press_key);
    let rows = listing(rows, |reveal: &Reveal| vec![reveal.clone()], |reveal| reveal.number, revealer());
    let count = html::<H>("span").bind_fn(Text, |extent: ListExtent| match extent.len {
        1 => "1 row".to_owned(),
        rows => format!("{rows} rows"),
    });
    let footer =
        html::<H>("footer").child(count).when::<Res<Toolbar>>(|bar| !bar.is_read_only, button("Spawn", Change::Spawn));
    widgets::pane::<H>("Entities").local(Search::default()).children([tools, rows, footer])
}

fn search_field<H: FullDom>(
    name: &'static str,
    hint: &'static str,
    get: fn(&Search) -> String,
    set: fn(&mut Search, String),
) -> Template<H> {
    html::<H>("input")
        .set(Attr("type"), "search")
        .set(Attr("aria-label"), name)
        .set(Attr("placeholder"), hint)
        .sync_local(Value, get, set)
}

/// Only a handler within the list can move its cursor, so each request mounts one there.
fn revealer<H: FullDom>() -> Template<H> {
    html::<H>("span").set(BoolAttr("hidden"), true).on_mount(|cx| {
        if let Some(row) = cx.item::<Reveal>().map(|reveal| reveal.row) {
            ListCursor::move_to(cx, row);
        }
    })
}

fn row<H: FullDom>() -> Template<H> {
    let twisty = classed::<H>("i", "twisty").on(On::CLICK, |cx, _| {
        let row = cx.entity();
        let is_open = cx.world().has::<Open>(row);
        set_open(cx, row, !is_open);
    });
    classed::<H>("div", "entity")
        .set(Attr("role"), "treeitem")
        .bind_fn(Attr("aria-level"), |row: ListRow| (row.depth + 1).to_string())
        .bind_optional_fn(Attr("aria-expanded"), |row: ListRow| row.has_children.then(|| row.is_open.to_string()))
        .bind_fn(Attr("aria-selected"), |selected: Option<&Selected>| selected.is_some().to_string())
        .bind_fn(Class("unmatched"), |row: &EntityRow, search: LocalState<Search>| {
            search.query().is_some_and(|query| !query.matches(row))
        })
        .bind_fn(Style("--depth"), |row: ListRow| row.depth.to_string())
        .on(On::CLICK, |cx, _| {
            let row = cx.entity();
            select(cx, row);
        })
        .child(twisty)
        .child(classed::<H>("span", "id").bind(Text, |row: &EntityRow| row.entity.to_string()))
        .child(classed::<H>("span", "label").bind(Text, |row: &EntityRow| row.label.clone()))
        .child(classed::<H>("span", "note").bind(Text, |row: &EntityRow| row.components.join(", ")))
}

/// It runs after the list has moved its cursor, which the selection follows.
fn press_key(cx: &mut Context<'_>, event: &DomEvent) {
    let (Some(rows), Some(row)) = (cx.rows(), cx.local::<ListCursor>().and_then(|it| it.entity())) else { return };
    let is_open = rows.row(row).is_some_and(|it| it.has_children && it.is_open);
    let next = match event.key.as_str() {
        "ArrowRight" if is_open => rows.children(row).next().and_then(RowId::entity),
        "ArrowRight" => return set_open(cx, row, true),
        "ArrowLeft" if is_open && cx.world().has::<Open>(row) => return set_open(cx, row, false),
        "ArrowLeft" => rows.parent(row).and_then(RowId::entity),
        key if key == "Enter" || ListCursor::KEYS.contains(&key) => Some(row),
        _ => None,
    };
    if let Some(next) = next {
        ListCursor::move_to(cx, next);
        select(cx, next);
    }
}

fn select(cx: &mut Context<'_>, row: Entity) {
    if let Some(entity) = cx.world().get::<EntityRow>(row).map(|row| row.entity) {
        send(cx, Command::SelectEntity(entity));
    }
}

fn set_open(cx: &mut Context<'_>, row: Entity, is_open: bool) {
    cx.edit(move |model, _| {
        if is_open && model.contains(row) {
            model.insert(row, (Open,))?;
        } else {
            model.remove::<Open>(row);
        }
        Ok(())
    });
}
