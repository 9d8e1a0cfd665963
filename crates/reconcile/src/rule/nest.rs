//! Puts the rows of nested rules in the slots of their parents' rows.

use std::iter::successors;

use mirrorset_ecs::{Entity, World};

use super::declaration::Nesting;
use crate::outcome::{Fault, Problem};
use crate::sort::sort_distinct;
use crate::stage::{RowId, Stage};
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
    unlinked: Vec<Unlinked>,
}

/// A row that has left its place, and waits for its new one.
struct Unlinked {
    entity: Entity,
    /// A position in [`Nest::tenants`].
    tenant: usize,
    spot: u32,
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
                let hierarchy = (nesting.hierarchy)(world);
                entities.iter().for_each(|&parent| nest.unplaced.extend(hierarchy.children(parent)));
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
    #[inline]
    pub(crate) fn place(&mut self, world: &World, stage: &mut Stage, watchers: &mut Watchers, faults: &mut Vec<Fault>) {
        for Nest { tenants, unplaced, .. } in &mut self.nests {
            let moved = |tenant: &Tenant| unplaced.append(&mut watchers.get(tenant.watch).0.due);
            tenants.iter().for_each(moved);
        }
        if self.nests.iter().all(|nest| nest.unplaced.is_empty()) {
            return;
        }
        // All leave their places before any takes one, or a parent and child that swap would meet in a cycle.
        self.nests.iter_mut().for_each(|nest| nest.unlink_unplaced(world, stage));
        self.nests.iter_mut().for_each(|nest| nest.link_unplaced(world, stage, faults));
    }

    fn nest(&mut self, key: SlotKey) -> &mut Nest {
        let position = self.nests.iter().position(|nest| nest.key == key).unwrap_or_else(|| {
            let (slots, tenants, unplaced, unlinked) = Default::default();
            self.nests.push(Nest { key, nesting: None, slots, tenants, unplaced, unlinked });
            self.nests.len() - 1
        });
        &mut self.nests[position]
    }
}

#[inline]
fn live_spot(stage: &Stage, block: usize, entity: Entity, part: u32) -> Option<u32> {
    Some(stage.spot(RowId { block, row: stage.blocks[block].live_row(entity)? }, part))
}

/// The first spot of an entity's row that is in its exit. Such a row follows the relation's order, but only
/// within the slot that it has.
fn exiting_spot(stage: &Stage, block: usize, entity: Entity) -> Option<u32> {
    let row =
        stage.blocks[block].rows_of(entity).map(|row| RowId { block, row }).find(|&row| !stage.row(row).orphaned)?;
    Some(stage.spot(row, 0))
}

impl Nest {
    fn slot_for(&self, world: &World, stage: &Stage, entity: Entity) -> Option<u32> {
        let parent = (self.nesting?.hierarchy)(world).parent(entity)?;
        self.slots.iter().find_map(|&(block, part)| live_spot(stage, block, parent, part))
    }

    fn unlink_unplaced(&mut self, world: &World, stage: &mut Stage) {
        sort_distinct(&mut self.unplaced);
        self.unlinked.reserve(self.unplaced.len());
        for &entity in &self.unplaced {
            for (tenant, &Tenant { block, home, .. }) in self.tenants.iter().enumerate() {
                let is_in_its_slot = |&spot: &u32| {
                    self.slot_for(world, stage, entity)
                        .is_some_and(|slot| stage.wanted.links().parent(spot) == Some(slot))
                };
                let exiting = || exiting_spot(stage, block, entity).filter(is_in_its_slot);
                let Some(spot) = live_spot(stage, block, entity, 0).or_else(exiting) else { continue };
                let group = stage.wanted.links().parent(spot);
                if group != Some(home) || self.slot_for(world, stage, entity).is_some() {
                    stage.wanted.unlink(spot);
                    self.unlinked.push(Unlinked { entity, tenant, spot });
                }
            }
        }
        self.unplaced.clear();
    }

    fn link_unplaced(&mut self, world: &World, stage: &mut Stage, faults: &mut Vec<Fault>) {
        let Some(nesting) = self.nesting else { return };
        let is_linked = |stage: &Stage, spot| stage.wanted.links().parent(spot).is_some();
        for &Unlinked { entity, tenant, spot } in &self.unlinked {
            if is_linked(stage, spot) {
                continue;
            }
            let Some(slot) = self.slot_for(world, stage, entity) else {
                stage.wanted.link(spot, self.tenants[tenant].home, None);
                continue;
            };
            let hierarchy = (nesting.hierarchy)(world);
            let next = |&(entity, tenant): &(Entity, usize)| match tenant + 1 {
                next if next < self.tenants.len() => Some((entity, next)),
                _ => Some((hierarchy.next_sibling(entity)?, 0)),
            };
            stage.link_run(slot, successors(Some((entity, tenant)), next), |stage, (entity, tenant)| {
                let block = self.tenants[tenant].block;
                let is_not_elsewhere =
                    |&spot: &u32| stage.wanted.links().parent(spot).is_none_or(|group| group == slot);
                live_spot(stage, block, entity, 0)
                    .or_else(|| exiting_spot(stage, block, entity).filter(is_not_elsewhere))
            });
        }
        // What is left would be inside itself, and is tried again until the world breaks the cycle.
        for Unlinked { entity, spot, .. } in self.unlinked.drain(..).filter(|it| !is_linked(stage, it.spot)) {
            faults.push(stage.subject_at(stage.wanted.origin(spot)).fault(Problem::RelationCycle));
            self.unplaced.push(entity);
        }
    }
}
