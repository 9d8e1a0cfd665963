//! What a graph sets aside, and what it has done.

/// What a graph allocates when it starts. [`Graph::peak`](crate::Graph::peak) gives the same
/// figures as measured, to start the next run with.
///
/// ```
/// use mirrorset_objects::{Capacity, Graph};
///
/// let mut capacity = Capacity::default();
/// capacity.objects = 100_000;
/// let graph = Graph::with_capacity(capacity)?;
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Capacity {
    /// Entries in the queue: one for each write, read, batch, insertion or removal. Beyond this,
    /// senders wait. 4,096 by default, and at least one.
    pub queue: usize,
    /// Batches sent and not yet applied. Beyond this, writers wait. 64 by default, and at least one.
    pub batches: usize,
    /// Reads under way at once. Beyond this, readers wait. 32 by default, and at least one.
    pub reads: usize,
    /// Living objects, in all pools. Beyond this, the graph grows. Zero by default.
    pub objects: usize,
    /// [`Children`](crate::Children) held at once. Each further one is allocated, and later freed.
    /// 32 by default.
    pub child_lists: usize,
    /// Ids in one [`Children`](crate::Children). Beyond this, the list grows. Zero by default.
    pub children: usize,
}

impl Default for Capacity {
    fn default() -> Self {
        Self { queue: 4096, batches: 64, reads: 32, objects: 0, child_lists: 32, children: 0 }
    }
}

/// What a graph has done since it started.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GraphStats {
    /// Edits that were accepted.
    pub applied: u64,
    /// Edits that were rejected while the graph was open.
    pub rejected: u64,
    /// Times that a sender slept because the queue was full or every batch was in use.
    pub stalls: u64,
    /// Times that the graph's thread woke from sleep.
    pub wake_ups: u64,
    /// Whether the graph's thread is asleep now.
    pub asleep: bool,
}
