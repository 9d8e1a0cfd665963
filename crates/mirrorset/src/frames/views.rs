use mirrorset_reconcile::{Host, View};
use mirrorset_schedule::{IntoSystem, Schedule, ScheduleError, Stage, Stored};

/// Lets a [`Schedule`] run views.
pub trait AddView: sealed::Sealed {
    /// [Stores](Schedule::store) a view, and adds two exclusive systems: `NAME::pull` in [`Stage::FIRST`] and
    /// `NAME::push` in [`Stage::LAST`]. Their errors are [failures](Schedule::failures) of those systems.
    ///
    /// To place or condition them otherwise, store the view yourself, and use [`Stored::system`].
    ///
    /// # Errors
    ///
    /// [`ScheduleError::DuplicateName`], with the schedule unchanged and the view dropped.
    fn add_view<H: Host + 'static>(&mut self, name: &str, view: View<H>) -> Result<Stored<View<H>>, ScheduleError>;
}

impl AddView for Schedule {
    fn add_view<H: Host + 'static>(&mut self, name: &str, view: View<H>) -> Result<Stored<View<H>>, ScheduleError> {
        let (pull, push) = (format!("{name}::pull"), format!("{name}::push"));
        if let Some((taken, _)) = self.stats().find(|&(other, _)| other == pull || other == push) {
            return Err(ScheduleError::DuplicateName(taken.to_owned()));
        }
        let view = self.store(view);
        self.add(view.system(|view, world, _| view.pull(world).map(drop)).named(pull).in_stage(Stage::FIRST))?;
        self.add(view.system(|view, world, _| view.push(world).map(drop)).named(push).in_stage(Stage::LAST))?;
        Ok(view)
    }
}

mod sealed {
    pub trait Sealed {}

    impl Sealed for super::Schedule {}
}
