use std::collections::{BTreeMap, HashMap};
use std::hash::Hash;
use std::time::Duration;

use mirrorset_ecs::World;
use mirrorset_ecs::share::Lease;

use super::{Fetch, Hook};
use crate::report::SystemError;
use crate::time::Time;

/// One system's timers, one for each key. They go back in time with the schedule.
///
/// They count the system's own [deltas](Time::delta), so they stand still while it sits out, as in a pause. A timer
/// is forgotten once it has finished. A call costs O(log n), and a run costs only the timers that finish in it.
///
/// ```
/// use std::time::Duration;
///
/// use mirrorset_ecs::{Commands, Entity};
/// use mirrorset_schedule::{EventReader, Timers};
///
/// struct Lit(Entity);
///
/// fn explode(mut lit: EventReader<Lit>, mut fuses: Timers<Entity>, commands: &mut Commands) {
///     lit.read().for_each(|&Lit(bomb)| fuses.start(bomb, Duration::from_secs(3)));
///     fuses.finished().iter().for_each(|&bomb| commands.despawn_if_alive(bomb));
/// }
/// # mirrorset_schedule::Schedule::new().add(explode).unwrap();
/// ```
#[derive(Debug)]
pub struct Timers<'a, K> {
    running: &'a mut Running<K>,
    finished: &'a [K],
}

/// When a timer ends, and how many were started before it.
type Deadline = (Duration, u64);

#[derive(Clone, Debug)]
pub struct Running<K> {
    now: Duration,
    started: u64,
    by_key: HashMap<K, Deadline>,
    by_deadline: BTreeMap<Deadline, K>,
}

impl<'a, K: Clone + Eq + Hash> Timers<'a, K> {
    /// Starts the key's timer, or starts it again. It finishes in the first later run by which `duration` has passed.
    pub fn start(&mut self, key: K, duration: Duration) {
        self.cancel(&key);
        let Running { now, started, by_key, by_deadline } = self.running;
        let deadline = (now.saturating_add(duration), *started);
        *started += 1;
        by_key.insert(key.clone(), deadline);
        by_deadline.insert(deadline, key);
    }

    /// Starts the key's timer unless it is running, and says whether it did. So it is true at most once a `period`.
    pub fn throttle(&mut self, key: K, period: Duration) -> bool {
        let is_idle = !self.running.by_key.contains_key(&key);
        if is_idle {
            self.start(key, period);
        }
        is_idle
    }

    /// Stops the key's timer, and says whether it was running.
    pub fn cancel(&mut self, key: &K) -> bool {
        self.running.by_key.remove(key).and_then(|deadline| self.running.by_deadline.remove(&deadline)).is_some()
    }

    /// The time that the key's timer has left, if it is running.
    pub fn remaining(&self, key: &K) -> Option<Duration> {
        self.running.by_key.get(key).map(|(end, _)| end.saturating_sub(self.running.now))
    }

    /// The keys whose timers ran out since the system's last run, earliest first, and then in order of starting.
    pub fn finished(&self) -> &'a [K] {
        self.finished
    }
}

impl<K: Eq + Hash> Running<K> {
    fn advance(&mut self, delta: Duration, finished: &mut Vec<K>) {
        self.now = self.now.saturating_add(delta);
        finished.clear();
        while let Some(timer) = self.by_deadline.first_entry().filter(|timer| timer.key().0 <= self.now) {
            self.by_key.remove(timer.get());
            finished.push(timer.remove());
        }
    }
}

impl<K> Default for Running<K> {
    fn default() -> Self {
        Self { now: Duration::ZERO, started: 0, by_key: HashMap::new(), by_deadline: BTreeMap::new() }
    }
}

impl<K: Clone + Eq + Hash + Send + 'static> Fetch for Timers<'_, K> {
    type State = (Running<K>, Vec<K>);
    type Item<'a> = Timers<'a, K>;

    fn init(_: &mut World) -> Self::State {
        Default::default()
    }

    fn fetch<'a>(
        (running, finished): &'a mut Self::State,
        _: &'a Lease<'a>,
        _: Time,
    ) -> Result<Self::Item<'a>, SystemError> {
        Ok(Timers { running, finished })
    }

    fn hook((running, finished): &mut Self::State, hook: &mut Hook<'_>) {
        match hook {
            Hook::Starting(time) => running.advance(time.delta(), finished),
            Hook::Rewound(visit) => visit(running),
            Hook::Succeeded | Hook::Sync(..) | Hook::Commands(_) => {}
        }
    }
}
