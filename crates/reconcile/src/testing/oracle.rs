//! The promise of a view: whatever has happened, its nodes are those that a fresh build would give.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::error::Error;
use std::fmt;
use std::rc::Rc;

use mirrorset_ecs::{Entity, World};

use crate::api::View;
use crate::host::{ChildOrder, Described, Inspect, NodeId, exact};
use crate::plan::{Part, SiteKind};
use crate::tree::{InstanceId, Life, Order, Position, SiteId, Tree};

/// How a view differs from a fresh build, or a host from what it should do.
#[derive(Clone, PartialEq, Eq)]
pub struct Mismatch(String);

impl Mismatch {
    pub(super) fn new(message: String) -> Self {
        Self(message)
    }
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl fmt::Debug for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Error for Mismatch {}

/// [`check_oracle`] against a default host.
///
/// # Panics
///
/// With the first difference.
#[track_caller]
pub fn assert_oracle<H: Inspect + Default>(view: &mut View<H>, world: &mut World) {
    if let Err(mismatch) = check_oracle(view, world, H::default()) {
        panic!("{mismatch}");
    }
}

/// Settles a view, then compares its host with `fresh`, into which the same rules are built anew.
///
/// It compares structure, kinds, properties, references and listeners, and looks for leaked nodes.
/// Siblings that neither a relation nor a key orders are compared as a set. The fresh build is
/// given the view's local state. Drafts, nodes that are exiting or hidden and kept, a row that only the
/// focus keeps, the places of nodes that the host moved, and entities left unmounted by policy are
/// exempt. It costs the whole tree.
///
/// If the rules [adopt](crate::Template::adopt) objects, `fresh` must have those too, by the same names. Their places
/// are exempt.
///
/// # Errors
///
/// The first difference, or the fault that kept either view from settling.
pub fn check_oracle<H: Inspect>(view: &mut View<H>, world: &mut World, fresh: H) -> Result<(), Mismatch> {
    compare_with_fresh(view, world, fresh, &|_| {})
}

/// `step` lets a host that lags catch up.
pub(super) fn compare_with_fresh<H: Inspect>(
    view: &mut View<H>,
    world: &mut World,
    fresh: H,
    step: &dyn Fn(&mut H),
) -> Result<(), Mismatch> {
    view.settle(world).map_err(|error| Mismatch(format!("the view does not settle: {error}")))?;
    let failed = |error| Mismatch(format!("a fresh build fails: {error}"));
    let mut rebuilt = view.with_same_rules(world, fresh).map_err(failed)?;
    for (rule, members) in &mut rebuilt.engine.selection.rules {
        members.losses.clone_from(&view.engine.selection.rules[rule].losses);
    }
    rebuilt.push(world).map_err(failed)?;
    // State can open a branch that has state of its own.
    while copy_local_state(view, &mut rebuilt) {
        rebuilt.push(world).map_err(failed)?;
    }
    step(view.host_mut());
    step(rebuilt.host_mut());

    let (kept, built) = (Side::new(view), Side::new(&rebuilt));
    let (held, known) = (view.host().node_count(), view.node_count());
    if held != known {
        return Err(Mismatch(format!("the host has {held} nodes, but the view made {known}")));
    }
    for (here, there, problem) in [(&kept, &built, "is not in a fresh build"), (&built, &kept, "is missing")] {
        if let Some(identity) = here.nodes.keys().find(|identity| !there.nodes.contains_key(identity)) {
            return Err(Mismatch(format!("{} {problem}", here.name(identity))));
        }
    }
    let adopted = kept.nodes.values().filter(|&&(_, at)| view.engine.tree.is_adopted(at)).map(|&(node, _)| node);
    let moved: HashSet<&Identity> =
        view.reparented().chain(adopted).filter_map(|node| kept.identities.get(&node)).collect();
    for identity in std::iter::once(None).chain(kept.nodes.keys().map(Some)) {
        let drafts = identity.into_iter().flat_map(|identity| view.engine.bindings.drafts(kept.nodes[identity].1));
        let drafts: Vec<String> = drafts.map(exact).collect();
        let (has, wants) = (kept.facts(identity, &drafts, &moved), built.facts(identity, &drafts, &moved));
        if let Some(position) =
            (0..has.len().max(wants.len())).find(|&position| has.get(position) != wants.get(position))
        {
            let name = identity.map_or_else(|| "the root".to_owned(), |identity| kept.name(identity));
            let difference = match (has.get(position), wants.get(position)) {
                (Some(own), Some(fresh)) if own.rivals(fresh) => {
                    format!("has {} where a fresh build has {}", kept.show(own), built.show(fresh))
                }
                (own, Some(fresh)) if own.is_none_or(|own| wants.contains(own)) => {
                    format!("lacks {}", built.show(fresh))
                }
                _ => format!("has {}, which a fresh build lacks", kept.show(&has[position])),
            };
            return Err(Mismatch(format!("{name} {difference}")));
        }
    }
    Ok(())
}

/// Says whether there was any to copy.
fn copy_local_state<H: Inspect>(from: &View<H>, to: &mut View<H>) -> bool {
    let (tree, mut copies) = (&from.engine.tree, Vec::new());
    let mut instances = tree.plans().flat_map(|plan| tree.instances_of(plan));
    if instances.any(|instance| tree.locals(instance).next().is_some()) {
        let twins: HashMap<_, _> = identify_instances(to).map(|(twin, identity)| (identity, twin)).collect();
        for (instance, identity) in identify_instances(from) {
            let states = twins.get(&identity).into_iter().flat_map(|&twin| to.engine.tree.locals(twin));
            let values = states.map(|state| (state, tree.state_value(instance.state(state.index))));
            copies.extend(values.filter(|&(state, value)| !Rc::ptr_eq(to.engine.tree.state_value(state), value)));
        }
    }
    for &(state, value) in &copies {
        *to.engine.tree.state_mut(state) = value.clone();
        to.engine.graph.observe_state(state);
        to.engine.has_work = true;
    }
    !copies.is_empty()
}

/// What a node is for, in terms that two views with the same rules share.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Identity {
    /// Its plan's position in the order compiled.
    plan: usize,
    entity: Option<Entity>,
    /// For each branch and list that it is in: the owner's entity, the site, and its position there.
    path: Vec<(Option<Entity>, u32, usize)>,
    part: Part,
}

/// The instances that a fresh build should have too, each with the identity of its root.
fn identify_instances<H: Inspect>(view: &View<H>) -> impl Iterator<Item = (InstanceId, Identity)> {
    let (tree, held): (&Tree, _) = (&view.engine.tree, view.engine.selection.held_by_focus(&view.engine.tree));
    let instances = || (0..).zip(&tree.order).flat_map(|(plan, &id)| tree.instances_of(id).map(move |it| (plan, it)));
    let sites = instances().flat_map(|(_, owner)| tree.sites_of(owner, |kind| kind != SiteKind::Slot));
    let members = sites.flat_map(|site| tree.members(site).filter(|member| !held.contains(member)).zip(0..));
    let positions: HashMap<InstanceId, usize> = members.collect();
    instances().filter_map(move |(plan, instance)| {
        let is_expected = tree[instance].life == Life::Live && !tree.owners(instance).any(|it| held.contains(&it));
        let step = |owned| tree.owner_site(owned).map(|site| (tree[site.owner].entity, site.index, positions[&owned]));
        let path = is_expected.then(|| tree.owners(instance).filter_map(step).collect())?;
        Some((instance, Identity { plan, entity: tree[instance].entity, path, part: Part::ROOT }))
    })
}

#[derive(PartialEq)]
enum Fact<'a> {
    Kind(String),
    Value(String, String),
    Reference(String, Option<&'a Identity>),
    Listener(String),
    Child(&'a Identity),
}

impl Fact<'_> {
    /// Whether both answer the same question, so that one stands in place of the other.
    fn rivals(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Kind(_), Self::Kind(_)) | (Self::Child(_), Self::Child(_)) => true,
            (Self::Value(a, _) | Self::Reference(a, _), Self::Value(b, _) | Self::Reference(b, _)) => a == b,
            _ => false,
        }
    }
}

/// The live nodes of one of the two views.
struct Side<'a, H: Inspect> {
    view: &'a View<H>,
    nodes: BTreeMap<Identity, (NodeId, Position)>,
    identities: HashMap<NodeId, Identity>,
}

impl<'a, H: Inspect> Side<'a, H> {
    fn new(view: &'a View<H>) -> Self {
        let tree = &view.engine.tree;
        let mut nodes = BTreeMap::new();
        for (instance, root) in identify_instances(view) {
            for at in tree.plan(instance).all_parts().map(|part| instance.at(part)) {
                nodes.extend(tree.node(at).map(|node| (Identity { part: at.part, ..root.clone() }, (node, at))));
            }
        }
        let identities = nodes.iter().map(|(identity, &(node, _))| (node, identity.clone())).collect();
        Self { view, nodes, identities }
    }

    /// All that the host says of a node, or of the root, in a fixed order.
    fn facts(&self, identity: Option<&Identity>, drafts: &[String], moved: &HashSet<&Identity>) -> Vec<Fact<'_>> {
        let (host, node) = (self.view.host(), identity.map(|identity| self.nodes[identity].0));
        let mut facts = Vec::new();
        if let Some(description) = node.and_then(|node| host.describe(node)) {
            facts.push(Fact::Kind(description.kind));
            let properties = description.properties.into_iter().filter(|(key, _)| !drafts.contains(key));
            facts.extend(properties.map(|(key, value)| match value {
                Described::Value(value) => Fact::Value(key, value),
                Described::Node(target) => Fact::Reference(key, self.identities.get(&target)),
            }));
            facts.extend(description.listeners.into_iter().map(Fact::Listener));
        }
        let children = host
            .children(node)
            .into_iter()
            .filter_map(|child| Some((self.unsorted_group(child), self.identities.get(&child)?)));
        let mut children: Vec<_> = children.filter(|(_, identity)| !moved.contains(identity)).collect();
        let unordered = host.child_order() == ChildOrder::Unordered;
        for set in children.chunk_by_mut(|a, b| unordered || a.0.is_some() && a.0 == b.0) {
            set.sort_unstable_by_key(|&(_, identity)| identity);
        }
        facts.extend(children.into_iter().map(|(_, identity)| Fact::Child(identity)));
        facts
    }

    /// The group that a node is in, if its order there is only that of mounting.
    fn unsorted_group(&self, node: NodeId) -> Option<SiteId> {
        let tree = &self.view.engine.tree;
        let site = tree.site_of(Order::Wanted, tree.locate(node).filter(|at| at.part == Part::ROOT)?.instance)?;
        matches!(tree.site_plan(site.in_plan()).kind, SiteKind::Group { is_sorted: false, .. }).then_some(site)
    }

    fn name(&self, identity: &Identity) -> String {
        let plan = self.view.engine.tree.plan(self.nodes[identity].1.instance);
        let owner = identity.entity.map(|entity| format!(" of entity {entity}")).unwrap_or_default();
        format!("the node {}{owner} in rule {:?}", plan.part(identity.part).description, plan.rule_name)
    }

    fn show(&self, fact: &Fact<'_>) -> String {
        match fact {
            Fact::Kind(kind) => format!("the kind {kind}"),
            Fact::Value(key, value) => format!("{key}={value}"),
            Fact::Reference(key, None) => format!("{key} naming a node that is gone"),
            Fact::Reference(key, Some(target)) => format!("{key} naming {}", self.name(target)),
            Fact::Listener(event) => format!("a listener for {event}"),
            Fact::Child(child) => format!("as a child {}", self.name(child)),
        }
    }
}
