//! Recent frames, one's patch, and the bindings that cost most.

use mirrorset_host_dom::{Attr, FullDom, Style, Text, html};
use mirrorset_reconcile::{Item, Template};

use super::widgets::{self, cell, classed, clickable, heading, listing, plain_button, text_of, with_entity_link};
use crate::command::Command;
use crate::model::timeline::{BindingRow, FrameBar, FrameBars, Patch, PatchLine, Rankings};

pub(super) fn tab<H: FullDom>() -> Template<H> {
    let bars = listing(classed::<H>("div", "bars"), |bars: &FrameBars| bars.0.clone(), |bar| bar.frame, bar());
    let lines = listing(html::<H>("tbody"), |patch: &Patch| patch.lines.clone(), |line| line.position, patch_line());
    let patch = widgets::pane::<H>("Patch").children([
        text_of("h2", "heading", |patch: &Patch| patch.heading.clone()),
        classed::<H>("div", "scroll").child(html::<H>("table").child(lines)),
    ]);
    let rankings = classed::<H>("div", "scroll").children([
        ranking("Run most", |rankings| rankings.busiest.clone()),
        ranking("Run without changing anything", |rankings| rankings.idlest.clone()),
    ]);
    classed::<H>("div", "timeline-tab").children([
        widgets::pane::<H>("Frames").children([heading("Operations in each frame"), bars]),
        patch,
        widgets::pane::<H>("Bindings").child(rankings),
    ])
}

fn bar<H: FullDom>() -> Template<H> {
    let bar = plain_button::<H>()
        .bind_query::<Item<FrameBar>, _>(Attr("title"), |bar| format!("Frame {}: {}", bar.frame, bar.calls))
        .bind_query::<Item<FrameBar>, _>(Attr("aria-pressed"), |bar| bar.is_selected.to_string())
        .bind_query::<Item<FrameBar>, _>(Style("--share"), |bar| format!("{:.0}%", bar.share * 100.0));
    clickable(bar, |bar: &FrameBar| Some(Command::SelectFrame(bar.frame)))
}

fn patch_line<H: FullDom>() -> Template<H> {
    classed::<H>("tr", "call").children([
        cell("td", "note", |line: &PatchLine| line.view.clone()),
        cell("td", "verb", |line: &PatchLine| line.call.to_owned()),
        cell("td", "name", |line: &PatchLine| line.target.clone()),
        cell("td", "value", |line: &PatchLine| line.value.clone()),
        with_entity_link(html::<H>("td"), |line: &PatchLine| line.entity),
        cell("td", "cause", |line: &PatchLine| line.cause.clone()),
    ])
}

fn ranking<H: FullDom>(title: &'static str, rows: fn(&Rankings) -> Vec<BindingRow>) -> Template<H> {
    let titles = [title, "", "Runs", "Idle"].map(|title| html::<H>("th").set(Text, title));
    let row = classed::<H>("tr", "binding").children([
        cell("td", "name", |row: &BindingRow| row.name.clone()),
        cell("td", "note", |row: &BindingRow| row.rule.clone()),
        cell("td", "number", |row: &BindingRow| row.runs.to_string()),
        cell("td", "number", |row: &BindingRow| row.idle_runs.to_string()),
    ]);
    classed::<H>("table", "ranking").set(Attr("aria-label"), title).children([
        html::<H>("thead").child(html::<H>("tr").children(titles)),
        listing(html::<H>("tbody"), rows, |row| row.position, row),
    ])
}
