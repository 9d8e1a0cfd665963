//! Brings an [`Arrangement`] up to date: membership, tests, parents, listing, order. Each step takes all its nodes at
//! once, so none does its work twice, and a batch costs no more than its parts.

use std::mem::{replace, take};

use mirrorset_ecs::{Entity, Hierarchy};

use super::arrangement::{Arrangement, Entry};
use super::forest::{Node, Side};
use super::row_fn::Pass;
use super::{List, RowId};

/// Candidates, each once.
#[derive(Default)]
struct Batch {
    nodes: Vec<Node>,
    entities: Vec<Entity>,
}

impl Batch {
    fn retain(&mut self, mut keeps: impl FnMut(usize, Node) -> bool) {
        let mut kept = 0;
        for at in 0..self.nodes.len() {
            (self.nodes[kept], self.entities[kept]) = (self.nodes[at], self.entities[at]);
            kept += usize::from(keeps(at, self.nodes[at]));
        }
        self.nodes.truncate(kept);
        self.entities.truncate(kept);
    }
}

pub(super) type Stage = fn(&mut Update<'_>);

/// The stages of an update that only some lists have. The call that asks for one sets it, so a program without that call
/// leaves its code out.
#[derive(Clone, Copy, Default)]
pub(super) struct Stages {
    pub(super) search: Option<Stage>,
    pub(super) relation: Option<Stage>,
    pub(super) groups: Option<Stage>,
    pub(super) opening: Option<Stage>,
}

/// One update. Its lists may hold a node twice, or one that no longer needs it.
pub(super) struct Update<'a> {
    rows: &'a mut Arrangement,
    list: &'a List,
    pass: Pass<'a>,
    joined: Vec<Node>,
    /// Candidates that have left, and headers without members.
    gone: Vec<Node>,
    /// Nodes that may have to be listed, or no longer.
    doubtful: Vec<Node>,
    /// Listed nodes that are not among their siblings yet.
    unplaced: Vec<Node>,
    /// Nodes whose keys may have changed.
    rekeyed: Vec<Node>,
}

impl<'a> Update<'a> {
    /// `membership` has the entities that have come or gone, each with whether it came.
    pub(super) fn run(rows: &'a mut Arrangement, list: &'a List, pass: Pass<'a>, membership: &[(Entity, bool)]) {
        let (joined, gone, doubtful, unplaced, rekeyed) = Default::default();
        let mut update = Self { rows, list, pass, joined, gone, doubtful, unplaced, rekeyed };
        update.admit(membership);
        update.run_tests();
        let Stages { search, relation, groups, opening } = list.stages;
        [search, relation, groups, opening].into_iter().flatten().for_each(|stage| stage(&mut update));
        update.list_and_unlist();
        update.read_keys();
        update.unlink_misordered();
        update.place();
        update.free_gone();
        update.rows.forest.settle();
    }

    fn admit(&mut self, membership: &[(Entity, bool)]) {
        let parent = self.rows.grouping.is_none().then_some(Node::ROOT);
        let count = membership.iter().filter(|&&(_, is_member)| is_member).count();
        self.rows.nodes.reserve(count);
        self.rows.entries.reserve(count.saturating_sub(self.rows.free.len()));
        self.rows.forest.reserve(count.saturating_sub(self.rows.free.len()));
        self.joined.reserve(count);
        for &(entity, is_member) in membership {
            let node = self.rows.node(entity.into()).unwrap_or_else(|| add_node(self.rows, entity.into(), parent));
            self.rows[node].is_candidate = is_member;
            if is_member {
                self.joined.push(node);
            } else {
                self.rows[node].is_kept = false;
                self.gone.push(node);
                self.doubtful.push(node);
            }
        }
    }

    fn run_tests(&mut self) {
        let mut batch = gather(self.rows, self.list.tests.iter().map(|test| test.index), &self.joined);
        let tested = batch.nodes.clone();
        tested.iter().for_each(|&node| self.rows[node].failed_test = None);
        for position in 0..self.rows.tests.len() {
            let results = self.rows.tests[position].evaluate(&mut self.pass, &batch.entities);
            batch.retain(|at, node| {
                self.rows[node].failed_test = (results[at] != Some(true)).then(|| position.min(255) as u8);
                results[at] == Some(true)
            });
        }
        for node in tested {
            let entry = &mut self.rows[node];
            if replace(&mut entry.is_kept, entry.failed_test.is_none()) != entry.is_kept {
                self.doubtful.push(node);
            }
        }
    }

    pub(super) fn run_search(&mut self) {
        let Some(search) = &self.rows.search else { return };
        let (index, is_active) = (search.index, search.function.is_active());
        if replace(&mut self.rows.is_searching, is_active) != is_active {
            self.rows.touched = None;
            for node in (1..self.rows.entries.len()).map(Node::from_index) {
                self.doubtful.push(node);
                self.rows.forest.set_expanded(node, self.rows.is_flattened && self.rows.is_open(node));
            }
        }
        if !is_active {
            return self.rows.dues[index].clear();
        }
        let mut batch = gather(self.rows, [index], &self.doubtful);
        if !self.rows.tests.is_empty() {
            batch.retain(|_, node| self.rows[node].is_kept);
        }
        let results = self.rows.search.as_ref().map(|search| search.evaluate(&mut self.pass, &batch.entities));
        for (node, is_match) in batch.nodes.into_iter().zip(results.into_iter().flatten()) {
            if replace(&mut self.rows[node].is_match, is_match == Some(true)) != (is_match == Some(true)) {
                self.doubtful.push(node);
            }
        }
    }

    pub(super) fn follow_relation(&mut self) {
        let Some((index, hierarchy)) = self.list.relation else { return };
        let (hierarchy, is_tree) = (hierarchy(self.pass.world), self.list.is_tree);
        let mut concerned = self.joined.clone();
        if is_tree && self.joined.len() < self.rows.nodes.len() {
            let parents = self.joined.iter().chain(&self.gone).filter_map(|&node| self.rows[node].id.entity());
            let children = parents.flat_map(|parent| hierarchy.children(parent));
            concerned.extend(children.filter_map(|child| self.rows.node(child.into())));
        }
        let batch = gather(self.rows, [index], &concerned);
        for (node, entity) in batch.nodes.into_iter().zip(batch.entities) {
            if is_tree {
                let parent = hierarchy.parent(entity).and_then(|parent| self.rows.node(parent.into()));
                self.set_parent(node, parent.filter(|&parent| self.rows[parent].is_candidate).or(Some(Node::ROOT)));
            }
            if self.sibling_order(node).is_some() {
                self.unplace(node);
            }
        }
    }

    pub(super) fn find_groups(&mut self) {
        let Some(mut grouping) = self.rows.grouping.take() else { return };
        let mut batch = gather(self.rows, grouping.indices(), &self.doubtful);
        let mut outside: Vec<_> = self.gone.iter().copied().filter(|&node| !self.rows[node].is_candidate).collect();
        batch.retain(|_, node| {
            let Entry { is_kept, is_match, .. } = self.rows[node];
            let is_inside = is_kept && (is_match || !self.rows.is_searching);
            outside.extend((!is_inside).then_some(node));
            is_inside
        });
        for node in outside {
            grouping.withdraw(node);
            self.set_parent(node, None);
        }
        let add_header = &mut |id| add_node(self.rows, id, Some(Node::ROOT));
        let headers = grouping.assign(&mut self.pass, (&batch.nodes, &batch.entities), add_header);
        batch.nodes.into_iter().zip(headers).for_each(|(node, header)| self.set_parent(node, header));
        grouping.finish(&mut self.rekeyed, &mut self.gone);
        let changed: Vec<_> = self.rekeyed.iter().map(|&header| self.rows[header].id).collect();
        self.rows.changed_headers.extend(changed);
        self.rows.grouping = Some(grouping);
    }

    pub(super) fn open_and_close(&mut self) {
        let Some(index) = self.rows.opening.as_ref().map(|opening| opening.index) else { return };
        let batch = gather(self.rows, [index], &self.joined);
        let results = self.rows.opening.as_ref().map(|opening| opening.evaluate(&mut self.pass, &batch.entities));
        for (node, is_open) in batch.nodes.into_iter().zip(results.into_iter().flatten()) {
            if replace(&mut self.rows[node].is_open, is_open == Some(true)) != (is_open == Some(true)) {
                self.rows.forest.set_expanded(node, self.rows.is_flattened && self.rows.is_open(node));
                self.rows.touch(node, false);
            }
        }
    }

    /// Listing comes first, or an ancestor that loses one match and gains another would go and come back.
    fn list_and_unlist(&mut self) {
        for is_listed in [true, false] {
            let mut done = 0;
            while let Some(&node) = self.doubtful.get(done) {
                done += 1;
                if self.rows[node].is_listed != is_listed && self.should_list(node) == is_listed {
                    self.rows[node].is_listed = is_listed;
                    self.unplace(node);
                    self.count_child(self.rows[node].parent, is_listed);
                }
            }
        }
    }

    fn should_list(&self, node: Node) -> bool {
        let Entry { id, parent, is_kept, is_match, listed_children, .. } = self.rows[node];
        let is_found = !self.rows.is_searching || is_match || listed_children > 0;
        if id.entity().is_some() { is_kept && is_found && parent.is_some() } else { listed_children > 0 }
    }

    fn read_keys(&mut self) {
        for position in 0..self.rows.keys.len() {
            let mut batch = gather(self.rows, [self.rows.keys[position].index()], &self.unplaced);
            batch.retain(|_, node| self.rows[node].is_listed);
            self.rows.keys[position].update(&mut self.pass, &batch.nodes, &batch.entities);
            self.rekeyed.extend(batch.nodes.into_iter().filter(|&node| self.rows.forest.is_linked(node)));
        }
    }

    /// A node stays if it is still between its neighbours. Those whose keys are unchanged are in order already.
    fn unlink_misordered(&mut self) {
        let rekeyed = take(&mut self.rekeyed);
        rekeyed.iter().for_each(|&node| self.rows[node].is_marked = true);
        let mut unchecked = rekeyed.clone();
        while let Some(node) = unchecked.pop() {
            let [before, after] = [Side::Before, Side::After].map(|side| self.rows.forest.sibling(node, side));
            let mut pairs = [before.zip(Some(node)), Some(node).zip(after)].into_iter().flatten();
            if pairs.any(|(first, second)| self.rows.compare(first, second).is_gt()) {
                self.unplace(node);
                unchecked.extend([before, after].into_iter().flatten().filter(|&it| self.rows[it].is_marked));
            }
        }
        rekeyed.iter().for_each(|&node| self.rows[node].is_marked = false);
    }

    fn place(&mut self) {
        let mut last = None;
        for node in take(&mut self.unplaced) {
            let Some(parent) = self.rows[node].parent.filter(|_| self.is_unplaced(node)) else { continue };
            match self.sibling_order(node) {
                Some(hierarchy) => self.place_as_related(node, parent, hierarchy),
                None => self.place_by_keys(node, parent, last),
            }
            last = Some(node);
        }
    }

    /// Rows often arrive in order, so the place just after the `last` one is tried first.
    fn place_by_keys(&mut self, node: Node, parent: Node, last: Option<Node>) {
        let rows = &mut *self.rows;
        let precedes = |rows: &Arrangement, sibling| rows.compare(node, sibling).is_lt();
        let fits_after = |&last: &Node| {
            rows[last].parent == Some(parent)
                && !precedes(rows, last)
                && rows.forest.sibling(last, Side::After).is_none_or(|next| precedes(rows, next))
        };
        let (sibling, side) = match last.filter(fits_after) {
            Some(last) => (last, Side::After),
            None => rows.forest.find_place(parent, |sibling| precedes(rows, sibling)),
        };
        rows.forest.insert(node, sibling, side);
        rows.touch(node, true);
    }

    /// Places a node, and the unplaced ones that follow it in the relation, before the first sibling that is placed.
    fn place_as_related(&mut self, node: Node, parent: Node, hierarchy: Hierarchy<'_>) {
        let (mut run, mut next) = (vec![node], None);
        let later = std::iter::successors(self.rows[node].id.entity(), |&entity| hierarchy.next_sibling(entity));
        for sibling in later.skip(1).filter_map(|entity| self.rows.node(entity.into())) {
            if self.rows.forest.is_linked(sibling) {
                next = Some((sibling, Side::Before));
                break;
            }
            run.extend(self.is_unplaced(sibling).then_some(sibling));
        }
        let mut place = next.unwrap_or_else(|| self.rows.forest.find_place(parent, |_| false));
        for node in run {
            self.rows.forest.insert(node, place.0, place.1);
            self.rows.touch(node, true);
            place = (node, Side::After);
        }
    }

    fn free_gone(&mut self) {
        for node in take(&mut self.gone) {
            let Entry { id, is_candidate, .. } = self.rows[node];
            if !is_candidate && self.rows.nodes.remove(&id).is_some() {
                debug_assert!(!self.rows.forest.is_linked(node) && self.rows[node].listed_children == 0);
                self.rows.keys.iter_mut().for_each(|key| key.forget(node));
                self.rows[node].parent = None;
                self.rows.free.push(node);
            }
        }
    }

    /// The relation that orders a node among its siblings, if one does. A tree's roots are not siblings there.
    fn sibling_order(&self, node: Node) -> Option<Hierarchy<'a>> {
        let is_tree_root = self.list.is_tree && self.rows[node].parent == Some(Node::ROOT);
        let is_unsorted = self.list.keys.is_empty() && self.list.grouping.is_none();
        self.list.relation.filter(|_| is_unsorted && !is_tree_root).map(|(_, hierarchy)| hierarchy(self.pass.world))
    }

    fn set_parent(&mut self, node: Node, parent: Option<Node>) {
        if self.rows[node].parent == parent {
            return;
        }
        if self.rows[node].is_listed {
            self.unplace(node);
            self.count_child(self.rows[node].parent, false);
            self.count_child(parent, true);
        }
        self.rows[node].parent = parent;
        self.doubtful.push(node);
    }

    fn count_child(&mut self, parent: Option<Node>, is_added: bool) {
        let Some(parent) = parent.filter(|&parent| parent != Node::ROOT) else { return };
        let count = &mut self.rows[parent].listed_children;
        *count = if is_added { *count + 1 } else { *count - 1 };
        if *count == u32::from(is_added) {
            self.doubtful.push(parent);
            self.rows.touch(parent, false);
        }
    }

    /// Takes a node from among its siblings, to be placed anew if it is listed.
    fn unplace(&mut self, node: Node) {
        if self.rows.forest.is_linked(node) {
            self.rows.forest.remove(node);
            self.rows.touch(node, true);
        }
        self.unplaced.extend(self.rows[node].is_listed.then_some(node));
    }

    fn is_unplaced(&self, node: Node) -> bool {
        self.rows[node].is_listed && !self.rows.forest.is_linked(node)
    }
}

fn add_node(rows: &mut Arrangement, id: RowId, parent: Option<Node>) -> Node {
    let node = rows.free.pop().unwrap_or(Node::from_index(rows.entries.len()));
    match rows.entries.get_mut(node.row().index()) {
        Some(entry) => *entry = Entry::new(id, parent),
        None => rows.entries.push(Entry::new(id, parent)),
    }
    rows.forest.add(node, rows.is_flattened);
    rows.nodes.insert(id, node);
    node
}

/// The candidates that are due for any of these steps, and those among `others`.
fn gather(rows: &mut Arrangement, steps: impl IntoIterator<Item = usize, IntoIter: Clone>, others: &[Node]) -> Batch {
    let (steps, mut nodes) = (steps.into_iter(), Vec::new());
    if steps.clone().any(|index| rows.dues[index].all) {
        nodes.reserve(rows.nodes.len());
        nodes.extend((1..rows.entries.len()).map(Node::from_index).filter(|&node| rows[node].is_candidate));
    } else {
        nodes.reserve(others.len() + steps.clone().map(|index| rows.dues[index].entities.len()).sum::<usize>());
        nodes.extend_from_slice(others);
        let due = steps.clone().flat_map(|index| &rows.dues[index].entities);
        nodes.extend(due.filter_map(|&entity| rows.node(entity.into())));
        nodes.retain(|&node| rows[node].is_candidate && !replace(&mut rows[node].is_marked, true));
        nodes.iter().for_each(|&node| rows[node].is_marked = false);
    }
    steps.for_each(|index| rows.dues[index].clear());
    let entities = nodes.iter().map(|&node| rows[node].id.entity().unwrap_or(Entity::DANGLING)).collect();
    Batch { nodes, entities }
}
