//! Asking a list what it holds.

use std::any::Any;
use std::fmt;
use std::iter::successors;
use std::ops::Range;
use std::rc::Rc;

use mirrorset_ecs::Entity;

use super::arrangement::Arrangement;
use super::forest::{Node, Side};
use super::keys::Rank;
use super::{Group, List, ListExtent, ListRow, RowId};
use crate::graph::Filter;

/// A [`List`] as it is now.
///
/// Positions count the rows of a [flattened](List::flatten) list, and otherwise those of one level. Finding one costs
/// O(log n) for each level above it.
#[derive(Clone)]
pub struct Rows<'a> {
    pub(super) list: &'a List,
    pub(super) arrangement: &'a Arrangement,
    pub(super) window: Range<usize>,
}

/// Why a list does not show an entity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Absence {
    /// It does not match the list's query, or is not in its owner's set.
    NotACandidate,
    /// It fails this call of [`List::filter`], counted from 0.
    FailsTest(usize),
    /// Neither it nor anything below it matches the [search](List::search).
    NotFound,
    /// It lacks the input that gives its [group](List::group_by).
    NoGroup,
    /// This ancestor fails a test.
    AncestorFailsTest(Entity),
    /// This ancestor is closed. It is the topmost that is.
    AncestorClosed(Entity),
    /// It, or the row that it is nested in, is at this position, which is outside the window.
    OutsideWindow(usize),
}

impl<'a> Rows<'a> {
    /// How many rows there are, inside the window or not.
    pub fn len(&self) -> usize {
        self.arrangement.forest.len(Node::ROOT)
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The length, and the positions that the window shows.
    pub fn extent(&self) -> ListExtent {
        let (len, end) = (self.len(), self.window.end.min(self.len()));
        ListExtent { len, window: self.window.start.min(end)..end }
    }

    /// The row at a position.
    pub fn get(&self, position: usize) -> Option<RowId> {
        Some(self.arrangement[self.arrangement.forest.at(Node::ROOT, position)?].id)
    }

    /// A row's position, whatever the window.
    pub fn position(&self, row: impl Into<RowId>) -> Option<usize> {
        let node = self.listed(row.into())?;
        self.arrangement.forest.position(node, self.arrangement.level(node)?)
    }

    /// The rows inside the window.
    pub fn iter(&self) -> impl Iterator<Item = RowId> + use<'a> {
        let (rows, first) = (self.arrangement, self.arrangement.forest.at(Node::ROOT, self.window.start));
        let all =
            first.into_iter().flat_map(move |first| rows.rows_from((first, rows.ancestors(first).count()), Node::ROOT));
        all.take(self.window.len()).map(move |(node, _)| rows[node].id)
    }

    /// The children of a row in a tree, or the members of a group, whether or not it is open.
    pub fn children<R: Into<RowId>>(&self, row: R) -> impl Iterator<Item = RowId> + use<'a, R> {
        let rows = self.arrangement;
        let first = self.listed(row.into()).and_then(|parent| rows.forest.first_child(parent));
        successors(first, move |&child| rows.forest.sibling(child, Side::After)).map(move |child| rows[child].id)
    }

    /// The row that one is a child or member of.
    pub fn parent(&self, row: impl Into<RowId>) -> Option<RowId> {
        Some(self.arrangement[self.arrangement.ancestors(self.listed(row.into())?).next()?].id)
    }

    /// How a row stands in its tree or group.
    pub fn row(&self, row: impl Into<RowId>) -> Option<ListRow> {
        let node = self.listed(row.into())?;
        Some(self.arrangement.describe(node, self.arrangement.ancestors(node).count()))
    }

    /// A header's key and summary, if they have these types.
    pub fn group<K: Clone + 'static, T: Clone + 'static>(&self, header: RowId) -> Option<Group<K, T>> {
        self.header(header)?.downcast_ref().cloned()
    }

    /// Why the list does not show an entity, or `None` if it does.
    pub fn absence(&self, entity: Entity) -> Option<Absence> {
        let rows = self.arrangement;
        let Some(node) = self.listed(entity.into()) else { return Some(self.why_unlisted(entity)) };
        let topmost =
            |is_it: &dyn Fn(Node) -> bool| rows[rows.ancestors(node).filter(|&it| is_it(it)).last()?].id.entity();
        let unlisted =
            topmost(&|above| !rows[above].is_kept && rows[above].is_candidate).map(Absence::AncestorFailsTest);
        unlisted.or_else(|| topmost(&|above| !rows.is_open(above)).map(Absence::AncestorClosed)).or_else(|| {
            let windowed = rows.ancestors(node).last().filter(|_| !rows.is_flattened).unwrap_or(node);
            let position = rows.forest.position(windowed, Node::ROOT)?;
            (!self.window.contains(&position)).then_some(Absence::OutsideWindow(position))
        })
    }

    /// A header's [`Group`], which is another only when it has changed.
    #[doc(hidden)]
    pub fn header(&self, header: RowId) -> Option<Rc<dyn Any>> {
        let node = self.listed(header).filter(|_| header.entity().is_none())?;
        Some(self.arrangement.grouping.as_ref()?.header(node))
    }

    #[doc(hidden)]
    pub fn query(&self) -> Option<Filter> {
        self.list.query
    }

    #[doc(hidden)]
    pub fn rank(&self, entity: Entity) -> Option<Rank> {
        let node = self.listed(entity.into())?;
        Some(Rank { keys: self.arrangement.keys.iter().map(|key| key.copy(node)).collect(), entity })
    }

    fn listed(&self, row: RowId) -> Option<Node> {
        self.arrangement.node(row).filter(|&node| self.arrangement[node].is_listed)
    }

    fn why_unlisted(&self, entity: Entity) -> Absence {
        let rows = self.arrangement;
        let Some(entry) = rows.node(entity.into()).map(|node| rows[node]).filter(|entry| entry.is_candidate) else {
            return Absence::NotACandidate;
        };
        // A list of a set has its query as a test before the user's.
        match entry.failed_test.map(|test| usize::from(test).checked_sub(usize::from(self.list.query.is_none()))) {
            Some(test) => test.map_or(Absence::NotACandidate, Absence::FailsTest),
            None if rows.is_searching && !entry.is_match => Absence::NotFound,
            None => Absence::NoGroup,
        }
    }
}

impl fmt::Debug for Rows<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

impl fmt::Display for Absence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotACandidate => f.write_str("it is not among the entities that the list chooses from"),
            Self::FailsTest(test) => write!(f, "it fails test {}", test + 1),
            Self::NotFound => f.write_str("it does not match the search"),
            Self::NoGroup => f.write_str("it lacks the input that gives its group"),
            Self::AncestorFailsTest(ancestor) => write!(f, "its ancestor {ancestor} fails a test"),
            Self::AncestorClosed(ancestor) => write!(f, "its ancestor {ancestor} is closed"),
            Self::OutsideWindow(position) => write!(f, "position {position} is outside the window"),
        }
    }
}
