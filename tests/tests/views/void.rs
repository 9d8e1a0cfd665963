//! A host that keeps nothing but what it is to report, so that all work and memory are the view's.

use mirrorset::prelude::*;
use mirrorset::reconcile::{Get, Host, HostError, HostResult, Listen, NodeId, PushId, ReportQueue, Set, Sink};

use crate::units::VALUE;

#[derive(Default)]
pub struct Void {
    /// Changes to `VALUE`, which are reported without an allocation.
    pub edits: Vec<(NodeId, u32)>,
    pub refuses_next_place: bool,
    reports: ReportQueue,
    applied: PushId,
}

impl Void {
    pub fn view(world: &mut World, rules: impl IntoIterator<Item = Rule<Self>>) -> View<Self> {
        let mut view = View::new(world, Self::default());
        rules.into_iter().for_each(|rule| view.add(world, rule).unwrap());
        view
    }

    pub fn sink(&self) -> Sink<'_> {
        self.reports.sink(self.applied)
    }
}

impl Host for Void {
    type Kind = u32;

    fn create(&mut self, _: NodeId, _: &u32, _: Option<NodeId>) -> HostResult {
        Ok(())
    }

    fn place(&mut self, _: NodeId, _: Option<NodeId>, _: Option<NodeId>) -> HostResult {
        if std::mem::take(&mut self.refuses_next_place) { Err(HostError::new("refused")) } else { Ok(()) }
    }

    fn destroy(&mut self, _: NodeId) -> HostResult {
        Ok(())
    }

    fn poll(&mut self, sink: &mut Sink<'_>) {
        self.edits.drain(..).for_each(|(node, value)| sink.changed(node, &VALUE, &value));
        self.reports.drain_into(sink);
    }

    fn begin(&mut self, push: PushId) {
        self.applied = push;
    }
}

impl Set<Prop<u32>> for Void {
    fn set(&mut self, _: NodeId, _: &Prop<u32>, _: &u32) -> HostResult {
        Ok(())
    }

    fn clear(&mut self, _: NodeId, _: &Prop<u32>) -> HostResult {
        Ok(())
    }
}

impl Get<Prop<u32>> for Void {
    fn watch(&mut self, _: NodeId, _: &Prop<u32>) -> HostResult {
        Ok(())
    }

    fn get(&self, _: NodeId, _: &Prop<u32>) -> Option<u32> {
        None
    }
}

impl Listen<Signal<()>> for Void {
    fn listen(&mut self, _: NodeId, _: &Signal<()>) -> HostResult {
        Ok(())
    }
}
