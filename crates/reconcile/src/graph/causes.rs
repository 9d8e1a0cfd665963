//! Which changes led to each call, for a host that asks.

use mirrorset_ecs::{Entity, Source};

use super::DependentId;
use crate::collections::Map;
use crate::host::Cause;
use crate::plan::RuleId;
use crate::tree::{InstanceId, Tree};

/// What a change is a cause of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Topic {
    /// The nodes of a rule, and their places.
    Structure(RuleId),
    Binding(DependentId),
}

/// The sources that have changed in this push. Behind a trait so that a program whose hosts want no causes leaves
/// its code out.
pub(crate) trait Causes {
    /// With no entity, the change concerns all.
    fn note(&mut self, topic: Topic, entity: Option<Entity>, source: Source);

    fn explain(&self, tree: &Tree, instance: InstanceId, binding: Option<DependentId>) -> Cause;

    fn clear(&mut self);
}

type Log = Map<(Topic, Option<Entity>), Vec<Source>>;

pub(crate) fn new_causes() -> Box<dyn Causes> {
    Box::<Log>::default()
}

impl Causes for Log {
    fn note(&mut self, topic: Topic, entity: Option<Entity>, source: Source) {
        let sources = self.entry((topic, entity)).or_default();
        if !sources.contains(&source) {
            sources.push(source);
        }
    }

    /// A binding whose inputs did not change runs because its node is new.
    fn explain(&self, tree: &Tree, instance: InstanceId, binding: Option<DependentId>) -> Cause {
        let (plan, entity) = (tree.plan(instance), tree[instance].entity);
        let topics = binding.map(Topic::Binding).into_iter().chain([Topic::Structure(plan.rule)]);
        let mut keys = topics.flat_map(|topic| [(topic, entity), (topic, None)]);
        Cause {
            rule: plan.rule_name.clone(),
            entity,
            changed: keys.find_map(|key| self.get(&key)).cloned().unwrap_or_default(),
        }
    }

    fn clear(&mut self) {
        crate::collections::Scratch::release(self);
    }
}
