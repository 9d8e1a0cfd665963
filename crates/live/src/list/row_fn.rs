//! What a list asks about each of its entities.

use std::fmt;
use std::marker::PhantomData;
use std::rc::Rc;

use mirrorset_ecs::{Entity, World};

use crate::collections::{Row, Scratch};
use crate::entity_set::{EntitySet, SetFollower};
use crate::graph::{Dependencies, DependentId, Graph, Scope};
use crate::input::{Evaluator, Input, InputFn, InputFnWith, Reading, dependencies_of, reading};

/// Works out a `T` for each entity of a [`List`](super::List): a test, a sort key or a group. It is a closure over the
/// entity's [inputs](InputFn), or comes from [`given`], [`among`] or [`not_among`] if it depends on the list's owner too.
pub struct RowFn<T> {
    pub(super) of_rows: Dependencies,
    pub(super) of_owner: Dependencies,
    pub(super) start: Rc<dyn Fn() -> Box<dyn Evaluate<T>>>,
}

/// A [`RowFn`], or a closure that can be one. `Marker` is inferred.
#[diagnostic::on_unimplemented(
    message = "this is not a function from a row's inputs to `{T}`",
    note = "give each parameter a type: `&T` for a component, `Option<&T>`, `Entity`, or an input such as `Derived<D>`",
    note = "`Res`, `Has`, `With`, `Parent`, `Via` and `Count` go inside `In`, as in `In<Res<T>>`",
    note = "the result cannot borrow from a parameter; clone it"
)]
pub trait IntoRowFn<Marker, T> {
    #[doc(hidden)]
    fn into_row_fn(self) -> RowFn<T>;
}

impl<T> IntoRowFn<Self, T> for RowFn<T> {
    fn into_row_fn(self) -> Self {
        self
    }
}

#[diagnostic::do_not_recommend]
impl<I: Input, T: 'static, F: InputFn<I, T>> IntoRowFn<fn(I), T> for F {
    fn into_row_fn(self) -> RowFn<T> {
        RowFn::of::<I>(move |input| self.call_with_input(input))
    }
}

impl<T: 'static> RowFn<T> {
    /// From a closure whose input is named, not inferred.
    #[doc(hidden)]
    pub fn of<I: Input>(value_of: impl Fn(I::Value<'_>) -> T + 'static) -> Self {
        let value_of = Rc::new(value_of);
        let start = move || -> Box<dyn Evaluate<T>> { Box::new(Plain(value_of.clone(), PhantomData::<I>)) };
        Self { of_rows: dependencies_of::<I>(), of_owner: Dependencies::default(), start: Rc::new(start) }
    }

    /// As [`given`], where the owner may have no parameter.
    pub(super) fn given<O: Input, P: PartialEq + 'static, I: Input>(
        parameter_of: impl Fn(O::Value<'_>) -> Option<P> + 'static,
        value_of: impl InputFnWith<P, I, T>,
    ) -> Self {
        let (parameter_of, value_of) = (reading::<O, _>(parameter_of), Rc::new(value_of));
        let start = move || -> Box<dyn Evaluate<T>> {
            let (parameter_of, value_of) = (parameter_of.clone(), value_of.clone());
            Box::new(Given { parameter_of, value_of, parameter: None, input: PhantomData::<I> })
        };
        Self { of_rows: dependencies_of::<I>(), of_owner: dependencies_of::<O>(), start: Rc::new(start) }
    }
}

/// A [`RowFn`] with a parameter, which `parameter_of` reads from the list's owner: its components, its local state, or
/// resources. Every row is looked at again when the parameter comes out different, and only then.
///
/// ```
/// use mirrorset_live::{List, given};
///
/// struct Pane {
///     least: u32,
///     scroll: usize,
/// }
/// struct Score(u32);
///
/// // Scrolling changes the pane, but runs no test.
/// let good = List::of::<&Score>().filter(given(|pane: &Pane| pane.least, |least: &u32, score: &Score| score.0 >= *least));
/// ```
pub fn given<O: Input, P: PartialEq + 'static, I: Input, T: 'static>(
    parameter_of: impl InputFn<O, P>,
    value_of: impl InputFnWith<P, I, T>,
) -> RowFn<T> {
    RowFn::given::<O, P, I>(move |owner| Some(parameter_of.call_with_input(owner)), value_of)
}

/// The [`RowFn`] for whether an entity is in a set that the list's owner gives. An edit of the set concerns only the
/// entities that came or went.
pub fn among<O: Input>(set_of: impl InputFn<O, EntitySet>) -> RowFn<bool> {
    membership(set_of, true)
}

/// The opposite of [`among`].
pub fn not_among<O: Input>(set_of: impl InputFn<O, EntitySet>) -> RowFn<bool> {
    membership(set_of, false)
}

fn membership<O: Input>(set_of: impl InputFn<O, EntitySet>, for_members: bool) -> RowFn<bool> {
    let set_of = reading::<O, _>(move |owner| set_of.call_with_input(owner));
    let start = move || -> Box<dyn Evaluate<bool>> {
        Box::new(Among { set_of: set_of.clone(), set: SetFollower::default(), for_members })
    };
    RowFn { of_rows: Dependencies::default(), of_owner: dependencies_of::<O>(), start: Rc::new(start) }
}

impl<T> Clone for RowFn<T> {
    fn clone(&self) -> Self {
        Self { of_rows: self.of_rows.clone(), of_owner: self.of_owner.clone(), start: self.start.clone() }
    }
}

impl<T> fmt::Debug for RowFn<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RowFn").field("reads", &self.of_rows.sources).finish_non_exhaustive()
    }
}

/// The entities of one list for which something is to be worked out again.
#[derive(Clone, Default)]
pub(super) struct Due {
    pub(super) all: bool,
    pub(super) entities: Vec<Entity>,
}

impl Due {
    pub(super) fn clear(&mut self) {
        self.all = false;
        self.entities.release();
    }
}

/// The way to read a list's owner.
pub(super) struct OwnerScope<'w> {
    pub(super) world: &'w World,
    pub(super) scope: Scope<'w>,
    pub(super) entity: Option<Entity>,
}

impl OwnerScope<'_> {
    pub(super) fn read<T>(&mut self, reading: &Reading<T>) -> Option<T> {
        reading(self.world, &mut self.scope, self.entity)
    }
}

/// The way to read a list's entities.
pub(super) struct Pass<'a> {
    pub(super) world: &'a World,
    pub(super) graph: &'a mut Graph,
    /// For each of the list's [steps](Step::index).
    pub(super) watchers: &'a [DependentId],
}

/// A [`RowFn`] at work in one list.
pub(super) trait Evaluate<T> {
    /// Takes in what has changed in the owner, and says which entities that concerns.
    fn read_owner(&mut self, _owner: &mut OwnerScope<'_>, _due: &mut Due) {}

    /// False while it lacks a parameter.
    fn is_active(&self) -> bool {
        true
    }

    /// A result for each entity, unless its input is missing.
    fn evaluate(&self, world: &World, watcher: (&mut Graph, DependentId), entities: &[Entity]) -> Vec<Option<T>>;
}

#[inline(always)]
fn evaluate_each<I: Input, T>(
    world: &World,
    (graph, watcher): (&mut Graph, DependentId),
    entities: &[Entity],
    value_of: impl Fn(I::Value<'_>) -> T,
) -> Vec<Option<T>> {
    let (watcher, reached) = graph.open(watcher);
    let mut evaluator = Evaluator::<I>::new(world, &mut watcher.links, reached);
    entities.iter().map(|&entity| evaluator.read(Row::of(entity), Some(entity)).map(&value_of)).collect()
}

struct Plain<I, F>(Rc<F>, PhantomData<I>);

impl<I: Input, T, F: Fn(I::Value<'_>) -> T> Evaluate<T> for Plain<I, F> {
    fn evaluate(&self, world: &World, watcher: (&mut Graph, DependentId), entities: &[Entity]) -> Vec<Option<T>> {
        evaluate_each::<I, T>(world, watcher, entities, &*self.0)
    }
}

struct Given<P, I, F> {
    parameter_of: Reading<Option<P>>,
    value_of: Rc<F>,
    parameter: Option<P>,
    input: PhantomData<I>,
}

impl<P: PartialEq, I: Input, T, F: InputFnWith<P, I, T>> Evaluate<T> for Given<P, I, F> {
    fn read_owner(&mut self, owner: &mut OwnerScope<'_>, due: &mut Due) {
        let parameter = owner.read(&self.parameter_of).flatten();
        due.all |= parameter != self.parameter;
        self.parameter = parameter;
    }

    fn is_active(&self) -> bool {
        self.parameter.is_some()
    }

    fn evaluate(&self, world: &World, watcher: (&mut Graph, DependentId), entities: &[Entity]) -> Vec<Option<T>> {
        let Some(parameter) = &self.parameter else { return entities.iter().map(|_| None).collect() };
        evaluate_each::<I, T>(world, watcher, entities, |input| self.value_of.call_with_input(parameter, input))
    }
}

struct Among {
    set_of: Reading<EntitySet>,
    set: SetFollower,
    /// The result for the set's members.
    for_members: bool,
}

impl Evaluate<bool> for Among {
    fn read_owner(&mut self, owner: &mut OwnerScope<'_>, due: &mut Due) {
        self.set.follow(&owner.read(&self.set_of).unwrap_or_default(), |entity, _| due.entities.push(entity));
    }

    fn evaluate(&self, _: &World, _: (&mut Graph, DependentId), entities: &[Entity]) -> Vec<Option<bool>> {
        entities.iter().map(|entity| Some(self.set.members.contains(entity) == self.for_members)).collect()
    }
}

/// A [`RowFn`] as a list's description holds it.
pub(super) struct StepPlan<T> {
    pub(super) index: usize,
    pub(super) start: Rc<dyn Fn() -> Box<dyn Evaluate<T>>>,
}

impl<T> StepPlan<T> {
    pub(super) fn start(&self) -> Step<T> {
        Step { index: self.index, function: (self.start)() }
    }
}

impl<T> Clone for StepPlan<T> {
    fn clone(&self) -> Self {
        Self { index: self.index, start: self.start.clone() }
    }
}

/// One step of one list.
pub(super) struct Step<T> {
    /// Which of the list's watchers, and of its sets of due entities, is this one's.
    pub(super) index: usize,
    pub(super) function: Box<dyn Evaluate<T>>,
}

impl<T> Step<T> {
    pub(super) fn read_owner(&mut self, owner: &mut OwnerScope<'_>, dues: &mut [Due]) {
        self.function.read_owner(owner, &mut dues[self.index]);
    }

    pub(super) fn evaluate(&self, pass: &mut Pass<'_>, entities: &[Entity]) -> Vec<Option<T>> {
        if entities.is_empty() {
            return Vec::new();
        }
        self.function.evaluate(pass.world, (pass.graph, pass.watchers[self.index]), entities)
    }
}
