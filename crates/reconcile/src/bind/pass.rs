//! One binding's turn in a push.

use std::any::{Any, TypeId};
use std::fmt::Debug;

use mirrorset_ecs::{Entity, World};

use super::set::Address;
use crate::collections::{PerRow, Row, Rows};
use crate::graph::{Dependent, Input, Scope, Target, note_reached};
use crate::host::{Host, HostResult, NodeId, Property, PushId, Set};
use crate::plan::Part;
use crate::sender::{Call, Sender};
use crate::tree::{InstanceId, Life, Lookup, Nodes, Tree};

/// A loop over scattered rows spends most of its time waiting for memory, unless it asks for this many rows' at once.
pub(super) const BATCH: usize = 32;

/// So few rows are wanted before a prefetch could answer.
const UNWAITED: usize = 4;

/// With more than one row in this many due, the processor sees the pattern by itself.
const SPARSE: usize = 4;

pub(crate) struct Pass<'a, H> {
    pub(super) world: &'a World,
    pub(super) tree: &'a Tree,
    pub(super) reached: &'a mut Vec<Target>,
    pub(super) watcher: &'a mut Dependent,
    pub(super) sender: &'a mut Sender<H>,
    pub(super) address: &'a Address,
    pub(super) refused: &'a mut Vec<Row>,
}

/// Makes a binding's calls for one node.
pub(super) struct Writer<'a, H> {
    pub(super) row: Row,
    pub(super) node: NodeId,
    tree: &'a Tree,
    sender: &'a mut Sender<H>,
    address: &'a Address,
    refused: &'a mut Vec<Row>,
}

impl<H: Host> Pass<'_, H> {
    /// How many rows the plan's table has.
    pub(super) fn rows(&self) -> usize {
        self.tree[self.address.plan].rows()
    }

    /// Whether the due rows are likely to lie far apart in memory, here and in the world and the host.
    #[inline]
    pub(super) fn is_scattered(&self) -> bool {
        let (due, table) = (self.watcher.due.len(), &self.tree[self.address.plan]);
        due > UNWAITED && (table.has_reused_rows || due * SPARSE < table.rows())
    }

    /// A writer for one of the nodes that have been visited.
    #[inline]
    pub(super) fn writer(&mut self, row: Row, node: NodeId) -> Writer<'_, H> {
        Writer { row, node, tree: self.tree, sender: self.sender, address: self.address, refused: self.refused }
    }

    /// Visits each due node, with whether it stands still, for a binding that has no input.
    #[inline]
    pub(super) fn for_each_node(&mut self, mut visit: impl FnMut(&mut Writer<'_, H>, bool)) {
        let Self { tree, watcher, sender, address, refused, .. } = self;
        let (lookup, part) = (tree[address.plan].lookup(), address.part);
        for row in watcher.due.iter() {
            if let Some(node) = lookup.node(row, part) {
                visit(&mut Writer { row, node, tree, sender, address, refused }, lookup.record(row).life != Life::Live);
            }
        }
    }

    /// Visits the nodes that are due in an exit or a pause, if their property refers to other nodes. Such a binding stands still
    /// like any other, but must not go on naming a node that is destroyed.
    #[inline]
    pub(super) fn for_each_exiting_referrer<P: Property>(&mut self, mut visit: impl FnMut(&mut Writer<'_, H>)) {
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
    #[inline(always)]
    pub(super) fn for_each<I: Input, M: Default>(
        &mut self,
        memory: &mut PerRow<M>,
        mut visit: impl for<'w> FnMut(&mut Writer<'_, H>, &mut Scope<'w>, &mut PerRow<M>, Option<I::Value<'w>>),
    ) {
        let mut until_prefetch = if self.is_scattered() { 0 } else { usize::MAX };
        let (world, tree, address) = (self.world, self.tree, self.address);
        let (Dependent { due, links, .. }, sender, refused) =
            (&mut *self.watcher, &mut *self.sender, &mut *self.refused);
        let (columns, mut scope) = (I::columns(world), Scope::new(tree, self.reached));
        let Address { plan, part, also_runs_in, .. } = *address;
        let (lookup, mut ahead, mut skipped) = (tree[plan].lookup(), due.iter(), 0);
        for row in due.iter() {
            if until_prefetch == 0 {
                prefetch::<H, I, M>(&mut ahead, (lookup, part), &columns, memory, &sender.host);
                until_prefetch = BATCH;
            }
            until_prefetch -= 1;
            let record = lookup.record(row);
            scope.place = Some(InstanceId { plan, row }.at(part).into());
            let (node, entity) = if (record.life, record.nodes) == (Life::Live, Nodes::Computed) {
                (lookup.computed_root(row).offset(part.0), record.entity)
            } else {
                std::hint::cold_path();
                let runs = record.life == Life::Live
                    || also_runs_in == Some(record.life)
                        && has_input::<I>(&columns, &mut scope, record.living_entity());
                let Some(node) = lookup.node(row, part).filter(|_| runs) else {
                    skipped += 1;
                    continue;
                };
                (node, record.living_entity())
            };
            let input = scope.read::<I>(&columns, entity);
            visit(&mut Writer { row, node, tree, sender, address, refused }, &mut scope, memory, input);
            note_reached(links, row, scope.reached);
        }
        sender.log.activity.evaluations += due.len() - skipped;
    }
}

#[inline(always)]
fn has_input<'w, I: Input>(columns: &I::Columns<'w>, scope: &mut Scope<'w>, entity: Option<Entity>) -> bool {
    let is_there = scope.read::<I>(columns, entity).is_some();
    scope.reached.clear();
    is_there
}

/// Starts to fetch all that the next batch of rows will need.
#[inline(never)]
fn prefetch<H: Host, I: Input, M: Default>(
    rest: &mut Rows<'_>,
    (lookup, part): (Lookup<'_>, Part),
    columns: &I::Columns<'_>,
    memory: &PerRow<M>,
    host: &H,
) {
    let mut rows = rest.clone();
    for _ in 0..BATCH {
        let Some(row) = rows.next() else { break };
        let record = lookup.record(row);
        if let (Some(entity), Nodes::Computed) = (record.entity, record.nodes) {
            I::prefetch(columns, entity);
            memory.prefetch(row);
            host.prefetch(lookup.computed_root(row).offset(part.0));
        }
    }
    *rest = rows;
}

impl<H: Host> Writer<'_, H> {
    #[inline]
    pub(super) fn host(&self) -> &H {
        &self.sender.host
    }

    /// A writer for another node of the same binding.
    #[inline]
    pub(super) fn moved_to(&mut self, row: Row, node: NodeId) -> Writer<'_, H> {
        Writer { row, node, tree: self.tree, sender: self.sender, address: self.address, refused: self.refused }
    }

    /// Whether a value names a node that is about to be destroyed.
    pub(super) fn dangles(&self, value: &dyn Any) -> bool {
        value.downcast_ref().is_some_and(|&node| self.tree.locate(node).is_none())
    }

    /// The push in progress, once something has been sent in it.
    pub(super) fn push(&self) -> PushId {
        self.sender.push
    }

    /// Makes one call about this node, and says whether it worked. If not, the row stays due.
    #[inline(always)]
    pub(super) fn send(
        &mut self,
        name: &'static str,
        key: &dyn Debug,
        make: impl FnOnce(&mut H, NodeId) -> HostResult,
    ) -> bool {
        let (address, row, node) = (self.address, self.row, self.node);
        let at = InstanceId { plan: address.plan, row }.at(address.part);
        let call = Call { name, at, binding: Some((address.watcher, key)) };
        let is_sent = self.sender.send(self.tree, call, |host| make(host, node));
        if !is_sent {
            self.refused.push(row);
        }
        is_sent
    }

    /// Sets a property, or clears it for `None`.
    #[inline(always)]
    pub(super) fn write<P: Property>(&mut self, key: &P, value: Option<&P::Value>) -> bool
    where
        H: Set<P>,
    {
        match value {
            Some(value) => {
                self.sender.note_value(value);
                self.send("set", key, |host, node| host.set(node, key, value))
            }
            None => self.send("clear", key, |host, node| host.clear(node, key)),
        }
    }
}
