/// What becomes of an entity's children when it is despawned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum OnDespawn {
    /// They are despawned too.
    Cascade,
    /// They live on, without a parent.
    Orphan,
}

/// A kind of parent-and-child link. Each kind forms its own ordered forest.
///
/// ```
/// use mirrorset_ecs::{OnDespawn, Relation};
///
/// struct DockedAt;
///
/// impl Relation for DockedAt {
///     const ON_DESPAWN: OnDespawn = OnDespawn::Orphan;
/// }
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a relation",
    note = "use `ChildOf`, or implement `Relation` for a marker type"
)]
pub trait Relation: 'static {
    /// What becomes of the children of a despawned parent.
    const ON_DESPAWN: OnDespawn;
}

/// The built-in hierarchy. Despawning a parent despawns its children.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ChildOf;

impl Relation for ChildOf {
    const ON_DESPAWN: OnDespawn = OnDespawn::Cascade;
}
