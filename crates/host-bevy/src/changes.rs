//! Finds the entities whose component has changed. Bevy keeps no list of them, only a tick beside each value.

use bevy_ecs::change_detection::Tick;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::query::ArchetypeFilter;

/// How many ticks are tested at once, with no branch, so that the compiler can use vector instructions.
const BLOCK: usize = 128;

/// Bevy's `Changed<C>` among the entities that pass `F`, but faster where few have changed.
pub(crate) struct Changes<C: Component, F: ArchetypeFilter> {
    /// Naming `Disabled` keeps bevy from hiding those entities, whose changes would be missed for good.
    query: QueryState<(Entity, Ref<'static, C>, Has<Disabled>), F>,
    last_read: Option<Tick>,
}

impl<C: Component, F: ArchetypeFilter> Changes<C, F> {
    pub(crate) fn new(world: &mut World) -> Self {
        Self { query: QueryState::new(world), last_read: None }
    }

    /// Visits what has been written since the last read, and at the first read everything.
    pub(crate) fn read(&mut self, world: &mut World, mut visit: impl FnMut(&World, Entity, &C)) {
        let now = world.increment_change_tick();
        let Some(last_read) = self.last_read.replace(now) else {
            return self.query.iter(world).for_each(|(entity, value, _)| visit(world, entity, &value));
        };
        let is_new = |tick: Tick| is_between(tick, last_read, now);
        let Ok(tables) = self.query.contiguous_iter(world) else {
            let changed = self.query.iter(world).filter(|(_, value, _)| is_new(value.last_changed()));
            return changed.for_each(|(entity, value, _)| visit(world, entity, &value));
        };
        for (entities, values, _) in tables {
            for (start, ticks) in (0..).step_by(BLOCK).zip(values.changed_ticks_slice().chunks(BLOCK)) {
                if ticks.iter().fold(false, |any, &tick| any | is_new(tick)) {
                    let changed = (start..).zip(ticks).filter(|&(_, &tick)| is_new(tick));
                    changed.for_each(|(row, _)| visit(world, entities[row], &values[row]));
                }
            }
        }
    }
}

/// `Tick::is_newer_than`, without the clamping that only a reader which has not run for billions of ticks needs.
#[inline]
fn is_between(tick: Tick, last_read: Tick, now: Tick) -> bool {
    now.get().wrapping_sub(tick.get()) < now.get().wrapping_sub(last_read.get())
}
