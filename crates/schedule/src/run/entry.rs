use mirrorset_ecs::World;
use mirrorset_ecs::share::SharedWorld;
use tracing::Span;

use crate::error::ScheduleError;
use crate::footprint::Footprint;
use crate::panic::catch;
use crate::report::{Record, SystemError};
use crate::system::{Body, Gate, Placement, SharedBody, System};
use crate::time::Time;

/// A system in a schedule.
pub(crate) struct Entry {
    /// How many were added before it. This breaks ties.
    pub(super) number: u64,
    pub(crate) placement: Placement,
    pub(crate) gate: Gate,
    pub(crate) record: Record,
    body: Body,
}

impl Entry {
    pub(crate) fn new(system: System, number: u64) -> Result<Self, ScheduleError> {
        let System { name, placement, gate, body } = system;
        let name = name.unwrap_or_else(|| format!("closure #{}", number + 1));
        if !gate.conditions.iter().all(|condition| condition.footprint().only_reads()) {
            return Err(ScheduleError::WritingCondition(name));
        }
        check_params(&name, &body)?;
        Ok(Self { number, placement, gate, record: Record::new(name), body })
    }

    pub(crate) fn name(&self) -> &str {
        &self.record.name
    }

    pub(crate) fn replace_body(&mut self, mut body: Body) -> Result<(), ScheduleError> {
        check_params(self.name(), &body)?;
        if let (Body::Shared(new), Body::Shared(old)) = (&mut body, &mut self.body) {
            new.inherit(old.state());
        }
        self.body = body;
        Ok(())
    }

    /// What it and its conditions touch, or `None` if it is exclusive.
    pub(super) fn footprint(&self) -> Option<Footprint> {
        let Body::Shared(body) = &self.body else { return None };
        let mut footprint = body.footprint();
        self.gate.conditions.iter().for_each(|condition| footprint.add_condition(&condition.footprint()));
        Some(footprint)
    }

    /// Makes its readers and command buffers, unless it has them.
    pub(crate) fn init(&mut self, world: &mut World) {
        self.gate.conditions.iter_mut().for_each(|condition| condition.init(world));
        if let Body::Shared(body) = &mut self.body {
            body.init(world);
        }
    }

    /// Gives an exclusive system its turn.
    pub(super) fn run_exclusive(&mut self, world: &mut World, time: Time) {
        let Self { gate, record, body: Body::Exclusive(body), .. } = self else { unreachable!("the plan is current") };
        let _span = tracing::info_span!("system", name = record.name).entered();
        if let Some(time) = admit(gate, record, &world.share(), time) {
            attempt(record, time, || body(world, time));
        }
    }

    /// The turn of a system that is not exclusive, for any thread to take.
    pub(super) fn task(&mut self, world: &SharedWorld<'_>, time: Time, stage: &Span) -> impl FnMut() + Send {
        let Self { gate, record, body: Body::Shared(body), .. } = self else { unreachable!("the plan is current") };
        move || {
            let _span = tracing::info_span!(parent: stage, "system", name = record.name).entered();
            if let Some(time) = admit(gate, record, world, time)
                && !attempt(record, time, || body.run(world, time))
            {
                // At once, so that the ids go back before the next system can ask for any.
                drop_commands(&mut **body);
            }
        }
    }

    pub(super) fn apply_commands(&mut self, world: &mut World, time: Time) {
        let Body::Shared(body) = &mut self.body else { return };
        let mut outcome = Ok(());
        let applied = catch(|| {
            body.visit_commands(&mut |commands| match (commands.apply(world), &mut outcome) {
                (Err(more), Err(SystemError::Rejected(earlier))) => earlier.rejected.extend(more.rejected),
                (Err(first), outcome) => *outcome = Err(SystemError::Rejected(first)),
                (Ok(()), _) => {}
            });
        });
        if let Err(cause) = applied.map_err(SystemError::Panicked).and(outcome) {
            drop_commands(&mut **body);
            self.record.note_failure(time.frame(), cause);
        }
    }
}

fn check_params(name: &str, body: &Body) -> Result<(), ScheduleError> {
    let Body::Shared(body) = body else { return Ok(()) };
    match body.footprint().inner_conflict() {
        Some(source) => Err(ScheduleError::ConflictingParams { system: name.to_owned(), name: source.type_name() }),
        None => Ok(()),
    }
}

/// The system's own time, if it is to run.
fn admit(gate: &mut Gate, record: &mut Record, world: &SharedWorld<'_>, time: Time) -> Option<Time> {
    let due = gate.interval.as_mut().map_or(Some(time), |interval| interval.advance(time));
    let verdict = guarded(|| {
        let Some(time) = due.filter(|_| gate.enabled) else { return Ok(None) };
        for condition in &mut gate.conditions {
            if !condition.run(world, time)? {
                return Ok(None);
            }
        }
        Ok(Some(time))
    });
    let admitted = verdict.map_err(|cause| record.note_failure(time.frame(), cause)).ok().flatten();
    record.stats.skips += u64::from(admitted.is_none());
    admitted
}

/// Times a run, records its failure, and says whether it went well.
fn attempt(record: &mut Record, time: Time, run: impl FnOnce() -> Result<(), SystemError>) -> bool {
    record.time_run(|| guarded(run)).map_err(|cause| record.note_failure(time.frame(), cause)).is_ok()
}

fn guarded<T>(run: impl FnOnce() -> Result<T, SystemError>) -> Result<T, SystemError> {
    catch(run).map_err(SystemError::Panicked)?
}

fn drop_commands(body: &mut dyn SharedBody<()>) {
    // A command leaves its queue before it drops, so each retry after a panicking `Drop` gets further.
    while catch(|| body.visit_commands(&mut |commands| commands.clear())).is_err() {}
}
