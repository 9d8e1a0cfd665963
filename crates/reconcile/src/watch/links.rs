use std::collections::{BTreeSet, HashMap};

use mirrorset_ecs::Entity;

use crate::sort::sort_distinct;
use crate::stage::Block;

/// An entity and one of its rows, each of which may reach something else. A rule's own inputs have no
/// row, and use zero.
type Follower = (Entity, u32);

/// Which other entities each row's inputs reached when they were last read.
pub(crate) struct Links {
    /// `None` for inputs that follow no link.
    index: Option<Box<dyn LinkIndex>>,
    is_empty: bool,
}

/// Behind a trait so that a program which follows no link leaves its code out, as a small page must.
pub(crate) trait LinkIndex {
    fn is_empty(&self) -> bool;
    /// Appends each entity once, since each time that it is listed costs all its rows.
    fn collect_followers(&mut self, targets: &[Entity], followers: &mut Vec<Entity>);
    fn replace(&mut self, follower: Follower, targets: &[Entity]);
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

    pub(super) fn collect_followers(&mut self, targets: &[Entity], followers: &mut Vec<Entity>) {
        if let Some(index) = self.index.as_mut().filter(|_| !self.is_empty) {
            index.collect_followers(targets, followers);
        }
    }

    /// Notes the entities that a rule's inputs have just reached from an entity.
    #[inline]
    pub(crate) fn set(&mut self, entity: Entity, targets: &[Entity]) {
        self.replace((entity, 0), targets);
    }

    /// Notes the entities that a row's input has just reached.
    #[inline(never)]
    pub(crate) fn note_read(&mut self, block: &Block, row: u32, targets: &[Entity]) {
        self.replace((block.rows[row as usize].entity, row), targets);
    }

    #[inline]
    fn replace(&mut self, follower: Follower, targets: &[Entity]) {
        debug_assert!(self.index.is_some() || targets.is_empty(), "an input says that it follows links");
        if let Some(index) = &mut self.index {
            index.replace(follower, targets);
            self.is_empty = index.is_empty();
        }
    }
}

#[derive(Default)]
struct Pairs {
    targets: HashMap<Follower, Vec<Entity>>,
    /// Pairs of target and follower.
    followers: BTreeSet<(Entity, Follower)>,
    /// Empty between calls.
    found: Vec<Entity>,
}

impl LinkIndex for Pairs {
    fn is_empty(&self) -> bool {
        self.targets.is_empty()
    }

    fn collect_followers(&mut self, targets: &[Entity], followers: &mut Vec<Entity>) {
        let least = Entity::from_bits(1).expect("1 is the least id");
        for &target in targets {
            let pairs = self.followers.range((target, (least, 0))..=(target, (Entity::DANGLING, u32::MAX)));
            self.found.extend(pairs.map(|&(_, (entity, _))| entity));
        }
        sort_distinct(&mut self.found);
        followers.append(&mut self.found);
    }

    fn replace(&mut self, follower: Follower, targets: &[Entity]) {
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
