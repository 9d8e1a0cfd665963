//! Whole copies of a world.

use std::fmt;
use std::sync::Arc;

use mirrorset_ecs::rewind::Outline;
use mirrorset_ecs::{Entity, Registry, World};

use crate::error::HistoryError;
use crate::kind::Copied;
use crate::schema::{Audit, Schema};

/// A copy of a world: its entities, its kept components, resources and relations, the order of its
/// rows, and the ids that it would issue next.
///
/// Snapshots can be restored in any order, any number of times, and into any world. Clones share
/// their memory. To go back every frame, use [`Checkpoints`](crate::Checkpoints).
#[derive(Clone)]
pub struct Snapshot(Arc<Contents>);

struct Contents {
    schema: Schema,
    outline: Outline,
    copies: Vec<Box<dyn Copied>>,
}

impl Snapshot {
    /// Copies a world. Costs its size.
    ///
    /// # Errors
    ///
    /// [`HistoryError::Unregistered`] if it holds a type that is neither kept nor left out.
    pub fn take(world: &World, registry: &Registry) -> Result<Self, HistoryError> {
        let schema = Schema::new(registry);
        Audit::default().check(world, &schema)?;
        let outline = Outline::of(world, schema.kept_sources());
        let copies = schema.kinds().map(|kind| kind.copy(world)).collect();
        Ok(Self(Arc::new(Contents { schema, outline, copies })))
    }

    /// Makes a world equal to the copy, so that the same calls give the same ids and order again.
    ///
    /// It compares everything, and writes only what differs. Readers see an id that has come to name
    /// another entity as a removal and an addition. The world's checkpoints and undo steps are lost.
    ///
    /// The order of iteration comes back in groups too. `==` decides what differs, so `0.0` does not replace `-0.0`;
    /// where that matters, compare bits in [`keep_by`](crate::RegisterHistory::keep_by).
    ///
    /// A restore overrules a view's host too. Whatever the host changed before it received the first push after the
    /// restore, and was not yet pulled, is set back to the world's value, under any conflict policy. A node that it
    /// moved is put back, and one that it lost is mounted again without its rule's `Lost` policy. Its events still
    /// arrive, and `Context::entity_of` names no entity whose id has been issued again.
    ///
    /// # Errors
    ///
    /// [`HistoryError::Unregistered`], by the registry that the snapshot was taken with, or
    /// [`HistoryError::Rewind`] while a command buffer or a world handle has reserved an id.
    pub fn restore(&self, world: &mut World) -> Result<(), HistoryError> {
        let Contents { schema, outline, copies } = &*self.0;
        Audit::default().check(world, schema)?;
        Ok(outline.restore(world, |world| copies.iter().for_each(|copy| copy.restore(world)))?)
    }

    /// The entities in the copy, in id order.
    pub fn entities(&self) -> &[Entity] {
        self.0.outline.entities()
    }
}

impl fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Snapshot").field("entities", &self.entities().len()).finish_non_exhaustive()
    }
}
