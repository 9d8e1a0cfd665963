use mirrorset_reconcile::{Event, NodeId};

/// Two colliders that touch, as one of them sees it.
///
/// In a handler, `cx.entity()` is the listener's entity and `cx.entity_of(collision.other)` the other's,
/// even if that has just been despawned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Collision {
    /// The listener's collider.
    pub collider: NodeId,
    /// The collider that it touches.
    pub other: NodeId,
}

impl Collision {
    /// A collision, to fire at a mock.
    pub const fn new(collider: NodeId, other: NodeId) -> Self {
        Self { collider, other }
    }
}

/// A collider has begun to touch or overlap another. If it does not listen, its body hears.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct CollisionStarted;

/// A collision is over, because the two parted or one is gone. Each start has one end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct CollisionEnded;

impl Event for CollisionStarted {
    type Payload = Collision;

    fn seeks_listener(&self) -> bool {
        true
    }
}

impl Event for CollisionEnded {
    type Payload = Collision;

    fn seeks_listener(&self) -> bool {
        true
    }
}
