//! The calls that a view has made, for [`View::take_trace`](crate::View::take_trace).

use std::fmt::Debug;
use std::sync::Arc;

use crate::graph::DependentId;
use crate::host::Cause;
use crate::text::abridged;

/// In bytes.
const LONGEST_VALUE: usize = 200;

pub(crate) struct NotedCall {
    pub(crate) name: &'static str,
    pub(crate) kind: Arc<str>,
    pub(crate) binding: Option<DependentId>,
    pub(crate) value: Option<String>,
    pub(crate) cause: Cause,
}

/// Behind a trait so that a program which takes no trace leaves its code out.
pub(crate) trait Tracer {
    /// Whether the next call will be kept, and not only counted.
    fn has_room(&self) -> bool;

    /// Notes what the next call writes.
    fn note_value(&mut self, value: &dyn Debug);

    fn note_call(
        &mut self,
        name: &'static str,
        kind: &Arc<str>,
        binding: Option<DependentId>,
        cause: &dyn Fn() -> Cause,
    );

    /// The first calls since the last take, and the number of all.
    fn take(&mut self) -> (Vec<NotedCall>, usize);
}

struct FirstCalls {
    limit: usize,
    calls: Vec<NotedCall>,
    count: usize,
    next_value: Option<String>,
}

pub(crate) fn new_tracer(limit: usize) -> Box<dyn Tracer> {
    Box::new(FirstCalls { limit, calls: Vec::new(), count: 0, next_value: None })
}

impl Tracer for FirstCalls {
    fn has_room(&self) -> bool {
        self.calls.len() < self.limit
    }

    fn note_value(&mut self, value: &dyn Debug) {
        self.next_value = Some(abridged(format_args!("{value:?}"), LONGEST_VALUE));
    }

    fn note_call(
        &mut self,
        name: &'static str,
        kind: &Arc<str>,
        binding: Option<DependentId>,
        cause: &dyn Fn() -> Cause,
    ) {
        self.count += 1;
        if self.has_room() {
            let value = self.next_value.take();
            self.calls.push(NotedCall { name, kind: kind.clone(), binding, value, cause: cause() });
        }
    }

    fn take(&mut self) -> (Vec<NotedCall>, usize) {
        self.next_value = None;
        (std::mem::take(&mut self.calls), std::mem::take(&mut self.count))
    }
}
