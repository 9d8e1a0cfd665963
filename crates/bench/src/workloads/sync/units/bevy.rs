use bevy_ecs::bundle::NoBundleEffect;
use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemState;
use slotmap::{DefaultKey, SlotMap};

use super::{Icon, Label, Node, Part, digest_nodes, unit};
use crate::components::{Health, Tracked};
use crate::tick_scan::TickScan;
use crate::workloads::sync::bevy::{Mirror, Removals, index};
use crate::workloads::sync::library::Placement;
use crate::workloads::sync::store::ByIndex;

/// A unit's nodes, by [`Part`].
type Keys = [DefaultKey; 6];

#[derive(Default)]
struct Nodes(SlotMap<DefaultKey, Node<DefaultKey>>);

impl Nodes {
    #[inline]
    fn create(&mut self) -> Keys {
        let mut add = |part, parent| self.0.insert(Node::new(part, parent));
        let root = add(Part::Root, None);
        let (body, bar) = (add(Part::Body, Some(root)), add(Part::Bar, Some(root)));
        [root, body, bar, add(Part::Fill, Some(bar)), add(Part::Label, Some(root)), add(Part::Icon, Some(root))]
    }

    #[inline]
    fn destroy(&mut self, keys: Keys) {
        keys.into_iter().rev().for_each(|key| _ = self.0.remove(key));
    }

    #[inline]
    fn part(&mut self, keys: &Keys, part: Part) -> &mut Node<DefaultKey> {
        &mut self.0[keys[part as usize]]
    }

    fn digest(&self) -> u64 {
        digest_nodes(self.0.values(), |key| &self.0[key])
    }
}

type Shown = (Entity, Ref<'static, Placement>, Ref<'static, Health>, Ref<'static, Label>, Ref<'static, Icon>);
type AnyChanged = Or<(Changed<Placement>, Changed<Health>, Changed<Label>, Changed<Icon>)>;
type Changes = (Query<'static, 'static, Shown, AnyChanged>, RemovedComponents<'static, 'static, Placement>);

/// One system with `Changed` and `RemovedComponents`, which looks each changed unit up once.
pub struct UnitsByChanged {
    changes: SystemState<Changes>,
    keys: EntityHashMap<Keys>,
    nodes: Nodes,
}

impl Mirror for UnitsByChanged {
    const TUNED: bool = false;
    type Placement = Placement;
    type Edited = Health;

    fn components(row: usize) -> impl Bundle<Effect: NoBundleEffect> {
        unit(row)
    }

    fn new(world: &mut World) -> Self {
        Self { changes: SystemState::new(world), keys: EntityHashMap::default(), nodes: Nodes::default() }
    }

    fn run(&mut self, world: &World) {
        let (changed, mut removed) = self.changes.get(world).unwrap();
        let nodes = &mut self.nodes;
        removed.read().filter_map(|entity| self.keys.remove(&entity)).for_each(|keys| nodes.destroy(keys));
        changed.iter().for_each(|(entity, placement, health, label, icon)| {
            let keys = self.keys.entry(entity).or_insert_with(|| nodes.create());
            if placement.is_changed() {
                nodes.part(keys, Part::Root).placement = *placement;
            }
            if health.is_changed() {
                nodes.part(keys, Part::Fill).number = health.0;
            }
            if label.is_changed() {
                nodes.part(keys, Part::Label).number = label.0;
            }
            if icon.is_changed() {
                nodes.part(keys, Part::Icon).number = icon.0;
            }
        });
    }

    fn digest(&self) -> u64 {
        self.nodes.digest()
    }
}

/// A scan of each component's raw ticks, into a side table.
pub struct UnitsByTicks {
    placements: TickScan<Tracked<Placement>>,
    healths: TickScan<Tracked<Health>>,
    labels: TickScan<Tracked<Label>>,
    icons: TickScan<Tracked<Icon>>,
    removals: Removals,
    keys: ByIndex<Keys>,
    nodes: Nodes,
}

impl Mirror for UnitsByTicks {
    const TUNED: bool = true;
    type Placement = Tracked<Placement>;
    type Edited = Tracked<Health>;

    fn components(row: usize) -> impl Bundle<Effect: NoBundleEffect> {
        let (placement, health, label, icon) = unit(row);
        (Tracked(placement), Tracked(health), Tracked(label), Tracked(icon))
    }

    fn new(world: &mut World) -> Self {
        Self {
            placements: TickScan::new(world),
            healths: TickScan::new(world),
            labels: TickScan::new(world),
            icons: TickScan::new(world),
            removals: Removals::new(world),
            keys: ByIndex::default(),
            nodes: Nodes::default(),
        }
    }

    fn run(&mut self, world: &World) {
        let Self { keys, nodes, .. } = self;
        self.removals.for_each(world, |entity| keys.take(index(entity)).into_iter().for_each(|it| nodes.destroy(it)));
        self.placements.for_each_changed(world, |entity, placement| {
            let keys = keys.entry(index(entity)).get_or_insert_with(|| nodes.create());
            nodes.part(keys, Part::Root).placement = placement.0;
        });
        let mut show = |entity, part, number| nodes.part(keys.get(index(entity)), part).number = number;
        self.healths.for_each_changed(world, |entity, Tracked(health)| show(entity, Part::Fill, health.0));
        self.labels.for_each_changed(world, |entity, Tracked(label)| show(entity, Part::Label, label.0));
        self.icons.for_each_changed(world, |entity, Tracked(icon)| show(entity, Part::Icon, icon.0));
    }

    fn digest(&self) -> u64 {
        self.nodes.digest()
    }
}
