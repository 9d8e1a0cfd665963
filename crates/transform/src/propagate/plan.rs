use mirrorset_ecs::{Component, Entity, Hierarchy, Relation, With, World};

use super::PREFETCHED_STEPS;
use super::slots::SlotSet;

/// One entity to recompute.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub(super) entity: Entity,
    /// The nearest ancestor that has a value. Until gaps are closed, the parent.
    pub(super) above: Option<Entity>,
}

/// The entities that a run recomputes, each after the one that it inherits from.
#[derive(Default)]
pub(super) struct Plan {
    steps: Vec<Step>,
    /// Empty between calls.
    marked: SlotSet,
    /// The changed entities that were met under other changed ones.
    nested: Vec<Step>,
    /// By slot, the `above` of each entity that has no value of its own. Whatever could change one
    /// also has it planned again, so a run never climbs through a long stretch of such entities.
    handed_down: Vec<Option<Entity>>,
}

impl Plan {
    pub(super) fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// Plans the subtrees of `changed`, breadth first, so that siblings are neighbours.
    ///
    /// It descends from all at once, and so learns which lie under others without climbing from any.
    pub(super) fn rebuild<L: Component, R: Relation>(&mut self, world: &World, changed: &[Entity]) {
        let hierarchy = world.hierarchy::<R>();
        self.steps.clear();
        for batch in changed.chunks(PREFETCHED_STEPS) {
            hierarchy.prefetch_relatives(batch);
            let distinct = batch.iter().filter(|&&entity| self.marked.insert(entity));
            self.steps.extend(distinct.map(|&entity| Step { entity, above: hierarchy.parent(entity) }));
        }
        let roots = self.steps.len();
        self.descend(hierarchy, 0);
        changed.iter().for_each(|&entity| _ = self.marked.remove(entity));
        if !self.nested.is_empty() {
            self.postpone_nested(hierarchy, roots);
        }
        let valued = world.query::<With<L>>();
        let has_value = |entity| valued.get(entity).is_some();
        // Any other step's parent is a step itself.
        let mut parents = self.steps.iter().take(roots).filter_map(|step| step.above);
        if !(parents.all(has_value) && self.steps.iter().all(|step| has_value(step.entity))) {
            self.close_gaps(hierarchy, has_value);
        }
    }

    /// Appends what lies below the steps from `next` on, and stops short of marked entities.
    fn descend(&mut self, hierarchy: Hierarchy<'_>, mut next: usize) {
        while let Some(&Step { entity: parent, .. }) = self.steps.get(next) {
            for entity in hierarchy.children(parent) {
                let list = if self.marked.contains(entity) { &mut self.nested } else { &mut self.steps };
                list.push(Step { entity, above: Some(parent) });
            }
            next += 1;
        }
    }

    /// Takes out the subtrees of the nested entities, and plans them again after all else. The first
    /// `roots` steps are the changed entities.
    fn postpone_nested(&mut self, hierarchy: Hierarchy<'_>, roots: usize) {
        let Self { steps, marked, nested, .. } = self;
        nested.iter().for_each(|step| _ = marked.insert(step.entity));
        let (mut postponed, mut kept) = (Vec::new(), 0);
        for position in 0..steps.len() {
            let step = steps[position];
            // A parent's step comes first, unless this is one of the changed entities.
            if marked.contains(if position < roots { step.entity } else { step.above.unwrap_or(step.entity) }) {
                marked.insert(step.entity);
                postponed.push(step.entity);
            } else {
                steps[kept] = step;
                kept += 1;
            }
        }
        steps.truncate(kept);
        let start = steps.len();
        steps.extend(nested.drain(..).filter(|step| step.above.is_none_or(|parent| !marked.contains(parent))));
        postponed.into_iter().for_each(|entity| _ = marked.remove(entity));
        self.descend(hierarchy, start);
    }

    /// Drops the entities that have no value, and points their children past them.
    fn close_gaps(&mut self, hierarchy: Hierarchy<'_>, has_value: impl Fn(Entity) -> bool) {
        let handed_down = &mut self.handed_down;
        self.steps.retain_mut(|step| {
            if let Some(parent) = step.above.filter(|&parent| !has_value(parent)) {
                // A root may never have been planned, and its slot may hold another's entry.
                step.above = hierarchy.parent(parent).and_then(|_| handed_down[parent.index() as usize]);
            }
            let is_valued = has_value(step.entity);
            if !is_valued {
                let slot = step.entity.index() as usize;
                handed_down.resize(handed_down.len().max(slot + 1), None);
                handed_down[slot] = step.above;
            }
            is_valued
        });
    }
}
