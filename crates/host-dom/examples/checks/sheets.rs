//! Forms that go through each of the host's operations, for the tests in which controls hide their members.

use mirrorset::prelude::*;
use mirrorset_host_dom::{Attr, Class, Dom, Focused, On, Style, Text, Translation, html};

/// What the host follows to clone a form, before a test could add a control to it.
const LINKS: [&str; 5] = ["firstChild", "nextSibling", "previousSibling", "parentNode", "nodeType"];

struct Sheet {
    clicks: u32,
}

/// A click counts, sends its form to the end, and gives it the focus. A right click removes it.
pub fn view<H: Dom>(world: &mut World, host: H) -> Result<View<H>, ViewError> {
    let sheet = form()
        .set(Attr("tabindex"), "-1")
        .set(Class("sheet"), true)
        .bind(Text, |sheet: &Sheet| sheet.clicks.to_string())
        .bind(Class("odd"), |sheet: &Sheet| sheet.clicks % 2 == 1)
        .bind(Style("order"), |sheet: &Sheet| sheet.clicks.to_string())
        .bind_optional::<&Sheet, _>(Attr("title"), |sheet| (sheet.clicks == 0).then(|| "new".to_owned()))
        .bind(Focused, |sheet: &Sheet| sheet.clicks % 2 == 1)
        .sync_transform(Translation)
        .on(On::CLICK, |cx, _| cx.update(|sheet: &mut Sheet| sheet.clicks += 1))
        .on(On::new("contextmenu").prevent_default(), |cx, _| cx.despawn())
        .child(form())
        .child(html("i").bind(Text, |sheet: &Sheet| "!".repeat(sheet.clicks as usize)));

    world.spawn_batch((0..4).map(|_| (Sheet { clicks: 0 }, Transform::IDENTITY)));
    let mut view = View::new(world, host);
    view.add(world, Rule::new::<With<Sheet>>(sheet).sort(|sheet: &Sheet| sheet.clicks))?;
    Ok(view)
}

fn form<H: Dom>() -> Template<H> {
    html("form").children(LINKS.map(|link| html("input").set(Attr("type"), "hidden").set(Attr("name"), link)))
}
