//! Lists that follow the world.
//!
//! A [`List`] is a description. [`Lists`] runs it for any number of owners: each has an `arrangement` of its entities,
//! which `update` keeps, and a `display` of those that a view shows.

mod arrangement;
mod candidates;
mod display;
mod forest;
mod groups;
mod keys;
mod lists;
mod reader;
mod row;
mod row_fn;
mod rows;
mod showing;
mod update;

use std::any::TypeId;
use std::fmt;
use std::ops::Range;
use std::rc::Rc;

use arrangement::{Arrangement, Touch};
use candidates::{Candidates, Sets, Shared};
use display::Display;
pub use display::Edits;
pub use groups::Grouped;
use groups::Grouping;
use keys::KeyPlan;
pub use keys::Rank;
pub use lists::{ListOwner, Lists};
use mirrorset_ecs::{Hierarchy, ReadOnlyTerm, Relation, Source, World};
pub use reader::ListReader;
pub use row::{Group, ListExtent, ListRow, RowId, RowPosition};
use row_fn::StepPlan;
pub use row_fn::{IntoRowFn, RowFn, among, given, not_among};
pub use rows::{Absence, Rows};
pub use showing::Placed;
use update::Stages;

use crate::derived::{Children, Derived};
use crate::entity_set::EntitySet;
use crate::error::LiveError;
use crate::graph::{Dependencies, Filter, Notice, Reach};
use crate::input::{Input, InputFn, InputFnWith, Matches, Reading, dependencies_of, reading};

// What only some lists need is reached through these, so that a program without such a list leaves its code out.
type Start<T> = Rc<dyn Fn() -> Box<T>>;
type HierarchyOf = fn(&World) -> Hierarchy<'_>;
type UpdateNested = fn(&mut Display, &Arrangement, Option<&[Touch]>, &mut Edits);

/// Which entities to show, in what order and groups, and through what window.
///
/// It is a plain value. A view shows it with `Template::each`, and other code reads it with a [`ListReader`]. Either way
/// it has an *owner*, the node or entity that it belongs to, from which it can take parameters. So one description can
/// give two panes their own search, order and scroll.
///
/// ```
/// use std::cmp::Reverse;
///
/// use mirrorset_ecs::{ChildOf, With};
/// use mirrorset_live::{EntitySet, List, among};
///
/// struct Name(String);
/// struct Size(u64);
/// struct Pane {
///     search: Option<String>,
///     open: EntitySet,
///     top: usize,
/// }
///
/// let files = List::tree::<ChildOf, With<Name>>()
///     .search(|pane: &Pane| pane.search.clone(), |text: &String, name: &Name| name.0.contains(text))
///     .open_when(among(|pane: &Pane| pane.open.clone()))
///     .sort(|size: &Size| Reverse(size.0))
///     .then(|name: &Name| name.0.clone())
///     .flatten()
///     .window(|pane: &Pane| pane.top..pane.top + 50);
/// ```
///
/// A change to one entity costs O(log n) for each level above it, in each list that has the entity. Opening, closing
/// and scrolling cost the rows that enter and leave the window. A new parameter visits each candidate once.
#[derive(Clone)]
#[must_use = "a list does nothing until a view or a reader follows it"]
pub struct List {
    /// What each step reads of the entities.
    steps: Vec<Dependencies>,
    /// What all of them read of the owner.
    owner: Dependencies,
    query: Option<Filter>,
    candidates: Start<dyn Candidates>,
    /// The relation that gives parents or the order of siblings, after the index of its step.
    relation: Option<(usize, HierarchyOf)>,
    is_tree: bool,
    tests: Vec<StepPlan<bool>>,
    search: Option<StepPlan<bool>>,
    opening: Option<StepPlan<bool>>,
    /// The first leads.
    keys: Vec<Rc<dyn KeyPlan>>,
    /// With the type of its headers.
    grouping: Option<(Start<dyn Grouping>, TypeId)>,
    stages: Stages,
    is_flattened: bool,
    nesting: Option<UpdateNested>,
    window: Option<Reading<Range<usize>>>,
}

impl List {
    /// The entities that match the query `F`. Unless it is sorted, they are in the order of their ids.
    pub fn of<F: ReadOnlyTerm + 'static>() -> Self {
        Self { query: Some(Filter::of::<F>()), ..Self::of_chosen() }
    }

    /// The entities that match `F`, each below its parent in `R`. One whose parent does not match is a root. Unless it is
    /// sorted, siblings are in the relation's order, and roots in that of their ids.
    pub fn tree<R: Relation, F: ReadOnlyTerm + 'static>() -> Self {
        Self { is_tree: true, ..Self::of::<F>().related::<R>() }
    }

    /// The owner's children in `R` that match `F`. Unless it is sorted, they are in the relation's order.
    pub fn children<R: Relation, F: ReadOnlyTerm + 'static>() -> Self {
        Self::in_set::<F, _>(|Derived(children): Derived<Children<R>>| children).related::<R>()
    }

    /// The entities that match `F` in a set that the owner gives: one that it holds, or one from an
    /// [index](crate::Formula::index). Unless it is sorted, they are in the order of their ids.
    pub fn in_set<F: ReadOnlyTerm + 'static, O: Input>(set_of: impl InputFn<O, EntitySet>) -> Self {
        let set_of = reading::<O, _>(move |owner| set_of.call_with_input(owner));
        let candidates: Start<dyn Candidates> = Rc::new(move || Box::new(Sets::new(set_of.clone())));
        Self { candidates, owner: dependencies_of::<O>(), ..Self::of_chosen() }
            .filter(RowFn::of::<Matches<F>>(|()| true))
    }

    /// Keeps only the entities that have the input and pass a test. Later tests and keys run only for those. In a tree,
    /// one that fails takes all below it along.
    pub fn filter<M>(mut self, test: impl IntoRowFn<M, bool>) -> Self {
        let test = self.add_step(test);
        self.tests.push(test);
        self
    }

    /// While the owner gives a query, keeps only the entities that match it, and in a tree their ancestors, which are
    /// then all open. With none, the list is as it would be without this.
    pub fn search<O: Input, Q: PartialEq + 'static, I: Input>(
        mut self,
        query_of: impl InputFn<O, Option<Q>>,
        matches: impl InputFnWith<Q, I, bool>,
    ) -> Self {
        let matches = RowFn::given::<O, Q, I>(move |owner| query_of.call_with_input(owner), matches);
        self.stages.search = Some(|update| update.run_search());
        Self { search: Some(self.add_step(matches)), ..self }
    }

    /// Shows the children of only those entities of a tree that have the input and pass a test. By default, all are open.
    pub fn open_when<M>(mut self, test: impl IntoRowFn<M, bool>) -> Self {
        self.stages.opening = Some(|update| update.open_and_close());
        Self { opening: Some(self.add_step(test)), ..self }
    }

    /// Orders the rows, or the siblings of each level, by a key: least first, and last those that lack its input. Any
    /// earlier keys break its ties, and then the entities' ids do.
    pub fn sort<M, K: Ord + Clone + 'static>(self, key_of: impl IntoRowFn<M, K>) -> Self {
        let mut list = self.then(key_of);
        list.keys.rotate_right(1);
        list
    }

    /// Breaks the ties of the keys so far.
    pub fn then<M, K: Ord + Clone + 'static>(mut self, key_of: impl IntoRowFn<M, K>) -> Self {
        let key = self.add_step(key_of);
        self.keys.push(Rc::new(key));
        self
    }

    /// Makes one sequence of a tree or of groups, in which each row is followed by those below it. Otherwise they are
    /// nested in it, and only the top level has a window.
    pub fn flatten(self) -> Self {
        Self { is_flattened: true, ..self }
    }

    /// Shows only the positions that the owner gives, and none while it lacks the input.
    pub fn window<O: Input>(self, positions: impl InputFn<O, Range<usize>>) -> Self {
        self.with_window(reading::<O, _>(move |owner| positions.call_with_input(owner)), &dependencies_of::<O>())
    }

    /// Puts the rows under a header for each key, and leaves out those that lack its input. It takes the place of a
    /// tree's relation, and comes after the other calls.
    pub fn group_by<M, K: Ord + Clone + 'static>(self, key_of: impl IntoRowFn<M, K>) -> Grouped<K> {
        Grouped::new(self, key_of)
    }

    fn related<R: Relation>(mut self) -> Self {
        let index = self.steps.len();
        self.steps.push_mut(Dependencies::default()).add(Source::relation::<R>(), Reach::Own, Notice::Writes);
        self.stages.relation = Some(|update| update.follow_relation());
        Self { relation: Some((index, World::hierarchy::<R>)), ..self }
    }

    fn add_step<M, T>(&mut self, function: impl IntoRowFn<M, T>) -> StepPlan<T> {
        let RowFn { of_rows, of_owner, start } = function.into_row_fn();
        self.owner.extend(&of_owner);
        self.steps.push(of_rows);
        StepPlan { index: self.steps.len() - 1, start }
    }
}

/// For views.
#[doc(hidden)]
impl List {
    /// The entities that are given to [`Lists::set_candidate`].
    pub fn of_chosen() -> Self {
        let (steps, owner, query, relation, is_tree, tests, search, opening, keys, grouping, window) =
            Default::default();
        let (candidates, is_flattened, nesting): (Start<dyn Candidates>, _, _) =
            (Rc::new(|| Box::<Shared>::default()), false, None);
        Self {
            steps,
            owner,
            query,
            candidates,
            relation,
            is_tree,
            tests,
            search,
            opening,
            keys,
            grouping,
            stages: Stages::default(),
            is_flattened,
            nesting,
            window,
        }
    }

    pub fn with_window(mut self, positions: Reading<Range<usize>>, dependencies: &Dependencies) -> Self {
        self.owner.extend(dependencies);
        Self { window: Some(positions), ..self }
    }

    /// Has [`Lists::show`] give the rows of every level, or else only those of the top.
    pub fn showing_levels(self, shows_all: bool) -> Self {
        let is_nested = shows_all && !self.is_flattened && (self.is_tree || self.grouping.is_some());
        let nesting = is_nested.then_some(Display::update_nested as UpdateNested);
        Self { is_flattened: self.is_flattened && shows_all, nesting, ..self }
    }

    pub fn is_nested(&self) -> bool {
        self.nesting.is_some()
    }

    /// The type of its headers' [`Group`].
    pub fn header_type(&self) -> Option<TypeId> {
        self.grouping.as_ref().map(|&(_, header)| header)
    }

    pub fn query(&self) -> Option<Filter> {
        self.query
    }

    pub fn row_dependencies(&self) -> &[Dependencies] {
        &self.steps
    }

    pub fn owner_dependencies(&self) -> &Dependencies {
        &self.owner
    }

    /// # Errors
    ///
    /// If a step reads what an entity alone cannot give, or any reads a derived value that is refused.
    pub fn check(&self) -> Result<(), LiveError> {
        self.steps.iter().try_for_each(|step| step.check_needs("a test or key of a list", true))?;
        self.steps.iter().chain([&self.owner]).try_for_each(Dependencies::check_derived)
    }
}

impl fmt::Debug for List {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut list = f.debug_struct("List");
        list.field("tests", &self.tests.len()).field("keys", &self.keys.len()).finish_non_exhaustive()
    }
}
