//! Chooses the fewest moves among siblings, without scanning them.
//!
//! Moving all `k` unsettled siblings always gives the right order. Leaving one where it is means
//! moving each settled sibling that it crossed, which can only pay if it crossed at most `k`. So the
//! best choice lies within that reach of the unsettled, and each such stretch is solved by itself.

use std::iter::successors;

use super::subsequence::Subsequence;
use super::{ROOT, Stage};
use crate::sort::SortCompactly;

// Any node outweighs all preferences together: keep the focus still, then what was not asked to move.
const NODE_WEIGHT: u64 = 1 << 32;
const PINNED_BONUS: u64 = 1 << 31;
const SETTLED_BONUS: u64 = 1;

#[derive(Default)]
pub(super) struct Scratch {
    /// Unsettled spots that are under the right parent, each after that parent's spot.
    reordered: Vec<(u32, u32)>,
    /// One stretch of siblings, in the host's order.
    stretch: Vec<u32>,
    /// By spot: its position in the stretch, or else [`UNSOLVED`] or [`OUTSIDE`].
    ranks: Vec<u32>,
    /// The stretch in the wanted order.
    sequence: Vec<u32>,
    subsequence: Subsequence,
}

const OUTSIDE: u32 = u32::MAX;
const UNSOLVED: u32 = u32::MAX - 1;

impl Stage {
    pub(super) fn note_reordered(&mut self, spot: u32) {
        self.reorder.reordered.push((self.wanted.parent(spot).unwrap_or(ROOT), spot));
    }

    /// Leaves unsettled, among the reordered and their neighbours, exactly those that must move.
    pub(super) fn keep_longest_order(&mut self) {
        if self.reorder.reordered.is_empty() {
            return;
        }
        let mut scratch = std::mem::take(&mut self.reorder);
        let mut reordered = std::mem::take(&mut scratch.reordered);
        scratch.ranks.resize(self.wanted.spots.len(), OUTSIDE);
        reordered.sort_compactly();
        reordered.iter().for_each(|&(_, spot)| scratch.ranks[spot as usize] = UNSOLVED);
        for siblings in reordered.chunk_by(|a, b| a.0 == b.0) {
            // Twice the reach, so that stretches which could interact are one stretch.
            let margin = 2 * (siblings.len() + 1);
            for &(parent, spot) in siblings {
                if scratch.ranks[spot as usize] == UNSOLVED {
                    self.solve_stretch(parent, spot, margin, &mut scratch);
                }
            }
        }
        reordered.clear();
        self.reorder = Scratch { reordered, ..scratch };
    }

    fn solve_stretch(&mut self, parent: u32, spot: u32, margin: usize, scratch: &mut Scratch) {
        let Scratch { stretch, ranks, sequence, subsequence, .. } = scratch;
        stretch.clear();
        let start = self.extend_stretch::<false>(spot, margin, stretch);
        stretch.reverse();
        stretch.push(spot);
        let end = self.extend_stretch::<true>(spot, margin, stretch);
        (0..).zip(&*stretch).for_each(|(rank, &member)| ranks[member as usize] = rank);

        let first = start.or_else(|| self.wanted.first_child(parent));
        let wanted =
            first.into_iter().flat_map(|first| std::iter::once(first).chain(self.wanted.siblings::<true>(first)));
        sequence.clear();
        sequence.extend(
            wanted.take_while(|&member| Some(member) != end).filter(|&member| ranks[member as usize] < UNSOLVED),
        );

        let pinned = self.pinned_child_of(parent);
        let weighed = sequence.iter().map(|&member| {
            let settled = u64::from(!self.wanted.is_unsettled(member)) * SETTLED_BONUS;
            (ranks[member as usize], NODE_WEIGHT + settled + u64::from(pinned == Some(member)) * PINNED_BONUS)
        });
        for (&member, &stays) in sequence.iter().zip(subsequence.heaviest_increasing(weighed, stretch.len())) {
            if stays {
                self.wanted.spots[member as usize].unsettled = false;
            } else {
                self.wanted.unsettle(member);
            }
        }
        stretch.iter().for_each(|&member| ranks[member as usize] = OUTSIDE);
    }

    /// Adds the host's later (or earlier) siblings until `margin` in a row are settled. Returns the
    /// next settled one, which bounds the stretch in both orders.
    fn extend_stretch<const LATER: bool>(&self, spot: u32, margin: usize, stretch: &mut Vec<u32>) -> Option<u32> {
        let placed = &self.nodes.placed;
        let step = |&index: &u32| if LATER { placed.next_sibling(index) } else { placed.previous_sibling(index) };
        let siblings = successors(self.wanted.node(spot).map(|node| node.index()), step).skip(1);
        let mut settled = 0;
        for sibling in siblings.filter_map(|index| self.nodes.spot_at(index)) {
            if !self.wanted.is_unsettled(sibling) {
                if settled == margin {
                    return Some(sibling);
                }
                settled += 1;
            } else if self.has_right_parent(sibling) {
                settled = 0;
            } else {
                continue;
            }
            stretch.push(sibling);
        }
        None
    }

    /// The child of `parent` that is, or holds, the node with the focus.
    fn pinned_child_of(&self, parent: u32) -> Option<u32> {
        let pinned = self.nodes.spot_of(self.nodes.pinned?)?;
        successors(Some(pinned), |&spot| self.wanted.parent(spot))
            .find(|&spot| self.wanted.parent(spot) == Some(parent))
    }
}
