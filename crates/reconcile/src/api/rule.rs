//! Rules: which entities a template is mounted for, where, and in what order.

use std::any::type_name;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use mirrorset_ecs::{Component, ReadOnlyTerm, Relation};
use mirrorset_live::{InputFn, List, RowFn};

use super::Template;
use crate::graph::{Filter, Input, dependencies_of, reading};
use crate::host::Host;
use crate::pull::{LossPolicy, Lost};
use crate::select::{Criteria, Exit, Nesting, new_ranks, update_order};
use crate::text::short_type_name;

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
    pub(crate) name: Arc<str>,
    pub(crate) template: Template<H>,
    pub(crate) criteria: Criteria,
    pub(crate) loss_policy: LossPolicy,
}

impl<H: Host> Rule<H> {
    /// A rule for the entities that match the query `F`. Their nodes go under the host's root, in the
    /// order of mounting, and by entity id within one push.
    ///
    /// A change to one entity takes constant time. The order of mounting depends on history, so two views of one world
    /// may differ in it.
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
        self.name = name.into();
        self
    }

    /// Keeps only the entities whose component passes a test.
    pub fn filter<T: Component>(self, test: impl Fn(&T) -> bool + 'static) -> Self {
        self.filter_query::<&T>(test)
    }

    /// Keeps only the entities whose [`Input`] is there and passes a test.
    pub fn filter_query<I: Input>(mut self, test: impl Fn(I::Value<'_>) -> bool + 'static) -> Self {
        I::depend(&mut self.criteria.dependencies, false);
        self.criteria.tests.push(reading::<I, _>(test));
        self
    }

    /// As [`Rule::filter_query`], for a closure whose parameters [name its inputs](InputFn).
    pub fn filter_fn<I: Input>(self, test: impl InputFn<I, bool>) -> Self {
        self.filter_query::<I>(move |input| test.call_with_input(input))
    }

    /// Orders the nodes by a key, least first, with ties by entity id. An entity without the component
    /// is not shown. One changed key costs O(log n) and at most one move.
    ///
    /// Given twice, the later key leads and the earlier breaks its ties, as with two stable sorts. An entity that
    /// lacks only the earlier one comes last among its ties.
    pub fn sort<T: Component, K: Ord + Clone + 'static>(self, key_of: impl Fn(&T) -> K + 'static) -> Self {
        self.sort_query::<&T, K>(key_of)
    }

    /// As [`Rule::sort`], by any [`Input`].
    pub fn sort_query<I: Input, K: Ord + Clone + 'static>(
        mut self,
        key_of: impl Fn(I::Value<'_>) -> K + 'static,
    ) -> Self {
        I::depend(&mut self.criteria.dependencies, false);
        self.criteria.key_inputs.push(reading::<I, _>(|_| ()));
        self.with_order(|list| list.sort(RowFn::of::<I>(key_of)))
    }

    /// As [`Rule::sort_query`], for a closure whose parameters [name its inputs](InputFn).
    pub fn sort_fn<I: Input, K: Ord + Clone + 'static>(self, key_of: impl InputFn<I, K>) -> Self {
        self.sort_query::<I, K>(move |input| key_of.call_with_input(input))
    }

    /// Shows only these positions of the sorted entities, or of the entities by id if there is no key.
    pub fn window(self, positions: Range<usize>) -> Self {
        self.window_query::<()>(move |()| positions.clone())
    }

    /// As [`Rule::window`], for positions that come from resources or counts. While the input is
    /// missing nothing is shown. Scrolling costs the rows that enter and leave.
    pub fn window_query<I: Input>(self, positions: impl Fn(I::Value<'_>) -> Range<usize> + 'static) -> Self {
        if self.criteria.filter.is_none() {
            return self.filter_query::<I>(move |input| positions(input).contains(&0)).with_order(|list| list);
        }
        self.with_order(|list| list.with_window(reading::<I, _>(positions), &dependencies_of::<I>()))
    }

    /// Keeps the nodes of the entity that has the focus while it is outside the window, with their bindings live.
    pub fn keep_focused(mut self) -> Self {
        self.criteria.keeps_focused = true;
        self
    }

    /// Puts the nodes in a named [container](Template::container), and not under the host's root.
    pub fn inside(mut self, container: &'static str) -> Self {
        self.criteria.container = Some(container);
        self
    }

    /// Mirrors the relation `R`: each entity's node goes in its parent's [slot](Template::slot), in
    /// sibling order, and keeps its identity when it moves. If the parent has no node with such a
    /// slot, it goes where it would without this.
    ///
    /// Unless the template has the slot, it gets one after the children of its root.
    ///
    /// A change of parent or place costs at most one move.
    ///
    /// # Which slot an entity takes
    ///
    /// Several rules may show an entity's parent, each with a slot for the relation. The entity takes the first that it
    /// can use: those of the rules in its own rule's container, and then the others, each in the order added. If it can
    /// use none, it goes in its rule's container.
    ///
    /// - Nested rules with the same query and slot, in different containers, are *panes*. Each shows the whole tree by
    ///   itself, and takes no slot in another.
    /// - A container is *closed* while the branch that holds it does not exist. A parent that stands directly in a
    ///   closed container is passed over, so its children are shown where they can be. A child whose rule is in that
    ///   same container is hidden with it.
    /// - A slot in a closed branch hides its members until the branch opens.
    /// - If two relations together put a node inside itself, through slots or portals, that is reported as
    ///   [`Problem::RelationCycle`](crate::Problem::RelationCycle). The cycle is hidden until one of them changes.
    pub fn nested<R: Relation>(self) -> Self {
        self.nested_in::<R>("")
    }

    /// As [`Rule::nested`], into a [named slot](Template::named_slot).
    pub fn nested_in<R: Relation>(mut self, name: &'static str) -> Self {
        self.criteria.nesting = Some(Nesting::new::<R>(name));
        self
    }

    /// What to do when the host loses one of an entity's nodes. By default, [`Lost::Remount`].
    ///
    /// When a subtree is lost, every entity with a node in it follows its rule's policy, portals and nested entities
    /// included.
    pub fn on_lost(mut self, policy: Lost) -> Self {
        self.loss_policy.on_lost = policy;
        self
    }

    /// How many times in a row to remount an entity whose new nodes are lost within 8 pushes. After
    /// that the view reports it, and leaves it unmounted. By default, 3.
    pub fn remount_limit(mut self, limit: u32) -> Self {
        self.loss_policy.remount_limit = limit;
        self
    }

    /// Lets nodes outlive their entity's match, to fade out. Their bindings stand still, but for those
    /// that read [`Exiting`](crate::Exiting). An entity that matches again, and was not despawned,
    /// keeps its nodes.
    ///
    /// - Only properties can read `Exiting`. A branch, a list or a kind cannot, since an exit keeps the nodes that it
    ///   began with.
    /// - Handlers still run. Their changes to a despawned entity are dropped.
    /// - An exiting node keeps its place by its last sort key, or by its entity's place in the relation. A despawned
    ///   entity has no such place, so nested siblings that come or move there go after its node.
    /// - A fading page keeps its contents: a nested entity that stops matching in the same push stays in its slot until
    ///   the page goes, even if its own rule has no exit. Such entities count as exiting, and keep the order that they
    ///   had. One that still matches moves out at once.
    /// - An exit ends early if one of its nodes can no longer be shown, as when it stands in a slot whose branch
    ///   closes.
    /// - A reference to a node is cleared when that node is destroyed.
    /// - A push spends nothing on the exits that are merely under way.
    pub fn exit(mut self, exit: Exit) -> Self {
        self.criteria.exit = exit;
        self.criteria.new_ranks = Some(new_ranks);
        self
    }

    /// Lets an id that a restore has issued again keep its nodes, as rollback wants: the replay
    /// spawns the same entities. Otherwise such an id is a stranger, and gets new ones.
    pub fn keep_reissued_ids(mut self) -> Self {
        self.criteria.keeps_reissued_ids = true;
        self
    }

    fn with_order(mut self, edit: impl FnOnce(List) -> List) -> Self {
        self.criteria.update_order = Some(update_order);
        self.criteria.order = Some(edit(self.criteria.order.take().unwrap_or_else(List::of_chosen)));
        self
    }

    fn of(name: &str, filter: Option<Filter>, template: Template<H>) -> Self {
        let mut criteria = Criteria { filter, ..Criteria::default() };
        filter.into_iter().for_each(|filter| criteria.dependencies.add_filter(filter));
        let loss_policy = LossPolicy { on_lost: Lost::default(), remount_limit: 3 };
        Self { name: name.into(), template, criteria, loss_policy }
    }
}

impl<H: Host> Clone for Rule<H> {
    fn clone(&self) -> Self {
        let (name, template) = (self.name.clone(), self.template.clone());
        Self { name, template, criteria: self.criteria.clone(), loss_policy: self.loss_policy.clone() }
    }
}

impl<H: Host> fmt::Debug for Rule<H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Rule").field("name", &self.name).field("template", &self.template).finish_non_exhaustive()
    }
}
