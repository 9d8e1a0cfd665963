//! Pulls and pushes in any weather, and the recovery from bad weather.

use std::panic::{AssertUnwindSafe, catch_unwind};

use mirrorset::prelude::*;
use mirrorset::reconcile::{Activity, Problem};

use super::Session;
use crate::model::compare::{Sightings, Verdict, ensure};
use crate::model::connection::Connection;
use crate::model::host::{Planned, Trouble};
use crate::model::instances::Model;
use crate::model::reports::Effects;
use crate::model::rules::{FUSE, HEARD};
use crate::model::steps::Weather;

/// How many frames a view may take to recover. A remote host makes each repair a round trip.
const RECOVERY_LIMIT: usize = 12;

/// How a pull or push ended.
#[derive(Default)]
struct Outcome {
    activity: Activity,
    /// It panicked, or the host refused something.
    is_troubled: bool,
    reports_a_cycle: bool,
}

impl<C: Connection> Session<'_, C> {
    /// Makes one call to the view in this weather, and lets a remote host have it.
    fn call(
        &mut self,
        weather: Weather,
        call: impl FnOnce(&mut View<C::Host>, &mut World) -> Result<Activity, ViewError>,
    ) -> Verdict<Outcome> {
        if weather != Weather::Lag {
            self.connection.catch_up();
        }
        match weather {
            // A remote host's panic ends the connection.
            Weather::Host(Trouble::Panic(_)) if C::IS_REMOTE => {}
            Weather::Host(trouble) => self.host().trouble = trouble,
            Weather::Fuse(closures) => FUSE.set(Some(closures)),
            Weather::Calm | Weather::Lag => {}
        }
        if matches!(weather, Weather::Host(_)) {
            self.host().tolerates_waste = true;
            self.host().tolerates_ignorance |= C::IS_REMOTE;
        }
        let result = catch_unwind(AssertUnwindSafe(|| call(&mut self.view, &mut self.world)));
        FUSE.set(None);
        if weather != Weather::Lag {
            self.connection.catch_up();
        }
        self.host().trouble = Trouble::None;
        let mut outcome = Outcome { is_troubled: std::mem::take(&mut self.host().has_surprised), ..Outcome::default() };
        match result {
            Ok(Ok(activity)) => outcome.activity = activity,
            Ok(Err(error)) => {
                let is_a =
                    |test: fn(&Problem) -> bool| error.faults.iter().filter(|fault| test(&fault.problem)).count();
                let refusals = is_a(|problem| matches!(problem, Problem::Host { .. }));
                let cycles = is_a(|problem| matches!(problem, Problem::RelationCycle));
                let has_cause = refusals == 0 || outcome.is_troubled || !self.is_tracking;
                ensure!(has_cause && refusals + cycles == error.faults.len(), "an error without a cause: {error}");
                let is_troubled = outcome.is_troubled || refusals > 0;
                outcome = Outcome { activity: error.activity, is_troubled, reports_a_cycle: cycles > 0 };
            }
            Err(panic) if panic.is::<Planned>() => outcome.is_troubled = true,
            Err(panic) => std::panic::resume_unwind(panic),
        }
        if outcome.is_troubled {
            self.lose_track("a call failed");
        }
        Ok(outcome)
    }

    pub(super) fn pull(&mut self, weather: Weather) -> Verdict {
        if weather == Weather::Lag && !(self.reports.is_empty() && self.dragged.is_empty()) {
            self.lose_track("reports are late");
        }
        let (reports, dragged) = (std::mem::take(&mut self.reports), std::mem::take(&mut self.dragged));
        if self.has_rewound {
            self.follow(Model::note_absences);
        }
        let expected = self.is_tracking.then(|| self.model.pull(&self.world, &reports));
        for name in dragged {
            if self.has_restored && self.moves.contains(name) {
                self.lose_track("a restore takes back only the later of two moves");
            } else if self.is_tracking && !self.has_restored {
                self.moves.note(name, self.connection.host(&mut self.view), &self.model.drawing, &self.sightings);
            }
        }
        self.call(weather, View::pull)?;
        let found = Effects::of(&self.world, HEARD.take());
        if let Some(expected) = expected.filter(|_| self.is_tracking) {
            ensure!(found == expected, "the pull gave {found:?}\n   and not {expected:?}");
        }
        Ok(())
    }

    pub(super) fn push(&mut self, weather: Weather) -> Verdict {
        if !(self.reports.is_empty() && self.dragged.is_empty()) {
            self.lose_track("a push comes before the pull");
        }
        if (weather == Weather::Lag || self.is_behind) && self.has_moves() {
            self.lose_track("a host with moved nodes is behind");
        }
        let had_cycle = self.model.has_cycle;
        self.follow(Model::push);
        if self.is_tracking {
            self.sightings.keep_survivors(&self.model.drawing);
            self.moves.foresee(self.connection.host(&mut self.view), &self.model.drawing);
        }
        let outcome = self.call(weather, |view, world| view.push(world))?;
        (self.has_restored, self.has_rewound) = (false, false);
        let was_behind = std::mem::replace(&mut self.is_behind, weather == Weather::Lag);
        if !self.is_tracking {
            return if weather == Weather::Calm { self.recover(outcome) } else { Ok(()) };
        }
        let has_cycle = self.model.has_cycle;
        ensure!(has_cycle || !outcome.reports_a_cycle, "a cycle is reported, but there is none");
        ensure!(!has_cycle || had_cycle || outcome.reports_a_cycle, "a new cycle is not reported");
        if self.is_behind {
            return Ok(());
        }
        // Several pushes may move a node away and back.
        self.host().tolerates_waste |= was_behind;
        self.compare()
    }

    /// Clears away all that depends on history. The view must then become quiet, and show what the world says.
    fn recover(&mut self, mut last: Outcome) -> Verdict {
        for _ in 0..RECOVERY_LIMIT {
            let pulled = self.call(Weather::Calm, View::pull)?;
            let view = &mut self.view;
            let (exiting, unmounted) = (Vec::from_iter(view.exiting()), Vec::from_iter(view.unmounted()));
            let drafts = Vec::from_iter(view.drafts());
            exiting.iter().for_each(|&entity| _ = view.release(entity));
            unmounted.iter().for_each(|&entity| _ = view.remount(entity));
            drafts.iter().for_each(|&node| view.discard_drafts(node));
            let is_tidy = exiting.is_empty() && unmounted.is_empty() && drafts.is_empty();
            let pushed = self.call(Weather::Calm, |view, world| view.push(world))?;
            self.tell(|| {
                format!("  (recovery: {} reports, {} calls)", pulled.activity.reports, pushed.activity.operations)
            });
            if is_tidy && pulled.activity.is_quiet() && !last.is_troubled {
                ensure!(pushed.activity.is_quiet(), "a healthy push left work for the next");
                (self.model, self.sightings) = (Model::at_rest(&self.world), Sightings::default());
                (self.reports, self.dragged) = Default::default();
                HEARD.take();
                let verdict = self.compare();
                self.is_tracking = true;
                return verdict;
            }
            last = pushed;
        }
        Err(format!("the view has not recovered in {RECOVERY_LIMIT} frames"))
    }
}
