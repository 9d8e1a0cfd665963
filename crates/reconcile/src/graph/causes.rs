//! Which changes led to each call, for a host that asks, and for [`View::explain`](crate::View::explain).

use mirrorset_ecs::{Entity, Source, World};
use mirrorset_live::graph::{Changes, Origin};

use super::{Dependent, DependentId, Domain, Notice, Reach, Target};
use crate::collections::{Map, Row, Scratch};
use crate::host::{Cause, NodeId, PushId};
use crate::plan::{PlanId, RuleId};
use crate::tree::{Position, Tree};

/// What a change is a cause of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Topic {
    /// The nodes of a rule, and their places.
    Structure(RuleId),
    Binding(DependentId),
}

/// The sources that have changed in this push. Behind a trait so that a program which wants no causes leaves its code
/// out.
pub(crate) trait Causes {
    /// With no entity, the change concerns all.
    fn note(&mut self, topic: Topic, entity: Option<Entity>, source: Source);

    /// Notes the changes that a dependent has been told of.
    fn note_changes(
        &mut self,
        view: (&World, &Tree),
        dependent: (Topic, &Dependent),
        changes: Changes<'_>,
        how: (Origin, Reach, Notice),
    );

    /// The cause of a call in this push. That of a binding's is remembered.
    fn explain(&mut self, tree: &Tree, at: Position, binding: Option<DependentId>, push: PushId) -> Cause;

    /// The push of a binding's last call for a node, and what had changed.
    fn last_call(&self, binding: DependentId, row: Row, node: NodeId) -> Option<(PushId, &[Source])>;

    /// Ends a push.
    fn clear(&mut self);
}

#[derive(Default)]
struct Log {
    changed: Map<(Topic, Option<Entity>), Vec<Source>>,
    last_calls: Map<(DependentId, Row), LastCall>,
}

struct LastCall {
    node: Option<NodeId>,
    push: PushId,
    changed: Vec<Source>,
}

pub(crate) fn new_causes() -> Box<dyn Causes> {
    Box::<Log>::default()
}

impl Causes for Log {
    fn note(&mut self, topic: Topic, entity: Option<Entity>, source: Source) {
        let sources = self.changed.entry((topic, entity)).or_default();
        if !sources.contains(&source) {
            sources.push(source);
        }
    }

    /// A derived value does not say which of its sources has changed it, so they all count.
    fn note_changes(
        &mut self,
        (world, tree): (&World, &Tree),
        (topic, dependent): (Topic, &Dependent),
        changes: Changes<'_>,
        (origin, reach, notice): (Origin, Reach, Notice),
    ) {
        let sources = match origin {
            Origin::World(source) => vec![source],
            Origin::Derived(value) => value.sources(),
        };
        let mut note = |entity| sources.iter().for_each(|&source| self.note(topic, entity, source));
        let entity_in = |row: Row| match dependent.domain {
            Domain::Entities => world.entity_at(row.0),
            Domain::Instances(table) => tree[PlanId::from_index(table as usize)].record(row).entity,
            Domain::Single => None,
        };
        match (reach, &dependent.links, changes) {
            (Reach::Everyone, ..) | (_, _, Changes::Derived([])) => note(None),
            (Reach::Linked, Some(links), _) => changes.for_each(notice, |entity| {
                links.for_each_follower(Target::Entity(entity), &mut |row| note(entity_in(row)));
            }),
            _ => changes.for_each(notice, |entity| note(Some(entity))),
        }
    }

    /// A binding whose inputs did not change runs because its node is new.
    fn explain(&mut self, tree: &Tree, at: Position, binding: Option<DependentId>, push: PushId) -> Cause {
        let (plan, entity) = (tree.plan(at.instance), tree[at.instance].entity);
        let topics = binding.map(Topic::Binding).into_iter().chain([Topic::Structure(plan.rule)]);
        let mut keys = topics.flat_map(|topic| [(topic, entity), (topic, None)]);
        let changed = keys.find_map(|key| self.changed.get(&key)).cloned().unwrap_or_default();
        self.last_calls.extend(
            binding.map(|id| ((id, at.instance.row), LastCall { node: tree.node(at), push, changed: changed.clone() })),
        );
        Cause { rule: plan.rule_name.clone(), entity, changed }
    }

    fn last_call(&self, binding: DependentId, row: Row, node: NodeId) -> Option<(PushId, &[Source])> {
        let LastCall { push, changed, .. } =
            self.last_calls.get(&(binding, row)).filter(|call| call.node == Some(node))?;
        Some((*push, changed))
    }

    fn clear(&mut self) {
        self.changed.release();
    }
}
