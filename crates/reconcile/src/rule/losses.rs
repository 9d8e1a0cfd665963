use std::collections::HashMap;

use indexmap::IndexSet;
use mirrorset_ecs::Entity;

/// A node that lasts more pushes than this was not part of a remount loop.
const SURVIVAL_PUSHES: u64 = 8;

/// One rule's entities whose nodes the host has lost.
#[derive(Default)]
pub(crate) struct Losses {
    /// Entities that match, but are left unmounted.
    pub(crate) benched: IndexSet<Entity>,
    /// How often in a row each entity was lost, and when last.
    streaks: HashMap<Entity, (u32, u64)>,
}

impl Losses {
    /// Returns how often in a row the entity has now been lost.
    pub(crate) fn note(&mut self, entity: Entity, now: u64) -> u32 {
        let (count, last) = self.streaks.entry(entity).or_default();
        (*count, *last) = (if now - *last <= SURVIVAL_PUSHES { *count + 1 } else { 1 }, now);
        *count
    }

    #[inline]
    pub(super) fn is_benched(&self, entity: Entity) -> bool {
        !self.benched.is_empty() && self.benched.contains(&entity)
    }

    /// Forgets an entity's losses, and says whether it was benched.
    #[inline]
    pub(super) fn forgive(&mut self, entity: Entity) -> bool {
        if self.streaks.is_empty() && self.benched.is_empty() {
            return false;
        }
        self.streaks.remove(&entity);
        self.benched.swap_remove(&entity)
    }
}
