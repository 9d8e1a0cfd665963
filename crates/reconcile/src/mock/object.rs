//! What the tree keeps of one instance.

use slotmap::Key;

use crate::host::{AnyData, NodeId};

slotmap::new_key_type! {
    pub(super) struct InstanceKey;
}

/// One object of a [`MockTree`](super::MockTree). Once that is destroyed, the handle reaches nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Instance(pub(super) InstanceKey);

impl Instance {
    pub(super) fn index(self) -> u32 {
        self.0.data().as_ffi() as u32
    }
}

pub(super) struct Object<K> {
    /// `None` for the root.
    pub(super) kind: Option<K>,
    /// The view's name for it, if a view made or adopted it.
    pub(super) node: Option<NodeId>,
    pub(super) properties: Vec<Entry>,
    pub(super) watched: Vec<Box<dyn AnyData>>,
    pub(super) listened: Vec<Box<dyn AnyData>>,
    pub(super) inboxes: Vec<Inbox>,
}

/// One property of one instance.
pub(super) struct Entry {
    pub(super) key: Box<dyn AnyData>,
    pub(super) value: Box<dyn AnyData>,
    pub(super) is_name: bool,
}

impl Clone for Entry {
    fn clone(&self) -> Self {
        Self { key: (*self.key).boxed(), value: (*self.value).boxed(), is_name: self.is_name }
    }
}

/// The events of one kind that a hand-written system has yet to take from one instance.
pub(super) struct Inbox {
    pub(super) key: Box<dyn AnyData>,
    pub(super) payloads: Vec<Box<dyn AnyData>>,
    pub(super) asked_this_frame: bool,
}
