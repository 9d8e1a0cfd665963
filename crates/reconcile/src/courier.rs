//! The one way to a host: counts each operation, explains it, and turns a failure into a fault.

use std::any::Any;
use std::collections::HashMap;
use std::fmt::Debug;
use std::sync::Arc;

use indexmap::IndexSet;
use mirrorset_ecs::{Entity, Source};

use crate::host::{Cause, Host, HostError, HostResult, PushId};
use crate::outcome::{Activity, Fault, Problem, ViewError};

/// What a change is a cause of: one binding's writes, or the structure of one rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Topic {
    Structure { rule: usize },
    Binding(usize),
}

/// Whom an operation or a fault is about.
#[derive(Clone, Copy)]
pub(crate) struct Subject<'a> {
    pub(crate) rule: usize,
    pub(crate) rule_name: &'a Arc<str>,
    /// Dangling for a rule that has no entity.
    pub(crate) entity: Entity,
    pub(crate) node: &'a Arc<str>,
    pub(crate) binding: Option<usize>,
}

impl Subject<'_> {
    fn real_entity(self) -> Option<Entity> {
        Some(self.entity).filter(|&entity| entity != Entity::DANGLING)
    }

    pub(crate) fn fault(self, problem: Problem) -> Fault {
        let (rule, node) = (Some(self.rule_name.clone()), Some(self.node.clone()));
        Fault { rule, entity: self.real_entity(), node, problem }
    }
}

/// The sources that changed in this push. Behind a trait so that a program whose hosts want no causes
/// leaves its code out.
pub(crate) trait Triggers {
    /// A change that concerns every entity is noted under a dangling id.
    fn note(&mut self, topic: Topic, entity: Entity, source: Source);
    fn cause(&self, subject: Subject<'_>) -> Cause;
    fn clear(&mut self);
}

impl Triggers for HashMap<(Topic, Entity), Vec<Source>> {
    fn note(&mut self, topic: Topic, entity: Entity, source: Source) {
        let sources = self.entry((topic, entity)).or_default();
        if !sources.contains(&source) {
            sources.push(source);
        }
    }

    /// A binding whose inputs did not change runs because its node is new.
    fn cause(&self, subject: Subject<'_>) -> Cause {
        let topics = subject.binding.map(Topic::Binding).into_iter().chain([Topic::Structure { rule: subject.rule }]);
        let mut keys = topics.flat_map(|topic| [(topic, subject.entity), (topic, Entity::DANGLING)]);
        let changed = keys.find_map(|key| self.get(&key)).cloned().unwrap_or_default();
        Cause { rule: subject.rule_name.clone(), entity: subject.real_entity(), changed }
    }

    fn clear(&mut self) {
        Self::clear(self);
    }
}

/// The account of the call in progress.
#[derive(Default)]
pub(crate) struct Log {
    pub(crate) activity: Activity,
    pub(crate) faults: Vec<Fault>,
    /// The bindings and handlers that have changed the world, while a settle wants to know.
    pub(crate) writers: Option<IndexSet<String>>,
}

impl Log {
    pub(crate) fn note_writer(&mut self, subject: Subject<'_>, what: &str, key: &dyn Debug) {
        if let Some(writers) = &mut self.writers {
            writers.insert(format!("{what} {key:?} on {} in rule {:?}", subject.node, subject.rule_name));
        }
    }

    /// Ends the call with a panic. Its faults are left for the next call to report.
    #[cold]
    pub(crate) fn abandon(&mut self, panic: Box<dyn Any + Send>) -> ! {
        (self.activity, self.writers) = Default::default();
        std::panic::resume_unwind(panic)
    }

    #[inline]
    pub(crate) fn close(&mut self) -> Result<Activity, ViewError> {
        let activity = std::mem::take(&mut self.activity);
        if self.faults.is_empty() {
            return Ok(activity);
        }
        Err(ViewError { faults: std::mem::take(&mut self.faults), activity })
    }
}

/// An operation's name, with its key if it has one.
pub(crate) type Operation<'a> = (&'static str, Option<&'a dyn Debug>);

pub(crate) struct Courier<H> {
    pub(crate) host: H,
    pub(crate) log: Log,
    /// Kept only for a host that wants causes.
    pub(crate) triggers: Option<Box<dyn Triggers>>,
    /// The last push that was begun.
    pub(crate) push: PushId,
    uncommitted: bool,
}

impl<H: Host> Courier<H> {
    pub(crate) fn new(host: H) -> Self {
        let triggers = host.wants_causes().then(|| Box::new(HashMap::new()) as Box<dyn Triggers>);
        Self { host, log: Log::default(), triggers, push: PushId::default(), uncommitted: false }
    }

    /// Makes one call, and says whether it worked.
    #[inline(always)]
    pub(crate) fn send<'a>(
        &mut self,
        subject: impl Fn() -> Subject<'a>,
        operation: Operation<'_>,
        call: impl FnOnce(&mut H) -> HostResult,
    ) -> bool {
        self.open_push();
        if self.host.wants_causes()
            && let Some(triggers) = &self.triggers
        {
            self.host.explain(&triggers.cause(subject()));
        }
        self.log.activity.operations += 1;
        call(&mut self.host).map_err(|error| self.note_refusal(subject(), operation, error)).is_ok()
    }

    #[cold]
    #[inline(never)]
    fn note_refusal(&mut self, subject: Subject<'_>, operation: Operation<'_>, error: HostError) {
        self.log.faults.push(subject.fault(refusal(operation, error)));
    }

    /// The push that an operation sent now would be part of.
    pub(crate) fn current_push(&self) -> PushId {
        if self.uncommitted { self.push } else { self.push.next() }
    }

    /// Begins a push, unless one is in progress, and gives its number.
    #[inline]
    pub(crate) fn open_push(&mut self) -> PushId {
        if !self.uncommitted {
            self.begin();
        }
        self.push
    }

    #[cold]
    fn begin(&mut self) {
        self.push = self.push.next();
        self.uncommitted = true;
        self.host.begin(self.push);
    }

    pub(crate) fn commit(&mut self) {
        if let Some(triggers) = &mut self.triggers {
            triggers.clear();
        }
        if std::mem::take(&mut self.uncommitted)
            && let Err(error) = self.host.commit()
        {
            self.log.faults.push(refusal(("commit", None), error).into());
        }
    }
}

#[cold]
pub(crate) fn refusal((name, key): Operation<'_>, error: HostError) -> Problem {
    Problem::Host { operation: key.map_or_else(|| name.to_owned(), |key| format!("{name} {key:?}")), error }
}
