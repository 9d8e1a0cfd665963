//! Which tasks wait for which, and the count that releases each.

use crate::sync::atomic::{AtomicUsize, Ordering};

/// Tasks, numbered so that each waits only for lower numbers.
#[derive(Debug)]
pub(crate) struct Graph {
    followers: Vec<Vec<usize>>,
    waits: Vec<usize>,
}

impl Graph {
    /// Asks `must_wait(earlier, later)` of every pair.
    pub(crate) fn new(tasks: usize, must_wait: impl Fn(usize, usize) -> bool) -> Self {
        let followers_of = |earlier| (earlier + 1..tasks).filter(|&later| must_wait(earlier, later)).collect();
        let followers: Vec<Vec<usize>> = (0..tasks).map(followers_of).collect();
        let mut waits = vec![0; tasks];
        followers.iter().flatten().for_each(|&follower| waits[follower] += 1);
        Self { followers, waits }
    }

    /// Whether no two tasks can overlap.
    pub(crate) fn is_chain(&self) -> bool {
        (1..self.waits.len()).all(|task| self.followers[task - 1].first() == Some(&task))
    }

    /// The tasks that wait for nothing.
    pub(crate) fn roots(&self) -> impl Iterator<Item = usize> {
        (0..self.waits.len()).filter(|&task| self.waits[task] == 0)
    }

    pub(crate) fn start(&self) -> Countdown<'_> {
        Countdown { graph: self, waits: self.waits.iter().copied().map(AtomicUsize::new).collect() }
    }
}

/// One run through a [`Graph`].
#[derive(Debug)]
pub(crate) struct Countdown<'g> {
    graph: &'g Graph,
    waits: Vec<AtomicUsize>,
}

impl Countdown<'_> {
    /// Notes that a task is done, and calls `release` for each that waited for it last. What a
    /// released task waited for is all visible to this thread.
    pub(crate) fn finish(&self, task: usize, mut release: impl FnMut(usize)) {
        for &follower in &self.graph.followers[task] {
            if self.waits[follower].fetch_sub(1, Ordering::AcqRel) == 1 {
                release(follower);
            }
        }
    }
}
