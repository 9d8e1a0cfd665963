//! All that a view shows of one list: the window of its top level, the rows nested in those, and a row with the focus.

use std::ops::Range;

use super::RowId;
use super::arrangement::{Arrangement, Touch};
use super::forest::Node;
use super::showing::{Placed, Showing};
use crate::collections::{Map, OrderedMap, shrink};

/// What brings a reader's rows up to date, in this order.
#[doc(hidden)]
#[derive(Debug, Default)]
pub struct Edits {
    /// Each comes before those that were nested in it. The reader may not have them all.
    pub removed: Vec<RowId>,
    /// Each comes after the row that it is nested in.
    pub placed: Vec<Placed>,
    /// Headers whose summary has changed. They need not be shown.
    pub changed_headers: Vec<RowId>,
}

/// A row that stays although it is outside the window.
#[derive(Clone, Copy)]
struct Held {
    row: RowId,
    is_before_window: bool,
}

pub(super) struct Display {
    pub(super) top: Showing,
    held: Option<Held>,
    /// The children of each open row, in a list that is nested.
    nested: Map<RowId, Showing>,
}

impl Display {
    pub(super) fn new() -> Self {
        Self { top: Showing::new(RowId::ROOT, 0), held: None, nested: Map::default() }
    }

    pub(super) fn held(&self) -> Option<RowId> {
        self.held.map(|held| held.row)
    }

    /// The row after a shown one at the top level.
    pub(super) fn after(&self, row: RowId) -> Option<RowId> {
        match self.held {
            Some(held) if held.row == row => self.top.after(None).filter(|_| held.is_before_window),
            held => self.top.after(Some(row)).or(held.filter(|held| !held.is_before_window).map(|held| held.row)),
        }
    }

    pub(super) fn update_top(
        &mut self,
        rows: &Arrangement,
        window: Range<usize>,
        touched: Option<&[Touch]>,
        pinned: Option<RowId>,
    ) -> Edits {
        let was_held = self.held.take().map(|held| held.row);
        let pinned = pinned.filter(|&row| was_held == Some(row) || self.top.contains(row));
        let touched = touched.map(|all| Vec::from_iter(all.iter().copied().filter(|it| it.level == RowId::ROOT)));
        let (mut removed, mut placed) = self.top.update(rows, window.clone(), touched.as_deref());
        removed.extend(was_held.filter(|&row| !self.top.contains(row)));
        if let Some(row) = pinned.filter(|&row| !self.top.contains(row))
            && let Some((node, position)) = rows.node(row).zip(rows.position(row, Node::ROOT))
        {
            let is_before_window = position < window.start;
            let (after, depth) = (self.top.last().filter(|_| !is_before_window), rows.ancestors(node).count());
            removed.retain(|&other| other != row);
            placed.push(Placed { row, parent: None, after, facts: rows.describe(node, depth) });
            self.held = Some(Held { row, is_before_window });
        }
        Edits { removed, placed, changed_headers: Vec::new() }
    }

    /// Adds the edits of the levels below the top.
    pub(super) fn update_nested(&mut self, rows: &Arrangement, touched: Option<&[Touch]>, edits: &mut Edits) {
        let mut levels = OrderedMap::<RowId, Vec<Touch>>::default();
        match touched {
            Some(touched) => touched.iter().for_each(|&touch| levels.entry(touch.level).or_default().push(touch)),
            None => levels.extend(self.nested.keys().map(|&level| (level, Vec::new()))),
        }
        for (level, touches) in &levels {
            if let Some(showing) = self.nested.get_mut(level) {
                let (removed, placed) = showing.update(rows, 0..usize::MAX, touched.map(|_| &touches[..]));
                edits.removed.extend(removed);
                edits.placed.extend(placed);
            }
        }

        // A row that has moved to another level is removed and placed, so what is nested in it is made anew too.
        let closed = edits.placed.iter().filter(|it| !(it.facts.is_open && it.facts.has_children)).map(|it| it.row);
        let mut emptied: Vec<_> = closed.chain(edits.removed.iter().copied()).collect();
        while let Some(level) = emptied.pop() {
            for row in self.nested.remove(&level).iter().flat_map(Showing::iter) {
                edits.removed.push(row);
                emptied.push(row);
            }
        }
        edits.placed.retain(|placed| placed.parent.is_none_or(|level| self.nested.contains_key(&level)));
        shrink(&mut self.nested);

        let mut done = 0;
        while let Some(&Placed { row, facts, .. }) = edits.placed.get(done) {
            if facts.is_open && facts.has_children && !self.nested.contains_key(&row) {
                let showing = self.nested.entry(row).or_insert(Showing::new(row, facts.depth + 1));
                edits.placed.extend(showing.update(rows, 0..usize::MAX, None).1);
            }
            done += 1;
        }
    }
}
