//! The views' trees, and the selected node.

use mirrorset_host_dom::{Attr, Class, Focused, FullDom, On, Style, Text};
use mirrorset_reconcile::{Item, Res, Template};

use super::details::property;
use super::widgets::{self, cell, classed, clickable, heading, listing, plain_button, send, text_of, with_arrows};
use crate::command::Command;
use crate::model::nodes::{Content, NodeRow, NodeRows};
use crate::model::origins::NodeDetails;

pub(super) fn pane<H: FullDom>() -> Template<H> {
    let tree = classed::<H>("div", "scroll").set(Attr("role"), "tree").set(Attr("aria-label"), "View trees");
    let tree = with_arrows(tree, Command::MoveAmongNodes);
    let tree = listing(tree, |rows: &NodeRows| rows.0.clone(), |row| (row.place, row.content == Content::More), row());
    let hint = classed::<H>("p", "hint").set(Text, "The program has given the inspector no views.");
    widgets::pane::<H>("Views")
        .child(heading("Views"))
        .when::<Res<NodeRows>>(|rows| rows.0.is_empty(), hint)
        .when::<Res<NodeRows>>(|rows| !rows.0.is_empty(), tree)
        .when_present::<Res<NodeDetails>>(details())
}

fn row<H: FullDom>() -> Template<H> {
    let twisty =
        clickable(classed::<H>("i", "twisty"), |row: &NodeRow| row.is_open.map(|_| Command::ToggleNode(row.place)));
    let name = cell("span", "name", |row: &NodeRow| match &row.content {
        Content::View { name, .. } => name.clone(),
        Content::Node { kind, .. } => kind.to_string(),
        Content::More => "Show more".to_owned(),
    });
    let note = cell("span", "note", |row: &NodeRow| match row.content {
        Content::View { nodes: 1, .. } => "1 node".to_owned(),
        Content::View { nodes, .. } => format!("{nodes} nodes"),
        Content::Node { entity: Some(entity), .. } => entity.to_string(),
        _ => String::new(),
    });
    let node = classed::<H>("div", "node")
        .set(Attr("role"), "treeitem")
        .set(Attr("tabindex"), "-1")
        // That also scrolls to it.
        .bind_query::<Item<NodeRow>, _>(Focused, |row| row.is_selected)
        .bind_query::<Item<NodeRow>, _>(Attr("aria-level"), |row| (row.depth + 1).to_string())
        .bind_optional::<Item<NodeRow>, _>(Attr("aria-expanded"), |row| row.is_open.map(|it| it.to_string()))
        .bind_query::<Item<NodeRow>, _>(Attr("aria-selected"), |row| row.is_selected.to_string())
        .bind_query::<Item<NodeRow>, _>(Class("related"), |row| row.is_related)
        .bind_query::<Item<NodeRow>, _>(Style("--depth"), |row| row.depth.to_string())
        .children([twisty, name, note]);
    clickable(node, |row: &NodeRow| {
        Some(match row.content {
            Content::View { .. } => Command::ToggleNode(row.place),
            Content::Node { .. } => Command::SelectNode(row.place),
            Content::More => Command::ShowMoreNodes(row.place),
        })
    })
}

fn details<H: FullDom>() -> Template<H> {
    let entity = plain_button::<H>()
        .set(Class("link"), true)
        .bind_optional::<Res<NodeDetails>, _>(Text, |node| node.entity.map(|entity| format!("Entity {entity}")))
        .on(On::CLICK, |cx, _| {
            if let Some(entity) = cx.resource::<NodeDetails>().and_then(|node| node.entity) {
                send(cx, Command::GoToEntity(entity));
            }
        });
    let title = classed::<H>("div", "subtitle")
        .child(text_of("strong", "label", |node: &NodeDetails| node.kind.clone()))
        .child(text_of("span", "note", |node: &NodeDetails| format!("rule {}", node.rule)))
        .when::<Res<NodeDetails>>(|node| node.entity.is_some(), entity);
    let details = classed::<H>("div", "node-details").child(title);
    listing(details, |node: &NodeDetails| node.properties.clone(), |it| it.position, property())
}
