//! The view's picture of its host: which nodes should exist and where, and which do.
//!
//! A template compiles to a [`Block`] of parts. Mounting it for an entity takes a *row*, which has a
//! *spot* for each part. Spots form the wanted tree. A spot that is a node, and can be reached from
//! the root, is given a host node; those form the placed tree. Everything that changes structure
//! edits only the wanted tree, and the files here bring the host after it with the fewest calls.

mod adrift;
mod block;
mod create;
mod destroy;
mod heads;
mod hide;
mod mount;
mod nodes;
mod part;
mod place;
mod reorder;
mod subsequence;
mod wanted;

use std::any::Any;

pub(crate) use block::{Block, BlockRole, Presence, RowId};
pub(crate) use heads::Steady;
use mirrorset_ecs::Entity;
pub(crate) use nodes::Nodes;
pub(crate) use part::{Outlet, Part, PartRole, Portal};
pub(crate) use wanted::{Origin, ROOT, SpotRole, Wanted};

use crate::courier::Subject;
use crate::host::NodeId;

#[derive(Default)]
pub(crate) struct Stage {
    pub(crate) blocks: Vec<Block>,
    pub(crate) wanted: Wanted,
    pub(crate) nodes: Nodes,
    /// The block and part of each list of [`Part::bared`] that is not empty.
    pub(crate) bared: Vec<(u32, u32)>,
    /// Entities whose nodes came or went, kept only if some property refers to nodes.
    pub(crate) renoded: Option<Vec<Entity>>,
    pub(crate) placings: adrift::Placings,
    newborn: create::Newborn,
    hiding: hide::Hiding,
    scratch: Vec<u32>,
    reorder: reorder::Scratch,
}

impl Stage {
    #[inline]
    pub(crate) fn row(&self, id: RowId) -> &block::Row {
        &self.blocks[id.block].rows[id.row as usize]
    }

    #[inline]
    pub(crate) fn row_mut(&mut self, id: RowId) -> &mut block::Row {
        &mut self.blocks[id.block].rows[id.row as usize]
    }

    #[inline]
    pub(crate) fn spot(&self, row: RowId, part: u32) -> u32 {
        self.row(row).first_spot + part
    }

    #[inline]
    pub(crate) fn node(&self, row: RowId, part: u32) -> Option<NodeId> {
        self.blocks[row.block].parts[part as usize].node(row.row)
    }

    /// Where a node that has not been retired comes from.
    #[inline]
    pub(crate) fn origin_of(&self, node: NodeId) -> Option<Origin> {
        self.nodes.spot_of(node).map(|spot| self.wanted.origin(spot))
    }

    /// The row, then the rows that it is a branch or item of, up to its rule's own.
    pub(crate) fn lineage(&self, row: RowId) -> impl Iterator<Item = RowId> {
        std::iter::successors(Some(row), |&row| {
            let block = &self.blocks[row.block];
            Some(RowId { block: block.role.owner()?, row: *block.owners.get(row.row)? })
        })
    }

    /// The rows of the branches that a row shows now.
    pub(crate) fn branches(&self, row: RowId) -> impl Iterator<Item = RowId> {
        let parts = (self.spot(row, 0)..).zip(&self.blocks[row.block].parts);
        let anchors = parts.filter(|(_, part)| matches!(part.role, PartRole::Anchor));
        let nested =
            anchors.filter_map(|(spot, _)| Some(self.wanted.origin(self.wanted.links().first_child(spot)?).row()));
        nested.filter(|nested| self.blocks[nested.block].item(nested.row).is_none())
    }

    pub(crate) fn root_row(&self, row: RowId) -> RowId {
        self.lineage(row).last().unwrap_or(row)
    }

    /// Whether a row's entity has been despawned.
    pub(crate) fn is_orphaned(&self, row: RowId) -> bool {
        self.row(self.root_row(row)).orphaned
    }

    /// If a node's spot is a portal, the spot of the node that it comes and goes with.
    #[inline]
    fn portal_owner(&self, spot: u32) -> Option<u32> {
        let Origin { block, part, .. } = self.wanted.origin(spot);
        self.blocks[block as usize].parts[part as usize].portal.map(|portal| spot - part + portal.owner)
    }

    /// Whether a node's spot is a portal whose owner has no node.
    #[inline]
    fn lacks_owner(&self, spot: u32) -> bool {
        self.portal_owner(spot).is_some_and(|owner| self.wanted.node(owner).is_none())
    }

    /// The spots of the portals that come and go with a node's spot.
    fn portals_of(&self, spot: u32) -> impl Iterator<Item = u32> {
        let Origin { block, part, .. } = self.wanted.origin(spot);
        self.blocks[block as usize].parts[part as usize].portals.iter().map(move |portal| spot - part + portal)
    }

    /// The nearest list item of type `T` that a row stands for.
    pub(crate) fn item<T: Any>(&self, row: RowId) -> Option<&T> {
        self.lineage(row).find_map(|row| self.blocks[row.block].item(row.row)?.downcast_ref())
    }

    /// Whether there are nodes to create, place or destroy. After a push, those are what the host refused.
    #[inline]
    pub(crate) fn has_unfinished_work(&self) -> bool {
        !(self.wanted.unsettled.is_empty() && self.newborn.tops.is_empty() && self.nodes.retired.is_empty())
    }

    pub(crate) fn subject(&self, block: usize, part: u32, entity: Entity) -> Subject<'_> {
        let block = &self.blocks[block];
        let node = &block.parts[part as usize].description;
        Subject { rule: block.rule, rule_name: &block.rule_name, entity, node, binding: None }
    }

    pub(crate) fn subject_at(&self, origin: Origin) -> Subject<'_> {
        self.subject(origin.row().block, origin.part, self.row(origin.row()).entity)
    }
}
