//! Entities of six nodes: a root that holds a body, a bar with its fill, a label and an icon.

mod bevy;
mod ours;

use bevy_ecs::component::Component;

pub use self::bevy::{UnitsByChanged, UnitsByTicks};
use super::library::Placement;
use crate::components::Health;
use crate::harness::digest;
pub use ours::Units;

pub const UNITS: usize = 20_000;

/// The number of a unit's name.
#[derive(Clone, Copy, Component)]
pub struct Label(u32);

/// The number of a unit's picture.
#[derive(Clone, Copy, Component)]
pub struct Icon(u32);

#[inline]
fn unit(row: usize) -> (Placement, Health, Label, Icon) {
    (Placement::at(row), Health(1_000_000), Label(row as u32), Icon(row as u32 % 16))
}

#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub enum Part {
    Root,
    Body,
    Bar,
    Fill,
    Label,
    Icon,
}

/// What every library makes of a part. `K` is its store's key.
pub struct Node<K> {
    part: Part,
    parent: Option<K>,
    placement: Placement,
    /// What a fill, a label or an icon shows.
    number: u32,
}

impl<K> Node<K> {
    #[inline]
    fn new(part: Part, parent: Option<K>) -> Self {
        Self { part, parent, placement: Placement::default(), number: 0 }
    }
}

/// A fingerprint of each node with its ancestors.
fn digest_nodes<'a, K: Copy + 'a>(nodes: impl Iterator<Item = &'a Node<K>>, at: impl Fn(K) -> &'a Node<K>) -> u64 {
    digest(nodes.map(|node| {
        let path = std::iter::successors(Some(node), |node| node.parent.map(&at));
        Vec::from_iter(path.map(|node| (node.part, node.placement.bits(), node.number)))
    }))
}
