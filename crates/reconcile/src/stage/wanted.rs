use std::iter::successors;
use std::ops::Range;

use mirrorset_ecs::forest::Forest;

use super::{Block, RowId};
use crate::host::NodeId;

/// The host's root: the first spot of the wanted tree, and the first index of the placed one.
pub(crate) const ROOT: u32 = 0;

/// The part of a row that a spot stands for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Origin {
    pub(crate) block: u32,
    pub(crate) row: u32,
    pub(crate) part: u32,
}

impl Origin {
    #[inline]
    pub(crate) fn row(self) -> RowId {
        RowId { block: self.block as usize, row: self.row }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SpotRole {
    Node,
    /// No node itself: its children count as children of the node above it.
    Group,
    /// A group whose children are in the order of their mounting, which the world does not fix.
    Heap,
}

#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub(super) node: Option<NodeId>,
    origin: Origin,
    role: SpotRole,
    /// The host may not have it in the right place. Spots without this mark are right relative to
    /// each other, which is what lets a move skip the siblings.
    pub(super) unsettled: bool,
    /// The host refused to create or place it in this push.
    pub(super) refused: bool,
    /// It has had its turn in this round of placing, and must wait for the next.
    pub(super) waits: bool,
    /// It stands in the root of a host without order. Nothing ever lists its siblings, so neither
    /// tree spends links on it.
    pub(super) loose: bool,
    /// The host moved its node, so it is no landmark for its siblings.
    pub(super) adrift: bool,
}

impl Spot {
    #[inline]
    fn new(role: SpotRole, origin: Origin) -> Self {
        Self { node: None, origin, role, unsettled: false, refused: false, waits: false, loose: false, adrift: false }
    }
}

/// The tree that the host should have.
pub(crate) struct Wanted {
    pub(super) spots: Vec<Spot>,
    links: Forest,
    /// Every unsettled spot, in the order of marking, among others that have been settled since.
    pub(super) unsettled: Vec<u32>,
    refused: Vec<u32>,
}

impl Default for Wanted {
    fn default() -> Self {
        let mut wanted = Self { spots: Vec::new(), links: Forest::new(), unsettled: Vec::new(), refused: Vec::new() };
        wanted.add(SpotRole::Node);
        wanted
    }
}

impl Wanted {
    pub(crate) fn add(&mut self, role: SpotRole) -> u32 {
        self.spots.push(Spot::new(role, Origin::default()));
        self.len() - 1
    }

    /// Adds the spots of a block's new rows, with the links among them.
    #[inline]
    pub(super) fn add_rows(&mut self, index: usize, block: &Block, rows: Range<u32>) {
        self.links.append_copies(&block.skeleton, block.parts.len() as u32, self.len(), rows.len() as u32);
        self.unsettled.reserve(rows.len());
        let (first, width) = (self.spots.len(), block.parts.len());
        self.spots.resize(first + rows.len() * width, Spot::new(SpotRole::Node, Origin::default()));
        for (row, spots) in rows.zip(self.spots[first..].chunks_exact_mut(width)) {
            for ((part, spot), shape) in (0..).zip(spots).zip(&block.parts) {
                spot.origin = Origin { block: index as u32, row, part };
                spot.role = if shape.is_node() { SpotRole::Node } else { SpotRole::Group };
            }
        }
    }

    pub(crate) fn len(&self) -> u32 {
        self.spots.len() as u32
    }

    #[inline]
    pub(crate) fn node(&self, spot: u32) -> Option<NodeId> {
        self.spots[spot as usize].node
    }

    #[inline]
    pub(crate) fn origin(&self, spot: u32) -> Origin {
        self.spots[spot as usize].origin
    }

    #[inline]
    pub(crate) fn role(&self, spot: u32) -> SpotRole {
        self.spots[spot as usize].role
    }

    /// The links themselves, groups included.
    #[inline]
    pub(crate) fn links(&self) -> &Forest {
        &self.links
    }

    /// Moves a spot, and returns false if that would make a cycle.
    #[inline]
    pub(crate) fn link(&mut self, spot: u32, parent: u32, before: Option<u32>) -> bool {
        let moved = self.links.link(spot, parent, before);
        if moved == Ok(true) {
            self.unsettle(spot);
        }
        moved.is_ok()
    }

    /// Puts node spots that have never been linked in the root, for a host without order.
    #[inline]
    pub(crate) fn set_loose(&mut self, spots: impl Iterator<Item = u32>) {
        self.unsettled.extend(spots.inspect(|&spot| {
            let spot = &mut self.spots[spot as usize];
            (spot.loose, spot.unsettled) = (true, true);
        }));
    }

    #[inline]
    pub(crate) fn unlink(&mut self, spot: u32) {
        if self.links.unlink(spot).is_some() {
            self.unsettle(spot);
        }
    }

    /// Unlinks a spot whose node is retired, and so needs no place.
    #[inline]
    pub(super) fn unlink_quietly(&mut self, spot: u32) {
        self.links.unlink(spot);
    }

    /// Marks a node's spot, or the topmost ones in a group.
    #[inline]
    pub(crate) fn unsettle(&mut self, spot: u32) {
        if self.role(spot) != SpotRole::Node {
            self.unsettle_group(spot);
        } else if !std::mem::replace(&mut self.spots[spot as usize].unsettled, true) {
            self.unsettled.push(spot);
        }
    }

    /// Drops the spots that have been settled from the list of the unsettled, and gives the rest another turn.
    pub(super) fn end_round(&mut self) {
        self.unsettled.iter().for_each(|&spot| self.spots[spot as usize].waits = false);
        self.unsettled.retain(|&spot| self.spots[spot as usize].unsettled);
    }

    /// Leaves a spot for the next push, since the host would not create or place it.
    #[cold]
    pub(super) fn refuse(&mut self, spot: u32) {
        self.spots[spot as usize].refused = true;
        self.refused.push(spot);
        self.unsettle(spot);
    }

    #[inline]
    pub(super) fn forgive_refusals(&mut self) {
        self.refused.drain(..).for_each(|spot| self.spots[spot as usize].refused = false);
    }

    /// Groups nest only as deep as templates do.
    fn unsettle_group(&mut self, group: u32) {
        let mut next = self.links.first_child(group);
        while let Some(child) = next {
            self.unsettle(child);
            next = self.links.next_sibling(child);
        }
    }

    /// The node spot above, through any groups.
    #[inline]
    pub(crate) fn parent(&self, spot: u32) -> Option<u32> {
        if self.spots[spot as usize].loose {
            return Some(ROOT);
        }
        self.links.ancestors(spot).find(|&above| self.role(above) == SpotRole::Node)
    }

    /// The first node spot just below, through any groups.
    #[inline(always)]
    pub(super) fn first_child(&self, spot: u32) -> Option<u32> {
        self.enter::<true>(self.links.first_child(spot)?)
    }

    /// The node spots just below, through any groups.
    pub(super) fn children(&self, spot: u32) -> impl Iterator<Item = u32> {
        successors(self.first_child(spot), |&child| self.step::<true>(child))
    }

    /// The later (or earlier) siblings that can serve as landmarks in the host, nearest first.
    #[inline]
    pub(super) fn siblings<const LATER: bool>(&self, spot: u32) -> impl Iterator<Item = u32> {
        let mut last = spot;
        std::iter::from_fn(move || self.step::<LATER>(last).inspect(|&sibling| last = sibling))
            .filter(|&sibling| self.is_landmark(sibling))
    }

    #[inline]
    pub(super) fn is_landmark(&self, spot: u32) -> bool {
        let spot = &self.spots[spot as usize];
        spot.node.is_some() && !spot.adrift
    }

    #[inline]
    pub(super) fn is_unsettled(&self, spot: u32) -> bool {
        self.spots[spot as usize].unsettled
    }

    /// The next (or previous) node spot under the same node, through any groups.
    #[inline(always)]
    pub(super) fn step<const LATER: bool>(&self, spot: u32) -> Option<u32> {
        self.enter::<LATER>(self.beside::<LATER>(spot)?)
    }

    /// The next spot on the same level, leaving any groups that end here.
    #[inline]
    fn beside<const LATER: bool>(&self, mut spot: u32) -> Option<u32> {
        loop {
            let sibling = if LATER { self.links.next_sibling(spot) } else { self.links.previous_sibling(spot) };
            if sibling.is_some() {
                return sibling;
            }
            spot = self.links.parent(spot).filter(|&above| self.role(above) != SpotRole::Node)?;
        }
    }

    /// The first node spot at or after this one, entering any groups that start here.
    #[inline]
    fn enter<const LATER: bool>(&self, mut spot: u32) -> Option<u32> {
        while self.role(spot) != SpotRole::Node {
            let inside = if LATER { self.links.first_child(spot) } else { self.links.last_child(spot) };
            spot = inside.or_else(|| self.beside::<LATER>(spot))?;
        }
        Some(spot)
    }
}
