//! The instances of one plan.

use std::any::Any;
use std::num::NonZeroU32;

use mirrorset_ecs::Entity;

use super::ids::{NodeIds, PAGE_ROWS};
use super::index::EntityIndex;
use super::nodes::PartState;
use super::sites::{Ends, Links};
use super::{Flag, Nodes, Placement, Record};
use crate::collections::{PerRow, Row, RowSet};
use crate::host::NodeId;
use crate::plan::{Part, Plan, PlanId};

/// A row whose generation has passed this is not used again, which leaves as many for the instance that it has.
const LAST_REUSED_GENERATION: u32 = u32::MAX / 2;

/// A table this small is not worth trimming.
const TRIMMED_FROM: usize = 1024;

pub(super) struct Page {
    pub(super) base: u32,
    /// What its rows start from, so that no id returns after they have been trimmed.
    generation: NonZeroU32,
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
    /// Rows that have lost all their nodes in this push, so that their bindings must start afresh.
    pub(crate) cleared: Vec<Row>,
    /// Rows that have been unmounted and are not yet free, so that lists of instances stay valid through a push.
    pub(crate) unmounted: Vec<Row>,
    free: RowSet,
    /// No free row is below this one.
    lowest_free: Row,

    // Side tables, each empty unless the plan needs it.
    pub(super) links: PerRow<Links>,
    /// By row, then site.
    pub(super) sites: Vec<Ends>,
    /// The row of the instance that owns each.
    pub(super) owners: PerRow<u32>,
    pub(crate) items: PerRow<Option<Box<dyn Any>>>,
    pub(super) listed: PerRow<Box<[PartState]>>,
    /// By part, the rows that have a kind for it, where that comes from data.
    pub(super) with_kind: Vec<RowSet>,
}

impl Table {
    pub(super) fn new(plan: Plan) -> Self {
        let (records, pages, index, mounted, with_nodes, fresh, cleared, unmounted, free) = Default::default();
        let (links, sites, owners, items, listed, with_kind) = Default::default();
        Self {
            plan,
            records,
            pages,
            index,
            mounted,
            with_nodes,
            fresh,
            cleared,
            unmounted,
            free,
            lowest_free: Row(0),
            links,
            sites,
            owners,
            items,
            listed,
            with_kind,
        }
    }

    pub(super) fn for_host(plan: Plan) -> Self {
        let mut record = Record::new(None, NodeId::HOST.generation());
        (record.nodes, record.placement) = (Nodes::Computed, Placement::Placed);
        record.set(Flag::Visible, true);
        let page = Page { base: NodeId::HOST.index(), generation: record.generation };
        Self { records: vec![record], pages: vec![page], ..Self::new(plan) }
    }

    /// How many rows there are, free ones included.
    #[inline]
    pub(crate) fn rows(&self) -> usize {
        self.records.len()
    }

    #[inline]
    pub(crate) fn record(&self, row: Row) -> &Record {
        &self.records[row.index()]
    }

    #[inline(always)]
    pub(crate) fn node(&self, row: Row, part: Part) -> Option<NodeId> {
        match self.record(row).nodes {
            Nodes::Computed => Some(self.computed_id(row, part)),
            Nodes::None => None,
            Nodes::Listed => self.listed.get(row)?[part.index()].node,
        }
    }

    #[inline(always)]
    pub(super) fn computed_id(&self, row: Row, part: Part) -> NodeId {
        let base = self.pages[(row.0 / PAGE_ROWS) as usize].base;
        NodeId::from_parts(base + row.0 % PAGE_ROWS * self.plan.width() + part.0, self.record(row).generation)
    }

    /// Makes room for this many more instances.
    pub(crate) fn reserve(&mut self, count: usize) {
        let new = count.saturating_sub(self.free.len());
        self.records.reserve(new);
        self.sites.reserve(new * self.plan.sites.len());
        if !self.plan.is_unlinked {
            self.links.reserve_for(self.rows() + new);
        }
    }

    /// Takes the lowest free row, which keeps the table compact and new instances in order.
    #[inline(always)]
    pub(super) fn occupy(&mut self, id: PlanId, entity: Option<Entity>, ids: &mut NodeIds) -> Row {
        if !self.free.is_empty() {
            return self.reoccupy(entity);
        }
        let row = Row(self.records.len() as u32);
        let page = row.0 / PAGE_ROWS;
        if page as usize == self.pages.len() {
            self.pages.push(Page { base: ids.add_page(id, page, self.plan.width()), generation: NonZeroU32::MIN });
        }
        self.records.push(Record::new(entity, self.pages[page as usize].generation));
        if !self.plan.sites.is_empty() {
            self.sites.resize(self.records.len() * self.plan.sites.len(), Ends::default());
        }
        row
    }

    #[inline]
    fn reoccupy(&mut self, entity: Option<Entity>) -> Row {
        let row = self.free.first_from(self.lowest_free).expect("there is a free row");
        self.free.remove(row);
        self.lowest_free = row;
        self.records[row.index()] = Record::new(entity, self.record(row).generation);
        row
    }

    /// Frees the unmounted rows whose nodes have all been destroyed.
    pub(super) fn free_unmounted(&mut self) {
        self.unmounted.retain(|&row| {
            let record = &self.records[row.index()];
            self.items.reset(row);
            if !record.is(Flag::Retiring) && record.generation.get() <= LAST_REUSED_GENERATION {
                self.free.insert(row);
                self.lowest_free = self.lowest_free.min(row);
            }
            record.is(Flag::Retiring)
        });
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
        for (row, record) in (rows as u32..).zip(self.records.drain(rows..)) {
            let page = &mut self.pages[(row / PAGE_ROWS) as usize];
            page.generation = page.generation.max(record.generation);
            self.free.remove(Row(row));
        }
        self.records.shrink_to_fit();
        self.sites.truncate(rows * self.plan.sites.len());
        self.sites.shrink_to_fit();
        self.links.trim(rows);
        self.owners.trim(rows);
        self.items.trim(rows);
        self.listed.trim(rows);
        self.index = EntityIndex::default();
        for row in self.mounted.iter().filter(|row| !self.records[row.index()].is(Flag::Orphaned)) {
            self.index.insert(Row::of(self.records[row.index()].entity), row);
        }
        Some(rows)
    }
}
