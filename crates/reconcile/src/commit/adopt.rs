//! Takes the host's own objects as nodes, and gives them back.
//!
//! An adopted node is the root of an unlinked plan, so it waits for no parent, and no sibling is placed by it. Once it
//! is there, the rest of its instance is created and placed like any other.

use crate::host::{Host, NodeId};
use crate::select::Shapes;
use crate::sender::{Call, Sender};
use crate::tree::{Life, Tree};

/// Gives back first, since an object may pass from one node to another in one push.
#[inline(never)]
pub(crate) fn exchange_adopted<H: Host>(tree: &mut Tree, shapes: &Shapes<H::Kind>, sender: &mut Sender<H>) {
    for position in 0..tree.work.retired.len() {
        let retired = tree.work.retired[position];
        if retired.count > 0
            && tree.is_adopted(retired.top)
            && sender.send(tree, Call::structural("destroy", retired.top), |host| host.destroy(retired.node))
        {
            // It stays in the list, since a host may count on no index being reused within a push.
            tree.work.retired[position].count = 0;
            tree.node_count -= 1;
        }
    }
    for position in 0..tree.work.queue.len() {
        let at = tree.work.queue[position].root();
        if tree.is_adopted(at) && tree[at.instance].life == Life::Live && tree.has_kind(at) && tree.node(at).is_none() {
            tree.create_spare(at, |tree, node| {
                sender.send(tree, Call::structural("adopt", at), |host| shapes.adopt(at.instance, host, node))
            });
            if tree.node(at).is_some() {
                tree.note_placed(at, NodeId::HOST, false);
            }
        }
    }
}
