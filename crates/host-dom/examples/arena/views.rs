//! Three views of one world, each for any [`Dom`].

use std::cmp::Reverse;

use mirrorset::prelude::*;
use mirrorset_host_dom::{Attr, Class, Dom, On, Style, Text, Translation, Value, html, svg};

use crate::game::{self, ARENA, Game, Goal, Held, Name, Score, Ship};

const HULL: &str = "M20 0-12 13-6 0-12-13Z";
const FLAME: &str = "M-8 4-24 0-8-4Z";
const STAR: &str = "M0-11 3-3 11 0 3 3 0 11-3 3-11 0-3-3Z";

/// The ships and their stars. Dragging a ship writes its `Transform`.
pub fn arena<H: Dom>(world: &mut World, host: H) -> Result<View<H>, ViewError> {
    let space = svg("rect").set(Attr("width"), "100%").set(Attr("height"), "100%").on(On::CLICK, |cx, event| {
        let from = Vec2::from(event.pointer).extend(0.0);
        cx.commands().run("launch", move |world| {
            game::launch(world, from);
            Ok(())
        });
    });
    let frame = chart().child(space).child(svg("g").container("courses")).child(svg("g").container("ships"));

    let mut view = View::new(world, host);
    view.add(world, Rule::once(frame))?;
    view.add(world, Rule::new::<With<Ship>>(course()).inside("courses"))?;
    view.add(world, Rule::new::<With<Ship>>(ship()).inside("ships"))?;
    Ok(view)
}

/// A blip for each ship.
pub fn minimap<H: Dom>(world: &mut World, host: H) -> Result<View<H>, ViewError> {
    let blip = tinted(svg("circle"), "blip")
        .set(Attr("r"), "13")
        .bind(Translation, |transform: &Transform| transform.translation.round());

    let mut view = View::new(world, host);
    view.add(world, Rule::once(chart().container("blips")))?;
    view.add(world, Rule::new::<With<Ship>>(blip).inside("blips"))?;
    Ok(view)
}

/// The ships by score. A name can be edited, even while its row moves.
pub fn scoreboard<H: Dom>(world: &mut World, host: H) -> Result<View<H>, ViewError> {
    let pause = html("button")
        .bind_query::<Res<Game>, _>(Text, |game| if game.paused { "Resume" } else { "Pause" }.to_owned())
        .on(On::CLICK, |cx, _| {
            let paused = cx.world().resource::<Game>().is_some_and(|game| !game.paused);
            cx.commands().insert_resource(Game { paused });
        });
    let title = html("h2").bind_query::<Count<With<Ship>>, _>(Text, |ships| format!("Fleet of {ships}"));
    let frame = html("section").child(html("header").child(title).child(pause)).child(html("ol").container("rows"));
    let name = html("input").set(Attr("aria-label"), "Name");
    let row = tinted(html("li"), "row")
        .child(name.sync(Value, |name: &Name| name.0.clone(), |name, typed| name.0 = typed))
        .child(html("output").bind(Text, |score: &Score| score.0.to_string()));

    let mut view = View::new(world, host);
    view.add(world, Rule::once(frame))?;
    view.add(world, Rule::new::<With<Ship>>(row).sort(|score: &Score| Reverse(score.0)).inside("rows"))?;
    Ok(view)
}

fn chart<H: Dom>() -> Template<H> {
    svg("svg").set(Attr("viewBox"), format!("0 0 {} {}", ARENA.x, ARENA.y))
}

fn tinted<H: Dom>(element: Template<H>, class: &'static str) -> Template<H> {
    element.set(Class(class), true).bind(Style("--hue"), |ship: &Ship| ship.hue.to_string())
}

fn path<H: Dom>(class: &'static str, outline: &str) -> Template<H> {
    svg("path").set(Class(class), true).set(Attr("d"), outline)
}

fn ship<H: Dom>() -> Template<H> {
    let drag = |transform: &mut Transform, to| {
        transform.translation = game::keep_in_arena(to);
        Verdict::Rewrite
    };
    let body = svg("g")
        .bind(Style("rotate"), |transform: &Transform| format!("{:.0}deg", game::heading(transform).to_degrees()))
        .children([path("flame", FLAME), path("hull", HULL)]);
    tinted(svg("g"), "ship")
        .sync(Translation, |transform: &Transform| transform.translation, drag)
        .bind_query::<Has<Held>, _>(Class("held"), |held| held)
        .on(On::new("gotpointercapture"), |cx, _| cx.insert((Held,)))
        .on(On::new("lostpointercapture"), |cx, _| cx.remove::<Held>())
        .on(On::DOUBLE_CLICK, |cx, _| cx.despawn())
        .child(svg("circle").set(Attr("r"), "26"))
        .child(body)
        .child(svg("text").set(Attr("y"), "42").bind(Text, |name: &Name| name.0.clone()))
}

fn course<H: Dom>() -> Template<H> {
    let line = svg("path").bind_query::<(&Goal, &Transform), _>(Attr("d"), |(Goal(to), transform)| {
        format!("M{:.0} {:.0} {:.0} {:.0}", to.x, to.y, transform.translation.x, transform.translation.y)
    });
    tinted(svg("g"), "course").child(line).child(path("star", STAR).bind(Translation, |goal: &Goal| goal.0))
}
