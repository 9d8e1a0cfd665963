use std::fmt;

use crate::report::SystemError;
use crate::time::Time;

pub(crate) type Wrapper = Box<dyn Fn(SystemRun<'_>) -> Result<(), SystemError> + Send + Sync>;

/// One run of a system, which a [wrapper](crate::Schedule::wrap) is about to make.
#[must_use = "the system is skipped unless `run` is called"]
pub struct SystemRun<'a> {
    pub(super) name: &'a str,
    pub(super) time: Time,
    /// Those that have yet to be called, innermost first.
    pub(super) wrappers: &'a [Wrapper],
    pub(super) system: &'a mut dyn FnMut() -> Result<(), SystemError>,
}

impl<'a> SystemRun<'a> {
    /// The system's name.
    pub fn name(&self) -> &'a str {
        self.name
    }

    /// The time that the system gets.
    pub fn time(&self) -> Time {
        self.time
    }

    /// Runs the system, inside the wrappers that were added earlier.
    ///
    /// # Errors
    ///
    /// Why the system failed. Its panic is one of these, so the code after this call still runs.
    pub fn run(self) -> Result<(), SystemError> {
        match self.wrappers.split_last() {
            Some((outermost, wrappers)) => outermost(Self { wrappers, ..self }),
            None => (self.system)(),
        }
    }
}

impl fmt::Debug for SystemRun<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("SystemRun").field(&self.name).finish()
    }
}
