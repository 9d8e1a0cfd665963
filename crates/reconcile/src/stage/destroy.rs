//! Destroys retired nodes, each only once the host has nothing of ours below it.

use super::nodes::{Holder, Retired};
use super::{ROOT, Stage};
use crate::ahead::{Batch, batches};
use crate::courier::Courier;
use crate::host::Host;

impl Stage {
    /// A node that cannot go yet stays retired for the next push.
    #[inline]
    pub(crate) fn destroy_nodes<H: Host>(&mut self, courier: &mut Courier<H>) {
        let (count, before) = (self.nodes.retired.len(), self.nodes.len());
        for Batch { coming, current } in batches(count) {
            self.nodes.retired[coming].iter().for_each(|retired| courier.host.prefetch(retired.node));
            current.for_each(|position| self.destroy_upwards(position, courier));
        }
        if before - self.nodes.len() == count {
            self.nodes.retired.clear();
        } else {
            self.nodes.forget_destroyed();
        }
    }

    #[inline(always)]
    fn destroy_upwards<H: Host>(&mut self, position: usize, courier: &mut Courier<H>) {
        let mut next = Some(position);
        // A parent that was passed over goes as soon as its last child has.
        while let Some(parent) = next.and_then(|next| self.destroy_if_childless(next, courier)) {
            next = match self.nodes.holder(parent) {
                Holder::Retired(earlier) if (earlier as usize) < position => Some(earlier as usize),
                _ => None,
            };
        }
    }

    /// Returns the index of the parent node that has just lost this child.
    #[inline(always)]
    fn destroy_if_childless<H: Host>(&mut self, position: usize, courier: &mut Courier<H>) -> Option<u32> {
        let node = self.nodes.retired[position].node;
        if !self.nodes.exists(node) || self.nodes.placed.first_child(node.index()).is_some() {
            return None;
        }
        let subject = || {
            let Retired { entity, origin, .. } = self.nodes.retired[position];
            self.subject(origin.row().block, origin.part, entity)
        };
        let destroyed = courier.send(subject, ("destroy", None), |host| host.destroy(node));
        destroyed.then(|| self.nodes.release(node))?.filter(|&parent| parent != ROOT)
    }
}
