use std::any::type_name;
use std::fmt;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use mirrorset_ecs::{Component, Entity, Hierarchy, ReadOnlyTerm, Relation, Source, World};

use super::ranking::{Ranking, Sorted};
use super::{Exit, Lost};
use crate::host::Host;
use crate::input::{Input, Scope, dependencies_of};
use crate::template::{SlotKey, Template};
use crate::text::short_type_name;
use crate::watch::{Dependencies, Filter};

/// Reads an input of one entity, and works something out from it.
pub(super) type Reading<T> = Rc<dyn for<'w> Fn(&'w World, &mut Scope<'w>, Entity) -> Option<T>>;

fn reading<I: Input, T>(convert: impl Fn(I::Value<'_>) -> T + 'static) -> Reading<T> {
    Rc::new(move |world, scope, entity| I::read(&I::columns(world), scope, entity).map(&convert))
}

/// A relation, without its type.
#[derive(Clone, Copy)]
pub(crate) struct Nesting {
    pub(crate) key: SlotKey,
    pub(super) hierarchy: fn(&World) -> Hierarchy<'_>,
}

/// All of a rule but its template.
#[derive(Clone)]
pub(crate) struct Selection {
    pub(crate) name: Arc<str>,
    /// `None` for a rule that is mounted once, for no entity.
    pub(crate) filter: Option<Filter>,
    pub(super) tests: Vec<Reading<bool>>,
    pub(crate) ranking: Option<Rc<dyn Fn() -> Box<dyn Ranking>>>,
    pub(crate) window: Option<(Reading<Range<usize>>, Dependencies)>,
    /// Of the filter, the tests and the sort key.
    pub(crate) dependencies: Dependencies,
    pub(crate) container: Option<&'static str>,
    pub(crate) nesting: Option<Nesting>,
    pub(crate) on_lost: Lost,
    pub(crate) remount_limit: u32,
    pub(super) exit: Exit,
    pub(crate) keeps_reissued_ids: bool,
}

/// Mounts a template for each entity that matches a filter.
///
/// ```
/// use std::cmp::Reverse;
///
/// use mirrorset_ecs::With;
/// use mirrorset_reconcile::mock::MockHost;
/// use mirrorset_reconcile::{Rule, Template};
///
/// struct Score(u32);
///
/// let top_ten: Rule<MockHost> = Rule::new::<With<Score>>(Template::new("row"))
///     .filter(|score: &Score| score.0 > 0)
///     .sort(|score: &Score| Reverse(score.0))
///     .window(0..10);
/// ```
#[must_use = "a rule does nothing until it is added to a view"]
pub struct Rule<H: Host> {
    pub(crate) template: Template<H>,
    pub(crate) selection: Selection,
}

impl<H: Host> Rule<H> {
    /// A rule for the entities that match the query `F`. Their nodes go under the host's root, in the
    /// order of mounting, and by entity id within one push.
    pub fn new<F: ReadOnlyTerm + 'static>(template: Template<H>) -> Self {
        Self::of(&short_type_name(type_name::<F>()), Some(Filter::of::<F>()), template)
    }

    /// A rule that mounts its template once, for no entity: the frame of a UI, which reads resources
    /// and counts, and holds containers.
    pub fn once(template: Template<H>) -> Self {
        Self::of("once", None, template)
    }

    /// What errors and recorded causes call this rule. By default, its filter.
    pub fn named(mut self, name: &str) -> Self {
        self.selection.name = name.into();
        self
    }

    /// Keeps only the entities whose component passes a test.
    pub fn filter<T: Component>(self, test: impl Fn(&T) -> bool + 'static) -> Self {
        self.filter_query::<&T>(test)
    }

    /// Keeps only the entities whose [`Input`] is there and passes a test.
    pub fn filter_query<I: Input>(mut self, test: impl Fn(I::Value<'_>) -> bool + 'static) -> Self {
        I::depend(&mut self.selection.dependencies, false);
        self.selection.tests.push(reading::<I, _>(test));
        self
    }

    /// Orders the nodes by a key, least first, with ties by entity id. An entity without the component
    /// is not shown. One changed key costs O(log n) and at most one move.
    pub fn sort<T: Component, K: Ord + Clone + 'static>(self, key_of: impl Fn(&T) -> K + 'static) -> Self {
        self.sort_query::<&T, K>(key_of)
    }

    /// As [`Rule::sort`], by any [`Input`].
    pub fn sort_query<I: Input, K: Ord + Clone + 'static>(
        mut self,
        key_of: impl Fn(I::Value<'_>) -> K + 'static,
    ) -> Self {
        I::depend(&mut self.selection.dependencies, false);
        let key_of = reading::<I, K>(key_of);
        self.selection.ranking = Some(Rc::new(move || Box::new(Sorted::new(key_of.clone()))));
        self
    }

    /// Shows only these positions of the sorted entities, or of the entities by id if there is no key.
    pub fn window(self, positions: Range<usize>) -> Self {
        self.window_query::<Option<Entity>>(move |_| positions.clone())
    }

    /// As [`Rule::window`], for positions that come from resources or counts. While the input is
    /// missing nothing is shown. Scrolling costs the distance scrolled.
    pub fn window_query<I: Input>(mut self, positions: impl Fn(I::Value<'_>) -> Range<usize> + 'static) -> Self {
        self.selection.window = Some((reading::<I, _>(positions), dependencies_of::<I>()));
        if self.selection.ranking.is_some() { self } else { self.sort_query::<Option<Entity>, ()>(|_| ()) }
    }

    /// Puts the nodes in a named [container](Template::container), and not under the host's root.
    pub fn inside(mut self, container: &'static str) -> Self {
        self.selection.container = Some(container);
        self
    }

    /// Mirrors the relation `R`: each entity's node goes in its parent's [slot](Template::slot), in
    /// sibling order, and keeps its identity when it moves. If the parent has no node with such a
    /// slot, it goes where it would without this.
    ///
    /// Unless the template has the slot, it gets one after the children of its root.
    pub fn nested<R: Relation>(self) -> Self {
        self.nested_in::<R>("")
    }

    /// As [`Rule::nested`], into a [named slot](Template::named_slot).
    pub fn nested_in<R: Relation>(mut self, name: &'static str) -> Self {
        self.selection.nesting = Some(Nesting {
            key: SlotKey { relation: Source::relation::<R>(), name },
            hierarchy: World::hierarchy::<R>,
        });
        self
    }

    /// What to do when the host loses one of an entity's nodes. By default, [`Lost::Remount`].
    pub fn on_lost(mut self, policy: Lost) -> Self {
        self.selection.on_lost = policy;
        self
    }

    /// How many times in a row to remount an entity whose new nodes are lost within 8 pushes. After
    /// that the view reports it, and leaves it unmounted. By default, 3.
    pub fn remount_limit(mut self, limit: u32) -> Self {
        self.selection.remount_limit = limit;
        self
    }

    /// Lets nodes outlive their entity's match, to fade out. Their bindings stand still, but for those
    /// that read [`Exiting`](crate::Exiting). An entity that matches again, and was not despawned,
    /// keeps its nodes.
    pub fn exit(mut self, exit: Exit) -> Self {
        self.selection.exit = exit;
        self
    }

    /// Lets an id that a restore has issued again keep its nodes, as rollback wants: the replay
    /// spawns the same entities. Otherwise such an id is a stranger, and gets new ones.
    pub fn keep_reissued_ids(mut self) -> Self {
        self.selection.keeps_reissued_ids = true;
        self
    }

    fn of(name: &str, filter: Option<Filter>, template: Template<H>) -> Self {
        let mut dependencies = Dependencies::default();
        filter.into_iter().for_each(|filter| dependencies.add_filter(filter));
        let selection = Selection {
            name: name.into(),
            filter,
            tests: Vec::new(),
            ranking: None,
            window: None,
            dependencies,
            container: None,
            nesting: None,
            on_lost: Lost::default(),
            remount_limit: 3,
            exit: Exit::default(),
            keeps_reissued_ids: false,
        };
        Self { template, selection }
    }
}

impl<H: Host> Clone for Rule<H> {
    fn clone(&self) -> Self {
        Self { template: self.template.clone(), selection: self.selection.clone() }
    }
}

impl<H: Host> fmt::Debug for Rule<H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Rule")
            .field("name", &self.selection.name)
            .field("template", &self.template)
            .finish_non_exhaustive()
    }
}
