//! How bevy's observers reach the host that a node belongs to.

use std::sync::Arc;

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use mirrorset::reconcile::{NodeId, PushId, ReportQueue, Sink};
use parking_lot::Mutex;

/// What has happened to one host's nodes.
#[derive(Debug, Default)]
pub(crate) struct Inbox {
    pub(crate) reports: ReportQueue,
    pub(crate) applied: Mutex<PushId>,
    /// Nodes that may have been despawned or given another parent, by bevy or by the host itself.
    pub(crate) disturbed: Mutex<Vec<NodeId>>,
}

impl Inbox {
    pub(crate) fn sink(&self) -> Sink<'_> {
        self.reports.sink(*self.applied.lock())
    }
}

/// Marks the entities that a view has made.
#[derive(Component, Debug)]
#[component(immutable)]
pub struct ViewNode {
    pub(crate) node: NodeId,
    pub(crate) inbox: Arc<Inbox>,
}

impl ViewNode {
    /// What its view calls it.
    pub fn id(&self) -> NodeId {
        self.node
    }

    pub(crate) fn id_in(&self, inbox: &Arc<Inbox>) -> Option<NodeId> {
        Arc::ptr_eq(&self.inbox, inbox).then_some(self.node)
    }
}

pub(crate) fn note_disturbance(event: On<Discard<(ViewNode, ChildOf)>>, nodes: Query<&ViewNode, Allow<Disabled>>) {
    if let Ok(ViewNode { node, inbox }) = nodes.get(event.entity) {
        inbox.disturbed.lock().push(*node);
    }
}
