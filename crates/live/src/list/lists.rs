//! One description at work: a list for each of its owners, over one set of readers.

use std::mem::take;
use std::ops::Range;

use mirrorset_ecs::{Entity, World};

use super::arrangement::Arrangement;
use super::candidates::Candidates;
use super::display::{Display, Edits};
use super::row_fn::{OwnerScope, Pass};
use super::update::Update;
use super::{List, RowId, Rows};
use crate::collections::{PerRow, Row, RowSet};
use crate::graph::{Dependencies, DependentId, Domain, Filter, Graph, Place, Scope, ViewState};

/// An arrangement this small is not worth building again to save memory.
const COMPACTED_FROM: usize = 1024;

/// Whose list is updated.
#[doc(hidden)]
#[derive(Clone, Copy)]
#[expect(missing_debug_implementations, reason = "not part of the API")]
pub struct ListOwner<'a> {
    /// Names the list, and is the owner's row for `watcher`.
    pub row: Row,
    /// Follows [`List::owner_dependencies`].
    pub watcher: DependentId,
    /// Whether what the list reads of its owner may have changed.
    pub has_changed: bool,
    pub entity: Option<Entity>,
    pub view: &'a dyn ViewState,
    pub place: Option<Place>,
}

struct State {
    arrangement: Arrangement,
    display: Display,
    /// The entities that have come or gone since the last update, each with whether it came.
    membership: Vec<(Entity, bool)>,
    /// Rows whose entities have been despawned. Their ids may belong to others by the time that the list is shown.
    strangers: Vec<Entity>,
    /// What the owner asks for, and what it gets. They differ only in a list that is anchored.
    asked: Range<usize>,
    window: Range<usize>,
}

/// Lists are named by their owners' rows. An update that panics leaves its list to be built again.
#[doc(hidden)]
#[expect(missing_debug_implementations, reason = "not part of the API")]
pub struct Lists {
    list: List,
    /// For each of the list's steps.
    watchers: Vec<DependentId>,
    query: Option<(Filter, DependentId)>,
    candidates: Box<dyn Candidates>,
    states: PerRow<Option<Box<State>>>,
    /// The lists that have been told of every change. Any other is built anew at its next update.
    current: RowSet,
    /// The lists that have changes to take in.
    pub due: RowSet,
    /// Working memory.
    matches: RowSet,
}

impl Lists {
    pub fn new(list: List, world: &mut World, graph: &mut Graph) -> Self {
        let watchers = list.steps.iter().map(|step| graph.add(world, step, Domain::Entities)).collect();
        let query = list.query.map(|filter| {
            let mut matching = Dependencies::default();
            matching.add_filter(filter);
            (filter, graph.add(world, &matching, Domain::Entities))
        });
        let (candidates, (states, current, due, matches)) = ((list.candidates)(), Default::default());
        Self { list, watchers, query, candidates, states, current, due, matches }
    }

    pub fn watchers(&self) -> impl Iterator<Item = DependentId> {
        self.watchers.iter().copied().chain(self.query.map(|(_, watcher)| watcher))
    }

    /// Hands what the graph has observed to the lists that it concerns. It runs none of the user's closures.
    pub fn distribute(&mut self, world: &World, graph: &mut Graph) {
        if let Some((filter, watcher)) = self.query.filter(|&(_, watcher)| graph[watcher].is_due()) {
            let (watcher, mut matches) = (&mut graph[watcher], take(&mut self.matches));
            if watcher.all_due {
                (filter.find_all)(world, &mut watcher.due);
            }
            (filter.find_among)(world, &watcher.due, &mut matches);
            for row in watcher.due.iter() {
                self.set_candidate(row, matches.contains(row).then(|| world.entity_at(row.0)).flatten());
            }
            watcher.finish();
            matches.clear();
            self.matches = matches;
        }
        let Self { watchers, candidates, states, current, due, .. } = self;
        for (index, watcher) in watchers.iter().enumerate() {
            let watcher = &mut graph[*watcher];
            if watcher.all_due {
                due.insert_all(current);
                current.iter().for_each(|list| state(states, list).arrangement.dues[index].all = true);
            }
            for row in watcher.due.iter() {
                candidates.for_each_list(row, current, &mut |list, entity| {
                    due.insert(list);
                    state(states, list).arrangement.dues[index].entities.push(entity);
                });
            }
            watcher.finish();
        }
    }

    /// Sets the entity that every list has in a row of the world, for a description without a query of its own.
    pub fn set_candidate(&mut self, row: Row, entity: Option<Entity>) {
        let former = self.candidates.replace(row, entity);
        if former != entity {
            for list in self.current.iter() {
                let changes = [former.zip(Some(false)), entity.zip(Some(true))];
                state(&mut self.states, list).membership.extend(changes.into_iter().flatten());
                self.due.insert(list);
            }
        }
    }

    /// The entity of a shown row was despawned. If its id is issued again, the row is made anew.
    pub fn note_stranger(&mut self, list: Row, entity: Entity) {
        state(&mut self.states, list).strangers.push(entity);
        self.due.insert(list);
    }

    /// Brings one list up to date, or starts it. With `is_anchored`, its window follows the rows that it shows, and this
    /// returns its new start if that has moved it.
    pub fn update(
        &mut self,
        world: &World,
        graph: &mut Graph,
        owner: ListOwner<'_>,
        is_anchored: bool,
    ) -> Option<usize> {
        let Self { list, watchers, candidates, states, current, due, .. } = self;
        let state = states.at(owner.row).get_or_insert_with(|| Box::new(State::new(list)));
        let is_new = !current.contains(owner.row) || state.is_mostly_unused();
        current.remove(owner.row);
        due.insert(owner.row);
        if is_new {
            let mut grouping = state.arrangement.grouping.take();
            grouping.iter_mut().for_each(|grouping| grouping.restart());
            let grouping = grouping.or_else(|| list.grouping.as_ref().map(|(start, _)| start()));
            (state.arrangement, state.membership) = (Arrangement::new(list, grouping), candidates.restart(owner.row));
        }
        let mut asked = state.asked.clone();
        if is_new || owner.has_changed {
            let (watcher, reached) = graph.open(owner.watcher);
            let scope = Scope { place: owner.place, ..Scope::new(owner.view, reached) };
            let mut scope = OwnerScope { world, scope, entity: owner.entity };
            candidates.read_owner(owner.row, &mut scope, &mut state.membership);
            state.arrangement.read_owner(&mut scope);
            asked = list.window.as_ref().map_or(0..usize::MAX, |window| scope.read(window).unwrap_or(0..0));
            watcher.note_reached(owner.row, scope.scope.reached);
        }
        Update::run(&mut state.arrangement, list, Pass { world, graph, watchers }, &take(&mut state.membership));
        let shifted = state.move_window(asked, is_anchored);
        current.insert(owner.row);
        due.remove(owner.row);
        shifted
    }

    /// What has changed in the rows that a list shows, since this was last called. It comes just after an update.
    /// `pinned` is a row of the top level that stays if it leaves the window.
    pub fn show(&mut self, list: Row, pinned: Option<RowId>) -> Edits {
        let State { arrangement, display, strangers, window, .. } = state(&mut self.states, list);
        let strangers = take(strangers).into_iter().map(RowId::from);
        let known: Vec<_> = strangers.clone().filter_map(|row| arrangement.node(row)).collect();
        known.into_iter().for_each(|node| arrangement.touch(node, true));
        let touched = arrangement.touched.replace(Vec::new());
        let mut edits = display.update_top(arrangement, window.clone(), touched.as_deref(), pinned);
        edits.removed.extend(strangers);
        edits.changed_headers = take(&mut arrangement.changed_headers);
        if let Some(update_nested) = self.list.nesting {
            update_nested(display, arrangement, touched.as_deref(), &mut edits);
        }
        edits
    }

    /// For a reader that never calls [`Lists::show`].
    pub(super) fn forget_edits(&mut self, list: Row) {
        let arrangement = &mut state(&mut self.states, list).arrangement;
        (arrangement.touched, arrangement.changed_headers) = Default::default();
    }

    /// Stops telling a list of changes. Its next update builds it again, and it shows the difference.
    pub fn suspend(&mut self, list: Row) {
        self.current.remove(list);
        self.due.remove(list);
        self.candidates.close(list);
    }

    pub fn close(&mut self, list: Row) {
        self.suspend(list);
        self.states.reset(list);
    }

    /// A list as of its last update, unless it is suspended or that update panicked.
    pub fn rows(&self, list: Row) -> Option<Rows<'_>> {
        let state = self.get(list).filter(|_| self.current.contains(list))?;
        Some(Rows { list: &self.list, arrangement: &state.arrangement, window: state.window.clone() })
    }

    /// Whether a row is shown at the top level.
    pub fn shows(&self, list: Row, row: RowId) -> bool {
        self.get(list).is_some_and(|state| state.display.top.contains(row) || state.display.held() == Some(row))
    }

    /// The row that is shown after one at the top level.
    pub fn shown_after(&self, list: Row, row: RowId) -> Option<RowId> {
        self.get(list)?.display.after(row)
    }

    /// The row that is shown outside the window, because it is pinned.
    pub fn held(&self, list: Row) -> Option<RowId> {
        self.get(list)?.display.held()
    }

    fn get(&self, list: Row) -> Option<&State> {
        self.states.get(list)?.as_deref()
    }
}

fn state(states: &mut PerRow<Option<Box<State>>>, list: Row) -> &mut State {
    states.at(list).as_mut().expect("it has been started")
}

impl State {
    fn new(list: &List) -> Self {
        let (membership, strangers, asked, window) = Default::default();
        Self {
            arrangement: Arrangement::new(list, None),
            display: Display::new(),
            membership,
            strangers,
            asked,
            window,
        }
    }

    /// Whether so few entities will be left that building it again is quicker, and frees memory.
    fn is_mostly_unused(&self) -> bool {
        let (capacity, len) = (self.arrangement.entries.len(), self.arrangement.nodes.len());
        let joined = self.membership.iter().filter(|&&(_, is_member)| is_member).count();
        capacity >= COMPACTED_FROM && (len + 2 * joined).saturating_sub(self.membership.len()) < capacity / 8
    }

    /// An anchor holds until the owner asks for another place. At the very top there is none, so new rows show there.
    fn move_window(&mut self, asked: Range<usize>, is_anchored: bool) -> Option<usize> {
        let stays =
            is_anchored && self.window.start > 0 && [self.asked.start, self.window.start].contains(&asked.start);
        let start =
            if stays { self.display.top.anchored_start(&self.arrangement, self.window.start) } else { asked.start };
        let shifted = (stays && start != self.window.start).then_some(start);
        (self.window, self.asked) = (start..start.saturating_add(asked.len()), asked);
        shifted
    }
}
