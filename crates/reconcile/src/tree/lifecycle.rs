//! The life of an instance.
//!
//! ```text
//!                 pause                   begin_exit
//!    Paused ◀───────────────  Live  ─────────────────▶ Exiting
//!       │   ───────────────▶  ▲  │  ◀─────────────────    │
//!       │         resume      │  │        revive          │
//!       │                 mount  ▼                        │
//!       └──────────────────▶ Unmounted ◀──────────────────┘   unmount, and then `finish_push` frees the row
//! ```
//!
//! What an instance owns shares its life, but for a kept branch that is paused. Whether it has nodes is another matter: a live
//! instance has none while it is hidden, and [`nodes`](super::nodes) has those transitions.

use mirrorset_ecs::Entity;

use super::{Flag, InstanceId, Life, Record, SiteId, Tree};
use crate::collections::{Row, RowSet, Scratch};
use crate::plan::{PlanId, SiteKind};

impl Tree {
    /// Makes an instance of a rule's plan for each entity, and leaves them in the table's arrivals. The caller links each
    /// into a site, unless the plan is unlinked.
    #[inline]
    pub(crate) fn mount_all(&mut self, plan: PlanId, count: usize, entities: impl Iterator<Item = Option<Entity>>) {
        let table = &mut self.tables[plan.index()];
        table.reserve(count);
        table.occupy_all(plan, entities, &mut self.ids);
        table.grow_sites();
        table.mounted.insert_all(&table.arrivals);
        table.fresh.insert_all(&table.arrivals);
        if table.plan.is_unlinked {
            self.work.arriving.push(plan);
        }
    }

    /// Has the commit take the arrivals one by one, like any other instances.
    #[cold]
    pub(crate) fn enqueue_arrivals(&mut self, plan: PlanId) {
        std::mem::take(&mut self[plan].arrivals).iter().for_each(|row| self.enqueue(InstanceId { plan, row }));
    }

    /// Makes an instance that belongs to a site. The caller links it: into that site, or a portal into its group.
    pub(crate) fn mount_owned(&mut self, plan: PlanId, site: SiteId, entity: Option<Entity>) -> InstanceId {
        let table = &mut self.tables[plan.index()];
        let instance = InstanceId { plan, row: table.occupy(plan, entity, &mut self.ids) };
        table.grow_sites();
        table.mounted.insert(instance.row);
        table.fresh.insert(instance.row);
        *self[plan].owners.at(instance.row) = Some(site);
        if self.site_plan(site.in_plan()).kind == SiteKind::Portal {
            self.set_portal(site, Some(instance));
        }
        instance
    }

    pub(crate) fn begin_exit(&mut self, instance: InstanceId) {
        debug_assert_eq!(self[instance].life, Life::Live);
        self.set_life(instance, Life::Exiting);
    }

    pub(crate) fn revive(&mut self, instance: InstanceId) {
        debug_assert_eq!(self[instance].life, Life::Exiting);
        self.set_life(instance, Life::Live);
    }

    /// Pauses a live branch, or resumes one that this has paused.
    pub(crate) fn set_kept(&mut self, branch: InstanceId, is_kept: bool) {
        if self[branch].set(Flag::Kept, is_kept) != is_kept {
            self.set_life(branch, if is_kept { Life::Paused } else { Life::Live });
        }
    }

    /// Parts an instance from its entity, which has been despawned. The rows of its lists have entities of their own.
    pub(crate) fn orphan(&mut self, top: InstanceId) {
        let entity = self[top].entity;
        let mut all = self.list_owned(top, |record| record.entity == entity);
        all.push(top);
        for &instance in &all {
            if !self[instance].set(Flag::Orphaned, true) {
                self[instance.plan].index.remove(Row::of(entity), instance.row);
            }
        }
        all.release();
        self.scratch = all;
    }

    /// Makes everything due that an instance, or one that it owns, reads.
    pub(crate) fn refresh(&mut self, instance: InstanceId) {
        self.for_each_below(instance, |tree, owned| tree[owned.plan].fresh.insert(owned.row));
        self[instance.plan].fresh.insert(instance.row);
    }

    /// Ends an instance and those that it owns, and retires their nodes. The members of its slots are evicted.
    #[inline]
    pub(crate) fn unmount(&mut self, instance: InstanceId) {
        if !self.plan(instance).sites.is_empty() {
            self.unmount_owned(instance);
        }
        self.unmount_one(instance);
    }

    /// Unmounts live instances of one rule.
    pub(crate) fn unmount_all(&mut self, plan: PlanId, rows: &mut RowSet) {
        let (table, known) = (&mut self.tables[plan.index()], self.work.retired.len());
        let is_alone = table.plan.is_unlinked && table.plan.sites.is_empty() && !table.has_bound_kinds();
        let others = if is_alone { table.vacate(plan, rows, &mut self.work.retired) } else { rows.iter().collect() };
        if self.may_mention_nodes() {
            (known..self.work.retired.len()).for_each(|position| self.drop_mentions(self.work.retired[position]));
        }
        others.into_iter().for_each(|row| self.unmount(InstanceId { plan, row }));
        rows.clear();
    }

    /// Frees the rows that were unmounted. Calls `trimmed` for each table that has shrunk, with its new length.
    #[inline]
    pub(crate) fn finish_push(&mut self, mut trimmed: impl FnMut(PlanId, usize)) {
        for (index, table) in self.tables.iter_mut().enumerate() {
            table.fresh.clear();
            if !table.unmounted.is_empty() {
                table.free_unmounted(!self.work.retired.is_empty());
                table.trim().into_iter().for_each(|rows| trimmed(PlanId::from_index(index), rows));
            }
        }
        if !self.abandoned.is_empty() {
            self.free_abandoned();
        }
    }

    /// Sets that of an instance and all that it owns, apart from the branches that are paused by themselves.
    fn set_life(&mut self, top: InstanceId, life: Life) {
        let mut all = self.list_owned(top, |record| !record.is(Flag::Kept));
        for instance in all.drain(..).rev().chain([top]) {
            let old = std::mem::replace(&mut self[instance].life, life);
            self[instance.plan].fresh.insert(instance.row);
            self.note_retargeted(instance, self.plan(instance).all_parts());
            if life == Life::Live {
                // It was given no nodes meanwhile, so it may lack some.
                self.enqueue(instance);
            }
            if [old, life].contains(&Life::Paused) && self.portal_anchor(instance).is_some() {
                self.work.unchecked.push(instance);
            }
        }
        all.release();
        self.scratch = all;
    }

    #[inline(never)]
    fn unmount_owned(&mut self, owner: InstanceId) {
        self.for_each_below(owner, Self::unmount_one);
    }

    #[inline]
    fn unmount_one(&mut self, instance: InstanceId) {
        let (table, row) = (&mut self.tables[instance.plan.index()], instance.row);
        let record = &mut table.records[row.index()];
        debug_assert_ne!(record.life, Life::Unmounted);
        record.life = Life::Unmounted;
        if !record.is(Flag::Orphaned) {
            table.index.remove(Row::of(record.entity), row);
        }
        table.mounted.remove(row);
        table.unmounted.insert(row);
        table.with_kind.iter_mut().for_each(|rows| rows.remove(row));
        let (is_linked, has_sites) = (!table.plan.is_unlinked, table.plan.shows_others || !table.plan.sites.is_empty());
        self.retire_instance(instance);
        if is_linked {
            self.unlink(instance);
        }
        if has_sites {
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

    /// Visits all that an instance owns, at any depth. Each comes before its owner.
    #[inline]
    fn for_each_below(&mut self, owner: InstanceId, mut visit: impl FnMut(&mut Self, InstanceId)) {
        let mut owned = self.list_owned(owner, |_| true);
        owned.iter().rev().for_each(|&owned| visit(self, owned));
        owned.release();
        self.scratch = owned;
    }

    /// What an instance owns at any depth, each after its owner. It stops at those that are not `wanted`.
    #[inline]
    fn list_owned(&mut self, instance: InstanceId, wanted: impl Fn(&Record) -> bool) -> Vec<InstanceId> {
        let (mut all, mut done) = (std::mem::take(&mut self.scratch), 0);
        all.extend(self.owned(instance).filter(|&it| wanted(&self[it])));
        while let Some(&owner) = all.get(done) {
            all.extend(self.owned(owner).filter(|&it| wanted(&self[it])));
            done += 1;
        }
        all
    }
}
