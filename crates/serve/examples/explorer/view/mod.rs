//! The page. What belongs to one visitor, such as a search or an open folder, is local state.

mod actions;
mod details;
mod extensions;
mod format;
mod pane;

use format::{count, size};
use mirrorset::live::{Derived, In};
use mirrorset::prelude::*;
use mirrorset_host_dom::{Attr, Class, Dom, FullDom, Text, html};
pub use pane::{Pane, row, tree};

use crate::model::{AllBytes, Name, Scanning, Selected, SelectedBytes, Unreadable};

/// The entry that the details panel is about.
#[derive(Clone, Copy)]
struct Inspected(Entity);

pub fn explorer<H: FullDom>(root: Entity) -> Rule<H> {
    let panes = [("left", "Left"), ("right", "Right")].map(|(id, title)| pane::pane(id, title, Pane::opened_at(root)));
    let side = classed("aside", "side").child(details::details()).child(extensions::extensions());
    let page = classed("div", "explorer").local(Inspected(root)).child(header());
    Rule::once(page.child(html("main").children(panes).child(side))).named("explorer")
}

fn header<H: FullDom>() -> Template<H> {
    let totals = |entries: In<Count<With<Name>>>, bytes: Derived<AllBytes>| {
        format!("{} in {}", size(*bytes), count(*entries as u64, "entry", "entries"))
    };
    let unreadable =
        classed("span", "warning").bind_fn(Text, |n: In<Count<With<Unreadable>>>| format!("{} unreadable", *n));
    let selection =
        classed("span", "selection").bind_fn(Text, |n: In<Count<With<Selected>>>, bytes: Derived<SelectedBytes>| {
            if *n == 0 { "Nothing selected".to_owned() } else { format!("{} selected, {}", *n, size(*bytes)) }
        });
    html("header")
        .child(html("h1").set(Text, "Explorer"))
        .child(classed("span", "totals").bind_fn(Text, totals))
        .when_fn(|n: In<Count<With<Unreadable>>>| *n > 0, unreadable)
        .when_present::<Res<Scanning>>(html("progress").set(Attr("aria-label"), "Scanning"))
        .child(selection.set(Attr("role"), "status"))
}

fn classed<H: Dom>(tag: &'static str, class: &'static str) -> Template<H> {
    html(tag).set(Class(class), true)
}
