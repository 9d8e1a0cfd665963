//! The table of totals by extension.

use std::cmp::Reverse;

use mirrorset::live::{Derived, Group, List, Sum};
use mirrorset::prelude::*;
use mirrorset_host_dom::{Dom, Style, Text, html};

use super::classed;
use super::format::{digits, share, size};
use crate::model::{AllBytes, Name, Size};

const ROWS: usize = 12;

/// An extension, with its files and their bytes.
type Extension = Group<String, (u64, u64)>;

pub fn extensions<H: Dom>() -> Template<H> {
    let largest = List::of::<With<Size>>()
        .window(|| 0..ROWS)
        .group_by(Name::extension)
        .total(|size: &Size| (Sum(1), Sum(size.0)))
        .sort_groups(|group: &Extension| Reverse(group.total.1));
    let bar =
        html("td").bind_fn(Style("--share"), |group: Extension, all: Derived<AllBytes>| share(group.total.1, *all));
    let title = |group: Extension| if group.key.is_empty() { "none".to_owned() } else { format!(".{}", group.key) };
    let row = html("tr")
        .child(html("th").bind_fn(Text, title))
        .child(html("td").bind_fn(Text, |group: Extension| digits(group.total.0)))
        .child(html("td").bind_fn(Text, |group: Extension| size(group.total.1)))
        .child(bar);
    let headings = ["Type", "Files", "Size", "Share"].map(|title| html("th").set(Text, title));
    classed("table", "extensions")
        .child(html("caption").set(Text, "Largest file types"))
        .child(html("thead").child(html("tr").children(headings)))
        .child(html("tbody").each(largest, row))
}
