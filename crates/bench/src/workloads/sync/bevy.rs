use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::lifecycle::RemovedComponentEntity;
use bevy_ecs::message::MessageCursor;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemState;
use slotmap::DefaultKey;

use super::library::{Library, Nodes, Placement, SideTable};
use crate::components::Tracked;
use crate::tick_scan::TickScan;

type Changes = (
    Query<'static, 'static, (Entity, &'static Placement), Changed<Placement>>,
    RemovedComponents<'static, 'static, Placement>,
);

/// A system with `Changed` and `RemovedComponents`, run without the cost of a schedule.
pub struct Bevy {
    world: World,
    placements: QueryState<&'static mut Placement>,
    changes: SystemState<Changes>,
    keys: EntityHashMap<DefaultKey>,
    nodes: Nodes,
}

impl Library for Bevy {
    type Id = Entity;

    fn new() -> Self {
        let mut world = World::new();
        let (placements, changes) = (world.query(), SystemState::new(&mut world));
        Self { world, placements, changes, keys: EntityHashMap::default(), nodes: Nodes::new() }
    }

    fn spawn(&mut self, placement: Placement) -> Entity {
        self.world.spawn(placement).id()
    }

    fn despawn(&mut self, ids: &[Entity]) {
        ids.iter().for_each(|&id| _ = self.world.despawn(id));
    }

    fn nudge(&mut self, ids: &[Entity]) {
        let mut placements = self.placements.query_mut(&mut self.world);
        ids.iter().for_each(|&id| placements.get_mut(id).unwrap().nudge());
    }

    fn mirror(&mut self) {
        let (changed, mut removed) = self.changes.get(&self.world).unwrap();
        for key in removed.read().filter_map(|entity| self.keys.remove(&entity)) {
            self.nodes.remove(key);
        }
        changed.iter().for_each(|(entity, &placement)| {
            let entry = self.keys.entry(entity).and_modify(|&mut key| self.nodes[key] = placement);
            entry.or_insert_with(|| self.nodes.insert(placement));
        });
        self.world.clear_trackers();
    }

    fn nodes(&self) -> impl Iterator<Item = &Placement> {
        self.nodes.values()
    }
}

pub struct BevyTuned {
    world: World,
    placements: QueryState<&'static mut Tracked<Placement>>,
    scan: TickScan<Tracked<Placement>>,
    removals: (bevy_ecs::component::ComponentId, MessageCursor<RemovedComponentEntity>),
    table: SideTable,
}

impl Library for BevyTuned {
    type Id = Entity;

    fn new() -> Self {
        let mut world = World::new();
        let removals = (world.register_component::<Tracked<Placement>>(), MessageCursor::default());
        Self {
            placements: world.query(),
            scan: TickScan::new(&mut world),
            removals,
            table: SideTable::default(),
            world,
        }
    }

    fn spawn(&mut self, placement: Placement) -> Entity {
        self.world.spawn(Tracked(placement)).id()
    }

    fn despawn(&mut self, ids: &[Entity]) {
        ids.iter().for_each(|&id| _ = self.world.despawn(id));
    }

    fn nudge(&mut self, ids: &[Entity]) {
        let mut placements = self.placements.query_mut(&mut self.world);
        ids.iter().for_each(|&id| placements.get_mut(id).unwrap().0.nudge());
    }

    fn mirror(&mut self) {
        let (component, cursor) = &mut self.removals;
        for removed in self.world.removed_components().get(*component).map(|all| cursor.read(all)).into_iter().flatten()
        {
            self.table.remove(Entity::from(removed.clone()).index_u32() as usize);
        }
        self.scan.for_each_changed(&self.world, |entity, placement| {
            self.table.set(entity.index_u32() as usize, placement.0)
        });
        self.world.clear_trackers();
    }

    fn nodes(&self) -> impl Iterator<Item = &Placement> {
        self.table.nodes.values()
    }
}
