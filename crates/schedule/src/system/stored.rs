use std::any::type_name;
use std::fmt;
use std::marker::PhantomData;
use std::sync::atomic::{AtomicU64, Ordering};

use mirrorset_ecs::World;

use super::body::Output;
use super::{Body, Storage, System};
use crate::report::SystemError;
use crate::time::Time;

/// The key to a value that a schedule holds, from [`Schedule::store`](crate::Schedule::store). Several exclusive
/// systems can use the value, which need not be `Send`, and the program can reach it between frames.
///
/// ```
/// use std::time::Duration;
///
/// use mirrorset_ecs::World;
/// use mirrorset_schedule::Schedule;
///
/// let mut schedule = Schedule::new();
/// let lines = schedule.store(Vec::new());
/// schedule.add(lines.system(|lines, world, time| lines.push((time.frame(), world.len()))))?;
/// schedule.run(&mut World::new(), Duration::ZERO)?;
/// assert_eq!(schedule.get(lines), Some(&vec![(1, 0)]));
/// # Ok::<(), mirrorset_schedule::ScheduleError>(())
/// ```
pub struct Stored<T> {
    /// Unique in the process, so that a key opens nothing in another schedule.
    number: u64,
    value: PhantomData<fn() -> T>,
}

impl<T: 'static> Stored<T> {
    /// An exclusive system that is lent the value. It returns what any system may.
    pub fn system<Out: Output<()>>(
        self,
        mut function: impl FnMut(&mut T, &mut World, Time) -> Out + 'static,
    ) -> System {
        let body = Body::Exclusive(Box::new(move |world, storage, time| {
            let value = self.get_mut(storage).ok_or(SystemError::MissingValue(type_name::<T>()))?;
            function(value, world, time).into_result()
        }));
        System::new(None, body)
    }

    pub(crate) fn insert(storage: &mut Storage, value: T) -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        let number = NEXT.fetch_add(1, Ordering::Relaxed);
        storage.insert(number, Box::new(value));
        Self { number, value: PhantomData }
    }

    pub(crate) fn get(self, storage: &Storage) -> Option<&T> {
        storage.get(&self.number)?.downcast_ref()
    }

    pub(crate) fn get_mut(self, storage: &mut Storage) -> Option<&mut T> {
        storage.get_mut(&self.number)?.downcast_mut()
    }

    pub(crate) fn take(self, storage: &mut Storage) -> Option<T> {
        storage.remove(&self.number)?.downcast().ok().map(|value| *value)
    }
}

impl<T> Clone for Stored<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Stored<T> {}

impl<T> fmt::Debug for Stored<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Stored<{}>", type_name::<T>())
    }
}
