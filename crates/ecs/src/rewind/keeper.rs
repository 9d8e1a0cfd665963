use std::sync::Arc;

use indexmap::IndexSet;

use super::error::RewindError;
use crate::entity::{Entity, Keep};
use crate::world::World;

/// Keeps the slots of despawned entities vacant, so that they can be revived under their own ids
/// whatever has been spawned since. Dropping it lets the world reuse them.
///
/// Each call costs constant time for each id.
#[derive(Debug, Default)]
pub struct IdKeeper {
    token: Arc<()>,
    /// How many ids were kept when it opened.
    opened_at: usize,
}

impl IdKeeper {
    /// A closed keeper that holds nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Starts keeping the id of every entity that is despawned.
    ///
    /// # Errors
    ///
    /// [`RewindError::AlreadyKeeping`] if a keeper of this world is open.
    pub fn open(&mut self, world: &mut World) -> Result<(), RewindError> {
        world.allocator.end_abandoned_keeps();
        if world.allocator.keeps.iter().any(|keep| keep.open) {
            return Err(RewindError::AlreadyKeeping);
        }
        let keep = self.keep_in(world);
        keep.open = true;
        self.opened_at = keep.ids.len();
        Ok(())
    }

    /// Stops keeping new ids, and releases those kept since it opened that are not `wanted`.
    pub fn close(&mut self, world: &mut World, wanted: impl Fn(Entity) -> bool) {
        let keep = self.keep_in(world);
        if std::mem::take(&mut keep.open) {
            let recent = keep.ids.iter().skip(self.opened_at).copied();
            let unwanted: Vec<_> = recent.filter(|&id| !wanted(id)).collect();
            self.release(world, &unwanted);
        }
    }

    /// Brings a kept entity back to life, without components or links. Says whether it was kept.
    pub fn revive(&mut self, world: &mut World, entity: Entity) -> bool {
        let kept = self.take(world, entity);
        if kept {
            world.spawn_reserved(entity, ());
        }
        kept
    }

    /// Lets the world reuse the slots of these entities. Ids that are not kept are ignored.
    pub fn release(&mut self, world: &mut World, entities: &[Entity]) {
        for &entity in entities {
            if self.take(world, entity) {
                world.allocator.recycle(entity);
            }
        }
    }

    /// Closes, and lets the world reuse every slot.
    pub fn release_all(&mut self, world: &mut World) {
        *self = Self::new();
        world.allocator.end_abandoned_keeps();
    }

    fn take(&mut self, world: &mut World, entity: Entity) -> bool {
        let ids = &mut self.keep_in(world).ids;
        let Some(mut position) = ids.get_index_of(&entity) else { return false };
        // The recent ids must stay behind the others.
        if position < self.opened_at && self.opened_at <= ids.len() {
            self.opened_at -= 1;
            ids.swap_indices(position, self.opened_at);
            position = self.opened_at;
        }
        ids.swap_remove_index(position);
        true
    }

    fn keep_in<'w>(&self, world: &'w mut World) -> &'w mut Keep {
        let keeps = &mut world.allocator.keeps;
        let position = keeps.iter().position(|keep| keep.owner.as_ptr() == Arc::as_ptr(&self.token));
        let position = position.unwrap_or_else(|| {
            keeps.push(Keep { owner: Arc::downgrade(&self.token), open: false, ids: IndexSet::new() });
            keeps.len() - 1
        });
        &mut keeps[position]
    }
}
