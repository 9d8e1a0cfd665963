use super::Graph;
use crate::edit::Edit;
use crate::error::GraphError;
use crate::id::ObjectId;
use crate::mailbox::{Message, Question};

impl Graph {
    /// Queues a write, in constant time. If the graph rejects it, [`Graph::take_rejections`] says why.
    ///
    /// # Errors
    ///
    /// [`GraphError::Closed`]. After `Ok`, the write is applied or rejected even if the graph closes.
    #[inline]
    pub fn queue(&self, edit: Edit) -> Result<(), GraphError> {
        self.mailbox().send(Message::Edit(edit))
    }

    /// Queues a write and waits for its outcome, at the cost of a read.
    ///
    /// # Errors
    ///
    /// Why it was rejected. That is not repeated by [`Graph::take_rejections`].
    pub fn apply(&self, edit: Edit) -> Result<(), GraphError> {
        self.mailbox().ask(Question::Apply(edit)).map(drop)
    }

    /// Queues making `child` the last child of `parent`, with its subtree. A cycle is rejected.
    ///
    /// # Errors
    ///
    /// As [`Graph::queue`].
    #[inline]
    pub fn set_parent(&self, child: ObjectId, parent: ObjectId) -> Result<(), GraphError> {
        self.queue(Edit::SetParent { child, parent })
    }

    /// [`Graph::set_parent`], with the parent named first.
    ///
    /// # Errors
    ///
    /// As [`Graph::queue`].
    #[inline]
    pub fn add_child(&self, parent: ObjectId, child: ObjectId) -> Result<(), GraphError> {
        self.set_parent(child, parent)
    }

    /// Queues making `child` a root. It is rejected if `child` is not under `parent` by then.
    ///
    /// # Errors
    ///
    /// As [`Graph::queue`].
    #[inline]
    pub fn remove_child(&self, parent: ObjectId, child: ObjectId) -> Result<(), GraphError> {
        self.queue(Edit::RemoveChild { parent, child })
    }

    /// Queues making `child` a root, whatever its parent.
    ///
    /// # Errors
    ///
    /// As [`Graph::queue`].
    #[inline]
    pub fn remove_parent(&self, child: ObjectId) -> Result<(), GraphError> {
        self.queue(Edit::RemoveParent { child })
    }
}
