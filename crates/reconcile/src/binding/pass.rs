use std::any::{Any, TypeId};

use mirrorset_ecs::World;

use crate::ahead::{Batch, batches};
use crate::courier::{Courier, Operation, Subject};
use crate::host::{Host, HostResult, NodeId, Property, PushId, Set};
use crate::input::{Input, Scope};
use crate::per_row::PerRow;
use crate::stage::{Origin, RowId, Stage};
use crate::watch::{Tally, Visit, Watch};

/// One binding's turn in a push.
pub(crate) struct Pass<'a, H> {
    pub(crate) world: &'a World,
    pub(crate) stage: &'a Stage,
    pub(crate) tallies: &'a [Tally],
    pub(crate) courier: &'a mut Courier<H>,
    pub(crate) watch: &'a mut Watch,
    pub(crate) visits: &'a [Visit],
    /// Rows to visit at the next push too.
    pub(crate) again: &'a mut Vec<u32>,
    pub(crate) address: Address,
    pub(crate) runs_in_exit: bool,
}

/// Which of a view's bindings this is, and on which part of which block.
#[derive(Clone, Copy)]
pub(crate) struct Address {
    pub(crate) binding: usize,
    pub(crate) block: usize,
    pub(crate) part: u32,
}

/// One node that is due.
pub(crate) struct Site<'s, 'w, H> {
    pub(crate) row: u32,
    pub(crate) node: NodeId,
    pub(crate) scope: &'s mut Scope<'w>,
    courier: &'s mut Courier<H>,
    address: &'s Address,
    again: &'s mut Vec<u32>,
}

impl<'w, H: Host> Pass<'w, H> {
    /// How many rows the block has, vacant ones included.
    pub(crate) fn rows(&self) -> usize {
        self.stage.blocks[self.address.block].rows.len()
    }

    /// Visits the nodes that are due in an exit, if their property refers to other nodes. Such a binding
    /// stands still like any other, but must not go on naming a node that is destroyed.
    #[inline]
    pub(crate) fn for_each_exiting_referrer<P: Property>(&mut self, mut visit: impl FnMut(&mut Site<'_, '_, H>)) {
        if TypeId::of::<P::Value>() != TypeId::of::<NodeId>() {
            return;
        }
        let mut visited = Vec::new();
        let mut scope = Scope::new(self.stage, self.tallies, &mut visited);
        let Self { courier, address, again, .. } = self;
        for (row, node) in self.visits.iter().filter(|visit| !visit.is_live).filter_map(|it| Some((it.row, it.node?))) {
            visit(&mut Site { row, node, scope: &mut scope, courier, address, again });
        }
    }

    /// Visits each node that is due, with its input unless that is missing. `memory` is what the
    /// binding keeps for each row, which is fetched ahead like the input and the node.
    #[inline]
    pub(crate) fn for_each<I: Input, M: Default>(
        self,
        memory: &mut PerRow<M>,
        mut visit: impl FnMut(&mut Site<'_, 'w, H>, &mut PerRow<M>, Option<I::Value<'w>>),
    ) {
        let Self { stage, courier, watch, visits, again, address, .. } = self;
        let columns = I::columns(self.world);
        let mut scope = Scope::new(stage, self.tallies, &mut watch.visited);
        let mut evaluations = 0;
        for Batch { coming, current } in batches(visits.len()) {
            for coming in &visits[coming] {
                I::prefetch(&columns, coming.entity);
                memory.prefetch(coming.row);
                coming.node.inspect(|&node| courier.host.prefetch(node));
            }
            for &Visit { entity, row, node, is_live } in &visits[current] {
                let Some(node) = node else { continue };
                if !is_live && !self.runs_in_exit {
                    std::hint::cold_path();
                    continue;
                }
                scope.row = Some(RowId { block: address.block, row });
                let input = I::read(&columns, &mut scope, entity);
                if !is_live && input.is_none() {
                    scope.visited.clear();
                    continue;
                }
                visit(&mut Site { row, node, scope: &mut scope, courier, address: &address, again }, memory, input);
                if !(scope.visited.is_empty() && watch.links.is_empty()) {
                    watch.links.note_read(&stage.blocks[address.block], row, scope.visited);
                    scope.visited.clear();
                }
                evaluations += 1;
            }
        }
        courier.log.activity.evaluations += evaluations;
    }
}

impl<H: Host> Site<'_, '_, H> {
    #[inline]
    pub(crate) fn host(&self) -> &H {
        &self.courier.host
    }

    /// Whether a value names a node that is about to be destroyed.
    pub(crate) fn dangles(&self, value: &dyn Any) -> bool {
        value.downcast_ref().is_some_and(|&node| self.scope.stage.origin_of(node).is_none())
    }

    /// The push in progress, once something has been sent in it.
    pub(crate) fn push(&self) -> PushId {
        self.courier.push
    }

    /// Makes one call about this node, and says whether it worked. If not, the row stays due.
    #[inline]
    pub(crate) fn send(&mut self, operation: Operation<'_>, call: impl FnOnce(&mut H, NodeId) -> HostResult) -> bool {
        let (stage, row, node, address) = (self.scope.stage, self.row, self.node, self.address);
        let subject = move || {
            let origin = Origin { block: address.block as u32, row, part: address.part };
            Subject { binding: Some(address.binding), ..stage.subject_at(origin) }
        };
        let sent = self.courier.send(subject, operation, |host| call(host, node));
        if !sent {
            self.again.push(row);
        }
        sent
    }

    /// Sets a property, or clears it for `None`.
    #[inline]
    pub(crate) fn write<P: Property>(&mut self, key: &P, value: Option<&P::Value>) -> bool
    where
        H: Set<P>,
    {
        match value {
            Some(value) => self.send(("set", Some(key)), |host, node| host.set(node, key, value)),
            None => self.send(("clear", Some(key)), |host, node| host.clear(node, key)),
        }
    }
}

/// Whether two values of a property, either of which may be absent, are the same.
#[inline]
pub(super) fn agree<P: Property>(key: &P, a: Option<&P::Value>, b: Option<&P::Value>) -> bool {
    match (a, b) {
        (Some(a), Some(b)) => key.same(a, b),
        (a, b) => a.is_none() && b.is_none(),
    }
}
