use mirrorset_ecs::{Entity, World};

/// The entities whose own value or parent changed, kept until a run has finished with them.
#[derive(Default)]
pub(super) struct Changed {
    /// One whose value and parent both changed is listed twice.
    entities: Vec<Entity>,
    /// Those of the last run, while its plan still fits the world.
    previous: Vec<Entity>,
}

impl Changed {
    pub(super) fn extend(&mut self, entities: &[Entity]) {
        self.entities.extend_from_slice(entities);
    }

    pub(super) fn entities(&self) -> &[Entity] {
        &self.entities
    }

    /// For an entity that changed parents, or gained or lost its value. It may be dead.
    pub(super) fn insert_reshaped(&mut self, world: &World, entity: Entity) {
        self.note_reshaped();
        self.entities.extend(world.contains(entity).then_some(entity));
    }

    /// The last run's plan no longer fits the world.
    pub(super) fn note_reshaped(&mut self) {
        self.previous.clear();
    }

    /// Whether the last run's plan holds for this one, as it does while the same things keep moving.
    pub(super) fn repeats_last_run(&self) -> bool {
        // With no early exit the comparison vectorises.
        let differences = self.entities.iter().zip(&self.previous).map(|(a, b)| a.to_bits() ^ b.to_bits());
        self.entities.len() == self.previous.len() && differences.fold(0, |any, bits| any | bits) == 0
    }

    pub(super) fn finish_run(&mut self) {
        std::mem::swap(&mut self.entities, &mut self.previous);
        self.entities.clear();
    }

    /// Keeps what an interrupted run left, but for the dead, who would mark their slots' next owners.
    pub(super) fn begin_run(&mut self, world: &World) {
        if !self.entities.is_empty() {
            self.entities.retain(|&entity| world.contains(entity));
            self.previous.clear();
        }
    }
}
