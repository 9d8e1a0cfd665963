//! Instances that go: at once, or after an exit.

use std::collections::VecDeque;

use mirrorset_ecs::Entity;

use super::Members;
use crate::collections::OrderedMap;
use crate::select::{Frame, Nests};
use crate::tree::{InstanceId, Life, Order, Tree};

/// How long an entity's nodes stay once it no longer matches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Exit {
    /// They go in the same push.
    #[default]
    AtOnce,
    /// They go this many pushes later, or when released.
    AfterPushes(u32),
    /// They go after [`Context::release`](crate::Context::release) or [`View::release`](crate::View::release), or once one of them is hidden.
    WhenReleased,
}

/// One rule's instances that are exiting.
#[derive(Default)]
pub(crate) struct Exits {
    /// Each with the push at which it goes, if it is timed. An id has several if a restore issues it again.
    by_entity: OrderedMap<Option<Entity>, Vec<(InstanceId, Option<u64>)>>,
    /// A rule's exits all take as long, so they end in the order in which they began. Some have ended early.
    deadlines: VecDeque<(u64, Option<Entity>)>,
}

impl Exits {
    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.by_entity.is_empty()
    }

    pub(crate) fn entities(&self) -> impl Iterator<Item = Option<Entity>> {
        self.by_entity.iter().flat_map(|(&entity, exits)| std::iter::repeat_n(entity, exits.len()))
    }

    pub(crate) fn of(&self, entity: Option<Entity>) -> impl Iterator<Item = InstanceId> {
        self.by_entity.get(&entity).into_iter().flatten().map(|&(instance, _)| instance)
    }

    pub(super) fn remove(&mut self, tree: &Tree, instance: InstanceId) {
        let entity = tree[instance].entity;
        let exits = self.by_entity.get_mut(&entity).expect("every exit is listed");
        exits.retain(|&(other, _)| other != instance);
        if exits.is_empty() {
            self.by_entity.swap_remove(&entity);
        }
        if self.by_entity.is_empty() {
            self.by_entity.shrink_to(1024);
            self.deadlines.clear();
            self.deadlines.shrink_to(1024);
        }
    }

    /// An instance whose time is up.
    fn next_overdue(&mut self, now: u64) -> Option<InstanceId> {
        loop {
            let (end, entity) = self.deadlines.pop_front_if(|&mut (end, _)| end <= now)?;
            let mut exits = self.by_entity.get(&entity).into_iter().flatten();
            if let Some(&(instance, _)) = exits.find(|&&(_, deadline)| deadline == Some(end)) {
                return Some(instance);
            }
        }
    }
}

impl Members {
    #[inline]
    pub(in crate::select) fn has_timed_exits(&self) -> bool {
        !self.exits.deadlines.is_empty()
    }

    /// A live instance's entity no longer matches.
    #[inline]
    pub(super) fn leave(&mut self, frame: &mut Frame<'_>, nests: &mut Nests, instance: InstanceId) {
        if self.criteria.has_exit() || nests.can_hold_exits {
            self.begin_exit(frame, nests, instance);
        } else {
            self.unmount(frame.tree, instance);
        }
    }

    fn begin_exit(&mut self, frame: &mut Frame<'_>, nests: &mut Nests, instance: InstanceId) {
        let tree = &mut *frame.tree;
        let site = tree.site_of(Order::Wanted, instance);
        let is_in_slot = site.is_some_and(|site| site.owner != InstanceId::HOST);
        let has_lost_its_slot = site.is_none() && !tree.plan(instance).is_unlinked;
        if tree.node(instance.root()).is_none() || has_lost_its_slot || !(self.criteria.has_exit() || is_in_slot) {
            return self.unmount(tree, instance);
        }
        let (entity, deadline) = match self.criteria.exit {
            Exit::AfterPushes(pushes @ 1..) => (tree[instance].entity, Some(frame.now + u64::from(pushes))),
            _ => (tree[instance].entity, None),
        };
        self.exits.by_entity.entry(entity).or_default().push((instance, deadline));
        self.exits.deadlines.extend(deadline.map(|end| (end, entity)));
        if !self.criteria.has_exit() {
            // Whether its slot is going too is known only once every rule has had its turn.
            nests.departing.push(instance);
        }
        tree.begin_exit(instance);
        tree.slot_members(instance).for_each(|member| nests.relocate(tree, member));
    }

    pub(super) fn revive(&mut self, frame: &mut Frame<'_>, nests: &mut Nests, instance: InstanceId) {
        let tree = &mut *frame.tree;
        self.exits.remove(tree, instance);
        tree.revive(instance);
        let stayed_for_it = |&member: &InstanceId| tree[member].life == Life::Exiting && !nests.has_exit(member.plan);
        let kept: Vec<_> = tree.slot_members(instance).filter(stayed_for_it).collect();
        nests.departing.extend(kept);
        nests.note_arrival(frame.world, tree, instance);
    }

    /// Comes after those that match again have returned.
    pub(super) fn end_timed_exits(&mut self, frame: &mut Frame<'_>) {
        while let Some(instance) = self.exits.next_overdue(frame.now) {
            self.unmount(frame.tree, instance);
        }
    }
}
