//! The tabs, the frame controls and the history of edits.

use mirrorset_host_dom::{Attr, BoolAttr, FullDom, On, Text, Value, html};
use mirrorset_reconcile::{Conflict, Res, Template};

use super::widgets::{button, classed, plain_button, send, text_of};
use crate::command::{Change, Command, Tab};
use crate::model::toolbar::{Scrubber, Toolbar};

pub(super) fn toolbar<H: FullDom>() -> Template<H> {
    let tabs = [
        ("Entities", Tab::Entities),
        ("Resources", Tab::Resources),
        ("Systems", Tab::Systems),
        ("Timeline", Tab::Timeline),
    ];
    let tabs = tabs.map(|(title, tab)| {
        button::<H>(title, Command::Show(tab))
            .set(Attr("role"), "tab")
            .bind_query::<Res<Toolbar>, _>(Attr("aria-selected"), move |bar| (bar.tab == tab).to_string())
    });
    let history = classed::<H>("div", "group").children([
        history_button("Undo", Change::Undo, |bar| bar.next_undo.clone()),
        history_button("Redo", Change::Redo, |bar| bar.next_redo.clone()),
    ]);
    html::<H>("header")
        .child(html::<H>("h1").set(Text, "Inspector"))
        .child(html::<H>("nav").set(Attr("role"), "tablist").children(tabs))
        .when::<Res<Scrubber>>(|scrubber| scrubber.reach.is_some(), scrubber())
        .child(text_of("span", "frame-number", |scrubber: &Scrubber| format!("Frame {}", scrubber.frame)))
        .when::<Res<Toolbar>>(|bar| bar.can_pause, playback())
        .when::<Res<Toolbar>>(|bar| !bar.is_read_only, history)
        .when::<Res<Toolbar>>(|bar| bar.is_read_only, classed::<H>("span", "badge").set(Text, "Read-only"))
}

pub(super) fn notice<H: FullDom>() -> Template<H> {
    text_of::<H, _>("p", "notice", |bar: &Toolbar| bar.notice.clone())
        .set(Attr("role"), "alert")
        .bind_query::<Res<Toolbar>, _>(BoolAttr("hidden"), |bar| bar.notice.is_empty())
}

fn playback<H: FullDom>() -> Template<H> {
    let pause = plain_button::<H>()
        .set(Attr("id"), "pause")
        .bind_query::<Res<Toolbar>, _>(Text, |bar| if bar.is_paused { "Resume" } else { "Pause" }.to_owned())
        .bind_query::<Res<Toolbar>, _>(Attr("data-paused"), |bar| bar.is_paused.to_string())
        .on(On::CLICK, |cx, _| {
            let is_paused = cx.resource::<Toolbar>().is_some_and(|bar| bar.is_paused);
            send(cx, Change::SetPaused(!is_paused));
        });
    classed::<H>("div", "group")
        .when::<Res<Scrubber>>(|scrubber| scrubber.reach.is_some(), button("Back", Change::StepBack))
        .children([pause, button("Step", Change::Step)])
}

fn scrubber<H: FullDom>() -> Template<H> {
    html::<H>("input")
        .set(Attr("type"), "range")
        .set(Attr("aria-label"), "Frame")
        .bind_optional::<Res<Scrubber>, _>(Attr("min"), |it| it.reach.as_ref().map(|reach| reach.start().to_string()))
        .bind_optional::<Res<Scrubber>, _>(Attr("max"), |it| it.reach.as_ref().map(|reach| reach.end().to_string()))
        .sync_resource_with(
            Value,
            Conflict::HostWins,
            |scrubber: &Scrubber| scrubber.frame.to_string(),
            |scrubber: &mut Scrubber, text: String| scrubber.wanted = text.parse().ok(),
        )
        // Otherwise its range would move on under the pointer.
        .on(On::new("pointerdown"), |cx, _| send(cx, Change::SetPaused(true)))
}

fn history_button<H: FullDom>(
    title: &'static str,
    change: Change,
    next: fn(&Toolbar) -> Option<String>,
) -> Template<H> {
    button::<H>(title, change)
        .bind_query::<Res<Toolbar>, _>(BoolAttr("disabled"), move |bar| next(bar).is_none())
        .bind_optional::<Res<Toolbar>, _>(Attr("title"), move |bar| next(bar).map(|edit| format!("{title} {edit}")))
}
