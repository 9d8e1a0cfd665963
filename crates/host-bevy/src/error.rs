/// Why a bevy entity cannot take what a view sent. A [`HostError`](mirrorset::reconcile::HostError) downcasts to this.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NodeError {
    /// A key names a field of this component, which the entity lacks.
    #[error("the entity has no {0}; add one to the node's kind")]
    MissingComponent(String),
    /// The node already has this key, which covers some of the same data.
    #[error("{0} is bound on this node too, and they overlap; bind the whole or its fields, not both")]
    Overlap(String),
    /// A key names `ChildOf` or `Children`.
    #[error("the view keeps ChildOf and Children itself; use `child`, `slot` or `container`")]
    Hierarchy,
    /// Bevy has put the node's new parent below the node.
    #[error("the node would be its own ancestor")]
    Cycle,
    /// Bevy has despawned the node or its new parent. The next pull reports the loss.
    #[error("bevy has despawned the entity")]
    Despawned,
}

impl From<NodeError> for mirrorset::reconcile::HostError {
    fn from(error: NodeError) -> Self {
        Self::new(error)
    }
}
