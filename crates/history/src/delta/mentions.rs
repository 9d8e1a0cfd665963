use std::collections::{BTreeSet, HashMap};

use mirrorset_ecs::Entity;

/// A value: the position of its type in the schema, and its owner.
pub(super) type Holder = (usize, Entity);

/// Which values link to which entities.
///
/// A replica can only map a link to an entity that it has. So when a target comes to life later, as
/// after an undo, the values that link to it must be sent again, although they have not changed.
#[derive(Debug, Default)]
pub(super) struct Mentions {
    by_holder: HashMap<Holder, Vec<Entity>>,
    by_target: BTreeSet<(Entity, Holder)>,
}

impl Mentions {
    pub(super) fn set(&mut self, holder: Holder, targets: Vec<Entity>) {
        for former in self.by_holder.remove(&holder).unwrap_or_default() {
            self.by_target.remove(&(former, holder));
        }
        if !targets.is_empty() {
            self.by_target.extend(targets.iter().map(|&target| (target, holder)));
            self.by_holder.insert(holder, targets);
        }
    }

    pub(super) fn holders_of(&self, target: Entity) -> impl Iterator<Item = Holder> {
        let lowest = (0, Entity::from_bits(1).expect("1 is the lowest id"));
        let from_target = self.by_target.range((target, lowest)..);
        from_target.take_while(move |(other, _)| *other == target).map(|&(_, holder)| holder)
    }
}
