use std::hash::Hash;
use std::marker::PhantomData;

use indexmap::IndexMap;
use mirrorset_ecs::World;
use mirrorset_ecs::share::Lease;

use super::{Fetch, Hook};
use crate::report::SystemError;
use crate::rewind::{NotRewound, Rewinding};
use crate::time::Time;

/// A value that one system keeps for each key, for as long as every run asks for that key.
///
/// When a run ends, the values that it did not ask for are dropped. A run that fails or is skipped drops none.
/// A `Keyed<K, T, Rewound>` goes back in time with the schedule: see [`Rewound`](crate::Rewound).
///
/// ```
/// use mirrorset_ecs::{Entity, Query, With};
/// use mirrorset_schedule::{Keyed, Time};
///
/// struct Burning;
///
/// fn burn(fires: Query<(Entity, With<Burning>)>, mut seconds: Keyed<Entity, f32>, time: Time) {
///     for (fire, ()) in fires {
///         *seconds.get_or_default(fire) += time.delta_secs();
///     }
///     for (fire, seconds) in seconds.take_unused() {
///         println!("{fire} burned for {seconds} s");
///     }
/// }
/// # mirrorset_schedule::Schedule::new().add(burn).unwrap();
/// ```
#[derive(Debug)]
pub struct Keyed<'a, K, T, R = NotRewound>(&'a mut Slots<K, T>, PhantomData<R>);

/// In order of first use, so that values are dropped in the same order on every run.
#[derive(Clone, Debug)]
pub struct Slots<K, T> {
    run: u64,
    slots: IndexMap<K, Slot<T>>,
}

#[derive(Clone, Debug)]
struct Slot<T> {
    last_run: u64,
    value: T,
}

impl<K: Eq + Hash, T, R> Keyed<'_, K, T, R> {
    /// The key's value, which `make` gives if the key is new. It is kept until the next run.
    pub fn get_or_insert_with(&mut self, key: K, make: impl FnOnce() -> T) -> &mut T {
        let last_run = self.0.run;
        let slot = self.0.slots.entry(key).or_insert_with(|| Slot { last_run, value: make() });
        slot.last_run = last_run;
        &mut slot.value
    }

    /// The same, with `T::default()` for a new key.
    pub fn get_or_default(&mut self, key: K) -> &mut T
    where
        T: Default,
    {
        self.get_or_insert_with(key, T::default)
    }

    /// Takes the values that this run has not asked for so far, oldest first. Call it last, for a clean-up that
    /// needs more than `Drop`. Costs the number of keys.
    pub fn take_unused(&mut self) -> impl Iterator<Item = (K, T)> {
        self.0.take_unused()
    }
}

impl<K, T> Slots<K, T> {
    fn take_unused(&mut self) -> impl Iterator<Item = (K, T)> {
        let run = self.run;
        self.slots.extract_if(.., move |_, slot| slot.last_run != run).map(|(key, slot)| (key, slot.value))
    }
}

impl<K, T> Default for Slots<K, T> {
    fn default() -> Self {
        Self { run: 0, slots: IndexMap::new() }
    }
}

impl<K: Eq + Hash + Send + 'static, T: Send + 'static, R: Rewinding<Slots<K, T>>> Fetch for Keyed<'_, K, T, R> {
    type State = Slots<K, T>;
    type Item<'a> = Keyed<'a, K, T, R>;

    fn init(_: &mut World) -> Self::State {
        Slots::default()
    }

    fn fetch<'a>(slots: &'a mut Self::State, _: &'a Lease<'a>, _: Time) -> Result<Self::Item<'a>, SystemError> {
        Ok(Keyed(slots, PhantomData))
    }

    fn hook(slots: &mut Self::State, hook: &mut Hook<'_>) {
        match hook {
            Hook::Starting(_) => slots.run += 1,
            Hook::Succeeded => slots.take_unused().for_each(drop),
            Hook::Rewound(visit) => R::visit(slots, *visit),
            Hook::Sync(..) | Hook::Commands(_) => {}
        }
    }
}
