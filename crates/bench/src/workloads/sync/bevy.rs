use bevy_ecs::bundle::NoBundleEffect;
use bevy_ecs::component::{ComponentId, Mutable};
use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::lifecycle::RemovedComponentEntity;
use bevy_ecs::message::MessageCursor;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemState;
use slotmap::{DefaultKey, SlotMap};

use super::library::{Advance, Edit, Library, Moving, Placement, digest_placements};
use super::store::SideTable;
use crate::components::{Tracked, Velocity};
use crate::tick_scan::TickScan;

/// Hand-written code that mirrors a bevy world, with the entities that it expects.
pub trait Mirror: 'static {
    const TUNED: bool;
    type Placement: Component<Mutability = Mutable> + Advance;
    type Edited: Component<Mutability = Mutable> + Edit;

    fn components(row: usize) -> impl Bundle<Effect: NoBundleEffect>;
    fn new(world: &mut World) -> Self;
    fn run(&mut self, world: &World);
    fn digest(&self) -> u64;
}

pub struct Bevy<M: Mirror> {
    pub world: World,
    pub edited: QueryState<&'static mut M::Edited>,
    movers: QueryState<(&'static mut M::Placement, &'static Velocity)>,
    pub mirror: M,
}

impl<M: Mirror> Library for Bevy<M> {
    type Id = Entity;

    fn new() -> Self {
        let mut world = World::new();
        Self { edited: world.query(), movers: world.query(), mirror: M::new(&mut world), world }
    }

    fn spawn(&mut self, rows: &[usize], ids: &mut Vec<Entity>) {
        let bundles = rows.iter().map(|&row| M::components(row));
        if M::TUNED {
            ids.extend(self.world.spawn_batch(bundles));
        } else {
            ids.extend(bundles.map(|bundle| self.world.spawn(bundle).id()));
        }
    }

    fn despawn(&mut self, ids: &[Entity]) {
        ids.iter().for_each(|&id| _ = self.world.despawn(id));
    }

    fn edit(&mut self, ids: &[Entity]) {
        let mut edited = self.edited.query_mut(&mut self.world);
        ids.iter().for_each(|&id| edited.get_mut(id).unwrap().edit());
    }

    fn mirror(&mut self) {
        self.mirror.run(&self.world);
        self.world.clear_trackers();
    }

    fn digest(&mut self) -> u64 {
        self.mirror.digest()
    }
}

impl<M: Mirror> Moving for Bevy<M> {
    fn set_velocities(&mut self, movers: impl Iterator<Item = (Entity, Velocity)>) {
        self.world.insert_batch(movers);
    }

    fn advance(&mut self) {
        if M::TUNED {
            for (mut placements, velocities) in self.movers.contiguous_iter_mut(&mut self.world).unwrap() {
                placements.iter_mut().zip(velocities).for_each(|(placement, velocity)| placement.advance(velocity));
            }
        } else {
            self.movers.iter_mut(&mut self.world).for_each(|(mut placement, velocity)| placement.advance(velocity));
        }
    }
}

type Changes = (
    Query<'static, 'static, (Entity, &'static Placement), Changed<Placement>>,
    RemovedComponents<'static, 'static, Placement>,
);

/// A system with `Changed` and `RemovedComponents`, run without the cost of a schedule.
pub struct ByChanged {
    changes: SystemState<Changes>,
    pub keys: EntityHashMap<DefaultKey>,
    pub nodes: SlotMap<DefaultKey, Placement>,
}

impl Mirror for ByChanged {
    const TUNED: bool = false;
    type Placement = Placement;
    type Edited = Placement;

    fn components(row: usize) -> impl Bundle<Effect: NoBundleEffect> {
        Placement::at(row)
    }

    fn new(world: &mut World) -> Self {
        Self { changes: SystemState::new(world), keys: EntityHashMap::default(), nodes: SlotMap::new() }
    }

    fn run(&mut self, world: &World) {
        let (changed, mut removed) = self.changes.get(world).unwrap();
        for key in removed.read().filter_map(|entity| self.keys.remove(&entity)) {
            self.nodes.remove(key);
        }
        changed.iter().for_each(|(entity, &placement)| {
            let entry = self.keys.entry(entity).and_modify(|&mut key| self.nodes[key] = placement);
            entry.or_insert_with(|| self.nodes.insert(placement));
        });
    }

    fn digest(&self) -> u64 {
        digest_placements(self.nodes.values())
    }
}

/// A scan of raw ticks, into a side table.
pub struct ByTicks {
    scan: TickScan<Tracked<Placement>>,
    removals: Removals,
    pub table: SideTable<Placement>,
}

impl Mirror for ByTicks {
    const TUNED: bool = true;
    type Placement = Tracked<Placement>;
    type Edited = Tracked<Placement>;

    fn components(row: usize) -> impl Bundle<Effect: NoBundleEffect> {
        Tracked(Placement::at(row))
    }

    fn new(world: &mut World) -> Self {
        Self { scan: TickScan::new(world), removals: Removals::new(world), table: SideTable::default() }
    }

    fn run(&mut self, world: &World) {
        self.removals.for_each(world, |entity| self.table.remove(index(entity)));
        self.scan.for_each_changed(world, |entity, placement| self.table.set(index(entity), placement.0));
    }

    fn digest(&self) -> u64 {
        digest_placements(self.table.nodes.values())
    }
}

#[inline]
pub fn index(entity: Entity) -> usize {
    entity.index_u32() as usize
}

/// The entities that have lost their placement, read without a system.
pub struct Removals(ComponentId, MessageCursor<RemovedComponentEntity>);

impl Removals {
    pub fn new(world: &mut World) -> Self {
        Self(world.register_component::<Tracked<Placement>>(), MessageCursor::default())
    }

    #[inline]
    pub fn for_each(&mut self, world: &World, visit: impl FnMut(Entity)) {
        if let Some(messages) = world.removed_components().get(self.0) {
            self.1.read(messages).cloned().map(Entity::from).for_each(visit);
        }
    }
}
