//! What each row reached through links when its input was last read, and the way back.

use std::collections::BTreeSet;

use mirrorset_ecs::Entity;

use crate::collections::{Map, Row};
use crate::plan::Role;
use crate::tree::{InstanceId, Position, Tree};

/// Something that an input can reach, and whose change makes it due.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Target {
    /// An entity's components.
    Entity(Entity),
    /// An entity's node with this label, or else its root, outside any keyed list.
    Node(Option<Entity>, Option<&'static str>),
    /// The node with this label within one item of a keyed list.
    ItemNode(InstanceId, &'static str),
}

impl Target {
    /// What the references that can name a position have reached.
    pub(crate) fn naming(tree: &Tree, at: Position) -> impl Iterator<Item = Self> {
        let (plan, entity) = (tree.plan(at.instance), tree[at.instance].entity);
        let is_root = at == at.instance.root() && plan.role == Role::Rule;
        let labelled = plan.part(at.part).label.map(|label| Self::labelled(tree, at.instance, label));
        is_root.then_some(Self::Node(entity, None)).into_iter().chain(labelled)
    }

    /// The node with this label in an instance, or in the same list item.
    pub(crate) fn labelled(tree: &Tree, instance: InstanceId, label: &'static str) -> Self {
        match tree.owners(instance).find(|&owner| tree.plan(owner).role == Role::Item) {
            Some(item) => Self::ItemNode(item, label),
            None => Self::Node(tree[instance].entity, Some(label)),
        }
    }
}

/// Behind a trait so that a program which follows no link leaves its code out, as a small page must.
pub(crate) trait LinkIndex {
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
