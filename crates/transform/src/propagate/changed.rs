use mirrorset_ecs::{Entity, Hierarchy, World};

#[derive(Clone, Copy, Default, PartialEq)]
enum Mark {
    #[default]
    Unknown,
    /// Neither it nor anything above it changed.
    Clear,
    /// It, or something above it, changed.
    Stale,
}

/// The entities whose own value or parent changed, kept until a run has finished with them.
#[derive(Default)]
pub(super) struct Changed {
    entities: Vec<Entity>,
    /// Those of the last run, while its plan still fits the world.
    previous: Vec<Entity>,
    /// By entity slot, and all `Unknown` between searches.
    marks: Vec<Mark>,
    /// The unchanged ancestors that a search has marked.
    climbed: Vec<Entity>,
    tops: Vec<Entity>,
}

impl Changed {
    #[inline]
    pub(super) fn insert(&mut self, entity: Entity) {
        self.entities.push(entity);
    }

    pub(super) fn is_empty(&self) -> bool {
        self.entities.is_empty()
    }

    /// For an entity that changed parents, or gained or lost its value. It may be dead.
    pub(super) fn insert_reshaped(&mut self, world: &World, entity: Entity) {
        self.previous.clear();
        if world.contains(entity) {
            self.insert(entity);
        }
    }

    /// Whether the last run's plan holds for this one, as it does while the same things keep moving.
    pub(super) fn repeats_last_run(&self) -> bool {
        self.entities == self.previous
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

    /// The changed entities that lie under no other. Each ancestor is climbed through only once.
    pub(super) fn tops(&mut self, hierarchy: Hierarchy<'_>) -> &[Entity] {
        let Self { entities, marks, climbed, tops, .. } = self;
        tops.clear();
        for &entity in &*entities {
            *mark_of(marks, entity) = Mark::Stale;
        }
        for &entity in &*entities {
            let start = climbed.len();
            let mut below = entity;
            let verdict = loop {
                let Some(ancestor) = hierarchy.parent(below) else { break Mark::Clear };
                match *mark_of(marks, ancestor) {
                    Mark::Unknown => climbed.push(ancestor),
                    known => break known,
                }
                below = ancestor;
            };
            climbed[start..].iter().for_each(|&ancestor| *mark_of(marks, ancestor) = verdict);
            if verdict == Mark::Clear {
                tops.push(entity);
            }
        }
        for entity in entities.iter().copied().chain(climbed.drain(..)) {
            *mark_of(marks, entity) = Mark::Unknown;
        }
        // An entity whose value and parent both changed is listed twice.
        tops.sort_unstable();
        tops.dedup();
        tops
    }
}

#[inline]
fn mark_of(marks: &mut Vec<Mark>, entity: Entity) -> &mut Mark {
    let slot = entity.index() as usize;
    if slot >= marks.len() {
        marks.resize(slot + 1, Mark::Unknown);
    }
    &mut marks[slot]
}
