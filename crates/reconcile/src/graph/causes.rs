//! Which changes led to each call, for a host that asks, and for [`View::explain`](crate::View::explain).

use mirrorset_ecs::{Entity, Source, World};
use mirrorset_live::graph::{Changes, Origin};

use super::{Dependent, DependentId, Domain, Notice, Reach, Target};
use crate::collections::{Map, PerRow, Row, Scratch};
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

    /// The cause of a call in this push.
    fn explain(&self, tree: &Tree, at: Position, binding: Option<DependentId>) -> Cause;

    /// Remembers the cause of a binding's call.
    fn note_call(&mut self, tree: &Tree, at: Position, binding: DependentId, push: PushId);

    /// The push of a binding's last call for a node, and what had changed.
    fn last_call(&self, binding: DependentId, row: Row, node: NodeId) -> Option<(PushId, &[Source])>;

    /// Ends a push.
    fn clear(&mut self);
}

#[derive(Default)]
struct Log {
    lists: SourceLists,
    changed: Map<(Topic, Option<Entity>), ListId>,
    last_calls: Map<DependentId, PerRow<LastCall>>,
}

#[derive(Default)]
struct LastCall {
    node: Option<NodeId>,
    push: PushId,
    changed: ListId,
}

/// The default is the empty list.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct ListId(u32);

/// Each distinct list of sources, once. There are few, so that noting a change allocates nothing.
struct SourceLists {
    lists: Vec<Vec<Source>>,
    extensions: Map<(ListId, Source), ListId>,
}

impl Default for SourceLists {
    fn default() -> Self {
        Self { lists: vec![Vec::new()], extensions: Map::default() }
    }
}

impl SourceLists {
    fn get(&self, list: ListId) -> &[Source] {
        &self.lists[list.0 as usize]
    }

    /// The list that has `source` too.
    fn with(&mut self, list: ListId, source: Source) -> ListId {
        if self.get(list).contains(&source) {
            return list;
        }
        *self.extensions.entry((list, source)).or_insert_with(|| {
            self.lists.push([&self.lists[list.0 as usize][..], &[source]].concat());
            ListId(self.lists.len() as u32 - 1)
        })
    }
}

pub(crate) fn new_causes() -> Box<dyn Causes> {
    Box::<Log>::default()
}

impl Log {
    /// A binding whose inputs did not change runs because its node is new.
    fn changes_for(&self, tree: &Tree, at: Position, binding: Option<DependentId>) -> ListId {
        let entity = tree[at.instance].entity;
        let of = |topic| self.changed.get(&(topic, entity)).or_else(|| self.changed.get(&(topic, None))).copied();
        let own = binding.and_then(|binding| of(Topic::Binding(binding)));
        own.or_else(|| of(Topic::Structure(tree.plan(at.instance).rule))).unwrap_or_default()
    }
}

impl Causes for Log {
    fn note(&mut self, topic: Topic, entity: Option<Entity>, source: Source) {
        let list = self.changed.entry((topic, entity)).or_default();
        *list = self.lists.with(*list, source);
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

    fn explain(&self, tree: &Tree, at: Position, binding: Option<DependentId>) -> Cause {
        let changed = self.lists.get(self.changes_for(tree, at, binding)).to_vec();
        Cause { rule: tree.plan(at.instance).rule_name.clone(), entity: tree[at.instance].entity, changed }
    }

    fn note_call(&mut self, tree: &Tree, at: Position, binding: DependentId, push: PushId) {
        let call = LastCall { node: tree.node(at), push, changed: self.changes_for(tree, at, Some(binding)) };
        *self.last_calls.entry(binding).or_default().at(at.instance.row) = call;
    }

    fn last_call(&self, binding: DependentId, row: Row, node: NodeId) -> Option<(PushId, &[Source])> {
        let call = self.last_calls.get(&binding)?.get(row).filter(|call| call.node == Some(node))?;
        Some((call.push, self.lists.get(call.changed)))
    }

    fn clear(&mut self) {
        self.changed.release();
    }
}
