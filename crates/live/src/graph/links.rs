//! What each row reached through links when its input was last read, and the way back.

use std::collections::BTreeSet;

use mirrorset_ecs::Entity;

use crate::collections::{Map, Row};

/// Something that an input can reach, and whose change makes it due.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Target {
    /// An entity's components and derived values.
    Entity(Entity),
    /// The derived values under the keys that have this hash.
    Key(u64),
    /// An entity's node with this label, or else its root, outside any list.
    Node(Option<Entity>, Option<&'static str>),
    /// The node with this label within one item of a list.
    ItemNode(Place, &'static str),
    /// One piece of a node's state.
    State(Place),
}

/// A place in a view, whose numbers only the view understands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub table: u32,
    pub row: Row,
    pub index: u32,
}

/// Behind a trait so that a program which follows no link leaves its code out, as a small page must.
pub trait LinkIndex: Send {
    fn set(&mut self, follower: Row, targets: &[Target]);

    fn for_each_follower(&self, target: Target, visit: &mut dyn FnMut(Row));
}

pub(super) fn new_index() -> Box<dyn LinkIndex> {
    Box::<Pairs>::default()
}

#[derive(Default)]
struct Pairs {
    targets: Map<Row, Vec<Target>>,
    followers: BTreeSet<(Target, Row)>,
}

impl LinkIndex for Pairs {
    fn set(&mut self, follower: Row, targets: &[Target]) {
        if self.targets.get(&follower).map_or(&[][..], Vec::as_slice) == targets {
            return;
        }
        for old in self.targets.remove(&follower).into_iter().flatten() {
            self.followers.remove(&(old, follower));
        }
        if targets.is_empty() {
            self.targets.shrink_to(4 * self.targets.len() + 1024);
        } else {
            self.followers.extend(targets.iter().map(|&target| (target, follower)));
            self.targets.insert(follower, targets.to_vec());
        }
    }

    fn for_each_follower(&self, target: Target, visit: &mut dyn FnMut(Row)) {
        self.followers.range((target, Row(0))..=(target, Row(u32::MAX))).for_each(|&(_, follower)| visit(follower));
    }
}
