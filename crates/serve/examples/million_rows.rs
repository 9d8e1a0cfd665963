//! A virtual list of 1,000,000 rows, to scroll by wheel and by keyboard. It prints an address to open.

use mirrorset::live::List;
use mirrorset::prelude::*;
use mirrorset_host_dom::{Attr, Text, html, virtual_list};
use mirrorset_serve::{ServeError, Site};

const STYLE: &str = "
    body { margin: 0; font: 16px/24px system-ui }
    [role=listbox] { height: 100vh }
    [role=option] { padding: 0 12px }
    .current { background: Highlight; color: HighlightText }";

struct Number(u32);

fn main() -> Result<(), ServeError> {
    let mut world = World::new();
    world.spawn_batch((1..=1_000_000).map(|number| (Number(number),)));
    Site::new().title("A million rows").stylesheet(STYLE).run(world, |world, host| {
        let row = html("div").set(Attr("role"), "option").bind(Text, |number: &Number| format!("Row {}", number.0));
        let list = virtual_list("rows", List::of::<With<Number>>(), 24.0, row);
        let mut view = View::new(world, host);
        view.add(world, Rule::once(list.set(Attr("role"), "listbox").set(Attr("aria-label"), "Rows")))?;
        Ok(view)
    })?;
    Ok(())
}
