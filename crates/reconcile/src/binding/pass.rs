use mirrorset_ecs::{Entity, World};

use crate::courier::{Courier, Operation, Subject};
use crate::host::{Host, HostResult, NodeId, Property, PushId, Set};
use crate::input::{Input, Scope};
use crate::stage::{Presence, RowId, Stage};
use crate::watch::{DueRows, Tally, Watch};

/// One binding's turn in a push.
pub(crate) struct Pass<'a, H> {
    pub(crate) world: &'a World,
    pub(crate) stage: &'a Stage,
    pub(crate) tallies: &'a [Tally],
    pub(crate) courier: &'a mut Courier<H>,
    pub(crate) watch: &'a mut Watch,
    pub(crate) due: &'a mut DueRows,
    pub(crate) binding: usize,
    pub(crate) block: usize,
    pub(crate) part: u32,
    pub(crate) runs_in_exit: bool,
}

/// One node that is due.
pub(crate) struct Site<'s, 'w, H> {
    pub(crate) row: u32,
    pub(crate) entity: Entity,
    pub(crate) node: NodeId,
    pub(crate) scope: &'s mut Scope<'w>,
    courier: &'s mut Courier<H>,
    address: (usize, usize, u32),
    failed: bool,
}

impl<'w, H: Host> Pass<'w, H> {
    /// Visits each node that is due, with its input unless that is missing.
    #[inline]
    pub(crate) fn for_each<I: Input>(self, mut visit: impl FnMut(&mut Site<'_, 'w, H>, Option<I::Value<'w>>)) {
        let Self { stage, courier, watch, due, binding, block, part, .. } = self;
        let columns = I::columns(self.world);
        let mut scope = Scope::new(stage, self.tallies, &mut watch.visited);
        let (rows, repeats) = (&stage.blocks[block].rows[..], stage.blocks[block].role.repeats());
        for &row in &due.rows {
            let state = &rows[row as usize];
            let (entity, exiting) = (state.entity, state.presence != Presence::Live);
            let Some(node) = stage.wanted.node(state.first_spot + part) else { continue };
            if exiting && !self.runs_in_exit {
                continue;
            }
            scope.row = Some(RowId { block, row });
            let input = I::read(&columns, &mut scope, if state.orphaned { Entity::DANGLING } else { entity });
            if exiting && input.is_none() {
                scope.visited.clear();
                continue;
            }
            let address = (binding, block, part);
            let mut site = Site { row, entity, node, scope: &mut scope, courier, address, failed: false };
            visit(&mut site, input);
            if site.failed {
                due.again.push(row);
            }
            // The rows of one entity's list items may each reach something else.
            if repeats {
                watch.links.extend(entity, scope.visited);
            } else {
                watch.links.set(entity, scope.visited);
            }
            scope.visited.clear();
            courier.log.activity.evaluations += 1;
        }
        due.rows.clear();
    }
}

impl<H: Host> Site<'_, '_, H> {
    pub(crate) fn host(&self) -> &H {
        &self.courier.host
    }

    /// The push in progress, once something has been sent in it.
    pub(crate) fn push(&self) -> PushId {
        self.courier.push
    }

    /// Makes one call about this node, and says whether it worked. If not, the row stays due.
    #[inline]
    pub(crate) fn send(&mut self, operation: Operation<'_>, call: impl FnOnce(&mut H, NodeId) -> HostResult) -> bool {
        let (stage, entity, node, (binding, block, part)) = (self.scope.stage, self.entity, self.node, self.address);
        let subject = || Subject { binding: Some(binding), ..stage.subject(block, part, entity) };
        let sent = self.courier.send(subject, operation, |host| call(host, node));
        self.failed |= !sent;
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

    /// Writes a value unless it is the one last sent.
    #[inline]
    pub(crate) fn write_if_new<P: Property>(&mut self, key: &P, sent: &mut Option<P::Value>, value: Option<P::Value>)
    where
        H: Set<P>,
    {
        if !agree(key, sent.as_ref(), value.as_ref()) && self.write(key, value.as_ref()) {
            *sent = value;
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

/// A value for each row of a block, which starts as the default.
#[derive(Default)]
pub(crate) struct PerRow<T>(Vec<T>);

impl<T: Default> PerRow<T> {
    pub(crate) fn get(&self, row: u32) -> Option<&T> {
        self.0.get(row as usize)
    }

    #[inline]
    pub(crate) fn at(&mut self, row: u32) -> &mut T {
        if row as usize >= self.0.len() {
            self.0.resize_with(row as usize + 1, T::default);
        }
        &mut self.0[row as usize]
    }

    #[inline]
    pub(crate) fn reset(&mut self, row: u32) {
        if let Some(value) = self.0.get_mut(row as usize) {
            *value = T::default();
        }
    }
}
