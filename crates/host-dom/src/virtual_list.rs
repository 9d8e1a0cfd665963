//! A scrolling list that has nodes only for the rows in view.

use std::ops::Range;

use mirrorset_ecs::Entity;
use mirrorset_live::{List, ListExtent, RowId, RowPosition};
use mirrorset_reconcile::{Context, LocalState, Template};
use mirrorset_transform::glam::Vec2;

use crate::event::{On, Resized};
use crate::keys::{Attr, Class, Scroll, Style};
use crate::payload::DomEvent;
use crate::vocabulary::{FullDom, html};

/// Browsers cap an element's height, Firefox at about twice this, and an `f32` holds every pixel up to here.
const TALLEST: f64 = 8_000_000.0;

/// No screen is as tall.
const TALLEST_BOX: f64 = 20_000.0;

/// Rows beyond each edge of the box, so that a scroll has something to show before the next frame.
const OVERSCAN: usize = 8;

/// The local state of a [`virtual_list`] that says which row the keyboard is on. A click on a row moves it too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ListCursor(Option<Entity>);

impl ListCursor {
    /// The keys that move it. A handler for more keys on the list must [prevent](On::prevent_default_for) these too.
    pub const KEYS: &'static [&'static str] = &["ArrowDown", "ArrowUp", "PageDown", "PageUp", "Home", "End"];

    /// The row's entity.
    pub fn entity(self) -> Option<Entity> {
        self.0
    }

    /// Moves the cursor of the list that a handler is in, and scrolls as far as it takes to show that row.
    pub fn move_to(cx: &mut Context<'_>, entity: Entity) {
        cx.update_local(move |cursor: &mut Self| cursor.0 = Some(entity));
        if let Some((position, len)) = cx.rows().and_then(|rows| Some((rows.position(entity)?, rows.len()))) {
            cx.update_local(move |viewport: &mut Viewport| viewport.reveal(position, len));
        }
    }
}

/// All in CSS pixels.
#[derive(Clone, Copy)]
struct Viewport {
    row_height: f64,
    height: f64,
    scroll: Vec2,
}

impl Viewport {
    /// The height of what the box scrolls over.
    fn content_height(self, len: usize) -> f64 {
        (len as f64 * self.row_height).min(TALLEST)
    }

    /// How many pixels of rows pass for one that the box scrolls. It is 1 unless there are too many rows for a browser.
    fn scale(self, len: usize) -> f64 {
        let (rows, content) = (len as f64 * self.row_height, self.content_height(len));
        if rows > content { (rows - self.height) / (content - self.height) } else { 1.0 }
    }

    /// A list that has just shrunk is shown from where the browser is about to put it.
    fn scroll_top(self, len: usize) -> f64 {
        f64::from(self.scroll.y).min(self.content_height(len) - self.height).max(0.0)
    }

    /// How far down all the rows the box's top edge is.
    fn offset(self, len: usize) -> f64 {
        self.scroll_top(len) * self.scale(len)
    }

    fn window(self, len: usize) -> Range<usize> {
        let [first, end] = [0.0, self.height].map(|edge| (self.offset(len) + edge) / self.row_height);
        (first as usize).saturating_sub(OVERSCAN)..(end.ceil() as usize).saturating_add(OVERSCAN)
    }

    /// Where a row stands in the content. One that only the focus keeps may be far outside, so it stops at the ends.
    fn top_of(self, position: usize, len: usize) -> i32 {
        let top = position as f64 * self.row_height - self.offset(len) + self.scroll_top(len);
        top.clamp(-self.row_height, self.content_height(len)).round() as i32
    }

    fn reveal(&mut self, position: usize, len: usize) {
        let (top, scale) = (position as f64 * self.row_height, self.scale(len));
        // A box that has yet to be laid out has no height.
        if top < self.offset(len) || self.height < self.row_height {
            self.scroll.y = (top / scale).floor() as f32;
        } else if top + self.row_height > self.offset(len) + self.height {
            self.scroll.y = ((top + self.row_height - self.height) / scale).ceil() as f32;
        }
    }
}

/// A box that scrolls over a flat or flattened [`List`] of any length, and has nodes only for the rows in view. It gives the
/// list its window.
///
/// The box takes the focus, and the arrows, Page Up, Page Down, Home and End move its [`ListCursor`]. That row has the
/// class `current`. `id` must differ from that of any other list in the page, since the rows' ids begin with it.
///
/// Give the box a height, and both it and `row` their ARIA roles. Each row is `row_height` pixels tall. The box and
/// the rows are given inline styles, so neither may bind `Attr("style")`. A row gives its classes as [`Class`] and not as
/// `Attr("class")`, has no `id` of its own, and may hold no live list.
///
/// ```
/// use mirrorset_ecs::With;
/// use mirrorset_host_dom::{Attr, MockDom, Style, Text, html, virtual_list};
/// use mirrorset_live::List;
/// use mirrorset_reconcile::Template;
///
/// struct Word(String);
///
/// let row = html("div").set(Attr("role"), "option").bind(Text, |word: &Word| word.0.clone());
/// let words: Template<MockDom> = virtual_list("words", List::of::<With<Word>>(), 24.0, row)
///     .set(Attr("role"), "listbox")
///     .set(Style("height"), "80vh");
/// ```
///
/// # Panics
///
/// If `row_height` is less than 1, or not finite.
pub fn virtual_list<H: FullDom>(id: &'static str, list: List, row_height: f32, row: Template<H>) -> Template<H> {
    assert!(row_height.is_finite() && row_height >= 1.0, "a row must be at least 1 pixel tall, not {row_height}");
    let row = row
        .set(Style("position"), "absolute")
        .set(Style("inset-inline"), "0")
        .set(Style("height"), format!("{row_height}px"))
        .bind_fn(Style("top"), |viewport: LocalState<Viewport>, RowPosition(at): RowPosition, extent: ListExtent| {
            format!("{}px", viewport.top_of(at, extent.len))
        })
        .bind_fn(Attr("id"), move |entity: Entity| format!("{id}-{entity}"))
        .bind_optional_fn(Class("current"), |entity: Entity, cursor: LocalState<ListCursor>| {
            (cursor.entity() == Some(entity)).then_some(true)
        })
        .on(On::CLICK, |cx, _| ListCursor::move_to(cx, cx.entity()));
    let content = html("div")
        .set(Attr("role"), "presentation")
        .set(Style("position"), "relative")
        .set(Style("overflow"), "clip")
        .bind_fn(Style("height"), |viewport: LocalState<Viewport>, extent: ListExtent| {
            format!("{}px", viewport.content_height(extent.len))
        })
        .each(list.window(|viewport: LocalState<Viewport>, extent: ListExtent| viewport.window(extent.len)), row);
    html("div")
        .local(Viewport { row_height: f64::from(row_height), height: 0.0, scroll: Vec2::ZERO })
        .local(ListCursor::default())
        .set(Attr("tabindex"), "0")
        .set(Style("overflow-y"), "auto")
        .set(Style("overflow-anchor"), "none")
        .bind_optional_fn(Attr("aria-activedescendant"), move |cursor: LocalState<ListCursor>| {
            cursor.entity().map(|entity| format!("{id}-{entity}"))
        })
        .sync_local(Scroll, |viewport: &Viewport| viewport.scroll, |viewport, scroll| viewport.scroll = scroll)
        .on(Resized, |cx, &size| {
            // A served page may claim any size, and must not get a node for every row by that.
            cx.update_local(move |viewport: &mut Viewport| {
                viewport.height = f64::from(size.y.max(0.0)).min(TALLEST_BOX);
            });
        })
        .on(On::KEY_DOWN.prevent_default_for(ListCursor::KEYS), |cx, event| _ = move_by_key(cx, event))
        .child(content)
}

fn move_by_key(cx: &mut Context<'_>, event: &DomEvent) -> Option<()> {
    let (rows, viewport) = (cx.rows()?, cx.local::<Viewport>()?);
    let (last, page) = (rows.len().checked_sub(1)?, ((viewport.height / viewport.row_height) as usize).max(2) - 1);
    let current = cx.local::<ListCursor>()?.entity().and_then(|entity| rows.position(entity));
    let first_in_view = (viewport.offset(rows.len()) / viewport.row_height).ceil() as usize;
    let position = match (event.key.as_str(), current) {
        ("Home", _) => 0,
        ("End", _) => last,
        ("ArrowDown", Some(current)) => current + 1,
        ("ArrowUp", Some(current)) => current.saturating_sub(1),
        ("PageDown", Some(current)) => current + page,
        ("PageUp", Some(current)) => current.saturating_sub(page),
        (key, None) if ListCursor::KEYS.contains(&key) => first_in_view,
        _ => return None,
    };
    ListCursor::move_to(cx, rows.get(position.min(last)).and_then(RowId::entity)?);
    Some(())
}
