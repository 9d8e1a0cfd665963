use super::Graph;
use crate::children::Children;
use crate::error::GraphError;
use crate::id::ObjectId;
use crate::mailbox::{Answer, Question};
use crate::rejection::Rejections;

impl Graph {
    /// Whether the object is alive, in any pool, and the graph is open. It waits for the graph's
    /// thread; the pool's owner can ask [`Pool::contains`](crate::Pool::contains), which does not.
    #[doc(alias = "is")]
    pub fn contains(&self, object: ObjectId) -> bool {
        self.parent(object).is_ok()
    }

    /// The object's parent, once all that was queued earlier has been applied.
    ///
    /// # Errors
    ///
    /// [`GraphError::NoSuchObject`] or [`GraphError::Closed`].
    #[doc(alias = "get_parent")]
    pub fn parent(&self, child: ObjectId) -> Result<Option<ObjectId>, GraphError> {
        match self.mailbox().ask(Question::Parent(child))? {
            Answer::Parent(parent) => Ok(parent),
            other => unreachable!("{other:?} is not a parent"),
        }
    }

    /// A copy of the object's children, in order, once all that was queued earlier has been applied.
    ///
    /// # Errors
    ///
    /// [`GraphError::NoSuchObject`] or [`GraphError::Closed`].
    #[doc(alias = "get_children")]
    pub fn children(&self, parent: ObjectId) -> Result<Children, GraphError> {
        match self.mailbox().ask(Question::Children(parent))? {
            Answer::Children(children) => Ok(children),
            other => unreachable!("{other:?} is not a list of children"),
        }
    }

    /// The queued and batched writes, from every thread, that were rejected since the last call. It waits
    /// until all that was queued earlier has been applied, and works on a closed graph too.
    pub fn take_rejections(&self) -> Rejections {
        match self.mailbox().ask(Question::Rejections) {
            Ok(Answer::Rejections(rejections)) => rejections,
            Ok(other) => unreachable!("{other:?} is not a list of rejections"),
            Err(_closed) => self.close(),
        }
    }

    /// Waits until all that was queued earlier has been applied.
    ///
    /// # Errors
    ///
    /// [`GraphError::Closed`].
    pub fn wait_until_applied(&self) -> Result<(), GraphError> {
        self.mailbox().ask(Question::Sync).map(drop)
    }
}
