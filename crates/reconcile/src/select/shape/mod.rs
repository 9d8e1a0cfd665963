//! Structure inside a template that depends on data: branches, lists, kinds and portals.

mod adoption;
mod branch;
mod each;
mod kind;
mod list;
mod set;

use std::any::Any;
use std::rc::Rc;

pub(crate) use adoption::adoption;
pub(crate) use branch::{branch, kept_branch, portal};
pub(crate) use each::{ListLayout, RowLayout, StartList, each};
pub(crate) use kind::{Kinds, PartKind, kind};
pub(crate) use list::list;
use mirrorset_ecs::{Entity, World};
use mirrorset_live::internal::Lists;
pub(crate) use set::{ListFinder, Shapes};

use crate::collections::{Row, RowSet};
use crate::graph::{Dependencies, DependentId, Graph, Input, Scope};
use crate::host::{HostResult, NodeId};
use crate::outcome::{Log, Problem};
use crate::plan::{Part, PlanId, Role, SiteRef};
use crate::tree::{InstanceId, Nodes, SiteId, Tree};

/// How many branches and lists an instance of a recursive template may stand in.
const RECURSION_LIMIT: usize = 1024;

/// Keeps one place in a plan in the shape that its input asks for.
pub(crate) trait Shape<K> {
    /// Adds the rows that are due for other reasons than its input.
    fn add_due(&mut self, _world: &World, _tree: &Tree, _graph: &mut Graph, _due: &mut RowSet) {}

    /// Brings a live instance up to date.
    fn update(&mut self, instance: InstanceId, shaping: &mut Shaping<'_, K>);

    /// A row was due, but is not live. If it lives again, it is updated then.
    fn skip(&mut self, _row: Row) {}

    /// These rows have been unmounted, with all that they owned.
    fn forget(&mut self, _rows: &RowSet) {}

    /// Frees what it keeps for all but the first rows.
    fn trim(&mut self, _rows: usize) {}

    /// Puts the due instances in the order in which to update them.
    fn order(&self, _tree: &Tree, _instances: &mut [InstanceId]) {}

    /// These entities were despawned, and a restore may give their ids to others.
    fn note_strangers(&mut self, _tree: &mut Tree, _entities: &mut dyn Iterator<Item = Entity>) {}

    /// Has the view's host adopt a row's object, if this shape names one.
    fn adopt(&self, _row: Row, _host: &mut dyn Any, _node: NodeId) -> Option<HostResult> {
        None
    }

    /// Its live lists, if it is made of those.
    fn list(&self) -> Option<(&Lists, &ListLayout)> {
        None
    }
}

/// What a shape decides in its plan.
#[derive(Clone, Copy)]
pub(crate) enum Subject {
    /// That of the shape's own part.
    Kind,
    /// The members of a site, which are instances of `plan`. Those of a portal stand in `group`.
    Site { index: u32, plan: PlanId, group: Option<SiteRef> },
    /// The rows of a live list, whose layout the shape has itself.
    Rows,
}

/// A shape as a template holds it: a way to make one for each view.
pub(crate) struct ShapeRecipe<K> {
    pub(crate) dependencies: Dependencies,
    pub(crate) build: Box<dyn Fn() -> Box<dyn Shape<K>>>,
}

/// One shape's turn in a push.
pub(crate) struct Shaping<'a, K> {
    world: &'a World,
    tree: &'a mut Tree,
    graph: &'a mut Graph,
    log: &'a mut Log,
    kinds: &'a mut Kinds<K>,
    watcher: DependentId,
    /// The part whose kind or children it decides.
    part: Part,
    subject: Subject,
    /// The rows whose input may have changed.
    changed: &'a RowSet,
}

impl<K> Shaping<'_, K> {
    /// Reads an instance's input, and notes the links that it follows.
    fn read<I: Input, T>(&mut self, instance: InstanceId, convert: impl FnOnce(I::Value<'_>, &Tree) -> T) -> Option<T> {
        let (watcher, reached) = self.graph.open(self.watcher);
        let mut scope = Scope { place: Some(instance.at(self.part).into()), ..Scope::new(&*self.tree, reached) };
        let input = scope.read::<I>(&I::columns(self.world), self.tree[instance].entity);
        let value = input.map(|input| convert(input, self.tree));
        watcher.note_reached(instance.row, scope.reached);
        self.log.activity.evaluations += 1;
        value
    }

    /// The instance's site that the shape fills, and the plan that it fills it with.
    fn site(&self, instance: InstanceId) -> (SiteId, PlanId) {
        let Subject::Site { index, plan, .. } = self.subject else { unreachable!("it was compiled with a site") };
        (instance.site(index), plan)
    }

    /// Makes an instance for a site, unless a recursive template would then never end.
    fn mount(&mut self, plan: PlanId, site: SiteId, entity: Option<Entity>) -> Option<InstanceId> {
        if self.tree[plan].plan.is_recursive && self.is_endless(plan, site.owner, entity) {
            self.log.faults.push(self.tree.fault(site.owner.at(self.part), Problem::EndlessRecursion));
            return None;
        }
        Some(self.tree.mount_owned(plan, site, entity))
    }

    /// A new instance inside an equally new one of the same entity, with no other item, can only go on alike.
    #[cold]
    fn is_endless(&self, plan: PlanId, owner: InstanceId, entity: Option<Entity>) -> bool {
        let tree = &*self.tree;
        let mut around = tree.owners(owner).take_while(|&it| tree.plan(it).role != Role::Item);
        let is_twin = |it: InstanceId| it.plan == plan && tree[it].entity == entity && tree[it].nodes == Nodes::None;
        around.any(is_twin) || tree.owners(owner).nth(RECURSION_LIMIT).is_some()
    }

    /// Whether everything has yet to run for an instance.
    fn is_new(&self, instance: InstanceId) -> bool {
        self.tree[instance.plan].fresh.contains(instance.row) && self.tree.owned(instance).next().is_none()
    }
}

/// For a shape that keeps nothing of its own.
struct Stateless<F>(Rc<F>);

impl<K, F: Fn(InstanceId, &mut Shaping<'_, K>)> Shape<K> for Stateless<F> {
    fn update(&mut self, instance: InstanceId, shaping: &mut Shaping<'_, K>) {
        (self.0)(instance, shaping);
    }
}

impl<K> ShapeRecipe<K> {
    fn stateless(dependencies: Dependencies, update: impl Fn(InstanceId, &mut Shaping<'_, K>) + 'static) -> Self {
        let update = Rc::new(update);
        Self { dependencies, build: Box::new(move || Box::new(Stateless(update.clone()))) }
    }
}
