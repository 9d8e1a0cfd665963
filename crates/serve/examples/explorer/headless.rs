//! The explorer on the mock: its rows as text, and what its frames cost.

use std::error::Error;
use std::io::Write;
use std::time::{Duration, Instant};

use mirrorset::live::Derived;
use mirrorset::prelude::*;
use mirrorset::reconcile::testing::By;
use mirrorset_host_dom::{Attr, MockDom, Resized, Scroll, Text, html};

use crate::model::{Bytes, Folder, Name};
use crate::view::{self, Pane};

/// Writes the rows of a pane that has everything open and no window.
pub fn print(world: &mut World, root: Entity, find: &str, out: &mut impl Write) -> Result<(), Box<dyn Error>> {
    let mut pane = Pane { search: find.to_owned(), ..Pane::opened_at(root) };
    pane.open.extend(world.query::<(Entity, With<Folder>)>().into_iter().map(|(folder, ())| folder));
    let mut view = View::new(world, MockDom::new());
    let row = view::row().bind_fn(Attr("data-bytes"), |bytes: Derived<Bytes>| bytes.to_string());
    view.add(world, Rule::once(html("div").local(pane).each(view::tree(), row)))?;
    view.push(world)?;
    let tree = view.tree();
    for row in tree.children(view.find("div")) {
        let attribute = |name| tree.get(row, Attr(name)).ok_or("a row lacks an attribute");
        let name = tree.children(row).find_map(|cell| tree.get(cell, Text)).ok_or("a row lacks its name")?;
        // These would start another column or row.
        let name = name.replace('\t', "\\t").replace('\n', "\\n").replace('\r', "\\r");
        writeln!(out, "{}\t{}\t{name}", attribute("aria-level")?.parse::<usize>()? - 1, attribute("data-bytes")?)?;
    }
    Ok(out.flush()?)
}

/// Times frames of the whole page, with everything open in both panes and 40 rows in view in each.
pub fn measure(world: &mut World, root: Entity) -> Result<(), Box<dyn Error>> {
    const FRAMES: usize = 201;
    let mut view = View::new(world, MockDom::new());
    view.add(world, view::explorer(root))?;
    let start = Instant::now();
    view.push(world)?;
    println!("{} entries; the first push took {:.0?}", world.len(), start.elapsed());

    let boxes = view.find_all(By::property(Attr("role"), "tree"));
    for &list in &boxes {
        view.fire(list, Resized, Vec2::new(600.0, 40.0 * 26.0));
        let pane =
            view.tree().node(list).and_then(|node| view.local_mut::<Pane>(node)).ok_or("a tree lacks its pane")?;
        pane.open.extend(world.query::<(Entity, With<Folder>)>().into_iter().map(|(folder, ())| folder));
    }
    view.settle(world)?;
    let left = view.tree().node(boxes[0]).ok_or("the pane has gone")?;
    let rows = view.find_all(By::from(boxes[0]).then(By::property(Attr("role"), "treeitem")));
    let shown = Vec::from_iter(rows.iter().filter_map(|&row| view.entity_of(view.tree().node(row)?)));
    let largest_folder = *shown.get(1).ok_or("the folder is empty")?;

    type Change<'a> = &'a dyn Fn(&mut World, &mut View<MockDom>, usize);
    let changes: [(&str, Change<'_>); 4] = [
        ("rename a row in view", &|world, _, frame| {
            _ = world
                .insert(shown[frame % shown.len()], (Name(std::ffi::OsStr::new(&format!("name {frame}")).into()),));
        }),
        ("open or close the largest folder", &|_, view, _| {
            _ = view.local_mut::<Pane>(left).map(|it| it.open.toggle(largest_folder));
        }),
        ("scroll by three rows", &|_, view, frame| view.edit(boxes[1], Scroll, Vec2::Y * 78.0 * (frame + 1) as f32)),
        ("jump to other rows", &|world, view, frame| {
            view.edit(boxes[1], Scroll, Vec2::Y * 26.0 * (frame * 7_919 % world.len()) as f32);
        }),
    ];
    for (what, change) in changes {
        let mut frames: Vec<(Duration, usize)> = Vec::new();
        for frame in 0..FRAMES {
            let start = Instant::now();
            change(world, &mut view, frame);
            view.pull(world)?;
            let operations = view.push(world)?.operations;
            frames.push((start.elapsed(), operations));
        }
        frames.sort_unstable();
        let (time, operations) = frames[FRAMES / 2];
        println!("{what}: {time:.0?} and {operations} operations in the median frame");
    }
    Ok(())
}
