//! One binding's turn in a push: its due nodes a batch at a time, each with its input.

use std::any::TypeId;

use mirrorset_ecs::{Entity, World, prefetch};

use super::output::{Output, Writer};
use crate::collections::{BATCH, PerRow, Row, RowSet, Rows};
use crate::graph::{Input, Links, Scope, Target, note_reached};
use crate::host::{Host, NodeId, Property};
use crate::tree::{Life, Nodes, Record, Table};

/// The due rows, and those of them that a pass has in hand.
pub(super) struct Batches<'a> {
    rest: Rows<'a>,
    rows: [Row; BATCH],
    len: usize,
    pub(super) is_scattered: bool,
}

impl<'a> Batches<'a> {
    #[inline]
    pub(super) fn new(due: &'a RowSet) -> Self {
        Self { rest: due.iter(), rows: [Row::ONLY; _], len: 0, is_scattered: false }
    }

    #[inline]
    fn rows(&self) -> &[Row] {
        &self.rows[..self.len]
    }

    #[inline(never)]
    fn advance(&mut self, table: &Table) {
        self.len = self.rest.next_batch(&mut self.rows);
        self.is_scattered = table.is_scattered(self.rows(), |&row| row);
        if self.is_scattered {
            self.rows().iter().for_each(|&row| prefetch(table.record(row)));
        }
    }
}

pub(crate) struct Pass<'a, H> {
    pub(super) world: &'a World,
    pub(super) batches: Batches<'a>,
    pub(super) links: &'a mut Links,
    pub(super) reached: &'a mut Vec<Target>,
    pub(super) output: Output<'a, H>,
}

impl<H: Host> Pass<'_, H> {
    /// How many rows the plan's table has.
    pub(super) fn rows(&self) -> usize {
        self.output.table().rows()
    }

    /// Visits each due node, with whether it stands still, for a binding that has no input. It takes no batch, and must
    /// come before any.
    #[inline]
    pub(super) fn for_each_node(&mut self, mut visit: impl FnMut(&mut Writer<'_, '_, H>, bool)) {
        let (lookup, part) = (self.output.table().lookup(), self.output.address.part);
        for row in self.batches.rest.clone() {
            if let Some(node) = lookup.node(row, part) {
                visit(&mut self.output.writer(row, node), lookup.record(row).life != Life::Live);
            }
        }
    }

    /// Visits the nodes that are due in an exit or a pause, if their property refers to other nodes. Such a binding stands still
    /// like any other, but must not go on naming a node that is destroyed.
    #[inline]
    pub(super) fn for_each_exiting_referrer<P: Property>(&mut self, mut visit: impl FnMut(&mut Writer<'_, '_, H>)) {
        if TypeId::of::<P::Value>() == TypeId::of::<NodeId>() {
            self.for_each_node(|writer, is_exiting| {
                if is_exiting {
                    visit(writer);
                }
            });
        }
    }

    /// Visits each due node in the order of rows, with its input unless that is missing. `memory` is what the binding
    /// keeps for each row, which is fetched ahead like the input and the node.
    #[inline]
    pub(super) fn for_each<I: Input, M: Default>(
        &mut self,
        memory: &mut PerRow<M>,
        mut visit: impl for<'w> FnMut(&mut Writer<'_, '_, H>, &mut Scope<'w>, &mut PerRow<M>, Option<I::Value<'w>>),
    ) {
        while self.next_batch::<I, M>(memory) {
            self.visit_batch::<I>(|writer, scope, input| visit(writer, scope, memory, input));
        }
    }

    /// Moves on to the next batch, and says whether there is one.
    #[inline]
    pub(super) fn next_batch<I: Input, M: Default>(&mut self, memory: &PerRow<M>) -> bool {
        if self.batches.rest.is_done() {
            return false;
        }
        self.batches.advance(self.output.table());
        if self.batches.is_scattered {
            self.prefetch::<I, M>(memory);
        }
        true
    }

    #[inline(never)]
    fn prefetch<I: Input, M: Default>(&self, memory: &PerRow<M>) {
        let (rows, lookup, columns) = (self.batches.rows(), self.output.table().lookup(), I::columns(self.world));
        // These need no record, and so give those time to arrive.
        rows.iter().for_each(|&row| memory.prefetch(row));
        for &row in rows {
            if let Record { entity: Some(entity), nodes: Nodes::Computed, .. } = *lookup.record(row) {
                self.output.host().prefetch(lookup.computed_root(row).offset(self.output.address.part.0));
                I::prefetch(&columns, entity);
            }
        }
    }

    /// Visits each node of the batch with its input, and notes the links that this follows.
    #[inline(always)]
    pub(super) fn visit_batch<I: Input>(
        &mut self,
        mut visit: impl for<'w> FnMut(&mut Writer<'_, '_, H>, &mut Scope<'w>, Option<I::Value<'w>>),
    ) {
        let Output { tree, ref mut sender, address, ref mut refused } = self.output;
        // A copy of its own, which the loop can keep in registers.
        let mut output = Output { tree, sender, address, refused };
        let (columns, mut scope) = (I::columns(self.world), Scope::new(tree, self.reached));
        let (lookup, part, mut skipped) = (output.table().lookup(), address.part, 0);
        for &row in self.batches.rows() {
            let record = lookup.record(row);
            scope.place = Some(address.position(row).into());
            let (node, entity) = if (record.life, record.nodes) == (Life::Live, Nodes::Computed) {
                (lookup.computed_root(row).offset(part.0), record.entity)
            } else {
                std::hint::cold_path();
                let runs = record.life == Life::Live
                    || address.also_runs_in == Some(record.life)
                        && has_input::<I>(&columns, &mut scope, record.living_entity());
                let Some(node) = lookup.node(row, part).filter(|_| runs) else {
                    skipped += 1;
                    continue;
                };
                (node, record.living_entity())
            };
            let input = scope.read::<I>(&columns, entity);
            visit(&mut output.writer(row, node), &mut scope, input);
            note_reached(self.links, row, scope.reached);
        }
        sender.log.activity.evaluations += self.batches.len - skipped;
    }
}

#[inline(always)]
fn has_input<'w, I: Input>(columns: &I::Columns<'w>, scope: &mut Scope<'w>, entity: Option<Entity>) -> bool {
    let is_there = scope.read::<I>(columns, entity).is_some();
    scope.reached.clear();
    is_there
}
