//! Which instances should have nodes.
//!
//! An instance is visible if the position that it stands under is, and for a portal its anchor too, unless that is paused. All is decided
//! before any node is retired or created, so none goes only to come back, or comes only to go.

use super::ancestors::Ancestors;
use crate::collections::Scratch;
use crate::outcome::{Fault, Problem};
use crate::tree::{Flag, InstanceId, Life, Order, Tree};

#[derive(Default)]
pub(super) struct Visibility {
    /// One instance of each cycle. It is hidden, which hides the rest, and is looked at again at every commit.
    pub(super) cyclic: Vec<InstanceId>,
    /// Instances that may have to follow one whose visibility has changed.
    following: Vec<InstanceId>,
    hidden: Vec<InstanceId>,
}

impl Visibility {
    pub(super) fn update(&mut self, tree: &mut Tree, ancestors: &mut Ancestors, faults: &mut Vec<Fault>) {
        let mut unchecked = std::mem::take(&mut tree.work.unchecked);
        for instance in self.cyclic.drain(..) {
            tree[instance].set(Flag::Cyclic, false);
            unchecked.push(instance);
        }
        unchecked.retain(|&instance| tree[instance].life != Life::Unmounted);

        // Going from the top down changes each subtree once. Only those that hold others need that, or can be in a cycle.
        for &instance in &unchecked {
            if tree.holds_others(instance)
                && let Some(cyclic) = ancestors.visit(tree, instance, supporter)
            {
                tree[cyclic].set(Flag::Cyclic, true);
                faults.push(tree.fault(cyclic.root(), Problem::RelationCycle));
                self.cyclic.push(cyclic);
            }
        }
        ancestors.finish(tree, |tree, instance| self.check_subtree(tree, instance));
        unchecked.iter().for_each(|&instance| self.check_subtree(tree, instance));

        for &instance in &self.hidden {
            if !tree[instance].is(Flag::Visible) {
                tree.retire_instance(instance);
            }
        }
        self.hidden.release();
        unchecked.release();
        tree.work.unchecked = unchecked;
    }

    #[inline]
    fn check_subtree(&mut self, tree: &mut Tree, top: InstanceId) {
        self.check(tree, top);
        let mut done = 0;
        while let Some(&instance) = self.following.get(done) {
            self.check(tree, instance);
            done += 1;
        }
        self.following.release();
    }

    #[inline]
    fn check(&mut self, tree: &mut Tree, instance: InstanceId) {
        let is_visible = !tree[instance].is(Flag::Cyclic)
            && tree.parent(instance.root()).is_some_and(|parent| tree.is_visible(parent))
            && tree
                .portal_anchor(instance)
                .is_none_or(|anchor| tree.is_visible(anchor) && tree[instance].life != Life::Paused);
        if tree[instance].set(Flag::Visible, is_visible) != is_visible {
            if is_visible {
                tree.enqueue(instance);
            } else {
                self.hidden.push(instance);
            }
            if tree.has_dependents(instance) {
                self.following.extend(tree.dependents(instance));
            }
        }
    }
}

/// The instance that this one's visibility hangs on, apart from containers, which no relation can put in a cycle.
fn supporter(tree: &Tree, instance: InstanceId) -> Option<InstanceId> {
    tree.owner(instance).or_else(|| {
        let slot = tree.site_of(Order::Wanted, instance).filter(|site| site.owner != InstanceId::HOST)?;
        Some(tree.outlet(slot).map_or(slot.owner, |(shown_under, _)| shown_under.instance))
    })
}
