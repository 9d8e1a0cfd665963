//! The fastest way that we found to ask bevy what changed.

use bevy_ecs::change_detection::{ContiguousRef, Tick};
use bevy_ecs::prelude::*;

/// Ticks are tested this many at a time, which vectorises.
const CHUNK: usize = 16;

/// Skips a table by its summary tick, and scans the raw ticks of the rest.
pub struct TickScan<T: Component>(QueryState<(Entity, Ref<'static, T>)>);

impl<T: Component> TickScan<T> {
    pub fn new(world: &mut World) -> Self {
        Self(world.query())
    }

    /// Visits what was added or written since the last `World::clear_trackers`.
    #[inline]
    pub fn for_each_changed(&mut self, world: &World, mut visit: impl FnMut(Entity, &T)) {
        for (entities, column) in self.0.contiguous_iter(world).expect("the component is stored in tables") {
            let (values, ticks) = ContiguousRef::split(column);
            if ticks.summary_tick_is_changed() == Some(false) {
                continue;
            }
            // No run is long enough for a tick to wrap, or to reach the sign bit.
            let last_run = ticks.last_run().get() as i32;
            let is_new = |tick: &Tick| tick.get() as i32 > last_run;
            let mut visit_from = |start: usize, ticks: &[Tick]| {
                let rows = ticks.iter().zip(&entities[start..]).zip(&values[start..]);
                rows.filter(|((tick, _), _)| is_new(tick)).for_each(|((_, &entity), value)| visit(entity, value));
            };
            let (chunks, rest) = ticks.changed().as_chunks::<CHUNK>();
            for (index, chunk) in chunks.iter().enumerate() {
                if chunk.iter().fold(false, |any, tick| any | is_new(tick)) {
                    visit_from(index * CHUNK, chunk);
                }
            }
            visit_from(chunks.len() * CHUNK, rest);
        }
    }
}
