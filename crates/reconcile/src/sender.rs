//! The one way to a host: counts each call, explains it, and turns a failure into a fault.

use std::any::Any;
use std::fmt::Debug;
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::graph::{Causes, DependentId, new_causes};
use crate::host::{Host, HostError, HostResult, PushId};
use crate::outcome::{Log, Problem};
use crate::trace::Tracer;
use crate::tree::{Position, Tree};

/// What a call is, for a fault or a cause to say.
#[derive(Clone, Copy)]
pub(crate) struct Call<'a> {
    pub(crate) name: &'static str,
    pub(crate) at: Position,
    /// The binding that makes it, and the property or event.
    pub(crate) binding: Option<(DependentId, &'a dyn Debug)>,
}

impl Call<'_> {
    /// A call that creates, places or destroys.
    #[inline]
    pub(crate) fn structural(name: &'static str, at: Position) -> Self {
        Self { name, at, binding: None }
    }
}

pub(crate) struct Sender<H> {
    pub(crate) host: H,
    pub(crate) log: Log,
    /// Kept only if the host or the program wants them.
    pub(crate) causes: Option<Box<dyn Causes>>,
    host_wants_causes: bool,
    pub(crate) program_wants_causes: bool,
    /// There is one only while causes are kept.
    pub(crate) tracer: Option<Box<dyn Tracer>>,
    /// The last push that was begun.
    pub(crate) push: PushId,
    is_open: bool,
    /// A push is open, and a call needs nothing done first.
    pub(crate) is_ready: bool,
    /// The host's panic in this push. Its later calls count as refused, which leaves the view in order.
    panic: Option<Box<dyn Any + Send>>,
}

impl<H: Host> Sender<H> {
    pub(crate) fn new(host: H) -> Self {
        let causes = if host.wants_causes() { Some(new_causes()) } else { None };
        Self {
            host,
            log: Log::default(),
            host_wants_causes: causes.is_some(),
            program_wants_causes: false,
            tracer: None,
            causes,
            push: PushId::default(),
            is_open: false,
            is_ready: false,
            panic: None,
        }
    }

    /// Makes one call, and says whether it worked.
    #[inline(always)]
    pub(crate) fn send(&mut self, tree: &Tree, call: Call<'_>, make: impl FnOnce(&mut H) -> HostResult) -> bool {
        if !self.is_ready && !self.prepare(tree, call.name, call.at, call.binding.map(|(id, _)| id)) {
            return false;
        }
        self.log.activity.operations += 1;
        match catch_unwind(AssertUnwindSafe(|| make(&mut self.host))) {
            Ok(Ok(())) => return true,
            Ok(Err(error)) => self.log.faults.push(tree.fault(call.at, refusal(call.name, call.binding, error))),
            Err(panic) => self.hold(panic),
        }
        false
    }

    /// Tells a trace what the next call writes.
    #[inline(always)]
    pub(crate) fn note_value<V: Clone + Debug>(&mut self, value: &V) {
        if !self.is_ready
            && let Some(tracer) = &mut self.tracer
            && tracer.has_room()
        {
            std::hint::cold_path();
            // A copy, so that the usual path can keep the value in registers.
            let copy = value.clone();
            tracer.note_value(&copy);
        }
    }

    /// Starts or stops keeping causes, after a change to who wants them.
    pub(crate) fn review_causes(&mut self) {
        let is_wanted = self.host_wants_causes || self.program_wants_causes || self.tracer.is_some();
        self.causes = is_wanted.then(|| self.causes.take().unwrap_or_else(new_causes));
    }

    /// Makes calls until one fails, where no causes are kept. `make` counts those that work. Returns how many did, and
    /// for a failure its error, unless the host panicked.
    #[inline(always)]
    pub(crate) fn send_run(
        &mut self,
        make: impl FnOnce(&mut H, &mut usize) -> HostResult,
    ) -> (usize, Result<(), Option<HostError>>) {
        debug_assert!(self.causes.is_none());
        self.open();
        if self.panic.is_some() {
            return (0, Err(None));
        }
        let mut done = 0;
        let outcome = self.contain(|host| make(host, &mut done)).map_or(Err(None), |result| result.map_err(Some));
        self.log.activity.operations += done + usize::from(outcome.is_err());
        (done, outcome)
    }

    /// The push that a call made now would be part of.
    pub(crate) fn current_push(&self) -> PushId {
        if self.is_open { self.push } else { self.push.next() }
    }

    /// Begins a push, unless one is open, and gives its number.
    pub(crate) fn open(&mut self) -> PushId {
        if !std::mem::replace(&mut self.is_open, true) {
            self.push = self.push.next();
            self.is_ready = self.causes.is_none();
            let push = self.push;
            self.contain(|host| host.begin(push));
        }
        self.push
    }

    /// Ends the push, if one is open. Returns the host's panic, if there has been one.
    #[inline]
    pub(crate) fn commit(&mut self) -> Option<Box<dyn Any + Send>> {
        if let Some(causes) = &mut self.causes {
            causes.clear();
        }
        self.is_ready = false;
        if std::mem::take(&mut self.is_open)
            && let Some(Err(error)) = self.contain(H::commit)
        {
            self.log.faults.push(refusal("commit", None, error).into());
        }
        self.panic.take()
    }

    /// Says whether the call can be made.
    #[inline(never)]
    fn prepare(&mut self, tree: &Tree, name: &'static str, at: Position, binding: Option<DependentId>) -> bool {
        self.open();
        if let (Some(causes), None) = (&mut self.causes, &self.panic) {
            if let Some(binding) = binding {
                causes.note_call(tree, at, binding, self.push);
            }
            let cause = || causes.explain(tree, at, binding);
            if let Some(tracer) = &mut self.tracer {
                tracer.note_call(name, &tree.plan(at.instance).part(at.part).description, binding, &cause);
            }
            if let Some(cause) = self.host_wants_causes.then(cause) {
                self.contain(|host| host.explain(&cause));
            }
        }
        self.panic.is_none()
    }

    #[inline]
    fn contain<T>(&mut self, call: impl FnOnce(&mut H) -> T) -> Option<T> {
        catch_unwind(AssertUnwindSafe(|| call(&mut self.host))).map_err(|panic| self.hold(panic)).ok()
    }

    #[cold]
    fn hold(&mut self, panic: Box<dyn Any + Send>) {
        self.is_ready = false;
        self.panic.get_or_insert(panic);
    }
}

#[cold]
pub(crate) fn refusal(name: &str, binding: Option<(DependentId, &dyn Debug)>, error: HostError) -> Problem {
    Problem::Host { operation: binding.map_or_else(|| name.to_owned(), |(_, key)| format!("{name} {key:?}")), error }
}
