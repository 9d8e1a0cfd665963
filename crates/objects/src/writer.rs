use std::fmt;

use crate::edit::Edit;
use crate::error::GraphError;
use crate::graph::Graph;
use crate::id::ObjectId;
use crate::mailbox::BATCH_LEN;

/// Collects one thread's writes, and queues them [`Writer::BATCH_LEN`] at a time.
///
/// A write is a push onto the writer's own buffer. The batch is sent when it is full, on
/// [`Writer::flush`], and on drop, even in a panic. Until then no read sees it, this thread's included.
/// A batch is applied in order, with no other thread's write or read inside it.
///
/// ```
/// use mirrorset_objects::Graph;
///
/// let graph = Graph::new()?;
/// let mut leaves = graph.pool();
/// let root = leaves.insert(0);
///
/// let mut writer = graph.writer();
/// for number in 1..=1000 {
///     writer.add_child(root, leaves.insert(number))?;
/// }
/// writer.flush()?;
/// assert_eq!(graph.children(root)?.len(), 1000);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Writer {
    graph: Graph,
    edits: Vec<Edit>,
}

impl Graph {
    /// A batching writer. It allocates one buffer, so keep it from frame to frame.
    pub fn writer(&self) -> Writer {
        Writer { graph: self.clone(), edits: Vec::with_capacity(BATCH_LEN) }
    }
}

impl Writer {
    /// The writes in a full batch.
    pub const BATCH_LEN: usize = BATCH_LEN;

    /// Adds a write to the batch, and sends the batch if that fills it.
    ///
    /// # Errors
    ///
    /// As [`Writer::flush`], when it sends.
    #[inline]
    pub fn queue(&mut self, edit: Edit) -> Result<(), GraphError> {
        self.edits.push(edit);
        if self.edits.len() == BATCH_LEN { self.flush() } else { Ok(()) }
    }

    /// A batched [`Graph::set_parent`].
    ///
    /// # Errors
    ///
    /// As [`Writer::queue`].
    #[inline]
    pub fn set_parent(&mut self, child: ObjectId, parent: ObjectId) -> Result<(), GraphError> {
        self.queue(Edit::SetParent { child, parent })
    }

    /// A batched [`Graph::add_child`].
    ///
    /// # Errors
    ///
    /// As [`Writer::queue`].
    #[inline]
    pub fn add_child(&mut self, parent: ObjectId, child: ObjectId) -> Result<(), GraphError> {
        self.set_parent(child, parent)
    }

    /// A batched [`Graph::remove_child`].
    ///
    /// # Errors
    ///
    /// As [`Writer::queue`].
    #[inline]
    pub fn remove_child(&mut self, parent: ObjectId, child: ObjectId) -> Result<(), GraphError> {
        self.queue(Edit::RemoveChild { parent, child })
    }

    /// A batched [`Graph::remove_parent`].
    ///
    /// # Errors
    ///
    /// As [`Writer::queue`].
    #[inline]
    pub fn remove_parent(&mut self, child: ObjectId) -> Result<(), GraphError> {
        self.queue(Edit::RemoveParent { child })
    }

    /// Sends what has been collected. It waits only if the queue is full or every batch is in use.
    ///
    /// # Errors
    ///
    /// [`GraphError::Closed`]: none of the batch was applied, and [`Graph::take_rejections`] lists it.
    pub fn flush(&mut self) -> Result<(), GraphError> {
        if self.edits.is_empty() { Ok(()) } else { self.graph.mailbox().send_batch(&mut self.edits) }
    }

    /// The writes that have not been sent yet.
    pub fn pending(&self) -> &[Edit] {
        &self.edits
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        _ = self.flush();
    }
}

impl fmt::Debug for Writer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Writer").field("pending", &self.edits.len()).finish_non_exhaustive()
    }
}
