use bevy_ecs::prelude::Entity;
use slotmap::{DefaultKey, SlotMap};

use super::TwoWay;
use crate::components::Tracked;
use crate::workloads::sync::bevy::{Bevy, ByChanged, ByTicks, Mirror, index};
use crate::workloads::sync::frames::Game;
use crate::workloads::sync::library::{Edit, Library, Placement, digest_placements};

/// A mirror of one node for each entity, which can be read back.
pub trait WriteBack: Mirror {
    fn key(&self, entity: Entity) -> DefaultKey;
    fn nodes(&mut self) -> &mut SlotMap<DefaultKey, Placement>;
    fn placement(component: &mut Self::Edited) -> &mut Placement;
}

/// A library, with the bodies that its host has moved.
pub struct Simulated<L>(L, Vec<(Entity, DefaultKey)>);

impl<M: WriteBack> TwoWay for Simulated<Bevy<M>> {
    type Body = (Entity, DefaultKey);

    fn with_bodies(count: usize) -> (Self, Vec<Self::Body>) {
        let Game { library, ids } = Game::<Bevy<M>>::mirrored(count);
        let bodies = ids.into_iter().map(|id| (id, library.mirror.key(id))).collect();
        (Self(library, Vec::new()), bodies)
    }

    /// The writes are tracked, as ours are, so that other systems would see them.
    fn frame(&mut self, bodies: &[Self::Body]) {
        let Self(bevy, moved) = self;
        let nodes = bevy.mirror.nodes();
        bodies.iter().for_each(|&(_, key)| nodes[key].edit());
        moved.extend(bodies);

        let mut placements = bevy.edited.query_mut(&mut bevy.world);
        for (entity, key) in moved.drain(..) {
            *M::placement(&mut placements.get_mut(entity).unwrap()) = nodes[key];
        }
        bevy.mirror();
    }

    fn digests(&mut self) -> [u64; 2] {
        let placements = self.0.edited.iter_mut(&mut self.0.world).map(|each| &*M::placement(each.into_inner()));
        [digest_placements(placements), self.0.digest()]
    }
}

impl WriteBack for ByChanged {
    fn key(&self, entity: Entity) -> DefaultKey {
        self.keys[&entity]
    }

    fn nodes(&mut self) -> &mut SlotMap<DefaultKey, Placement> {
        &mut self.nodes
    }

    #[inline]
    fn placement(component: &mut Placement) -> &mut Placement {
        component
    }
}

impl WriteBack for ByTicks {
    fn key(&self, entity: Entity) -> DefaultKey {
        *self.table.keys.get(index(entity))
    }

    fn nodes(&mut self) -> &mut SlotMap<DefaultKey, Placement> {
        &mut self.table.nodes
    }

    #[inline]
    fn placement(component: &mut Tracked<Placement>) -> &mut Placement {
        &mut component.0
    }
}
