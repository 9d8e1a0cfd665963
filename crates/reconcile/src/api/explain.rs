//! Why a view shows an entity as it does, or does not.

use std::fmt;
use std::sync::Arc;

use mirrorset_ecs::{Entity, Source, SourceKind, World};
use mirrorset_live::{Absence, Rows};

use super::View;
use crate::collections::{Row, RowSet};
use crate::graph::{Filter, Scope, sources_of};
use crate::host::{Host, NodeId, PushId};
use crate::outcome::ViewError;
use crate::plan::{PlanId, Role};
use crate::select::{Members, Rejection};
use crate::text::short_type_name;
use crate::tree::{InstanceId, Life, Position, Tree};

/// What each rule and live list of a view makes of one entity. It prints as a few lines of text.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Explanation {
    /// The entity.
    pub entity: Entity,
    /// One for each rule that is for entities, and then one for each list that is mounted. None if it is not alive.
    pub appearances: Vec<Appearance>,
}

/// What one rule, or one of its lists, makes of an entity.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Appearance {
    /// The rule's name.
    pub rule: Arc<str>,
    /// For a list, the node that it belongs to.
    pub list: Option<NodeId>,
    /// The entity's root node there, or why it has none.
    pub node: Result<NodeId, Reason>,
    /// The properties of that node and of those below it in its template.
    pub properties: Vec<PropertyOrigin>,
}

/// Why a rule or list does not show an entity.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reason {
    /// It does not match the query.
    #[non_exhaustive]
    NoMatch {
        /// The query, as written.
        query: String,
        /// What the query names and the entity does not have.
        lacks: Vec<Source>,
        /// What the query names and the entity has.
        has: Vec<Source>,
    },
    /// The list leaves it out. So does a rule's filter or window.
    Absent(Absence),
    /// It lacks the input of the rule's sort key.
    NoSortKey,
    /// The host has lost its nodes, and the rule leaves it unmounted.
    Lost,
    /// It is mounted, but its place is not shown, as in a container that is closed; or its kind is missing.
    NoPlace,
    /// The list is hidden and kept, or in an exit.
    Paused,
    /// It should have a node, but the host has refused one or there has been no push since.
    Pending,
}

/// Where one node comes from.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NodeOrigin {
    /// The node, by its kind.
    pub kind: Arc<str>,
    /// The name of its rule.
    pub rule: Arc<str>,
    /// The entity that it belongs to.
    pub entity: Option<Entity>,
    /// The node that the view put it under, or `None` for the host's root.
    pub parent: Option<NodeId>,
}

/// What made one property what it is.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PropertyOrigin {
    /// The node.
    pub node: NodeId,
    /// That node, by its kind.
    pub kind: Arc<str>,
    /// The key, or `None` for a binding whose keys come from data.
    pub key: Option<String>,
    /// What its binding reads of the world, directly or through derived values.
    pub reads: Vec<Source>,
    /// If the view [records causes](View::record_causes), the last push that sent it, and what had changed then. That is
    /// nothing if it followed local state.
    pub last_sent: Option<(PushId, Vec<Source>)>,
}

impl<H: Host> View<H> {
    /// Says where an entity is shown and what its properties come from, or why it is not shown. Call it after a push.
    ///
    /// It costs the rules and the lists that are mounted, and runs the rules' filters once.
    ///
    /// # Errors
    ///
    /// If the world is not this view's.
    pub fn explain(&self, world: &World, entity: Entity) -> Result<Explanation, ViewError> {
        self.check_world(world)?;
        self.engine.graph.refresh(world);
        let (tree, selection, mut appearances) = (&self.engine.tree, &self.engine.selection, Vec::new());
        if !world.contains(entity) {
            return Ok(Explanation { entity, appearances });
        }
        for members in selection.rules.values().filter(|members| members.criteria.filter.is_some()) {
            let instance =
                tree.find_live(members.plan, Some(entity)).ok_or_else(|| rule_reason(world, members, entity));
            appearances.push(self.appearance(members.plan, None, instance));
        }
        for (lists, layout) in selection.shapes.lists() {
            let Some(row) = layout.entities else { continue };
            for owner in tree.instances_of(layout.plan) {
                let is_its = |&it: &InstanceId| tree.list_around(it).is_some_and(|it| it.1 == owner.site(layout.site));
                let instance =
                    tree.instances_for(row.plan, entity).find(|it| tree[*it].life == Life::Live && is_its(it));
                let instance = instance.ok_or_else(|| list_reason(world, lists.rows(owner.row), entity));
                appearances.push(self.appearance(row.plan, tree.node(owner.at(layout.part)), instance));
            }
        }
        Ok(Explanation { entity, appearances })
    }

    /// From now on, remembers for each property the change that last made the view send it, for [`View::explain`]. That
    /// makes each call to the host several times slower, and takes memory for each property.
    pub fn record_causes(&mut self) {
        self.sender.program_wants_causes = true;
        self.sender.review_causes();
    }

    /// The nodes that the view has put directly under one of its own, or in the host's root.
    pub fn child_nodes(&self, parent: Option<NodeId>) -> impl Iterator<Item = NodeId> {
        let tree = &self.engine.tree;
        let at = parent.map_or(Some(InstanceId::HOST.root()), |node| tree.locate(node));
        let linked = at.into_iter().flat_map(move |at| tree.children(at));
        let unlinked = tree.plans().filter(move |&plan| parent.is_none() && tree[plan].plan.is_unlinked);
        let unlinked = unlinked.flat_map(move |plan| tree.instances_of(plan)).map(InstanceId::root);
        linked.chain(unlinked).filter_map(move |at| tree.node(at))
    }

    /// Where a node comes from, unless it has gone.
    pub fn origin_of(&self, node: NodeId) -> Option<NodeOrigin> {
        let tree = &self.engine.tree;
        let at = tree.locate(node)?;
        let plan = tree.plan(at.instance);
        Some(NodeOrigin {
            kind: plan.part(at.part).description.clone(),
            rule: plan.rule_name.clone(),
            entity: tree[at.instance].living_entity(),
            parent: tree.parent_node(at).and_then(NodeId::as_parent),
        })
    }

    /// What each of a node's properties comes from.
    pub fn properties_of(&self, node: NodeId) -> impl Iterator<Item = PropertyOrigin> {
        self.engine.tree.locate(node).into_iter().flat_map(move |at| self.origins(at))
    }

    fn appearance(&self, plan: PlanId, list: Option<NodeId>, instance: Result<InstanceId, Reason>) -> Appearance {
        let tree = &self.engine.tree;
        let positions = instance.iter().flat_map(|&instance| own_positions(tree, instance));
        let properties = positions.flat_map(|at| self.origins(at)).collect();
        let missing = |root| if tree.is_visible(root) { Reason::Pending } else { Reason::NoPlace };
        let node = instance.and_then(|instance| tree.node(instance.root()).ok_or_else(|| missing(instance.root())));
        Appearance { rule: tree[plan].plan.rule_name.clone(), list, node, properties }
    }

    fn origins(&self, at: Position) -> impl Iterator<Item = PropertyOrigin> {
        let (tree, causes) = (&self.engine.tree, self.sender.causes.as_ref());
        self.engine.bindings.recipes(at).filter(|(_, recipe)| recipe.is_property).filter_map(
            move |(binding, recipe)| {
                let node = tree.node(at)?;
                let last_sent = causes.and_then(|causes| causes.last_call(binding, at.instance.row, node));
                Some(PropertyOrigin {
                    node,
                    kind: tree.plan(at.instance).part(at.part).description.clone(),
                    key: recipe.key.as_ref().map(|key| format!("{key:?}")),
                    reads: distinct(sources_of(&recipe.dependencies)),
                    last_sent: last_sent.map(|(push, changed)| (push, distinct(changed.iter().copied()))),
                })
            },
        )
    }
}

/// The positions of an instance and of all that it owns, but for the rows of live lists.
fn own_positions(tree: &Tree, top: InstanceId) -> Vec<Position> {
    let (mut positions, mut stack) = (Vec::new(), vec![top]);
    while let Some(instance) = stack.pop() {
        positions.extend(tree.plan(instance).all_parts().map(|part| instance.at(part)));
        let first = stack.len();
        stack.extend(tree.owned(instance).filter(|&owned| tree.plan(owned).role != Role::Row));
        stack[first..].reverse();
    }
    positions
}

fn rule_reason(world: &World, members: &Members, entity: Entity) -> Reason {
    let rejection = || match members.criteria.check(world, &mut Scope::new(&(), &mut Vec::new()), Some(entity)).err()? {
        Rejection::Test(test) => Some(Reason::Absent(Absence::FailsTest(test))),
        Rejection::NoKey => Some(Reason::NoSortKey),
    };
    let outside =
        || members.order.as_ref()?.rows()?.absence(entity).filter(|it| matches!(it, Absence::OutsideWindow(_)));
    let lost = || members.losses.unmounted().any(|lost| lost == Some(entity)).then_some(Reason::Lost);
    let reason = mismatch(world, members.criteria.filter, entity).or_else(rejection);
    reason.or_else(|| outside().map(Reason::Absent)).or_else(lost).unwrap_or(Reason::Pending)
}

fn list_reason(world: &World, rows: Option<Rows<'_>>, entity: Entity) -> Reason {
    let Some(rows) = rows else { return Reason::Paused };
    mismatch(world, rows.query(), entity)
        .or_else(|| rows.absence(entity).map(Reason::Absent))
        .unwrap_or(Reason::Pending)
}

fn mismatch(world: &World, filter: Option<Filter>, entity: Entity) -> Option<Reason> {
    let (filter, mut rows, mut matches) = (filter?, RowSet::default(), RowSet::default());
    rows.insert(Row::of(entity));
    (filter.find_among)(world, &rows, &mut matches);
    let named = distinct((filter.access)().into_iter().map(|access| access.source));
    let (has, lacks) = named.into_iter().partition(|&source| world.has_value(entity, source));
    matches.is_empty().then(|| Reason::NoMatch { query: short_type_name(filter.name), lacks, has })
}

/// Each once, without the existence of entities, which tells a reader nothing.
fn distinct(sources: impl Iterator<Item = Source>) -> Vec<Source> {
    let mut distinct = Vec::new();
    for source in sources.filter(|source| source.kind() != SourceKind::Entities) {
        distinct.extend((!distinct.contains(&source)).then_some(source));
    }
    distinct
}

fn names(sources: &[Source]) -> String {
    Vec::from_iter(sources.iter().map(|source| short_type_name(source.type_name()))).join(", ")
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.appearances.is_empty() {
            return writeln!(f, "entity {} is not alive, or the view has no rule or list for entities", self.entity);
        }
        for Appearance { rule, list, node, properties } in &self.appearances {
            write!(f, "{}rule {rule:?}", if list.is_some() { "a list in " } else { "" })?;
            match node {
                Ok(_) => writeln!(f, " shows it")?,
                Err(reason) => writeln!(f, " does not show it: {reason}")?,
            }
            properties.iter().try_for_each(|property| writeln!(f, "  {property}"))?;
        }
        Ok(())
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoMatch { query, lacks, has } => {
                write!(f, "it does not match `{query}`")?;
                let mut facts = [("lacks", lacks), ("has", has)].into_iter().filter(|(_, sources)| !sources.is_empty());
                facts.try_for_each(|(verb, sources)| write!(f, "; it {verb} {}", names(sources)))
            }
            Self::Absent(absence) => absence.fmt(f),
            Self::NoSortKey => f.write_str("it lacks the input of the sort key"),
            Self::Lost => f.write_str("the host lost its nodes, and it stays unmounted until `View::remount`"),
            Self::NoPlace => f.write_str("its container or slot is not shown, or its kind is missing"),
            Self::Paused => f.write_str("the list is hidden and kept, or on its way out"),
            Self::Pending => f.write_str("the host refused its node, or there has been no push since it changed"),
        }
    }
}

impl fmt::Display for PropertyOrigin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.kind, self.key.as_deref().unwrap_or("with keys from data"))?;
        match &self.reads[..] {
            [] => f.write_str(" reads nothing of the world")?,
            reads => write!(f, " reads {}", names(reads))?,
        }
        match &self.last_sent {
            Some((_, changed)) if !changed.is_empty() => write!(f, "; last sent when {} changed", names(changed)),
            _ => Ok(()),
        }
    }
}
