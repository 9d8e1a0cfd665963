//! Puts the rows of nested rules in the slots of their parents' rows.

use mirrorset_ecs::{Entity, World};

use super::declaration::Nesting;
use crate::outcome::{Fault, Problem};
use crate::sort::sort_distinct;
use crate::stage::{Presence, RowId, Stage};
use crate::template::SlotKey;
use crate::watch::{WatchId, Watchers};

/// A rule whose rows go in a slot.
struct Tenant {
    block: usize,
    /// Where they go when the parent has no such slot.
    home: u32,
    watch: WatchId,
}

/// One slot key: the rules that offer it, and the rules that fill it, each in the order added.
struct Nest {
    key: SlotKey,
    /// Known once a rule fills it.
    nesting: Option<Nesting>,
    /// A rule's block, and its part that is the slot.
    slots: Vec<(usize, u32)>,
    tenants: Vec<Tenant>,
    /// Entities whose place is to be found.
    unplaced: Vec<Entity>,
}

#[derive(Default)]
pub(crate) struct Nests {
    nests: Vec<Nest>,
    /// Exiting rows whose slot has gone, and which must go with it.
    pub(crate) evicted: Vec<RowId>,
}

impl Nests {
    pub(crate) fn add_slot(&mut self, key: SlotKey, block: usize, part: u32) {
        self.nest(key).slots.push((block, part));
    }

    pub(crate) fn add_tenant(&mut self, nesting: Nesting, block: usize, home: u32, watch: WatchId) {
        let nest = self.nest(nesting.key);
        nest.nesting = Some(nesting);
        nest.tenants.push(Tenant { block, home, watch });
    }

    /// These entities' rows in a rule's block have become live: each needs a place, and may be the place of its children.
    pub(super) fn arrived(&mut self, world: &World, block: usize, entities: &[Entity]) {
        for nest in &mut self.nests {
            let Some(nesting) = nest.nesting else { continue };
            if nest.tenants.iter().any(|tenant| tenant.block == block) {
                nest.unplaced.extend_from_slice(entities);
            }
            if nest.slots.iter().any(|&(owner, _)| owner == block) {
                (nesting.collect_children)(world, entities, &mut nest.unplaced);
            }
        }
    }

    /// A rule's row is no longer live, so the live rows in its slots must move out.
    #[inline]
    pub(super) fn leaving(&mut self, stage: &Stage, row: RowId, unmounting: bool) {
        for nest in &mut self.nests {
            for &(_, part) in nest.slots.iter().filter(|&&(block, _)| block == row.block) {
                for spot in stage.wanted.links().children(stage.spot(row, part)) {
                    let member = stage.wanted.origin(spot).row();
                    nest.unplaced.push(stage.row(member).entity);
                    if unmounting {
                        self.evicted.push(member);
                    }
                }
            }
        }
    }

    /// Gives a place to every live row that needs one.
    pub(crate) fn place(&mut self, world: &World, stage: &mut Stage, watchers: &mut Watchers, faults: &mut Vec<Fault>) {
        // All leave their places before any takes one, or a parent and child that swap would meet in a cycle.
        self.nests.iter_mut().for_each(|nest| nest.unlink_unplaced(world, stage, watchers));
        self.nests.iter_mut().for_each(|nest| nest.link_unplaced(world, stage, faults));
    }

    fn nest(&mut self, key: SlotKey) -> &mut Nest {
        let position = self.nests.iter().position(|nest| nest.key == key).unwrap_or_else(|| {
            self.nests.push(Nest { key, nesting: None, slots: Vec::new(), tenants: Vec::new(), unplaced: Vec::new() });
            self.nests.len() - 1
        });
        &mut self.nests[position]
    }
}

fn live_spot(stage: &Stage, block: usize, entity: Entity, part: u32) -> Option<u32> {
    let row = RowId { block, row: stage.blocks[block].live_row(entity)? };
    debug_assert_eq!(stage.row(row).presence, Presence::Live);
    Some(stage.spot(row, part))
}

impl Nest {
    fn slot_for(&self, world: &World, stage: &Stage, entity: Entity) -> Option<u32> {
        let parent = (self.nesting?.parent)(world, entity)?;
        self.slots.iter().find_map(|&(block, part)| live_spot(stage, block, parent, part))
    }

    fn unlink_unplaced(&mut self, world: &World, stage: &mut Stage, watchers: &mut Watchers) {
        self.tenants.iter().for_each(|tenant| self.unplaced.append(&mut watchers.get(tenant.watch).0.due));
        sort_distinct(&mut self.unplaced);
        for &entity in &self.unplaced {
            for tenant in &self.tenants {
                let Some(spot) = live_spot(stage, tenant.block, entity, 0) else { continue };
                let stays_home = stage.wanted.links().parent(spot) == Some(tenant.home)
                    && self.slot_for(world, stage, entity).is_none();
                if !stays_home {
                    stage.wanted.unlink(spot);
                }
            }
        }
    }

    fn link_unplaced(&mut self, world: &World, stage: &mut Stage, faults: &mut Vec<Fault>) {
        let Some(nesting) = self.nesting else { return };
        for &entity in &self.unplaced {
            for (position, tenant) in self.tenants.iter().enumerate() {
                let spot = live_spot(stage, tenant.block, entity, 0);
                let Some(spot) = spot.filter(|&spot| stage.wanted.links().parent(spot).is_none()) else { continue };
                if let Some(slot) = self.slot_for(world, stage, entity) {
                    let siblings =
                        std::iter::successors(Some(entity), |&sibling| (nesting.next_sibling)(world, sibling));
                    let members =
                        siblings.flat_map(|sibling| self.tenants.iter().map(move |tenant| (sibling, tenant.block)));
                    stage.link_run(slot, members.skip(position), |stage, (sibling, block)| {
                        live_spot(stage, block, sibling, 0)
                    });
                } else {
                    stage.wanted.link(spot, tenant.home, None);
                }
            }
        }
        // What is left would be inside itself, and is tried again until the world breaks the cycle.
        self.unplaced.retain(|&entity| {
            let spots = self.tenants.iter().filter_map(|tenant| live_spot(stage, tenant.block, entity, 0));
            let unlinked = spots.filter(|&spot| stage.wanted.links().parent(spot).is_none());
            let known = faults.len();
            faults
                .extend(unlinked.map(|spot| stage.subject_at(stage.wanted.origin(spot)).fault(Problem::RelationCycle)));
            faults.len() > known
        });
    }
}
