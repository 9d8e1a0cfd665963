//! A binding's calls to the host.

use std::any::Any;
use std::fmt::Debug;

use super::set::Address;
use crate::collections::Row;
use crate::host::{Host, HostError, HostResult, NodeId, Property, PushId, Set};
use crate::sender::{Call, Sender, refusal};
use crate::tree::{Table, Tree};

/// One binding's way to the host.
pub(super) struct Output<'a, H> {
    pub(super) tree: &'a Tree,
    pub(super) sender: &'a mut Sender<H>,
    pub(super) address: &'a Address,
    /// The rows for which the host has refused a call. They stay due.
    pub(super) refused: &'a mut Vec<Row>,
}

/// A property's new value for one node, or `None` to clear it.
pub(super) struct Write<V> {
    pub(super) row: Row,
    pub(super) node: NodeId,
    pub(super) value: Option<V>,
}

impl<'a, H: Host> Output<'a, H> {
    #[inline]
    pub(super) fn host(&self) -> &H {
        &self.sender.host
    }

    #[inline]
    pub(super) fn table(&self) -> &'a Table {
        &self.tree[self.address.plan]
    }

    #[inline]
    pub(super) fn writer(&mut self, row: Row, node: NodeId) -> Writer<'_, 'a, H> {
        Writer { row, node, output: self }
    }

    /// Makes each write, and takes those that fail out of the list. With nothing between the calls, the host's cache
    /// misses overlap, even if it gives no hints.
    #[inline]
    pub(super) fn write_all<P: Property>(&mut self, key: &P, writes: &mut Vec<Write<P::Value>>)
    where
        H: Set<P>,
    {
        if self.sender.causes.is_some() {
            return self.write_singly(key, writes, 0);
        }
        if let (done, Err(error)) = self.sender.send_run(|host, done| write_run(host, key, writes, done)) {
            let Write { row, value, .. } = writes.remove(done);
            self.note_refusal(row, if value.is_some() { "set" } else { "clear" }, key, error);
            self.write_singly(key, writes, done);
        }
    }

    #[inline(never)]
    fn write_singly<P: Property>(&mut self, key: &P, writes: &mut Vec<Write<P::Value>>, first: usize)
    where
        H: Set<P>,
    {
        let fails = |it: &mut Write<P::Value>| !self.writer(it.row, it.node).write(key, it.value.as_ref());
        writes.extract_if(first.., fails).for_each(drop);
    }

    /// There is no error if the host has panicked.
    #[cold]
    fn note_refusal(&mut self, row: Row, name: &str, key: &dyn Debug, error: Option<HostError>) {
        let (at, binding) = (self.address.position(row), Some((self.address.watcher, key)));
        self.sender.log.faults.extend(error.map(|error| self.tree.fault(at, refusal(name, binding, error))));
        self.refused.push(row);
    }
}

/// In a function of its own, the loop keeps the host's tables in registers.
#[inline(never)]
fn write_run<H: Set<P>, P: Property>(
    host: &mut H,
    key: &P,
    writes: &[Write<P::Value>],
    done: &mut usize,
) -> HostResult {
    for write in writes {
        match &write.value {
            Some(value) => host.set(write.node, key, value)?,
            None => host.clear(write.node, key)?,
        }
        *done += 1;
    }
    Ok(())
}

/// Makes a binding's calls for one node.
pub(super) struct Writer<'o, 'a, H> {
    pub(super) row: Row,
    pub(super) node: NodeId,
    output: &'o mut Output<'a, H>,
}

impl<H: Host> Writer<'_, '_, H> {
    #[inline]
    pub(super) fn host(&self) -> &H {
        self.output.host()
    }

    /// Whether a value names a node that is about to be destroyed.
    pub(super) fn dangles(&self, value: &dyn Any) -> bool {
        value.downcast_ref().is_some_and(|&node| self.output.tree.locate(node).is_none())
    }

    /// The push in progress, once something has been sent in it.
    pub(super) fn push(&self) -> PushId {
        self.output.sender.push
    }

    /// Makes one call about this node, and says whether it worked. If not, the row stays due.
    #[inline(always)]
    pub(super) fn send(
        &mut self,
        name: &'static str,
        key: &dyn Debug,
        make: impl FnOnce(&mut H, NodeId) -> HostResult,
    ) -> bool {
        let (Output { tree, sender, address, refused }, node) = (&mut *self.output, self.node);
        let call = Call { name, at: address.position(self.row), binding: Some((address.watcher, key)) };
        let is_sent = sender.send(tree, call, |host| make(host, node));
        if !is_sent {
            refused.push(self.row);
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
                self.output.sender.note_value(value);
                self.send("set", key, |host, node| host.set(node, key, value))
            }
            None => self.send("clear", key, |host, node| host.clear(node, key)),
        }
    }
}
