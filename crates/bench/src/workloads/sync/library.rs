//! What the mirroring workloads ask of a library.

use bevy_ecs::component::Component;
use slotmap::{DefaultKey, SlotMap};

/// A translation, a rotation and a scale, in 40 bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Component)]
pub struct Placement([f32; 10]);

impl Placement {
    pub fn at(row: usize) -> Self {
        Self([row as f32, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 1.0])
    }

    #[inline]
    pub fn nudge(&mut self) {
        self.0[1] += 1.0;
    }

    pub fn nudges(&self) -> u32 {
        self.0[1] as u32
    }

    pub fn bits(&self) -> [u32; 10] {
        self.0.map(f32::to_bits)
    }
}

/// Where the world is mirrored to.
pub type Nodes = SlotMap<DefaultKey, Placement>;

pub trait Library: 'static {
    type Id: Copy;

    fn new() -> Self;
    fn spawn(&mut self, placement: Placement) -> Self::Id;
    fn despawn(&mut self, ids: &[Self::Id]);
    fn nudge(&mut self, ids: &[Self::Id]);
    /// Brings the nodes up to date: one for each entity, with its placement.
    fn mirror(&mut self);
    fn nodes(&self) -> impl Iterator<Item = &Placement>;
}

/// The node of each entity, by the entity's slot.
#[derive(Default)]
pub struct SideTable {
    pub nodes: Nodes,
    keys: Vec<Option<DefaultKey>>,
}

impl SideTable {
    #[inline]
    pub fn set(&mut self, slot: usize, placement: Placement) {
        if slot >= self.keys.len() {
            self.keys.resize((slot + 1).next_power_of_two(), None);
        }
        match self.keys[slot] {
            Some(key) => self.nodes[key] = placement,
            None => self.keys[slot] = Some(self.nodes.insert(placement)),
        }
    }

    /// Must come before the `set` of the slot's next owner.
    #[inline]
    pub fn remove(&mut self, slot: usize) {
        if let Some(key) = self.keys.get_mut(slot).and_then(Option::take) {
            self.nodes.remove(key);
        }
    }
}
