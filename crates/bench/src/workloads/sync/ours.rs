use mirrorset::prelude::{Entity, With, World};
use mirrorset::reconcile::{ChildOrder, Host, HostResult, NodeId, NodeMap, Prop, Rule, Set, Sink, Template, View};

use super::library::{Library, Placement};

const PLACEMENT: Prop<Placement> = Prop::new("placement");

/// The same slots as the others' store, under keys that the view issues. With `HINTS` it has the two
/// optional methods for large hosts.
struct NodeStore<const HINTS: bool>(NodeMap<Placement>);

impl<const HINTS: bool> Host for NodeStore<HINTS> {
    type Kind = ();

    #[inline]
    fn create(&mut self, node: NodeId, (): &(), _: Option<NodeId>) -> HostResult {
        self.0.insert(node, Placement::default());
        Ok(())
    }

    #[inline]
    fn place(&mut self, _: NodeId, _: Option<NodeId>, _: Option<NodeId>) -> HostResult {
        Ok(())
    }

    #[inline]
    fn destroy(&mut self, node: NodeId) -> HostResult {
        self.0.remove(node);
        Ok(())
    }

    fn poll(&mut self, _: &mut Sink<'_>) {}

    #[inline]
    fn child_order(&self) -> ChildOrder {
        ChildOrder::Unordered
    }

    #[inline]
    fn prefetch(&self, node: NodeId) {
        if HINTS {
            self.0.prefetch(node);
        }
    }
}

impl<const HINTS: bool> Set<Prop<Placement>> for NodeStore<HINTS> {
    #[inline]
    fn set(&mut self, node: NodeId, _: &Prop<Placement>, placement: &Placement) -> HostResult {
        *self.0.get_mut(node).expect("a view sets only the nodes that it has created") = *placement;
        Ok(())
    }

    fn clear(&mut self, node: NodeId, key: &Prop<Placement>) -> HostResult {
        self.set(node, key, &Placement::default())
    }

    #[inline]
    fn held(&self, node: NodeId, _: &Prop<Placement>) -> Option<&Placement> {
        self.0.get(node).filter(|_| HINTS)
    }
}

pub struct Mirrorset<const HINTS: bool = true> {
    world: World,
    view: View<NodeStore<HINTS>>,
}

impl<const HINTS: bool> Library for Mirrorset<HINTS> {
    type Id = Entity;

    fn new() -> Self {
        let mut world = World::new();
        let mut view = View::new(&mut world, NodeStore(NodeMap::new()));
        let node = Template::new(()).bind(PLACEMENT, |placement: &Placement| *placement);
        view.add(&mut world, Rule::new::<With<Placement>>(node)).unwrap();
        Self { world, view }
    }

    fn spawn(&mut self, placement: Placement) -> Entity {
        self.world.spawn((placement,))
    }

    fn despawn(&mut self, ids: &[Entity]) {
        assert_eq!(self.world.despawn_batch(ids), ids.len());
    }

    fn nudge(&mut self, ids: &[Entity]) {
        self.world.query_mut::<&mut Placement>().for_each_of(ids, |mut placement| placement.nudge());
    }

    fn mirror(&mut self) {
        self.view.push(&self.world).unwrap();
    }

    fn nodes(&self) -> impl Iterator<Item = &Placement> {
        self.view.host().0.iter().map(|(_, placement)| placement)
    }
}
