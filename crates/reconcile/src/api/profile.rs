//! What a view has sent, and what its bindings have cost.

use std::sync::Arc;

use super::View;
use crate::bind::BindingRecipe;
use crate::host::{Cause, Host};
use crate::trace::{NotedCall, new_tracer};

/// What a view has sent since its trace was [last taken](View::take_trace).
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Trace {
    /// The first calls, up to the trace's limit.
    pub calls: Vec<TracedCall>,
    /// How many there were in all.
    pub count: usize,
}

/// One call to a host.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TracedCall {
    /// The host's method, such as `create` or `set`.
    pub name: &'static str,
    /// The node, by its kind.
    pub kind: Arc<str>,
    /// The property or event, unless its key comes from data.
    pub key: Option<String>,
    /// The value that a binding wrote, cut short after 200 bytes.
    pub value: Option<String>,
    /// Why the view made it.
    pub cause: Cause,
}

/// What one binding has done for all its nodes, since its rule was added.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BindingStats {
    /// The name of its rule.
    pub rule: Arc<str>,
    /// Its node, by its kind.
    pub kind: Arc<str>,
    /// Its key, or `None` if its keys come from data.
    pub key: Option<String>,
    /// How often it ran.
    pub evaluations: u64,
    /// How many calls it made to the host. Far fewer than its evaluations means that its input is too wide.
    pub operations: u64,
}

impl<H: Host> View<H> {
    /// Starts to count the calls to the host, and to keep the first `limit` until they are [taken](View::take_trace).
    /// Meanwhile the view [records causes](View::record_causes), at the cost stated there.
    pub fn start_trace(&mut self, limit: usize) {
        self.sender.tracer = Some(new_tracer(limit));
        self.sender.review_causes();
    }

    /// Ends the trace, and its cost.
    pub fn stop_trace(&mut self) {
        self.sender.tracer = None;
        self.sender.review_causes();
    }

    /// What was sent since the last call, or `None` if no trace has been started.
    pub fn take_trace(&mut self) -> Option<Trace> {
        let (calls, count) = self.sender.tracer.as_mut()?.take();
        let calls = calls.into_iter().map(|NotedCall { name, kind, binding, value, cause }| {
            let key = binding.and_then(|binding| key_of(self.engine.bindings.recipe(binding)?));
            TracedCall { name, kind, key, value, cause }
        });
        Some(Trace { calls: calls.collect(), count })
    }

    /// The totals of each binding that has run.
    pub fn binding_stats(&self) -> impl Iterator<Item = BindingStats> {
        let have_run = self.engine.bindings.totals().filter(|&(_, _, (evaluations, _))| evaluations > 0);
        have_run.map(move |(recipe, (plan, part), (evaluations, operations))| {
            let plan = &self.engine.tree[plan].plan;
            let (rule, kind) = (plan.rule_name.clone(), plan.part(part).description.clone());
            BindingStats { rule, kind, key: key_of(recipe), evaluations, operations }
        })
    }
}

fn key_of<H: Host>(recipe: &BindingRecipe<H>) -> Option<String> {
    recipe.key.as_ref().map(|key| format!("{key:?}"))
}
