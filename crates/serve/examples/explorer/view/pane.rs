//! One pane: a tree with its own search, order and open folders.

use std::cmp::Reverse;

use mirrorset::live::{Derived, EntitySet, In, List, ListExtent, ListRow, among, given};
use mirrorset::prelude::*;
use mirrorset::reconcile::LocalState;
use mirrorset_host_dom::{Attr, Class, Dom, FullDom, On, Style, Text, Value, html, virtual_list};

use super::format::{count, share, size};
use super::{actions, classed};
use crate::model::{Bytes, FoldedName, Folder, Name, Note, Selected, Unreadable, fold_case};

const ROW_HEIGHT: f32 = 26.0;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Order {
    #[default]
    Size,
    Name,
}

#[derive(Clone, Default)]
pub struct Pane {
    pub search: String,
    pub order: Order,
    pub open: EntitySet,
}

impl Pane {
    pub fn opened_at(root: Entity) -> Self {
        Self { open: EntitySet::from_iter([root]), ..Self::default() }
    }
}

/// The rows of the nearest [`Pane`].
pub fn tree() -> List {
    let query = |pane: LocalState<Pane>| Some(fold_case(&pane.search)).filter(|text| !text.is_empty());
    let weight = |order: &Order, bytes: Derived<Bytes>| Reverse(if *order == Order::Size { *bytes } else { 0 });
    List::tree::<ChildOf, With<Name>>()
        .search(query, |text: &String, name: Derived<FoldedName>| name.contains(text.as_str()))
        .open_when(among(|pane: LocalState<Pane>| pane.open.clone()))
        .sort(given(|pane: LocalState<Pane>| pane.order, weight))
        .then(Name::clone)
        .flatten()
}

pub fn pane<H: FullDom>(id: &'static str, title: &str, state: Pane) -> Template<H> {
    let search = html("input")
        .set(Attr("type"), "search")
        .set(Attr("placeholder"), "Search names")
        .set(Attr("aria-label"), format!("Search the {id} pane"))
        .sync_local(Value, |pane: &Pane| pane.search.clone(), |pane, text| pane.search = text);
    let orders = [order_button(Order::Size, "Size"), order_button(Order::Name, "Name")];
    let tools = classed("div", "tools").child(search).child(classed("div", "orders").children(orders));
    let rows =
        virtual_list(id, tree(), ROW_HEIGHT, row().on(On::CLICK, actions::click).on(On::DOUBLE_CLICK, actions::toggle))
            .set(Attr("role"), "tree")
            .set(Attr("aria-label"), format!("{title} tree"))
            .set(Attr("aria-multiselectable"), "true")
            .on(actions::KEY_DOWN, actions::key);
    let footer = html("footer").bind_fn(Text, |extent: ListExtent| match extent.len {
        0 => "No name matches".to_owned(),
        rows => count(rows as u64, "row", "rows"),
    });
    classed("section", "pane")
        .set(Attr("aria-label"), format!("{title} pane"))
        .local(state)
        .local(actions::LastRow::default())
        .child(tools)
        .child(rows)
        .child(footer)
}

fn order_button<H: Dom>(order: Order, title: &str) -> Template<H> {
    html("button")
        .set(Text, title)
        .bind_fn(Attr("aria-pressed"), move |pane: LocalState<Pane>| (pane.order == order).to_string())
        .on(On::CLICK, move |cx, _| cx.update_local(move |pane: &mut Pane| pane.order = order))
}

pub fn row<H: Dom>() -> Template<H> {
    type ParentBytes = Via<Parent<ChildOf>, Derived<Bytes>>;
    let share_of_parent =
        |bytes: Derived<Bytes>, whole: Option<In<ParentBytes>>| share(*bytes, whole.map_or(*bytes, |whole| **whole));
    // Its own double click has toggled the row twice already.
    let twisty = html("i").on(On::CLICK, actions::toggle).on(On::DOUBLE_CLICK, |_, _| {});
    html("div")
        .set(Attr("role"), "treeitem")
        .bind_fn(Attr("aria-level"), |row: ListRow| (row.depth + 1).to_string())
        .bind_optional_fn(Attr("aria-expanded"), |row: ListRow| row.has_children.then(|| row.is_open.to_string()))
        .bind_fn(Attr("aria-selected"), |selected: Option<&Selected>| selected.is_some().to_string())
        .bind_fn(Style("--depth"), |row: ListRow| row.depth.to_string())
        .bind_fn(Style("--share"), share_of_parent)
        .bind_fn(Class("folder"), |_: &Folder| true)
        .bind_fn(Class("unreadable"), |_: &Unreadable| true)
        .bind_optional_fn(Class("noted"), |note: &Note| (!note.0.is_empty()).then_some(true))
        .when_fn(|row: ListRow| row.has_children, twisty)
        .child(html("span").bind(Text, Name::text))
        .child(html("small").bind_fn(Text, |bytes: Derived<Bytes>| size(*bytes)))
}
