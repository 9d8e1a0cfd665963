//! Finishing a change although user code panics in the middle of it.

use std::any::Any;
use std::mem::needs_drop;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

/// Holds back the first panic of user code (`Drop`, `Clone`, an iterator) until the world is whole.
#[derive(Default)]
#[expect(missing_debug_implementations, reason = "public only to a sealed trait")]
pub struct DeferredPanic(Option<Box<dyn Any + Send>>);

impl DeferredPanic {
    /// Says whether the step ran to its end.
    #[inline]
    pub(crate) fn run(&mut self, step: impl FnOnce()) -> bool {
        catch_unwind(AssertUnwindSafe(step)).map_err(|panic| self.hold(panic)).is_ok()
    }

    /// Drops a value. For a type without a `Drop`, this is no code at all.
    #[inline]
    pub(crate) fn discard<T>(&mut self, value: Option<T>) {
        if needs_drop::<T>() && value.is_some() {
            self.run(|| drop(value));
        }
    }

    #[inline]
    pub(crate) fn resume(self) {
        if let Some(panic) = self.0 {
            resume_unwind(panic);
        }
    }

    #[cold]
    fn hold(&mut self, panic: Box<dyn Any + Send>) {
        match self.0 {
            None => self.0 = Some(panic),
            Some(_) => {
                // A payload's `Drop` is user code too, and may panic with another.
                let mut payload = panic;
                while let Err(next) = catch_unwind(AssertUnwindSafe(move || drop(payload))) {
                    payload = next;
                }
            }
        }
    }
}

/// Drops each value, and then resumes the first panic. A collection's own `Drop` would abort at the second.
pub(crate) fn drop_each<T>(values: impl IntoIterator<Item = T>) {
    if needs_drop::<T>() {
        let mut panic = DeferredPanic::default();
        values.into_iter().for_each(|value| panic.discard(Some(value)));
        panic.resume();
    }
}
