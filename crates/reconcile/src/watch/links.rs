use std::collections::{BTreeSet, HashMap};

use mirrorset_ecs::Entity;

use crate::stage::Block;

/// Which other entities each entity's inputs reached when they were last read.
#[derive(Default)]
pub(crate) struct Links {
    targets: HashMap<Entity, Vec<Entity>>,
    /// Pairs of target and follower.
    followers: BTreeSet<(Entity, Entity)>,
}

impl Links {
    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.targets.is_empty()
    }

    pub(crate) fn followers(&self, target: Entity) -> impl Iterator<Item = Entity> {
        let least = Entity::from_bits(1).expect("1 is the least id");
        self.followers.range((target, least)..=(target, Entity::DANGLING)).map(|&(_, follower)| follower)
    }

    #[inline]
    pub(crate) fn set(&mut self, follower: Entity, targets: &[Entity]) {
        if !(targets.is_empty() && self.is_empty()) {
            self.replace(follower, targets);
        }
    }

    /// Notes the entities that a row's input has just reached.
    #[inline(never)]
    pub(crate) fn note_read(&mut self, block: &Block, row: u32, targets: &[Entity]) {
        let follower = block.rows[row as usize].entity;
        // The rows of one entity's list items may each reach something else.
        if block.role.repeats() { self.extend(follower, targets) } else { self.set(follower, targets) }
    }

    /// Adds targets, and keeps the old ones until the follower has no nodes left.
    fn extend(&mut self, follower: Entity, targets: &[Entity]) {
        for &target in targets {
            if self.followers.insert((target, follower)) {
                self.targets.entry(follower).or_default().push(target);
            }
        }
    }

    #[inline(never)]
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
}
