//! The life of an instance.
//!
//! ```text
//!                      begin_exit
//!   mount ──▶  Live  ─────────────▶  Exiting
//!               │    ◀─────────────    │
//!               │        revive        │
//!               └──────▶ Unmounted ◀───┘  unmount, and then `finish_push` frees the row
//! ```
//!
//! An instance's branches, items and portals always share its life. Whether it has nodes is another matter: a live
//! instance has none while it is hidden, and [`nodes`](super::nodes) has those transitions.

use mirrorset_ecs::Entity;

use super::{Flag, InstanceId, Life, SiteId, Tree};
use crate::collections::{Row, Scratch};
use crate::plan::{PlanId, SiteKind};

impl Tree {
    /// Makes an instance. The caller links it into a site, unless its plan is unlinked.
    #[inline(always)]
    pub(crate) fn mount(&mut self, plan: PlanId, entity: Option<Entity>) -> InstanceId {
        let table = &mut self.tables[plan.index()];
        let instance = InstanceId { plan, row: table.occupy(plan, entity, &mut self.ids) };
        debug_assert!(table.plan.repeats || table.index.first(Row::of(entity)).is_none(), "it is mounted already");
        table.index.insert(Row::of(entity), instance.row);
        table.mounted.insert(instance.row);
        table.fresh.insert(instance.row);
        if table.plan.is_unlinked {
            // Nothing can hide it, and nothing stands below it yet.
            let record = &mut table.records[instance.row.index()];
            record.set(Flag::Visible, true);
            record.set(Flag::Queued, true);
            self.work.queue.push(instance);
        }
        instance
    }

    /// Makes an instance that belongs to a site. The caller links it: into that site, or a portal into its group.
    pub(crate) fn mount_owned(&mut self, plan: PlanId, site: SiteId) -> InstanceId {
        let instance = self.mount(plan, self[site.owner].entity);
        *self[plan].owners.at(instance.row) = site.owner.row.0;
        if self.site_plan(site.in_plan()).kind == SiteKind::Portal {
            self.set_portal(site, Some(instance));
        }
        instance
    }

    pub(crate) fn begin_exit(&mut self, instance: InstanceId) {
        debug_assert_eq!(self[instance].life, Life::Live);
        self.for_each_owned(instance, |tree, owned| tree.set_life(owned, Life::Exiting));
    }

    pub(crate) fn revive(&mut self, instance: InstanceId) {
        debug_assert_eq!(self[instance].life, Life::Exiting);
        self.for_each_owned(instance, |tree, owned| {
            tree.set_life(owned, Life::Live);
            // It was given no nodes meanwhile, so it may lack some.
            tree.enqueue(owned);
        });
    }

    /// Parts an instance from its entity, which has been despawned.
    pub(crate) fn orphan(&mut self, instance: InstanceId) {
        self.for_each_owned(instance, |tree, owned| {
            tree.unindex(owned);
            tree[owned].set(Flag::Orphaned, true);
        });
    }

    /// Makes everything due that an instance, or one that it owns, reads.
    pub(crate) fn refresh(&mut self, instance: InstanceId) {
        self.for_each_owned(instance, |tree, owned| tree[owned.plan].fresh.insert(owned.row));
    }

    /// Ends an instance and those that it owns, and retires their nodes. The members of its slots are evicted.
    #[inline]
    pub(crate) fn unmount(&mut self, instance: InstanceId) {
        self.for_each_owned(instance, Self::unmount_one);
    }

    /// Frees the rows that were unmounted. Calls `trimmed` for each table that has shrunk, with its new length.
    #[inline]
    pub(crate) fn finish_push(&mut self, mut trimmed: impl FnMut(PlanId, usize)) {
        for (index, table) in self.tables.iter_mut().enumerate() {
            table.fresh.clear();
            if !table.unmounted.is_empty() {
                table.free_unmounted();
                if table.unmounted.is_empty() {
                    table.unmounted.release();
                }
                table.trim().into_iter().for_each(|rows| trimmed(PlanId::from_index(index), rows));
            }
        }
    }

    fn set_life(&mut self, instance: InstanceId, life: Life) {
        self[instance].life = life;
        self[instance.plan].fresh.insert(instance.row);
        self.note_retargeted(instance, self.plan(instance).all_parts());
    }

    #[inline(always)]
    fn unmount_one(&mut self, instance: InstanceId) {
        debug_assert_ne!(self[instance].life, Life::Unmounted);
        self.unindex(instance);
        self[instance].life = Life::Unmounted;
        self.retire_instance(instance);
        self.unlink(instance);
        let table = &mut self[instance.plan];
        table.mounted.remove(instance.row);
        table.unmounted.push(instance.row);
        table.with_kind.iter_mut().for_each(|rows| rows.remove(instance.row));
        if table.plan.shows_others || !table.plan.sites.is_empty() {
            self.empty_sites(instance);
        }
    }

    /// What stood under an unmounted instance needs another parent, or is hidden. What it owned has gone already.
    fn empty_sites(&mut self, instance: InstanceId) {
        for index in 0..self.plan(instance).sites.len() as u32 {
            let site = instance.site(index);
            if self.site_plan(site.in_plan()).kind == SiteKind::Portal {
                self.set_portal(site, None);
            }
            while let Some(member) = self.first_member(site) {
                self.unlink(member);
                self.unplace(member.root());
                self.work.evicted.push(member);
            }
        }
        // That leaves the sites of others that it showed: a slot if it is a branch, or a container.
        if self.has_dependents(instance) {
            self.recheck_dependents(instance);
        }
    }

    /// The node that some of these stood under may be gone.
    fn recheck_dependents(&mut self, instance: InstanceId) {
        for member in self.dependents(instance).collect::<Vec<_>>() {
            self.unplace(member.root());
            self.work.unchecked.push(member);
        }
    }

    #[inline]
    fn unindex(&mut self, instance: InstanceId) {
        let record = self[instance];
        if !record.is(Flag::Orphaned) {
            self[instance.plan].index.remove(Row::of(record.entity), instance.row);
        }
    }

    /// Visits all that an instance owns, at any depth, and then the instance. Each comes before its owner.
    #[inline(always)]
    fn for_each_owned(&mut self, instance: InstanceId, mut visit: impl FnMut(&mut Self, InstanceId)) {
        if !self.plan(instance).sites.is_empty() {
            let mut owned = self.list_owned(instance);
            owned.iter().rev().for_each(|&owned| visit(self, owned));
            owned.release();
            self.scratch = owned;
        }
        visit(self, instance);
    }

    fn list_owned(&mut self, instance: InstanceId) -> Vec<InstanceId> {
        let (mut all, mut done) = (std::mem::take(&mut self.scratch), 0);
        all.extend(self.owned(instance));
        while let Some(&owner) = all.get(done) {
            all.extend(self.owned(owner));
            done += 1;
        }
        all
    }
}
