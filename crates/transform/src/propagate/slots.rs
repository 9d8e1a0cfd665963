use mirrorset_ecs::Entity;

/// A set of living entities, at a bit for each slot: small enough to stay in the cache.
#[derive(Default)]
pub(super) struct SlotSet(Vec<u64>);

#[inline]
fn locate(entity: Entity) -> (usize, u64) {
    ((entity.index() / u64::BITS) as usize, 1 << (entity.index() % u64::BITS))
}

impl SlotSet {
    /// Says whether the entity is new to the set.
    #[inline]
    pub(super) fn insert(&mut self, entity: Entity) -> bool {
        let (word, bit) = locate(entity);
        if word >= self.0.len() {
            self.0.resize(word + 1, 0);
        }
        let is_new = self.0[word] & bit == 0;
        self.0[word] |= bit;
        is_new
    }

    /// Says whether the entity was in the set.
    #[inline]
    pub(super) fn remove(&mut self, entity: Entity) -> bool {
        let was_in = self.contains(entity);
        if was_in {
            let (word, bit) = locate(entity);
            self.0[word] &= !bit;
        }
        was_in
    }

    #[inline]
    pub(super) fn contains(&self, entity: Entity) -> bool {
        let (word, bit) = locate(entity);
        self.0.get(word).is_some_and(|word| word & bit != 0)
    }
}
