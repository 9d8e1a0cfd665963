//! One rule's entities whose nodes the host has lost.

use mirrorset_ecs::Entity;

use crate::collections::{OrderedMap, Row};

/// A node that lasts more pushes than this was not part of a remount loop.
const SURVIVAL_PUSHES: u64 = 8;

#[derive(Clone, Copy)]
struct Loss {
    entity: Option<Entity>,
    /// How often in a row it has been lost.
    count: u32,
    last_push: u64,
    stays_unmounted: bool,
}

/// By the entity's row in the world. An entry lasts while its entity matches.
#[derive(Clone, Default)]
pub(crate) struct Losses(OrderedMap<Row, Loss>);

impl Losses {
    /// Returns how often in a row the entity has now been lost.
    pub(crate) fn note(&mut self, entity: Option<Entity>, now: u64) -> u32 {
        let earlier = self.0.get(&Row::of(entity)).filter(|loss| now - loss.last_push <= SURVIVAL_PUSHES);
        let count = earlier.map_or(0, |loss| loss.count) + 1;
        self.0.insert(Row::of(entity), Loss { entity, count, last_push: now, stays_unmounted: false });
        count
    }

    /// For an entity whose loss has been noted.
    pub(crate) fn leave_unmounted(&mut self, entity: Option<Entity>) {
        self.0[&Row::of(entity)].stays_unmounted = true;
    }

    /// The entities that match, but are left unmounted.
    pub(crate) fn unmounted(&self) -> impl Iterator<Item = Option<Entity>> {
        self.0.values().filter(|loss| loss.stays_unmounted).map(|loss| loss.entity)
    }

    /// Says whether the entity had been left unmounted.
    pub(crate) fn forget(&mut self, entity: Option<Entity>) -> bool {
        let is_its = self.0.get(&Row::of(entity)).is_some_and(|loss| loss.entity == entity);
        is_its && self.remove(Row::of(entity)).is_some_and(|loss| loss.stays_unmounted)
    }

    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Given what matches in a row of the world, says what to show there.
    pub(super) fn admit(&mut self, row: Row, matched: Option<Option<Entity>>) -> Option<Option<Entity>> {
        match self.0.get(&row) {
            Some(loss) if matched != Some(loss.entity) => _ = self.remove(row),
            Some(loss) if loss.stays_unmounted => return None,
            _ => {}
        }
        matched
    }

    fn remove(&mut self, row: Row) -> Option<Loss> {
        self.0.shrink_to(4 * self.0.len() + 1024);
        self.0.swap_remove(&row)
    }
}
