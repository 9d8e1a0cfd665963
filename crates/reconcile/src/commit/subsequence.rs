//! The longest increasing subsequence, weighted so that ties can be broken.

use crate::collections::Scratch;

/// A subsequence's weight, and the position of its last item.
type Chain = (u64, Option<u32>);

/// Reusable memory for [`Subsequence::heaviest_increasing`].
#[derive(Default)]
pub(super) struct Subsequence {
    /// A Fenwick tree over ranks, of the heaviest chain that ends at or below each.
    heaviest: Vec<Chain>,
    previous: Vec<Option<u32>>,
    chosen: Vec<bool>,
}

impl Subsequence {
    /// Given a distinct rank below `ranks` and a weight for each item, says which items make up the
    /// heaviest subsequence whose ranks increase. Costs O(n log n).
    pub(super) fn heaviest_increasing(&mut self, items: impl Iterator<Item = (u32, u64)>, ranks: usize) -> &[bool] {
        self.heaviest.clear();
        self.heaviest.resize(ranks + 1, (0, None));
        self.previous.clear();
        for (position, (rank, weight)) in (0..).zip(items) {
            let (so_far, previous) = self.heaviest_below(rank as usize);
            self.previous.push(previous);
            self.offer(rank as usize, (so_far + weight, Some(position)));
        }
        self.chosen.clear();
        self.chosen.resize(self.previous.len(), false);
        let (_, mut next) = self.heaviest_below(ranks);
        while let Some(position) = next {
            self.chosen[position as usize] = true;
            next = self.previous[position as usize];
        }
        &self.chosen
    }

    pub(super) fn release(&mut self) {
        self.heaviest.release();
        self.previous.release();
        self.chosen.release();
    }

    fn heaviest_below(&self, rank: usize) -> Chain {
        let (mut best, mut cell) = ((0, None), rank);
        while cell > 0 {
            best = best.max(self.heaviest[cell]);
            cell &= cell - 1;
        }
        best
    }

    fn offer(&mut self, rank: usize, chain: Chain) {
        let mut cell = rank + 1;
        while let Some(best) = self.heaviest.get_mut(cell) {
            *best = chain.max(*best);
            cell += cell & cell.wrapping_neg();
        }
    }
}
