//! Squares the host's own moves with the view's, which may have crossed them on the way.

use crate::collections::{OrderedMap, Scratch};
use crate::host::{NodeId, PushId};
use crate::tree::{Placement, Tree};

/// A move that the host has reported.
#[derive(Clone, Copy)]
pub(crate) struct HostMove {
    /// The last push that the host had applied by then.
    pub(crate) as_of: PushId,
    /// The view takes it back, as after a restore.
    pub(crate) is_overruled: bool,
}

/// One call that put a node in a new place, or before another.
struct Move {
    push: PushId,
    node: NodeId,
    before: Option<NodeId>,
}

/// The view's recent moves, oldest first. If the host turns out to have moved a node already, a later call for that
/// node took it back, and one that put another before it went to the wrong place.
#[derive(Default)]
pub(crate) struct MoveLog(Vec<Move>);

impl MoveLog {
    #[inline]
    pub(super) fn note(&mut self, push: PushId, node: NodeId, before: Option<NodeId>) {
        self.0.push(Move { push, node, before });
    }

    /// The host has reported all that it did before applying this push.
    #[inline]
    pub(crate) fn forget_through(&mut self, applied: PushId) {
        match self.0.partition_point(|call| call.push <= applied) {
            0 => {}
            heard if heard == self.0.len() => self.0.release(),
            heard => drop(self.0.drain(..heard)),
        }
    }

    /// Keeps memory in proportion to the nodes in a view that is never pulled.
    #[inline]
    pub(super) fn bound(&mut self, nodes: usize) {
        let kept = nodes + 1024;
        if self.0.len() > 2 * kept {
            self.0.drain(..self.0.len() - kept);
            self.0.shrink_to(2 * kept);
        }
    }

    /// Takes in all the moves of one pull, in one pass over the log.
    pub(crate) fn apply_host_moves(&self, tree: &mut Tree, mut moved: OrderedMap<NodeId, HostMove>) {
        for &Move { push, node, before } in &self.0 {
            let had_moved = |node| moved.get(&node).is_some_and(|moved| moved.as_of < push);
            if let Some(as_of) = before.filter(|&before| had_moved(before)).map(|before| moved[&before].as_of) {
                moved
                    .entry(node)
                    .and_modify(|own| own.is_overruled |= own.as_of < push)
                    .or_insert(HostMove { as_of, is_overruled: true });
            } else if had_moved(node) {
                moved.swap_remove(&node);
            }
        }
        for (node, HostMove { is_overruled, .. }) in moved {
            match tree.locate(node) {
                Some(at) if is_overruled || tree.placement(at) == Placement::Pending => tree.note_misplaced(at),
                Some(_) => _ = tree.displaced.insert(node),
                None => {}
            }
        }
    }
}
