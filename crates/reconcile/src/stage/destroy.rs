//! Destroys retired nodes, each only once the host has nothing of ours below it.

use super::nodes::{Holder, Retired};
use super::{ROOT, Stage};
use crate::ahead::ahead_of;
use crate::courier::Courier;
use crate::host::Host;

impl Stage {
    /// A node that cannot go yet stays retired for the next push.
    pub(crate) fn destroy_nodes<H: Host>(&mut self, courier: &mut Courier<H>) {
        for position in 0..self.nodes.retired.len() {
            for coming in ahead_of(position, self.nodes.retired.len()) {
                courier.host.prefetch(self.nodes.retired[coming].node);
            }
            let mut next = Some(position);
            // A parent that was passed over goes as soon as its last child has.
            while let Some(parent) = next.and_then(|next| self.destroy_if_childless(self.nodes.retired[next], courier))
            {
                next = match self.nodes.holder(parent) {
                    Holder::Retired(earlier) if (earlier as usize) < position => Some(earlier as usize),
                    _ => None,
                };
            }
        }
        self.nodes.forget_destroyed();
    }

    /// Returns the index of the parent node that has just lost this child.
    #[inline]
    fn destroy_if_childless<H: Host>(&mut self, retired: Retired, courier: &mut Courier<H>) -> Option<u32> {
        let Retired { node, entity, origin } = retired;
        if !self.nodes.exists(node) || self.nodes.placed.first_child(node.index()).is_some() {
            return None;
        }
        let subject = || self.subject(origin.row().block, origin.part, entity);
        let destroyed = courier.send(subject, ("destroy", None), |host| host.destroy(node));
        destroyed.then(|| self.nodes.release(node))?.filter(|&parent| parent != ROOT)
    }
}
