//! One binding's turn in a push.

use std::any::{Any, TypeId};
use std::fmt::Debug;

use mirrorset_ecs::{Entity, World};

use super::set::Address;
use crate::collections::{PerRow, Row};
use crate::graph::{Counts, Dependent, Input, Scope, Target, note_reached};
use crate::host::{Host, HostResult, NodeId, Property, PushId, Set};
use crate::sender::{Call, Sender};
use crate::tree::{InstanceId, Life, Table, Tree};

/// A loop over scattered rows spends most of its time waiting for memory, unless it asks for this many rows' at once.
const BATCH: usize = 32;

/// So few rows are wanted before a prefetch could answer.
const UNWAITED: usize = 4;

pub(crate) struct Pass<'a, H> {
    pub(super) world: &'a World,
    pub(super) tree: &'a Tree,
    pub(super) counts: &'a Counts,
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

/// A due row that has a node.
#[derive(Clone, Copy)]
struct Visit {
    entity: Option<Entity>,
    node: NodeId,
    row: Row,
    is_exiting: bool,
}

impl Visit {
    const BLANK: Self = Self { entity: None, node: NodeId::HOST, row: Row(0), is_exiting: false };

    #[inline(always)]
    fn to(table: &Table, row: Row, address: &Address) -> Option<Self> {
        let (record, node) = (table.record(row), table.node(row, address.part)?);
        Some(Self { entity: record.living_entity(), node, row, is_exiting: record.life == Life::Exiting })
    }
}

impl<'w, H: Host> Pass<'w, H> {
    /// How many rows the plan's table has.
    pub(super) fn rows(&self) -> usize {
        self.tree[self.address.plan].rows()
    }

    /// Visits each due node, exiting or not, for a binding that has no input.
    #[inline]
    pub(super) fn for_each_node(&mut self, mut visit: impl FnMut(&mut Writer<'_, H>, bool)) {
        let Self { tree, watcher, sender, address, refused, .. } = self;
        let table = &tree[address.plan];
        for Visit { row, node, is_exiting, .. } in watcher.due.iter().filter_map(|row| Visit::to(table, row, address)) {
            visit(&mut Writer { row, node, tree, sender, address, refused }, is_exiting);
        }
    }

    /// Visits the nodes that are due in an exit, if their property refers to other nodes. Such a binding stands still
    /// like any other, but must not go on naming a node that is destroyed.
    #[inline]
    pub(super) fn for_each_exiting_referrer<P: Property>(&mut self, mut visit: impl FnMut(&mut Writer<'_, H>)) {
        if TypeId::of::<P::Value>() == TypeId::of::<NodeId>() {
            self.for_each_node(|writer, is_exiting| is_exiting.then(|| visit(writer)).unwrap_or(()));
        }
    }

    /// Visits each due node in the order of rows, with its input unless that is missing. `memory` is what the binding
    /// keeps for each row, which is fetched ahead like the input and the node.
    #[inline]
    pub(super) fn for_each<I: Input, M: Default>(
        self,
        memory: &mut PerRow<M>,
        mut visit: impl FnMut(&mut Writer<'_, H>, &mut Scope<'w>, &mut PerRow<M>, Option<I::Value<'w>>),
    ) {
        let Self { world, tree, counts, reached, watcher: Dependent { due, links, .. }, sender, address, refused } =
            self;
        let (columns, mut scope) = (I::columns(world), Scope::new(tree, counts, reached));
        let (mut rows, mut batch, mut evaluations) = (due.iter(), [Visit::BLANK; BATCH], 0);
        loop {
            let count = fill(&mut batch, &mut rows, &tree[address.plan], address);
            let visits = &batch[..count];
            if visits.len() > UNWAITED {
                for visit in visits {
                    visit.entity.into_iter().for_each(|entity| I::prefetch(&columns, entity));
                    memory.prefetch(visit.row);
                    sender.host.prefetch(visit.node);
                }
            }
            for &Visit { entity, node, row, is_exiting } in visits {
                if is_exiting && !address.runs_in_exit {
                    std::hint::cold_path();
                    continue;
                }
                scope.instance = Some(InstanceId { plan: address.plan, row });
                let input = scope.read::<I>(&columns, entity);
                if is_exiting && input.is_none() {
                    scope.reached.clear();
                    continue;
                }
                visit(&mut Writer { row, node, tree, sender, address, refused }, &mut scope, memory, input);
                note_reached(links, row, scope.reached);
                evaluations += 1;
            }
            if count < BATCH {
                break;
            }
        }
        sender.log.activity.evaluations += evaluations;
    }
}

/// Fills a batch as far as the rows go, and returns how far that is.
#[inline(never)]
fn fill(batch: &mut [Visit; BATCH], rows: &mut impl Iterator<Item = Row>, table: &Table, address: &Address) -> usize {
    let visits = rows.filter_map(|row| Visit::to(table, row, address));
    batch.iter_mut().zip(visits).map(|(place, visit)| *place = visit).count()
}

impl<H: Host> Writer<'_, H> {
    #[inline]
    pub(super) fn host(&self) -> &H {
        &self.sender.host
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
            Some(value) => self.send("set", key, |host, node| host.set(node, key, value)),
            None => self.send("clear", key, |host, node| host.clear(node, key)),
        }
    }
}
