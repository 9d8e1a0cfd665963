use mirrorset_ecs::{Component, Entity, Relation, With, World};

/// One entity to recompute.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub(super) entity: Entity,
    /// The nearest ancestor that has a value.
    pub(super) above: Option<Entity>,
}

/// The entities that a run recomputes, each after the one that it inherits from.
#[derive(Default)]
pub(super) struct Plan {
    steps: Vec<Step>,
    /// By slot, the `above` of each entity that has no value of its own. Whatever could change one
    /// also has it planned again, so a run never climbs through a long stretch of such entities.
    handed_down: Vec<Option<Entity>>,
}

impl Plan {
    pub(super) fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// Plans the subtrees of `tops`, breadth first, so that siblings are neighbours.
    pub(super) fn rebuild<L: Component, R: Relation>(&mut self, world: &World, tops: &[Entity]) {
        let (hierarchy, valued) = (world.hierarchy::<R>(), world.query::<With<L>>());
        let has_value = |entity| valued.get(entity).is_some();
        self.steps.clear();
        self.steps.extend(tops.iter().map(|&entity| {
            let above = hierarchy.parent(entity).and_then(|parent| {
                if has_value(parent) {
                    return Some(parent);
                }
                // A root may never have been planned, and its slot may hold another's entry.
                hierarchy.parent(parent).and_then(|_| self.handed_down[parent.index() as usize])
            });
            Step { entity, above }
        }));

        let (mut next, mut has_gaps) = (0, false);
        while let Some(&step) = self.steps.get(next) {
            let above = if has_value(step.entity) {
                Some(step.entity)
            } else {
                has_gaps = true;
                self.hand_down(step)
            };
            for entity in hierarchy.children(step.entity) {
                self.steps.push(Step { entity, above });
            }
            next += 1;
        }
        if has_gaps {
            self.steps.retain(|step| has_value(step.entity));
        }
    }

    fn hand_down(&mut self, Step { entity, above }: Step) -> Option<Entity> {
        let slot = entity.index() as usize;
        if slot >= self.handed_down.len() {
            self.handed_down.resize(slot + 1, None);
        }
        self.handed_down[slot] = above;
        above
    }
}
