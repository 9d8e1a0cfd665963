//! The rows that are shown at one level of a list, and the edits that keep a reader's copy of them right.
//!
//! An update *lifts* out each row that was touched, with those that were below it, and those that have left the window.
//! What stays is still in order. The gaps are then filled from the arrangement, so the cost is that of the rows that
//! came, went or moved.

use std::iter::successors;
use std::ops::Range;

use super::arrangement::{Arrangement, Touch};
use super::forest::Node;
use super::{ListRow, RowId};
use crate::collections::{Map, Set, shrink};

const PREVIOUS: usize = 0;
const NEXT: usize = 1;

/// A row that is new, or may have moved, opened or closed.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub struct Placed {
    pub row: RowId,
    /// The row that it is nested in.
    pub parent: Option<RowId>,
    /// The row that it comes just after, among those placed so far.
    pub after: Option<RowId>,
    pub facts: ListRow,
}

#[derive(Clone, Copy)]
struct Shown {
    neighbours: [Option<RowId>; 2],
    depth: u32,
}

pub(super) struct Showing {
    level: RowId,
    /// The depth of the level's children.
    depth: usize,
    /// As of the last update.
    window: Range<usize>,
    rows: Map<RowId, Shown>,
    /// The last row and the first: what comes before and after none.
    ends: [Option<RowId>; 2],
    /// The ancestors of the first row, which are outside the window, and the depth of each.
    above: Map<RowId, u32>,
}

impl Showing {
    pub(super) fn new(level: RowId, depth: usize) -> Self {
        Self { level, depth, window: 0..0, rows: Map::default(), ends: [None; 2], above: Map::default() }
    }

    pub(super) fn contains(&self, row: RowId) -> bool {
        self.rows.contains_key(&row)
    }

    pub(super) fn last(&self) -> Option<RowId> {
        self.step(None, PREVIOUS)
    }

    /// The row after a shown one, or the first.
    pub(super) fn after(&self, row: Option<RowId>) -> Option<RowId> {
        self.step(row, NEXT)
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = RowId> {
        successors(self.after(None), |&row| self.after(Some(row)))
    }

    /// Where a window that was at `start` must be, to begin with the same rows.
    pub(super) fn anchored_start(&self, rows: &Arrangement, start: usize) -> usize {
        let moved: Set<_> = rows.touched.iter().flatten().filter(|it| it.has_moved).map(|it| it.row).collect();
        let mut stayed = self.iter().enumerate().filter(|(_, row)| !moved.contains(row));
        stayed.find_map(|(offset, row)| Some(rows.position(row, Node::ROOT)?.saturating_sub(offset))).unwrap_or(start)
    }

    /// `touched` is `None` if any row may have been. Returns the rows to remove, and then those to place.
    pub(super) fn update(
        &mut self,
        rows: &Arrangement,
        window: Range<usize>,
        touched: Option<&[Touch]>,
    ) -> (Vec<RowId>, Vec<Placed>) {
        let (mut lifted, mut placed) = (Vec::new(), Vec::new());
        if std::mem::replace(&mut self.window, window.clone()) == window && touched.is_some_and(<[_]>::is_empty) {
            return (lifted, placed);
        }
        match rows.node(self.level) {
            Some(level) => {
                let window = window.start..window.end.min(rows.forest.len(level));
                self.lift_touched(touched, &mut lifted);
                self.lift_outside(rows, level, &window, &mut lifted);
                self.fill_gaps(Filling { rows, level, window, placed: &mut placed }, touched);
            }
            None => self.lift_touched(None, &mut lifted),
        }
        lifted.retain(|&row| !self.contains(row));
        shrink(&mut self.rows);
        self.above.clear();
        if let Some(first) = self.after(None).filter(|_| rows.is_flattened) {
            let ancestors = rows.node(first).into_iter().flat_map(|first| rows.ancestors(first));
            self.above.extend(ancestors.map(|above| rows[above].id).zip((0..self.rows[&first].depth).rev()));
        }
        (lifted, placed)
    }

    fn lift_touched(&mut self, touched: Option<&[Touch]>, lifted: &mut Vec<RowId>) {
        let Some(touched) = touched else {
            lifted.extend(self.iter());
            self.rows.clear();
            return self.ends = [None; 2];
        };
        if let Some(&depth) = touched.iter().filter_map(|touch| self.above.get(&touch.row)).min() {
            self.lift_deeper(self.after(None), depth, lifted);
        }
        for touch in touched {
            if let Some(&Shown { neighbours, depth }) = self.rows.get(&touch.row) {
                self.lift_deeper(neighbours[NEXT], depth, lifted);
                self.lift(touch.row, lifted);
            }
        }
    }

    /// Lifts the rows from `next` on, as long as they are deeper than `depth`.
    fn lift_deeper(&mut self, mut next: Option<RowId>, depth: u32, lifted: &mut Vec<RowId>) {
        while let Some(row) = next.filter(|row| self.rows[row].depth > depth) {
            next = self.after(Some(row));
            self.lift(row, lifted);
        }
    }

    fn lift_outside(&mut self, rows: &Arrangement, level: Node, window: &Range<usize>, lifted: &mut Vec<RowId>) {
        let is_outside = |row: &RowId| !rows.position(*row, level).is_some_and(|position| window.contains(&position));
        let [last, first] = self.ends.map(|end| rows.position(end?, level));
        if last.is_some_and(|last| last < window.start) || first.is_some_and(|first| first >= window.end) {
            return self.lift_touched(None, lifted);
        }
        for end in [PREVIOUS, NEXT] {
            while let Some(row) = self.step(None, end).filter(is_outside) {
                self.lift(row, lifted);
            }
        }
    }

    /// A gap begins at the window's start, after the last row that stayed, or at a row that was touched.
    fn fill_gaps(&mut self, mut filling: Filling<'_>, touched: Option<&[Touch]>) {
        let Filling { rows, level, .. } = filling;
        let start = filling.window.start;
        let Some(touched) = touched.filter(|touched| 8 * touched.len() < filling.window.len()) else {
            return self.fill(&mut filling, start, true);
        };
        let end = self.last().and_then(|last| rows.position(last, level)).map(|last| last + 1);
        [start].into_iter().chain(end).for_each(|position| self.fill(&mut filling, position, false));
        for touch in touched {
            if let Some(position) = (!self.contains(touch.row)).then(|| rows.position(touch.row, level)).flatten() {
                self.fill(&mut filling, position, false);
            }
        }
    }

    /// Shows the rows from a position on: to the window's end if `passes_shown`, and else to the first that is shown.
    fn fill(&mut self, Filling { rows, level, window, placed }: &mut Filling<'_>, position: usize, passes_shown: bool) {
        let Some(first) = window.contains(&position).then(|| rows.forest.at(*level, position)).flatten() else {
            return;
        };
        let depth = if rows.is_flattened { rows.ancestors(first).count() } else { self.depth };
        let mut run = Vec::new();
        for (node, depth) in rows.rows_from((first, depth), *level).take(window.end - position) {
            if !self.contains(rows[node].id) {
                run.push((rows[node].id, rows.describe(node, depth)));
                continue;
            }
            self.show_before(Some(rows[node].id), &mut run, placed);
            if !passes_shown {
                return;
            }
        }
        self.show_before(None, &mut run, placed);
    }

    fn show_before(&mut self, next: Option<RowId>, run: &mut Vec<(RowId, ListRow)>, placed: &mut Vec<Placed>) {
        let Some(&(first, _)) = run.first() else { return };
        let (mut after, parent) = (self.step(next, PREVIOUS), Some(self.level).filter(|&level| level != RowId::ROOT));
        *self.step_mut(after, NEXT) = Some(first);
        self.rows.reserve(run.len());
        for (position, &(row, facts)) in run.iter().enumerate() {
            let following = run.get(position + 1).map(|&(row, _)| row).or(next);
            self.rows.insert(row, Shown { neighbours: [after, following], depth: facts.depth as u32 });
            placed.push(Placed { row, parent, after: after.replace(row), facts });
        }
        *self.step_mut(next, PREVIOUS) = after;
        run.clear();
    }

    fn lift(&mut self, row: RowId, lifted: &mut Vec<RowId>) {
        let [previous, next] = self.rows.remove(&row).expect("it is shown").neighbours;
        *self.step_mut(previous, NEXT) = next;
        *self.step_mut(next, PREVIOUS) = previous;
        lifted.push(row);
    }

    fn step(&self, from: Option<RowId>, direction: usize) -> Option<RowId> {
        from.map_or(self.ends, |row| self.rows[&row].neighbours)[direction]
    }

    fn step_mut(&mut self, from: Option<RowId>, direction: usize) -> &mut Option<RowId> {
        &mut from.map_or(&mut self.ends, |row| &mut self.rows.get_mut(&row).expect("it is shown").neighbours)[direction]
    }
}

struct Filling<'a> {
    rows: &'a Arrangement,
    level: Node,
    window: Range<usize>,
    placed: &'a mut Vec<Placed>,
}
