//! Recent frames, one's patch, and the bindings that cost most.

use mirrorset_host_dom::{Attr, FullDom, On, Style, Text, html};
use mirrorset_reconcile::{Context, Item, Res, Template};

use super::widgets::{
    self, button, cell, classed, heading, listing, scroller, send, text_of, with_arrows, with_entity_link,
};
use crate::command::Command;
use crate::model::timeline::{BindingRow, FrameBar, FrameBars, Patch, PatchLine, Rankings};

pub(super) fn tab<H: FullDom>() -> Template<H> {
    let bars = classed::<H>("div", "bars")
        .set(Attr("role"), "listbox")
        .set(Attr("aria-label"), "Recent frames")
        .set(Attr("aria-orientation"), "horizontal")
        .bind_optional::<Res<FrameBars>, _>(Attr("aria-activedescendant"), |bars| {
            bars.0.iter().find(|bar| bar.is_selected).map(id_of)
        });
    let title = heading::<H>("Operations in each frame")
        .when::<Res<Patch>>(|patch| patch.is_held, button("Follow the program", Command::SelectFrame(None)));
    let bars =
        listing(with_arrows(bars, Command::MoveAmongFrames), |bars: &FrameBars| bars.0.clone(), |bar| bar.frame, bar());
    let lines = listing(html::<H>("tbody"), |patch: &Patch| patch.lines.clone(), |line| line.position, patch_line());
    let patch = widgets::pane::<H>("Patch").children([
        text_of("h2", "heading", |patch: &Patch| patch.heading.clone()),
        scroller::<H>().child(html::<H>("table").child(lines)),
    ]);
    let rankings = scroller::<H>().children([
        ranking("Run most", |rankings| rankings.busiest.clone()),
        ranking("Run without changing anything", |rankings| rankings.idlest.clone()),
    ]);
    classed::<H>("div", "timeline-tab").children([
        widgets::pane::<H>("Frames").children([title, bars]),
        patch,
        widgets::pane::<H>("Bindings").child(rankings),
    ])
}

fn bar<H: FullDom>() -> Template<H> {
    let select = |cx: &mut Context<'_>| {
        let frame = cx.item::<FrameBar>().map(|bar| bar.frame);
        send(cx, Command::SelectFrame(frame));
    };
    html::<H>("div")
        .set(Attr("role"), "option")
        .bind_query::<Item<FrameBar>, _>(Attr("id"), id_of)
        .bind_query::<Item<FrameBar>, _>(Attr("title"), |bar| format!("Frame {}: {}", bar.frame, bar.calls))
        .bind_query::<Item<FrameBar>, _>(Attr("aria-selected"), |bar| bar.is_selected.to_string())
        .bind_query::<Item<FrameBar>, _>(Style("--share"), |bar| format!("{:.0}%", bar.share * 100.0))
        // The bars move, so a click would end on another than it began on, and reach neither.
        .on(On::new("pointerdown"), move |cx, _| select(cx))
}

fn id_of(bar: &FrameBar) -> String {
    format!("frame-{}", bar.frame)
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
    let titles = [title, "Rule", "Runs", "Idle"].map(|title| html::<H>("th").set(Text, title));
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
