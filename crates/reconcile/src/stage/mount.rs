//! Rows coming and going. Recursion here follows the nesting of templates, never of entities.

use mirrorset_ecs::{Entity, prefetch};

use super::nodes::Retired;
use super::{Block, Origin, Outlet, PartRole, Presence, RowId, Stage};

impl Stage {
    /// Takes a row for each entity, and returns where they start in the block's list of stale rows.
    /// The caller links the first spot of each into the wanted tree.
    pub(crate) fn mount(&mut self, block: usize, entities: &[Entity]) -> usize {
        let first = self.add_rows(block, entities);
        self.link_outlets(block, first);
        first
    }

    /// Takes a row of a nested block for the entity of `owner`, last in that row's anchor.
    pub(crate) fn mount_nested(&mut self, block: usize, owner: RowId, anchor: u32) -> RowId {
        let first = self.add_rows(block, &[self.row(owner).entity]);
        let nested = RowId { block, row: self.blocks[block].stale[first] };
        *self.blocks[block].owners.at(nested.row) = owner.row;
        self.link_outlets(block, first);
        self.wanted.link(self.spot(nested, 0), self.spot(owner, anchor), None);
        nested
    }

    fn add_rows(&mut self, index: usize, entities: &[Entity]) -> usize {
        let block = &mut self.blocks[index];
        let new = block.occupy(entities, self.wanted.len());
        if !new.is_empty() {
            let nodes = new.len() * block.parts.iter().filter(|part| part.is_node()).count();
            self.nodes.reserve(nodes, block.parts.len() > 1);
            self.newborn.inner.reserve(nodes - new.len());
            self.wanted.add_rows(index, block, new);
        }
        block.stale.len() - entities.len()
    }

    /// Links the portals and outlets of the stale rows from `first` on, which join them to other rows.
    fn link_outlets(&mut self, block: usize, first: usize) {
        let Block { parts, stale, .. } = &self.blocks[block];
        if parts.iter().all(|part| part.portal.is_none() && !matches!(part.role, PartRole::Outlet(_))) {
            return;
        }
        for row in stale[first..].iter().map(|&row| RowId { block, row }) {
            for (spot, part) in (self.spot(row, 0)..).zip(parts) {
                if let Some(portal) = part.portal {
                    self.wanted.link(spot, portal.group, None);
                } else if let PartRole::Outlet(outlet) = part.role {
                    self.wanted.link(self.outlet_group(row, outlet), spot, None);
                }
            }
        }
    }

    /// Starts to fetch what unmounting a row will write.
    #[inline]
    pub(crate) fn prefetch_row(&self, row: RowId) {
        prefetch(&self.wanted.spots[self.spot(row, 0) as usize]);
        self.node(row, 0).inspect(|&node| self.nodes.prefetch(node));
    }

    /// Gives up a row with its branches and items, and retires their nodes.
    pub(crate) fn unmount(&mut self, row: RowId) {
        let (entity, first_spot) = (self.row(row).entity, self.spot(row, 0));
        for index in (0..self.blocks[row.block].parts.len() as u32).rev() {
            let (spot, part) = (first_spot + index, &self.blocks[row.block].parts[index as usize]);
            if index == 0 || part.portal.is_some() {
                self.wanted.unlink_quietly(spot);
            }
            match part.role {
                PartRole::Node => {
                    self.retire_at(spot, Origin { block: row.block as u32, row: row.row, part: index }, entity);
                }
                PartRole::Anchor => {
                    while let Some(nested) = self.wanted.links().first_child(spot) {
                        self.unmount(self.wanted.origin(nested).row());
                    }
                }
                PartRole::Outlet(outlet) => self.wanted.unlink(self.outlet_group(row, outlet)),
                PartRole::Slot => {}
            }
        }
        self.blocks[row.block].vacate(row.row);
    }

    /// Makes every binding of a row due, and of its branches and items, and gives them a presence.
    pub(crate) fn refresh(&mut self, row: RowId, presence: Presence) {
        if std::mem::replace(&mut self.row_mut(row).presence, presence) != presence {
            self.note_renoded(self.row(row).entity);
        }
        self.blocks[row.block].mark_stale(row.row);
        for index in 0..self.blocks[row.block].parts.len() as u32 {
            let spot = self.spot(row, index);
            match self.blocks[row.block].parts[index as usize].role {
                // An exiting row is given no new nodes, so one that returns may lack some.
                PartRole::Node if self.wanted.node(spot).is_none() => self.wanted.unsettle(spot),
                PartRole::Anchor => {
                    let mut next = self.wanted.links().first_child(spot);
                    while let Some(nested) = next {
                        self.refresh(self.wanted.origin(nested).row(), presence);
                        next = self.wanted.links().next_sibling(nested);
                    }
                }
                _ => {}
            }
        }
    }

    /// Marks a row, and its branches and items, as those of a despawned entity.
    pub(crate) fn orphan(&mut self, row: RowId) {
        self.row_mut(row).orphaned = true;
        for index in 0..self.blocks[row.block].parts.len() as u32 {
            if matches!(self.blocks[row.block].parts[index as usize].role, PartRole::Anchor) {
                let mut next = self.wanted.links().first_child(self.spot(row, index));
                while let Some(nested) = next {
                    self.orphan(self.wanted.origin(nested).row());
                    next = self.wanted.links().next_sibling(nested);
                }
            }
        }
    }

    /// Replaces a spot's node with a new one. Its children move across.
    pub(crate) fn renew(&mut self, spot: u32) {
        self.note_ownerless_portals(spot);
        self.retire(spot);
        self.wanted.unsettle(spot);
        self.scratch.clear();
        self.scratch.extend(self.wanted.children(spot));
        self.scratch.iter().for_each(|&child| self.wanted.unsettle(child));
    }

    /// Takes a spot's node away, to be destroyed at the end of the push.
    pub(super) fn retire(&mut self, spot: u32) {
        if self.wanted.node(spot).is_some() {
            let origin = self.wanted.origin(spot);
            let entity = self.row(origin.row()).entity;
            self.blocks[origin.block as usize].heads.unsteady(entity);
            self.retire_at(spot, origin, entity);
        }
    }

    /// Only writes to the spot, and so need not wait for it to come from memory.
    #[inline(always)]
    fn retire_at(&mut self, spot: u32, origin: Origin, entity: Entity) {
        let part = &mut self.blocks[origin.block as usize].parts[origin.part as usize];
        let Some(node) = part.nodes[origin.row as usize].take() else { return };
        if part.bared.is_empty() {
            self.bared.push((origin.block, origin.part));
        }
        part.bared.push(origin.row);
        let state = &mut self.wanted.spots[spot as usize];
        (state.node, state.adrift) = (None, false);
        self.nodes.retire(Retired { node, entity, origin });
        self.note_renoded(entity);
    }

    #[inline]
    pub(super) fn note_renoded(&mut self, entity: Entity) {
        if let Some(renoded) = &mut self.renoded {
            renoded.push(entity);
        }
    }

    fn outlet_group(&self, row: RowId, outlet: Outlet) -> u32 {
        match outlet {
            Outlet::Container(spot) => spot,
            Outlet::Slot(part) => self.spot(self.root_row(row), part),
        }
    }

    /// Given members of a group in their wanted order, links those that are unlinked before the
    /// first that is linked. Starting from each unlinked member thus costs only their number.
    pub(crate) fn link_run<M>(
        &mut self,
        group: u32,
        members: impl Iterator<Item = M>,
        spot_of: impl Fn(&Self, M) -> Option<u32>,
    ) {
        let mut run = std::mem::take(&mut self.scratch);
        run.clear();
        let mut spots = members.filter_map(|member| spot_of(self, member));
        let before = spots.find(|&spot| {
            let linked = self.wanted.links().parent(spot).is_some();
            if !linked {
                run.push(spot);
            }
            linked
        });
        drop(spots);
        run.iter().for_each(|&spot| _ = self.wanted.link(spot, group, before));
        self.scratch = run;
    }
}
