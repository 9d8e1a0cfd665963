use mirrorset_ecs::{Query, Term};
use rayon::iter::{IndexedParallelIterator, IntoParallelIterator, ParallelIterator};

/// More parts than threads, so that one slow part does not leave the other threads idle.
const PARTS_PER_THREAD: usize = 4;

/// Iterates a [`Query`] on rayon's threads, in a system or outside one.
///
/// Readers see the same changes, in the same order, as after a loop on one thread. Starting takes
/// some microseconds, so it pays only when the whole loop takes longer than that.
///
/// ```
/// use mirrorset_ecs::World;
/// use mirrorset_schedule::ParallelQuery;
///
/// let mut world = World::new();
/// world.spawn_batch((0..1000).map(|_| (4.0_f32,)));
/// world.query_mut::<&mut f32>().par_for_each(|mut value| *value = value.sqrt());
/// assert!(world.query::<&f32>().iter().all(|&value| value == 2.0));
/// ```
pub trait ParallelQuery<Q: Term>: sealed::Sealed {
    /// Calls `visit` with the item of every match. If it panics, the writes so far are tracked, and
    /// the panic resumes here.
    fn par_for_each(&mut self, visit: impl Fn(Q::Item<'_>) + Sync);

    /// Collects what `map` makes of each match, in the order of a loop on one thread.
    fn par_filter_map<T: Send>(&mut self, map: impl Fn(Q::Item<'_>) -> Option<T> + Sync) -> Vec<T>;
}

impl<Q: Term> ParallelQuery<Q> for Query<'_, Q> {
    fn par_for_each(&mut self, visit: impl Fn(Q::Item<'_>) + Sync) {
        self.split(most_parts(), 1, |parts| {
            parts.into_par_iter().with_max_len(1).for_each(|part| part.into_iter().for_each(&visit));
        });
    }

    fn par_filter_map<T: Send>(&mut self, map: impl Fn(Q::Item<'_>) -> Option<T> + Sync) -> Vec<T> {
        self.split(most_parts(), 1, |parts| {
            parts.into_par_iter().with_max_len(1).flat_map_iter(|part| part.into_iter().filter_map(&map)).collect()
        })
    }
}

fn most_parts() -> usize {
    rayon::current_num_threads() * PARTS_PER_THREAD
}

mod sealed {
    pub trait Sealed {}

    impl<Q: super::Term> Sealed for super::Query<'_, Q> {}
}
