//! The systems in their order, and their logs.

use std::sync::Arc;
use std::time::Duration;

use mirrorset_host_dom::{Attr, FullDom, Text, html, svg};
use mirrorset_reconcile::{Item, Res, Template};

use super::widgets::{self, cell, classed, clickable, listing, plain_button, scroller, text_of};
use crate::command::{Change, Command};
use crate::logs::LogLine;
use crate::model::systems::{CHARTED_FRAMES, LogLines, SystemRow, SystemRows};
use crate::model::toolbar::Toolbar;

const CHART_HEIGHT: f32 = 20.0;

pub(super) fn tab<H: FullDom>() -> Template<H> {
    let titles = ["Stage", "System", "Recent frames", "Latest", "Mean", "Longest", "Runs", "Failures"];
    let titles = html::<H>("tr").children(titles.map(|title| html::<H>("th").set(Text, title)));
    let head = html::<H>("thead").child(titles.child(html::<H>("td")));
    let table = classed::<H>("table", "systems").child(head);
    let table = listing(table, |rows: &SystemRows| rows.0.clone(), |row| row.name.clone(), system());
    let lines = listing(scroller::<H>(), |logs: &LogLines| logs.lines.clone(), |line| line.number, log_line());
    classed::<H>("div", "systems-tab").children([
        widgets::pane::<H>("Systems").child(scroller::<H>().child(table)),
        widgets::pane::<H>("Logs").children([text_of("h2", "heading", |logs: &LogLines| logs.heading.clone()), lines]),
    ])
}

fn system<H: FullDom>() -> Template<H> {
    let name = plain_button::<H>()
        .set(Attr("title"), "Show only its logs")
        .bind_query::<Item<SystemRow>, _>(Attr("aria-pressed"), |row| row.is_selected.to_string())
        .bind_query::<Item<SystemRow>, _>(Text, |row| row.name.clone());
    let name = clickable(name, |row: &SystemRow| Some(Command::ToggleLogsOf(row.name.clone())));
    let chart = svg::<H>("svg")
        .set(Attr("viewBox"), format!("0 0 {CHARTED_FRAMES} {CHART_HEIGHT}"))
        .set(Attr("preserveAspectRatio"), "none")
        .child(svg::<H>("path").bind_query::<Item<SystemRow>, _>(Attr("d"), |row| bars(&row.chart)));
    let switch = plain_button::<H>()
        .bind_query::<Item<SystemRow>, _>(Text, |row| if row.is_enabled { "Disable" } else { "Enable" }.to_owned());
    let switch =
        clickable(switch, |row: &SystemRow| Some(Change::SetEnabled(row.name.clone(), !row.is_enabled).into()));
    let row = html::<H>("tr").children([
        cell("td", "stage", |row: &SystemRow| row.stage.unwrap_or_default().to_owned()),
        classed::<H>("td", "name").child(name),
        classed::<H>("td", "chart").child(chart),
        cell("td", "number", |row: &SystemRow| time(row.stats.latest)),
        cell("td", "number", |row: &SystemRow| time(row.stats.mean())),
        cell("td", "number", |row: &SystemRow| time(row.stats.longest)),
        cell("td", "number", |row: &SystemRow| row.stats.runs.to_string()),
        cell("td", "number", |row: &SystemRow| row.stats.failures.to_string()),
        html::<H>("td").when::<Res<Toolbar>>(|bar| bar.can_pause, switch),
    ]);
    let failure = cell::<H, _>("td", "error", |row: &SystemRow| row.failure.clone()).set(Attr("colspan"), "8");
    classed::<H>("tbody", "system")
        .bind_query::<Item<SystemRow>, _>(Attr("data-enabled"), |row| row.is_enabled.to_string())
        .bind_query::<Item<SystemRow>, _>(Attr("data-selected"), |row| row.is_selected.to_string())
        .child(row)
        .when::<Item<SystemRow>>(|row| !row.failure.is_empty(), html::<H>("tr").children([html::<H>("td"), failure]))
}

fn log_line<H: FullDom>() -> Template<H> {
    classed::<H>("div", "log")
        .bind_query::<Item<Arc<LogLine>>, _>(Attr("data-level"), |line| line.level.to_string())
        .children([
            cell("span", "note", |line: &Arc<LogLine>| line.frame.map(|frame| frame.to_string()).unwrap_or_default()),
            cell("span", "level", |line: &Arc<LogLine>| line.level.to_string()),
            cell("span", "name", |line: &Arc<LogLine>| line.system.clone().unwrap_or_default()),
            cell("span", "message", |line: &Arc<LogLine>| line.message.clone()),
        ])
}

/// The path of a bar chart whose newest bar is at the right edge.
fn bars(shares: &[f32]) -> String {
    let steps = shares.iter().map(|share| format!("V{:.1}h1", CHART_HEIGHT * (1.0 - share)));
    format!("M{} {CHART_HEIGHT}{}V{CHART_HEIGHT}z", CHARTED_FRAMES - shares.len(), String::from_iter(steps))
}

fn time(duration: Duration) -> String {
    format!("{duration:.1?}")
}
