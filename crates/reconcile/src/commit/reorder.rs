//! Chooses the fewest moves among a site's members, without scanning them.
//!
//! Moving all `k` members that were reordered always gives the right order. Leaving one where it is means moving each
//! other member that it passed, which can only pay if it passed at most `k`. So the best choice lies within that reach
//! of the reordered, and each such stretch is solved by itself.

use std::iter::successors;

use super::subsequence::Subsequence;
use crate::collections::{Map, OrderedSet, Scratch};
use crate::host::ChildOrder;
use crate::tree::{Direction, InstanceId, Order, Placement, SiteId, Tree};

// Any node outweighs all preferences together: keep the focus still, then what was not asked to move.
const NODE_WEIGHT: u64 = 1 << 32;
const PINNED_BONUS: u64 = 1 << 31;
const UNMOVED_BONUS: u64 = 1;

#[derive(Default)]
pub(super) struct Reorder {
    /// How many members of each site were reordered.
    counts: Map<SiteId, u32>,
    /// The instances that are, or hold, the node with the focus.
    pinned: OrderedSet<InstanceId>,
    /// One stretch of members, in the actual order.
    stretch: OrderedSet<InstanceId>,
    /// Their ranks in that, in the wanted order.
    ranks: Vec<u32>,
    stays: Vec<bool>,
    subsequence: Subsequence,
}

impl Reorder {
    /// Leaves each reordered member, and each that it passed, either placed or pending.
    #[inline]
    pub(super) fn choose_moves(&mut self, tree: &mut Tree, order: ChildOrder) {
        if !tree.work.reordered.is_empty() {
            self.choose_all(tree, order);
        }
    }

    fn choose_all(&mut self, tree: &mut Tree, order: ChildOrder) {
        let mut reordered = std::mem::take(&mut tree.work.reordered);
        let site_if_reordered = |tree: &Tree, member: InstanceId| {
            tree.site_of(Order::Actual, member).filter(|_| tree[member].placement == Placement::Reordered)
        };
        if order == ChildOrder::Unordered {
            reordered.retain(|&member| site_if_reordered(tree, member).is_some());
            reordered.drain(..).for_each(|member| tree[member].placement = Placement::Placed);
        } else if let Some(focus) = tree.pinned.and_then(|node| tree.locate(node)) {
            self.pinned.extend(successors(Some(focus), |&below| tree.parent(below)).map(|at| at.instance));
        }
        for site in reordered.iter().filter_map(|&member| site_if_reordered(tree, member)) {
            *self.counts.entry(site).or_default() += 1;
        }
        for &member in &reordered {
            if let Some(site) = site_if_reordered(tree, member) {
                // Twice the reach, so that stretches which could interact are one stretch.
                self.solve_stretch(tree, site, member, 2 * (self.counts[&site] as usize + 1));
            }
        }
        self.counts.release();
        self.pinned.release();
        reordered.release();
        tree.work.reordered = reordered;
    }

    fn solve_stretch(&mut self, tree: &mut Tree, site: SiteId, member: InstanceId, margin: usize) {
        let start = stretch_end(tree, member, Direction::Backward, margin);
        let end = stretch_end(tree, member, Direction::Forward, margin);
        let between = |order| {
            let tree = &*tree;
            let first = tree.step(order, site, start, Direction::Forward);
            let next = move |&member: &InstanceId| tree.neighbour(order, member, Direction::Forward);
            successors(first, next).take_while(move |&member| Some(member) != end)
        };
        self.stretch.extend(between(Order::Actual));
        self.ranks.extend(between(Order::Wanted).filter_map(|it| Some(self.stretch.get_index_of(&it)? as u32)));
        if !tree.displaced.is_empty() {
            self.drop_passed_displaced(tree);
        }

        let weighed = self.ranks.iter().map(|&rank| {
            let member = self.stretch[rank as usize];
            let unmoved = u64::from(tree[member].placement == Placement::Placed) * UNMOVED_BONUS;
            (rank, NODE_WEIGHT + unmoved + u64::from(self.pinned.contains(&member)) * PINNED_BONUS)
        });
        let chosen = self.subsequence.heaviest_increasing(weighed, self.stretch.len());
        self.stays.resize(self.stretch.len(), false);
        self.ranks.iter().zip(chosen).for_each(|(&rank, &stays)| self.stays[rank as usize] = stays);
        for (&member, &stays) in self.stretch.iter().zip(&self.stays) {
            if stays { tree[member].placement = Placement::Placed } else { tree.unplace(member.root()) }
        }

        self.stretch.release();
        self.ranks.release();
        self.stays.release();
        self.subsequence.release();
    }

    /// A node that the host has moved cannot stay once it passes a sibling, or is passed, since we do not know where it
    /// is. That is how a row that was dragged comes to follow the state again.
    #[cold]
    fn drop_passed_displaced(&mut self, tree: &Tree) {
        let mut least_after = vec![u32::MAX; self.ranks.len()];
        for position in (1..self.ranks.len()).rev() {
            least_after[position - 1] = least_after[position].min(self.ranks[position]);
        }
        let (mut least_after, mut greatest_before) = (least_after.into_iter(), 0);
        self.ranks.retain(|&rank| {
            let is_passed = least_after.next().is_some_and(|least| least < rank) || greatest_before > rank;
            greatest_before = greatest_before.max(rank);
            !(is_passed && tree.is_displaced(self.stretch[rank as usize].root()))
        });
    }
}

/// The first member, in the actual order, that has `margin` unmoved ones just before it. It bounds the stretch in both
/// orders.
fn stretch_end(tree: &Tree, from: InstanceId, direction: Direction, margin: usize) -> Option<InstanceId> {
    let mut unmoved = 0;
    successors(Some(from), |&member| tree.neighbour(Order::Actual, member, direction)).find(|&member| {
        unmoved = if tree[member].placement == Placement::Placed { unmoved + 1 } else { 0 };
        unmoved > margin
    })
}
