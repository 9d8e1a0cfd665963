use mirrorset::reconcile::{Get, Host, HostResult, NodeId, NodeTree, Prop, PushId, ReportQueue, Set, Sink, Template};

use super::TwoWay;
use crate::workloads::sync::library::{Edit, Placement, digest_placements};
use crate::workloads::sync::ours::{Mirrorset, PLACEMENT, Points};
use crate::workloads::sync::store::{Store, Style};

/// A host that moves its own nodes.
pub trait Physics: Host<Kind = ()> + Get<Prop<Placement>> + Default {
    type Body: Copy;

    fn body(&self, node: NodeId) -> Self::Body;
    fn step(&mut self, bodies: &[Self::Body]);
    fn placements(&self) -> impl Iterator<Item = &Placement>;
}

impl<H: Physics> TwoWay for Mirrorset<H> {
    type Body = H::Body;

    fn with_bodies(count: usize) -> (Self, Vec<H::Body>) {
        let body = Template::new(()).sync(PLACEMENT, |held: &Placement| *held, |held, moved| *held = moved);
        let Self { mut world, mut view } = Self::showing(body);
        let ids = Vec::from_iter((0..count).map(|row| world.spawn((Placement::at(row),))));
        view.push(&world).unwrap();
        let bodies = ids.into_iter().map(|id| view.host().body(view.node_of(id).unwrap())).collect();
        (Self { world, view }, bodies)
    }

    fn frame(&mut self, bodies: &[H::Body]) {
        self.view.host_mut().step(bodies);
        self.view.pull(&mut self.world).unwrap();
        self.view.push(&self.world).unwrap();
    }

    fn digests(&mut self) -> [u64; 2] {
        [digest_placements(self.world.query::<&Placement>().iter()), digest_placements(self.view.host().placements())]
    }
}

impl<S: Style> Physics for Points<S> {
    type Body = (NodeId, S::Key);

    fn body(&self, node: NodeId) -> Self::Body {
        (node, self.store.key(node))
    }

    fn step(&mut self, bodies: &[Self::Body]) {
        bodies.iter().for_each(|&(_, key)| self.store.at_mut(key).edit());
        self.moved.extend(bodies);
    }

    fn placements(&self) -> impl Iterator<Item = &Placement> {
        self.store.nodes()
    }
}

impl<S: Style> Get<Prop<Placement>> for Points<S> {
    fn watch(&mut self, _: NodeId, _: &Prop<Placement>) -> HostResult {
        Ok(())
    }

    #[inline]
    fn get(&self, node: NodeId, _: &Prop<Placement>) -> Option<Placement> {
        Some(*self.store.at(self.store.key(node)))
    }
}

/// A host in the manner of the manual's example: positional, with a `NodeTree` and a `ReportQueue`.
#[derive(Default)]
pub struct ManualHost {
    bodies: NodeTree<Placement>,
    reports: ReportQueue,
    applied: PushId,
}

impl Physics for ManualHost {
    type Body = NodeId;

    fn body(&self, node: NodeId) -> NodeId {
        node
    }

    fn step(&mut self, bodies: &[NodeId]) {
        for &node in bodies {
            let placement = self.bodies.get_mut(node).unwrap();
            placement.edit();
            self.reports.sink(self.applied).changed(node, &PLACEMENT, placement);
        }
    }

    fn placements(&self) -> impl Iterator<Item = &Placement> {
        self.bodies.walk().map(|(.., placement)| placement)
    }
}

impl Host for ManualHost {
    type Kind = ();

    fn create(&mut self, node: NodeId, (): &(), _: Option<NodeId>) -> HostResult {
        self.bodies.insert(node, Placement::default());
        Ok(())
    }

    fn place(&mut self, node: NodeId, parent: Option<NodeId>, before: Option<NodeId>) -> HostResult {
        self.bodies.place(node, parent, before)
    }

    fn destroy(&mut self, node: NodeId) -> HostResult {
        self.bodies.remove(node);
        Ok(())
    }

    fn poll(&mut self, sink: &mut Sink<'_>) {
        self.reports.drain_into(sink);
    }

    fn begin(&mut self, push: PushId) {
        self.applied = push;
    }
}

impl Set<Prop<Placement>> for ManualHost {
    fn set(&mut self, node: NodeId, _: &Prop<Placement>, placement: &Placement) -> HostResult {
        self.bodies.try_get_mut(node).map(|held| *held = *placement)
    }

    fn clear(&mut self, node: NodeId, key: &Prop<Placement>) -> HostResult {
        self.set(node, key, &Placement::default())
    }
}

impl Get<Prop<Placement>> for ManualHost {
    fn watch(&mut self, _: NodeId, _: &Prop<Placement>) -> HostResult {
        Ok(())
    }

    fn get(&self, node: NodeId, _: &Prop<Placement>) -> Option<Placement> {
        self.bodies.get(node).copied()
    }
}
