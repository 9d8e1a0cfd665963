//! Rows coming and going. Recursion here follows the nesting of templates, never of entities.

use mirrorset_ecs::Entity;

use super::nodes::Retired;
use super::{Origin, Outlet, PartRole, Presence, RowId, SpotRole, Stage};

impl Stage {
    /// Takes a row for an entity. The caller links its first spot into the wanted tree.
    #[inline]
    pub(crate) fn mount(&mut self, block: usize, entity: Entity, owner: u32) -> RowId {
        let row = self.blocks[block].occupy(entity, owner, |parts, row| {
            let first = self.wanted.len();
            for (index, part) in (0..).zip(parts) {
                let role = if matches!(part.role, PartRole::Node) { SpotRole::Node } else { SpotRole::Group };
                let spot = self.wanted.add(role, Origin { block: block as u32, row, part: index });
                if let Some(parent) = part.parent {
                    self.wanted.link_quietly(spot, first + parent);
                }
            }
            first
        });
        let id = RowId { block, row };
        for index in 1..self.blocks[block].parts.len() as u32 {
            let (spot, part) = (self.spot(id, index), &self.blocks[block].parts[index as usize]);
            if let Some(group) = part.portal {
                self.wanted.link(spot, group, None);
            } else if let PartRole::Outlet(outlet) = part.role {
                self.wanted.link(self.outlet_group(id, outlet), spot, None);
            }
        }
        id
    }

    /// Gives up a row with its branches and items, and retires their nodes.
    pub(crate) fn unmount(&mut self, row: RowId) {
        for index in (0..self.blocks[row.block].parts.len() as u32).rev() {
            let (spot, part) = (self.spot(row, index), &self.blocks[row.block].parts[index as usize]);
            if index == 0 || part.portal.is_some() {
                self.wanted.unlink_quietly(spot);
            }
            match part.role {
                PartRole::Node => self.retire(spot),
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

    /// Replaces a spot's node with a new one. Its children move across.
    pub(crate) fn renew(&mut self, spot: u32) {
        self.retire(spot);
        self.wanted.unsettle(spot);
        self.scratch.clear();
        self.scratch.extend(self.wanted.children(spot));
        self.scratch.iter().for_each(|&child| self.wanted.unsettle(child));
    }

    /// Takes a spot's node away, to be destroyed at the end of the push.
    #[inline]
    pub(super) fn retire(&mut self, spot: u32) {
        let state = &mut self.wanted.spots[spot as usize];
        let Some(node) = state.node.take() else { return };
        if std::mem::take(&mut state.adrift) {
            self.nodes.adrift.swap_remove(&node);
        }
        let origin = self.wanted.origin(spot);
        let entity = self.row(origin.row()).entity;
        self.nodes.retire(Retired { node, entity, origin });
        self.bared.push(origin);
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
