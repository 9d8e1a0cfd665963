//! Children that a live list gives.

use mirrorset_live::{Aggregate, Grouped, List};

use super::{Child, ListChild, Template};
use crate::host::Host;
use crate::pull::{Context, Moment};
use crate::select;

/// Live lists.
impl<H: Host> Template<H> {
    /// A child for each row of a [`List`]. Each showing of this node owns a list of its own, and gives it its parameters.
    ///
    /// `row` reads the row's entity, and can read [`ListRow`](mirrorset_live::ListRow),
    /// [`RowPosition`](mirrorset_live::RowPosition) and [`Owner`](crate::Owner). Any node around the list, or in it, can
    /// read its [`ListExtent`](mirrorset_live::ListExtent). The row that has the focus stays while it is outside the window.
    ///
    /// In a tree that is not flattened, the rows below a row go at its [`subrows`](Template::subrows), and one that moves to
    /// another parent gets new nodes. Of a list in groups, this shows only the headers.
    ///
    /// ```
    /// use mirrorset_ecs::{ChildOf, With};
    /// use mirrorset_live::{List, ListRow};
    /// use mirrorset_reconcile::mock::MockHost;
    /// use mirrorset_reconcile::{Prop, Template};
    ///
    /// struct Name(String);
    ///
    /// let files = List::tree::<ChildOf, With<Name>>().sort(|name: &Name| name.0.clone()).flatten();
    /// let row = Template::new("row")
    ///     .bind(Prop::new("text"), |name: &Name| name.0.clone())
    ///     .bind_fn(Prop::<usize>::new("indent"), |row: ListRow| row.depth);
    /// let tree: Template<MockHost> = Template::new("tree").each(files, row);
    /// ```
    pub fn each(self, list: impl Into<List>, row: Self) -> Self {
        let list = list.into();
        match list.header_type() {
            Some(_) => self.with_list(list.showing_levels(false), None, Some(row)),
            None => self.with_list(list.showing_levels(true), Some(row), None),
        }
    }

    /// As [`Template::each`], with a `header` for each group, which reads it as [`Group`](mirrorset_live::Group). The members
    /// follow their header if the list is flattened, and otherwise go at its [`subrows`](Template::subrows).
    pub fn each_grouped<K: Ord + Clone + 'static, A: Aggregate>(
        self,
        list: Grouped<K, A>,
        header: Self,
        row: Self,
    ) -> Self {
        self.with_list(List::from(list).showing_levels(true), Some(row), Some(header))
    }

    /// Where the rows that are nested in this row or header go. It cannot be in a branch. Without it, they come after the
    /// children of the row's root.
    pub fn subrows(self) -> Self {
        self.with_child(Child::Subrows)
    }

    /// Keeps the same rows in the window of this node's list while others come and go above them, unless it is at the very
    /// top. At the next pull `moved` is given the window's new start, to store where the list reads it.
    pub fn anchored(self, moved: impl Fn(&mut Context<'_>, usize) + 'static) -> Self {
        self.with_hook(Moment::Shift, moved)
    }

    fn with_list(self, list: List, entities: Option<Self>, headers: Option<Self>) -> Self {
        self.with_child(Child::List(Box::new(ListChild { list, entities, headers, start: select::each })))
    }
}
