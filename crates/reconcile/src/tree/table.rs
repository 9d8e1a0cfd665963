//! The instances of one plan.

use std::any::Any;
use std::num::NonZeroU32;

use mirrorset_ecs::Entity;

use super::ids::{NodeIds, PAGE_ROWS};
use super::index::EntityIndex;
use super::nodes::PartState;
use super::sites::{Ends, Links};
use super::state::StateColumn;
use super::{Flag, InstanceId, Life, Nodes, Placement, Record, Retired, SiteId};
use crate::collections::{PerRow, Row, RowSet};
use crate::host::NodeId;
use crate::plan::{Part, PartPlan, Plan, PlanId};

/// A row whose generation has passed this is not used again, which leaves as many for the instance that it has.
pub(super) const LAST_REUSED_GENERATION: u32 = u32::MAX / 2;

/// A table this small is not worth trimming.
const TRIMMED_FROM: usize = 1024;

/// So few rows are wanted before a prefetch could answer.
const UNWAITED: usize = 4;

/// With more than one row in this many wanted, the processor sees the pattern by itself.
const SPARSE: usize = 4;

pub(super) struct Page {
    pub(super) base: u32,
    /// What its rows start at, so that no id returns after they have been trimmed.
    pub(super) generation: NonZeroU32,
}

pub(crate) struct Table {
    pub(crate) plan: Plan,
    pub(super) records: Vec<Record>,
    pub(super) pages: Vec<Page>,
    /// Holds the mounted instances that are not orphaned.
    pub(crate) index: EntityIndex,
    pub(crate) mounted: RowSet,
    pub(crate) with_nodes: RowSet,
    /// Rows for which everything is due in this push: they are new, or have new nodes, another item or another life.
    pub(crate) fresh: RowSet,
    /// Fresh rows that the shapes have seen, while those run.
    shaped: RowSet,
    /// Rows that have just been [mounted together](super::Tree::mount_all), and are neither linked nor queued.
    pub(crate) arrivals: RowSet,
    /// Rows that have lost all their nodes in this push, so that their bindings must start afresh.
    pub(crate) cleared: RowSet,
    /// Rows that have been unmounted and are not yet free, so that lists of instances stay valid through a push.
    pub(crate) unmounted: RowSet,
    /// Whether rows have been freed and taken again, so that their order is no longer that of the world's or the host's.
    has_reused_rows: bool,
    free: RowSet,
    /// No free row is below this one.
    lowest_free: Row,

    // Side tables, each empty unless the plan needs it.
    pub(super) links: PerRow<Links>,
    /// By row, then site.
    pub(super) sites: Vec<Ends>,
    /// The site that owns each.
    pub(super) owners: PerRow<Option<SiteId>>,
    pub(super) states: Vec<StateColumn>,
    pub(crate) items: PerRow<Option<Box<dyn Any>>>,
    pub(super) listed: PerRow<Box<[PartState]>>,
    /// By part, the rows that have a kind for it, where that comes from data.
    pub(super) with_kind: Vec<RowSet>,
}

/// What it takes to find a table's nodes, in a form that a loop can keep in registers.
#[derive(Clone, Copy)]
pub(crate) struct Lookup<'a> {
    records: &'a [Record],
    pages: &'a [Page],
    width: u32,
    listed: &'a PerRow<Box<[PartState]>>,
}

impl<'a> Lookup<'a> {
    #[inline]
    pub(crate) fn record(self, row: Row) -> &'a Record {
        &self.records[row.index()]
    }

    #[inline]
    pub(crate) fn node(self, row: Row, part: Part) -> Option<NodeId> {
        let nodes = self.record(row).nodes;
        if nodes == Nodes::Computed {
            return Some(self.computed_root(row).offset(part.0));
        }
        std::hint::cold_path();
        self.listed.get(row).filter(|_| nodes == Nodes::Listed)?[part.index()].node
    }

    /// The computed id of a row's root, whether or not it has been issued.
    #[inline]
    pub(crate) fn computed_root(self, row: Row) -> NodeId {
        computed_root(self.pages, self.width, row, self.record(row))
    }
}

#[inline]
fn computed_root(pages: &[Page], width: u32, row: Row, record: &Record) -> NodeId {
    NodeId::from_parts(pages[(row.0 / PAGE_ROWS) as usize].base + row.0 % PAGE_ROWS * width, record.generation)
}

impl Table {
    pub(super) fn new(plan: Plan) -> Self {
        let (records, pages, index, mounted, with_nodes, fresh, arrivals, cleared, unmounted, free) =
            Default::default();
        let (shaped, links, sites, owners, states, items, listed, with_kind) = Default::default();
        Self {
            plan,
            records,
            pages,
            index,
            mounted,
            with_nodes,
            fresh,
            shaped,
            arrivals,
            cleared,
            unmounted,
            free,
            has_reused_rows: false,
            lowest_free: Row(0),
            links,
            sites,
            owners,
            states,
            items,
            listed,
            with_kind,
        }
    }

    pub(super) fn for_host(plan: Plan) -> Self {
        let mut record = Record::new(None, NodeId::HOST.generation(), true);
        (record.nodes, record.placement) = (Nodes::Computed, Placement::Placed);
        let page = Page { base: NodeId::HOST.index(), generation: record.generation };
        Self { records: vec![record], pages: vec![page], ..Self::new(plan) }
    }

    /// How many rows there are, free ones included.
    #[inline]
    pub(crate) fn rows(&self) -> usize {
        self.records.len()
    }

    /// Whether some rows are likely to lie far apart in memory, here or in the world and the host, and so worth prefetching.
    #[inline]
    pub(crate) fn is_scattered<T>(&self, items: &[T], row_of: impl Fn(&T) -> Row) -> bool {
        let [first, .., last] = items else { return false };
        let spread = row_of(first).index().abs_diff(row_of(last).index());
        items.len() > UNWAITED && (self.has_reused_rows || spread > items.len() * SPARSE)
    }

    /// Whether this many rows from anywhere in the table are few enough to lie far apart, and enough to prefetch.
    #[inline]
    pub(crate) fn is_sparse(&self, count: usize) -> bool {
        count > UNWAITED && count * SPARSE < self.rows()
    }

    /// Whether any part's kind comes from data.
    #[inline]
    pub(crate) fn has_bound_kinds(&self) -> bool {
        !self.with_kind.is_empty()
    }

    #[inline]
    pub(crate) fn record(&self, row: Row) -> &Record {
        &self.records[row.index()]
    }

    #[inline]
    pub(crate) fn node(&self, row: Row, part: Part) -> Option<NodeId> {
        self.lookup().node(row, part)
    }

    #[inline]
    pub(crate) fn lookup(&self) -> Lookup<'_> {
        Lookup { records: &self.records, pages: &self.pages, width: self.plan.width(), listed: &self.listed }
    }

    #[inline]
    pub(super) fn note_no_nodes(&mut self, row: Row) {
        let record = &mut self.records[row.index()];
        record.nodes = Nodes::None;
        record.set(Flag::Unassembled, false);
        self.with_nodes.remove(row);
    }

    /// Leaves as fresh only the rows that become so from now on, until [`Table::restore_fresh`].
    pub(crate) fn set_fresh_aside(&mut self) {
        self.shaped.insert_all(&self.fresh);
        self.fresh.clear();
    }

    #[inline]
    pub(crate) fn restore_fresh(&mut self) {
        self.fresh.insert_all(&self.shaped);
        self.shaped.clear();
    }

    /// Makes room for this many more instances.
    pub(super) fn reserve(&mut self, count: usize) {
        let new = count.saturating_sub(self.free.len());
        self.records.reserve(new);
        self.sites.reserve(new * self.plan.sites.len());
        if !self.plan.is_unlinked {
            self.links.reserve_for(self.rows() + new);
        }
    }

    /// Takes the lowest free row, which keeps the table compact and new instances in order. Its computed ids are new.
    #[inline]
    pub(super) fn occupy(&mut self, id: PlanId, entity: Option<Entity>, ids: &mut NodeIds) -> Row {
        let row = self.take_free().unwrap_or(Row(self.records.len() as u32));
        // Nothing can hide what stands in the host's root.
        let is_visible = self.plan.is_unlinked;
        if let Some(record) = self.records.get_mut(row.index()) {
            *record = Record::new(entity, record.generation.saturating_add(1), is_visible);
        } else {
            let generation = match self.pages.get((row.0 / PAGE_ROWS) as usize) {
                Some(page) => page.generation,
                None => self.add_page(id, ids).generation,
            };
            self.records.push(Record::new(entity, generation, is_visible));
        }
        debug_assert!(self.plan.repeats || self.index.first(Row::of(entity)).is_none(), "it is mounted already");
        self.index.insert(Row::of(entity), row);
        row
    }

    /// Occupies a row for each entity, and adds it to the arrivals.
    #[inline]
    pub(super) fn occupy_all(
        &mut self,
        id: PlanId,
        mut entities: impl Iterator<Item = Option<Entity>>,
        ids: &mut NodeIds,
    ) {
        while !self.free.is_empty()
            && let Some(entity) = entities.next()
        {
            let row = self.occupy(id, entity, ids);
            self.arrivals.insert(row);
        }
        // New rows are written a column at a time.
        let (first, is_visible) = (self.rows(), self.plan.is_unlinked);
        self.records.extend(entities.map(|entity| Record::new(entity, NonZeroU32::MIN, is_visible)));
        while self.pages.len() * (PAGE_ROWS as usize) < self.rows() {
            self.add_page(id, ids);
        }
        for (row, record) in (first as u32..).zip(&mut self.records[first..]) {
            record.generation = self.pages[(row / PAGE_ROWS) as usize].generation;
            self.index.insert(Row::of(record.entity), Row(row));
        }
        self.arrivals.insert_range(first..self.records.len());
    }

    /// Visits each arrival with the plan's parts and its root's computed id, until that fails.
    #[inline(always)]
    pub(crate) fn try_each_arrival<E>(
        &mut self,
        mut visit: impl FnMut(&[PartPlan], NodeId, &mut Record) -> Result<(), E>,
    ) -> Result<(), E> {
        let (parts, pages, records) = (&self.plan.parts[..], &self.pages[..], &mut self.records[..]);
        for row in self.arrivals.iter() {
            let record = &mut records[row.index()];
            visit(parts, computed_root(pages, parts.len() as u32, row, record), record)?;
        }
        Ok(())
    }

    /// Does all that unmounting takes for instances that concern no others, if they are placed under computed ids. Takes
    /// any that are not out of `rows`, and returns them.
    pub(super) fn vacate(&mut self, id: PlanId, rows: &mut RowSet, retired: &mut Vec<Retired>) -> Vec<Row> {
        let (mut others, count) = (Vec::new(), self.plan.width());
        retired.reserve(rows.len());
        for row in rows.iter() {
            let (node, record) = (self.lookup().computed_root(row), &mut self.records[row.index()]);
            if (record.nodes, record.placement) != (Nodes::Computed, Placement::Placed) {
                others.push(row);
                continue;
            }
            (record.life, record.nodes, record.placement) = (Life::Unmounted, Nodes::None, Placement::Pending);
            record.set(Flag::Retiring, true);
            self.index.remove(Row::of(record.entity), row);
            retired.push(Retired {
                top: InstanceId { plan: id, row }.root(),
                node,
                count,
                host_parent: Some(NodeId::HOST),
            });
        }
        others.iter().for_each(|&row| rows.remove(row));
        self.mounted.remove_all(rows);
        self.with_nodes.remove_all(rows);
        self.unmounted.insert_all(rows);
        self.cleared.insert_all(rows);
        others
    }

    /// Comes after rows have been occupied.
    #[inline]
    pub(super) fn grow_sites(&mut self) {
        if !self.plan.sites.is_empty() {
            self.sites.resize(self.records.len() * self.plan.sites.len(), Ends::default());
        }
    }

    #[inline]
    fn take_free(&mut self) -> Option<Row> {
        while !self.free.is_empty() {
            let row = self.free.first_from(self.lowest_free)?;
            self.free.remove(row);
            (self.lowest_free, self.has_reused_rows) = (row, true);
            if self.record(row).generation.get() <= LAST_REUSED_GENERATION {
                return Some(row);
            }
        }
        None
    }

    #[inline(never)]
    fn add_page(&mut self, id: PlanId, ids: &mut NodeIds) -> &Page {
        self.pages.push_mut(ids.add_page(id, self.pages.len() as u32, self.plan.width()))
    }

    /// Frees the unmounted rows, but for those that have nodes left, if `has_retired` says that any may.
    pub(super) fn free_unmounted(&mut self, has_retired: bool) {
        self.items.reset_each(&self.unmounted);
        self.states.iter_mut().for_each(|column| column.values.reset_each(&self.unmounted));
        self.free.insert_all(&self.unmounted);
        self.lowest_free = self.unmounted.iter().next().map_or(self.lowest_free, |first| first.min(self.lowest_free));
        let is_retiring = |row: &Row| self.record(*row).is(Flag::Retiring);
        let kept = if has_retired { self.unmounted.iter().filter(is_retiring).collect() } else { Vec::new() };
        self.unmounted.clear();
        self.unmounted.extend(kept);
        self.free.remove_all(&self.unmounted);
    }

    /// Gives up the free rows at the end if they are most of the table, and then returns how many rows are left.
    pub(super) fn trim(&mut self) -> Option<usize> {
        if self.rows() < TRIMMED_FROM || self.free.len() < self.rows() / 2 {
            return None;
        }
        let rows = self.free.last_absent_below(self.rows()).map_or(0, |last| last.index() + 1);
        if rows > self.rows() / 4 {
            return None;
        }
        self.advance_pages(rows / PAGE_ROWS as usize);
        self.records.truncate(rows);
        let kept: Vec<_> = self.free.iter().take_while(|row| row.index() < rows).collect();
        self.free = RowSet::default();
        self.free.extend(kept);
        self.records.shrink_to_fit();
        self.sites.truncate(rows * self.plan.sites.len());
        self.sites.shrink_to_fit();
        self.links.trim(rows);
        self.owners.trim(rows);
        self.items.trim(rows);
        self.states.iter_mut().for_each(|column| column.values.trim(rows));
        self.listed.trim(rows);
        self.index = EntityIndex::default();
        for row in self.mounted.iter().filter(|row| !self.records[row.index()].is(Flag::Orphaned)) {
            self.index.insert(Row::of(self.records[row.index()].entity), row);
        }
        Some(rows)
    }

    /// Gives back the ids of a table that has no nodes.
    pub(super) fn free_pages(mut self, ids: &mut NodeIds) {
        self.advance_pages(0);
        self.pages.into_iter().for_each(|page| ids.free_page(page, self.plan.width()));
    }

    /// Has the pages from the `first` on start beyond every generation that their rows have had.
    fn advance_pages(&mut self, first: usize) {
        for (page, records) in self.pages.iter_mut().zip(self.records.chunks(PAGE_ROWS as usize)).skip(first) {
            page.generation = records.iter().map(|it| it.generation.saturating_add(1)).fold(page.generation, Ord::max);
        }
    }
}
