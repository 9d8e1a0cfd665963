use std::collections::{BTreeSet, HashMap};

use mirrorset_ecs::Entity;

use crate::stage::Block;

/// Which other entities each entity's inputs reached when they were last read.
pub(crate) struct Links {
    /// `None` for inputs that follow no link.
    index: Option<Box<dyn LinkIndex>>,
    is_empty: bool,
}

/// Behind a trait so that a program which follows no link leaves its code out, as a small page must.
pub(crate) trait LinkIndex {
    fn is_empty(&self) -> bool;
    fn collect_followers(&self, targets: &[Entity], followers: &mut Vec<Entity>);
    fn replace(&mut self, follower: Entity, targets: &[Entity]);
    /// Adds targets, and keeps the old ones until the follower has no nodes left.
    fn extend(&mut self, follower: Entity, targets: &[Entity]);
}

pub(super) fn new_index() -> Box<dyn LinkIndex> {
    Box::<Pairs>::default()
}

impl Links {
    pub(super) fn new(index: Option<Box<dyn LinkIndex>>) -> Self {
        Self { index, is_empty: true }
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.is_empty
    }

    pub(super) fn collect_followers(&self, targets: &[Entity], followers: &mut Vec<Entity>) {
        if let Some(index) = self.index.as_ref().filter(|_| !self.is_empty) {
            index.collect_followers(targets, followers);
        }
    }

    #[inline]
    pub(crate) fn set(&mut self, follower: Entity, targets: &[Entity]) {
        debug_assert!(self.index.is_some() || targets.is_empty(), "an input says that it follows links");
        if let Some(index) = &mut self.index {
            index.replace(follower, targets);
            self.is_empty = index.is_empty();
        }
    }

    /// Notes the entities that a row's input has just reached.
    #[inline(never)]
    pub(crate) fn note_read(&mut self, block: &Block, row: u32, targets: &[Entity]) {
        let follower = block.rows[row as usize].entity;
        match &mut self.index {
            // The rows of one entity's list items may each reach something else.
            Some(index) if block.role.repeats() => {
                index.extend(follower, targets);
                self.is_empty = index.is_empty();
            }
            _ => self.set(follower, targets),
        }
    }
}

#[derive(Default)]
struct Pairs {
    targets: HashMap<Entity, Vec<Entity>>,
    /// Pairs of target and follower.
    followers: BTreeSet<(Entity, Entity)>,
}

impl LinkIndex for Pairs {
    fn is_empty(&self) -> bool {
        self.targets.is_empty()
    }

    fn collect_followers(&self, targets: &[Entity], followers: &mut Vec<Entity>) {
        let least = Entity::from_bits(1).expect("1 is the least id");
        for &target in targets {
            let pairs = self.followers.range((target, least)..=(target, Entity::DANGLING));
            followers.extend(pairs.map(|&(_, follower)| follower));
        }
    }

    fn replace(&mut self, follower: Entity, targets: &[Entity]) {
        if self.targets.get(&follower).map_or(&[][..], Vec::as_slice) == targets {
            return;
        }
        for old in self.targets.remove(&follower).into_iter().flatten() {
            self.followers.remove(&(old, follower));
        }
        if !targets.is_empty() {
            self.followers.extend(targets.iter().map(|&target| (target, follower)));
            self.targets.insert(follower, targets.to_vec());
        }
    }

    fn extend(&mut self, follower: Entity, targets: &[Entity]) {
        for &target in targets {
            if self.followers.insert((target, follower)) {
                self.targets.entry(follower).or_default().push(target);
            }
        }
    }
}
