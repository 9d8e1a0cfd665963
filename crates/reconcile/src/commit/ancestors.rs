//! Lists instances after their ancestors, and passes each only once however many lie below it.

use crate::collections::Scratch;
use crate::tree::{Flag, InstanceId, Tree};

#[derive(Default)]
pub(super) struct Ancestors {
    listed: Vec<InstanceId>,
}

impl Ancestors {
    /// Lists an instance, after those above it that are not listed yet. If `above` leads round in a cycle, returns the
    /// instance at which it does.
    #[inline]
    pub(super) fn visit(
        &mut self,
        tree: &mut Tree,
        instance: InstanceId,
        above: impl Fn(&Tree, InstanceId) -> Option<InstanceId>,
    ) -> Option<InstanceId> {
        let (known, mut next) = (self.listed.len(), Some(instance));
        while let Some(instance) = next.filter(|&it| it != InstanceId::HOST && !tree[it].set(Flag::Visited, true)) {
            self.listed.push(instance);
            next = above(tree, instance);
        }
        let path = &mut self.listed[known..];
        path.reverse();
        next.filter(|end| path.contains(end))
    }

    /// Gives all that has been listed, from the top down, and starts afresh.
    #[inline]
    pub(super) fn finish(&mut self, tree: &mut Tree, mut take: impl FnMut(&mut Tree, InstanceId)) {
        for &instance in &self.listed {
            tree[instance].set(Flag::Visited, false);
            take(tree, instance);
        }
        self.listed.release();
    }
}
