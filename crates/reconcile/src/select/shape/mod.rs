//! Structure inside a template that depends on data: branches, keyed lists, kinds and portals.

mod branch;
mod kind;
mod list;

use std::rc::Rc;

pub(crate) use branch::{branch, portal};
pub(crate) use kind::{Kinds, kind};
pub(crate) use list::list;
use mirrorset_ecs::World;

use super::Frame;
use crate::collections::{RowSet, Scratch};
use crate::graph::{Dependencies, DependentId, Graph, Input, Scope};
use crate::outcome::Log;
use crate::plan::{Part, PlanId, SiteRef};
use crate::tree::{InstanceId, Life, SiteId, Tree};

/// Keeps one place in a plan in the shape that its input asks for.
pub(crate) trait Shape<K> {
    /// Brings a live instance up to date.
    fn update(&mut self, instance: InstanceId, shaping: &mut Shaping<'_, K>);

    /// These rows have been unmounted, with all that they owned.
    fn forget(&mut self, _rows: &RowSet) {}

    /// Frees what it keeps for all but the first rows.
    fn trim(&mut self, _rows: usize) {}

    /// Puts the due instances in the order in which to update them.
    fn order(&self, _tree: &Tree, _instances: &mut [InstanceId]) {}
}

/// What a shape decides in its plan.
#[derive(Clone, Copy)]
pub(crate) enum Subject {
    Kind(Part),
    /// The members of a site, which are instances of `plan`. Those of a portal stand in `group`.
    Site {
        index: u32,
        plan: PlanId,
        group: Option<SiteRef>,
    },
}

/// A shape as a template holds it: a way to make one for each view.
pub(crate) struct ShapeRecipe<K> {
    pub(crate) dependencies: Dependencies,
    build: Box<dyn Fn() -> Box<dyn Shape<K>>>,
}

/// One shape's turn in a push.
pub(crate) struct Shaping<'a, K> {
    world: &'a World,
    tree: &'a mut Tree,
    graph: &'a mut Graph,
    log: &'a mut Log,
    kinds: &'a mut Kinds<K>,
    watcher: DependentId,
    subject: Subject,
}

impl<K> Shaping<'_, K> {
    /// Reads an instance's input, and notes the links that it follows.
    fn read<I: Input, T>(&mut self, instance: InstanceId, convert: impl FnOnce(I::Value<'_>, &Tree) -> T) -> Option<T> {
        let (watcher, counts, reached) = self.graph.open(self.watcher);
        let mut scope = Scope::new(self.tree, counts, reached);
        scope.instance = Some(instance);
        let input = scope.read::<I>(&I::columns(self.world), self.tree[instance].entity);
        let value = input.map(|input| convert(input, self.tree));
        watcher.note_reached(instance.row, scope.reached);
        self.log.activity.evaluations += 1;
        value
    }

    /// The instance's site that the shape fills, and the plan that it fills it with.
    fn site(&self, instance: InstanceId) -> (SiteId, PlanId) {
        let Subject::Site { index, plan, .. } = self.subject else { unreachable!("only a kind has no site") };
        (instance.site(index), plan)
    }
}

struct Entry<K> {
    shape: Box<dyn Shape<K>>,
    plan: PlanId,
    subject: Subject,
    watcher: DependentId,
}

/// All a view's shapes.
pub(crate) struct Shapes<K> {
    /// Each before those of the plan that it mounts.
    entries: Vec<Entry<K>>,
    pub(crate) kinds: Kinds<K>,
    due: Vec<InstanceId>,
}

impl<K> Default for Shapes<K> {
    fn default() -> Self {
        Self { entries: Vec::new(), kinds: Kinds::default(), due: Vec::new() }
    }
}

impl<K> Shapes<K> {
    pub(crate) fn add(&mut self, recipe: &ShapeRecipe<K>, plan: PlanId, subject: Subject, watcher: DependentId) {
        self.entries.push(Entry { shape: (recipe.build)(), plan, subject, watcher });
    }

    #[inline]
    pub(super) fn update(&mut self, Frame { world, tree, graph, log, .. }: &mut Frame<'_>) {
        for &mut Entry { ref mut shape, plan, subject, watcher } in &mut self.entries {
            let (table, dependent) = (&tree[plan], &mut graph[watcher]);
            if !dependent.is_due() && table.fresh.is_empty() {
                continue;
            }
            dependent.due.insert_all(if dependent.all_due { &table.mounted } else { &table.fresh });
            let live = dependent.due.iter().filter(|&row| table.record(row).life == Life::Live);
            self.due.clear();
            self.due.extend(live.map(|row| InstanceId { plan, row }));
            shape.order(tree, &mut self.due);
            let mut shaping = Shaping { world, tree, graph, log, kinds: &mut self.kinds, watcher, subject };
            self.due.iter().for_each(|&instance| shape.update(instance, &mut shaping));
            self.due.release();
            graph[watcher].finish();
        }
    }

    #[inline]
    pub(crate) fn forget_unmounted(&mut self, tree: &Tree) {
        for entry in self.entries.iter_mut().filter(|entry| !tree[entry.plan].unmounted.is_empty()) {
            let rows = &tree[entry.plan].unmounted;
            entry.shape.forget(rows);
            if let Subject::Kind(part) = entry.subject {
                self.kinds.bound_mut(entry.plan, part).reset_each(rows);
            }
        }
    }

    pub(crate) fn trim(&mut self, plan: PlanId, rows: usize) {
        for entry in self.entries.iter_mut().filter(|entry| entry.plan == plan) {
            entry.shape.trim(rows);
            if let Subject::Kind(part) = entry.subject {
                self.kinds.bound_mut(plan, part).trim(rows);
            }
        }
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
