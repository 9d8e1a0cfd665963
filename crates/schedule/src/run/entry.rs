use mirrorset_ecs::World;
use mirrorset_ecs::share::SharedWorld;
use tracing::Span;

use super::{SystemRun, Wrapper};
use crate::error::ScheduleError;
use crate::footprint::Footprint;
use crate::panic::catch;
use crate::param::Hook;
use crate::report::{Record, SystemError, guarded};
use crate::rewind::VisitRewound;
use crate::stage::Stage;
use crate::system::{Body, Gate, Occasion, Placement, SharedBody, Storage, System};
use crate::time::Time;

/// A system or a set in a schedule.
pub(crate) struct Entry {
    /// How many were added before it. This breaks ties.
    pub(crate) number: u64,
    pub(crate) placement: Placement,
    /// Its own or its set's. Planning finds it.
    pub(crate) stage: Stage,
    pub(crate) gate: Gate,
    pub(crate) record: Record,
    pub(super) body: Body,
}

/// What the turns in one run of a stage share.
#[derive(Clone, Copy)]
pub(super) struct Pass<'a> {
    pub(super) occasion: Occasion<'a>,
    pub(super) wrappers: &'a [Wrapper],
    pub(super) span: &'a Span,
}

impl Entry {
    pub(crate) fn new(system: System, number: u64) -> Result<Self, ScheduleError> {
        let System { name, placement, gate, body } = system;
        let name = name.unwrap_or_else(|| format!("closure #{}", number + 1));
        if !gate.conditions.iter().all(|condition| condition.footprint().only_reads()) {
            return Err(ScheduleError::WritingCondition(name));
        }
        check_params(&name, &body)?;
        Ok(Self { number, placement, stage: Stage::UPDATE, gate, record: Record::new(name), body })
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
        let mut footprint = match &self.body {
            Body::Shared(body) => body.footprint(),
            Body::Set(_) => Footprint::default(),
            Body::Exclusive(_) => return None,
        };
        self.gate.conditions.iter().for_each(|condition| footprint.add_condition(&condition.footprint()));
        Some(footprint)
    }

    /// Makes its readers and command buffers, unless it has them.
    pub(super) fn init(&mut self, world: &mut World, time: Time) {
        self.gate.conditions.iter_mut().for_each(|condition| condition.init(world));
        if let Body::Shared(body) = &mut self.body {
            body.init(world);
        }
        self.sync(world, time);
    }

    /// Tells the world how far its event readers have got.
    pub(super) fn sync(&mut self, world: &mut World, time: Time) {
        if let Err(message) = catch(|| self.hook(&mut Hook::Sync(world, time))) {
            self.record.note_failure(time.frame(), SystemError::Panicked(message));
        }
    }

    /// Visits what a snapshot holds of it, always in the same order.
    pub(crate) fn visit_rewound(&mut self, visit: VisitRewound<'_>) {
        if self.gate.period.is_some() {
            visit(&mut self.gate.clock);
        }
        self.hook(&mut Hook::Rewound(visit));
    }

    /// Gives an exclusive system its turn.
    pub(super) fn run_exclusive(&mut self, world: &mut World, storage: &mut Storage, pass: Pass<'_>) {
        let _span = tracing::info_span!("system", name = self.record.name).entered();
        let admitted = admit(&mut self.gate, &mut self.record, &world.share(), pass.occasion);
        self.sync(world, pass.occasion.time);
        let Body::Exclusive(body) = &mut self.body else { unreachable!("the plan is current") };
        if let Some(time) = admitted {
            attempt(&mut self.record, time, pass.wrappers, || body(world, storage, time));
        }
    }

    /// The turn of a set, or of a system that is not exclusive, for any thread to take.
    pub(super) fn task(&mut self, world: &SharedWorld<'_>, pass: Pass<'_>) -> impl FnMut() + Send {
        let Self { gate, record, body, .. } = self;
        let (mut body, set_turn) = match body {
            Body::Shared(body) => (Some(body), None),
            Body::Set(turn) => (None, Some(turn)),
            Body::Exclusive(_) => unreachable!("the plan is current"),
        };
        move || {
            let _span = tracing::info_span!(parent: pass.span, "system", name = record.name).entered();
            let admitted = admit(gate, record, world, pass.occasion);
            if let Some(turn) = &set_turn {
                turn.announce(admitted);
                record.stats.runs += u64::from(admitted.is_some());
            }
            if let Some((body, time)) = body.as_mut().zip(admitted)
                && !attempt(record, time, pass.wrappers, || body.run(world, time))
            {
                // At once, so that the ids go back before the next system can ask for any.
                drop_commands(&mut ***body);
            }
        }
    }

    pub(super) fn apply_commands(&mut self, world: &mut World, time: Time) {
        let Body::Shared(body) = &mut self.body else { return };
        let mut outcome = Ok(());
        let applied = catch(|| {
            body.hook(&mut Hook::Commands(&mut |commands| match (commands.apply(world), &mut outcome) {
                (Err(more), Err(SystemError::Rejected(earlier))) => earlier.rejected.extend(more.rejected),
                (Err(first), outcome) => *outcome = Err(SystemError::Rejected(first)),
                (Ok(()), _) => {}
            }));
        });
        if let Err(cause) = applied.map_err(SystemError::Panicked).and(outcome) {
            drop_commands(&mut **body);
            self.record.note_failure(time.frame(), cause);
        }
    }

    fn hook(&mut self, hook: &mut Hook<'_>) {
        self.gate.conditions.iter_mut().for_each(|condition| condition.hook(hook));
        if let Body::Shared(body) = &mut self.body {
            body.hook(hook);
        }
    }
}

fn check_params(name: &str, body: &Body) -> Result<(), ScheduleError> {
    let Body::Shared(body) = body else { return Ok(()) };
    match body.footprint().inner_conflict {
        Some(source) => Err(ScheduleError::ConflictingParams { system: name.to_owned(), name: source.type_name() }),
        None => Ok(()),
    }
}

/// The system's own time, if it is to run.
fn admit(gate: &mut Gate, record: &mut Record, world: &SharedWorld<'_>, occasion: Occasion<'_>) -> Option<Time> {
    let verdict = guarded(|| gate.admit(world, occasion));
    let admitted = verdict.map_err(|cause| record.note_failure(occasion.time.frame(), cause)).ok().flatten();
    record.stats.skips += u64::from(admitted.is_none());
    admitted
}

/// Wraps and times a run, records its failure, and says whether it went well.
fn attempt(
    record: &mut Record,
    time: Time,
    wrappers: &[Wrapper],
    mut run: impl FnMut() -> Result<(), SystemError>,
) -> bool {
    let system = &mut || record.stats.time_run(|| guarded(&mut run));
    let outcome = guarded(|| SystemRun { name: &record.name, time, wrappers, system }.run());
    outcome.map_err(|cause| record.note_failure(time.frame(), cause)).is_ok()
}

fn drop_commands(body: &mut dyn SharedBody<()>) {
    // A command leaves its queue before it drops, so each retry after a panicking `Drop` gets further.
    while catch(|| body.hook(&mut Hook::Commands(&mut |commands| commands.clear()))).is_err() {}
}
