use mirrorset::ecs::{Bundle, Component};
use mirrorset::prelude::{Entity, With, World};
use mirrorset::reconcile::{ChildOrder, Host, HostResult, NodeId, Prop, Rule, Set, Sink, Template, View};

use super::library::{Advance, Edit, Library, Moving, Placement, digest_placements};
use super::store::{Store, Style};
use crate::components::Velocity;

pub const PLACEMENT: Prop<Placement> = Prop::new("placement");

/// A host, with the entities and the template that it shows.
pub trait Scene: Host + Default {
    type Style: Style;
    type Edited: Component + Edit;

    fn components(row: usize) -> impl Bundle;
    fn template() -> Template<Self>;
    fn digest(&self) -> u64;
}

pub struct Mirrorset<H: Host> {
    pub world: World,
    pub view: View<H>,
}

impl<H: Host + Default> Mirrorset<H> {
    /// An empty world, whose view gives this template to each entity that has a placement.
    pub fn showing(template: Template<H>) -> Self {
        let mut world = World::new();
        let mut view = View::new(&mut world, H::default());
        view.add(&mut world, Rule::new::<With<Placement>>(template)).unwrap();
        Self { world, view }
    }
}

impl<H: Scene> Library for Mirrorset<H> {
    type Id = Entity;

    fn new() -> Self {
        Self::showing(H::template())
    }

    fn spawn(&mut self, rows: &[usize], ids: &mut Vec<Entity>) {
        let bundles = rows.iter().map(|&row| H::components(row));
        if H::Style::TUNED {
            ids.extend(self.world.spawn_batch(bundles));
        } else {
            for bundle in bundles {
                ids.push(self.world.spawn(bundle));
            }
        }
    }

    fn despawn(&mut self, ids: &[Entity]) {
        if H::Style::TUNED {
            assert_eq!(self.world.despawn_batch(ids), ids.len());
        } else {
            for &id in ids {
                self.world.despawn(id).unwrap();
            }
        }
    }

    fn edit(&mut self, ids: &[Entity]) {
        if H::Style::TUNED {
            self.world.query_mut::<&mut H::Edited>().for_each_of(ids, |mut component| component.edit());
        } else {
            for &id in ids {
                self.world.get_mut::<H::Edited>(id).unwrap().edit();
            }
        }
    }

    fn mirror(&mut self) {
        self.view.push(&self.world).unwrap();
    }

    fn digest(&mut self) -> u64 {
        self.view.host().digest()
    }
}

impl<H: Scene> Moving for Mirrorset<H> {
    fn for_movers() -> Self {
        let mut library = Self::new();
        if H::Style::TUNED {
            library.world.group::<(Placement, Velocity)>().unwrap();
        }
        library
    }

    fn set_velocities(&mut self, movers: impl Iterator<Item = (Entity, Velocity)>) {
        for (id, velocity) in movers {
            self.world.insert(id, (velocity,)).unwrap();
        }
    }

    fn advance(&mut self) {
        let movers = self.world.query_mut::<(&mut Placement, &Velocity)>();
        if H::Style::TUNED {
            let (placements, velocities) = movers.into_slices().unwrap();
            placements.iter_mut().zip(velocities).for_each(|(placement, velocity)| placement.advance(velocity));
        } else {
            for (mut placement, velocity) in movers {
                placement.advance(velocity);
            }
        }
    }
}

/// An unordered host whose nodes are placements, one for each entity.
pub struct Points<S: Style> {
    pub store: S::Store<Placement>,
    /// What the host itself has moved since the last poll.
    pub moved: Vec<(NodeId, S::Key)>,
}

impl<S: Style> Default for Points<S> {
    fn default() -> Self {
        Self { store: Default::default(), moved: Vec::new() }
    }
}

impl<S: Style> Scene for Points<S> {
    type Style = S;
    type Edited = Placement;

    fn components(row: usize) -> impl Bundle {
        (Placement::at(row),)
    }

    fn template() -> Template<Self> {
        Template::new(()).bind(PLACEMENT, |placement: &Placement| *placement)
    }

    fn digest(&self) -> u64 {
        digest_placements(self.store.nodes())
    }
}

impl<S: Style> Host for Points<S> {
    type Kind = ();

    #[inline]
    fn create(&mut self, node: NodeId, (): &(), _: Option<NodeId>) -> HostResult {
        self.store.create(node, Placement::default());
        Ok(())
    }

    #[inline]
    fn place(&mut self, _: NodeId, _: Option<NodeId>, _: Option<NodeId>) -> HostResult {
        Ok(())
    }

    #[inline]
    fn destroy(&mut self, node: NodeId) -> HostResult {
        self.store.destroy(node);
        Ok(())
    }

    fn poll(&mut self, sink: &mut Sink<'_>) {
        for (node, key) in self.moved.drain(..) {
            sink.changed(node, &PLACEMENT, self.store.at(key));
        }
    }

    #[inline]
    fn child_order(&self) -> ChildOrder {
        ChildOrder::Unordered
    }

    #[inline]
    fn prefetch(&self, node: NodeId) {
        self.store.prefetch(node);
    }
}

impl<S: Style> Set<Prop<Placement>> for Points<S> {
    #[inline]
    fn set(&mut self, node: NodeId, _: &Prop<Placement>, placement: &Placement) -> HostResult {
        *self.store.node_mut(node) = *placement;
        Ok(())
    }

    fn clear(&mut self, node: NodeId, key: &Prop<Placement>) -> HostResult {
        self.set(node, key, &Placement::default())
    }

    #[inline]
    fn held(&self, node: NodeId, _: &Prop<Placement>) -> Option<&Placement> {
        self.store.lend(node)
    }
}
