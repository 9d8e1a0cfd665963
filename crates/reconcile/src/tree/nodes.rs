//! An instance's nodes: being created, placed, replaced and retired.

use super::{Flag, InstanceId, Life, Nodes, Order, Placement, Position, Tree};
use crate::collections::OrderedSet;
use crate::host::NodeId;
use crate::plan::{Part, PlanId};

/// One part of an instance whose nodes are [listed](Nodes::Listed).
#[derive(Clone, Copy, Default)]
pub(super) struct PartState {
    pub(super) node: Option<NodeId>,
    /// Its children are yet to be appended.
    is_unassembled: bool,
    // The root has these two in its record and its links.
    placement: Placement,
    host_parent: Option<NodeId>,
}

/// Nodes that are no longer wanted: some of an instance's parts, whose ids follow each other.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Retired {
    pub(crate) top: Position,
    pub(crate) node: NodeId,
    /// One, or all the instance's. None if it is an adopted node that the host has back, so that only its id is left.
    pub(crate) count: u32,
    /// The node that the host has the top one under.
    pub(crate) host_parent: Option<NodeId>,
}

impl Tree {
    #[inline]
    pub(crate) fn node(&self, at: Position) -> Option<NodeId> {
        self[at.instance.plan].node(at.instance.row, at.part)
    }

    #[inline]
    pub(crate) fn placement(&self, at: Position) -> Placement {
        let record = &self[at.instance];
        match record.nodes {
            _ if at.part == Part::ROOT => record.placement,
            Nodes::Listed => self.listed(at).placement,
            Nodes::Computed if !record.is(Flag::Unassembled) => Placement::Placed,
            _ => Placement::Pending,
        }
    }

    /// The node that the view last placed this one under.
    #[inline]
    pub(crate) fn host_parent(&self, at: Position) -> Option<NodeId> {
        let (table, record) = (&self[at.instance.plan], &self[at.instance]);
        match table.plan.part(at.part).parent {
            None if table.plan.is_unlinked => (record.placement == Placement::Placed).then_some(NodeId::HOST),
            None => table.links.get(at.instance.row)?.host_parent,
            Some(_) if record.nodes == Nodes::Listed => self.listed(at).host_parent,
            Some((parent, _)) => self.node(at.instance.at(parent)).filter(|_| !record.is(Flag::Unassembled)),
        }
    }

    #[inline]
    pub(crate) fn is_displaced(&self, at: Position) -> bool {
        !self.displaced.is_empty() && self.node(at).is_some_and(|node| self.displaced.contains(&node))
    }

    #[inline]
    pub(crate) fn is_adopted(&self, at: Position) -> bool {
        at.part == Part::ROOT && self.plan(at.instance).adopts
    }

    #[inline]
    pub(crate) fn is_misplaced(&self, at: Position) -> bool {
        !self.work.misplaced.is_empty() && self.node(at).is_some_and(|node| self.work.misplaced.contains(&node))
    }

    /// The positions of the nodes that wait to be placed.
    pub(crate) fn pending_positions(&self) -> impl Iterator<Item = Position> {
        let queued = self.work.queue.iter().flat_map(|&it| self.plan(it).all_parts().map(move |part| it.at(part)));
        queued.filter(|&at| self.node(at).is_some() && self.placement(at) == Placement::Pending)
    }

    #[inline]
    pub(crate) fn enqueue(&mut self, instance: InstanceId) {
        if !self[instance].set(Flag::Queued, true) {
            self.work.queue.push(instance);
        }
    }

    /// Gives an instance without nodes new computed ids, and returns its root's.
    #[inline]
    pub(crate) fn issue_ids(&mut self, instance: InstanceId) -> NodeId {
        let record = &mut self[instance];
        debug_assert!(record.nodes == Nodes::None && !record.is(Flag::Retiring));
        record.generation = record.generation.checked_add(1).expect("an instance is shown fewer than 2^31 times");
        self[instance.plan].lookup().computed_root(instance.row)
    }

    /// The host has created the first `count` nodes of an instance, under its computed ids.
    #[inline]
    pub(crate) fn note_created(&mut self, instance: InstanceId, count: u32) {
        let table = &mut self[instance.plan];
        let is_whole = count == table.plan.width();
        let record = &mut table.records[instance.row.index()];
        record.nodes = Nodes::Computed;
        record.set(Flag::Unassembled, true);
        table.with_nodes.insert(instance.row);
        table.fresh.insert(instance.row);
        self.node_count += count as usize;
        self.note_retargeted(instance, (0..count).map(Part));
        if !is_whole {
            self.list_nodes(instance)[count as usize..].fill(PartState::default());
        }
    }

    /// The host has created every node of a plan's arrivals, under their computed ids. Their records say so already.
    pub(crate) fn note_arrivals_created(&mut self, plan: PlanId) {
        let table = &mut self.tables[plan.index()];
        table.with_nodes.insert_all(&table.arrivals);
        self.node_count += table.arrivals.len() * table.plan.parts.len();
        if let Some(retargeted) = &mut self.work.retargeted {
            for part in table.plan.all_parts().filter(|&part| table.plan.is_named(part)) {
                retargeted.extend(table.arrivals.iter().map(|row| InstanceId { plan, row }.at(part)));
            }
        }
    }

    /// The host has put together each of a plan's arrivals, and placed it, as their records say. That ends their arrival.
    pub(crate) fn note_arrivals_placed(&mut self, plan: PlanId) {
        if cfg!(debug_assertions) {
            self[plan].arrivals.iter().for_each(|row| self.assert_invariants(InstanceId { plan, row }));
        }
        self[plan].arrivals.clear();
    }

    /// Has `create` make one node under a spare id.
    pub(crate) fn create_spare(&mut self, at: Position, create: impl FnOnce(&Self, NodeId) -> bool) {
        let node = self.ids.take_spare(at);
        if !create(self, node) {
            return self.ids.release_all([node]);
        }
        *self.listed_mut(at) = PartState { node: Some(node), is_unassembled: true, ..PartState::default() };
        self[at.instance].set(Flag::Unassembled, true);
        self[at.instance.plan].with_nodes.insert(at.instance.row);
        self[at.instance.plan].fresh.insert(at.instance.row);
        self.node_count += 1;
        self.note_retargeted(at.instance, [at.part].into_iter());
    }

    /// For a listed instance: whether a node is new, which it then no longer is.
    pub(crate) fn take_unassembled(&mut self, at: Position) -> bool {
        std::mem::take(&mut self.listed_mut(at).is_unassembled)
    }

    /// The host has put a pending node under `parent`. `is_ordered` is false for a host without order.
    #[inline]
    pub(crate) fn note_placed(&mut self, at: Position, parent: NodeId, is_ordered: bool) {
        if !self.work.misplaced.is_empty() {
            self.node(at).inspect(|node| _ = self.work.misplaced.swap_remove(node));
        }
        if at.part != Part::ROOT {
            let state = self.listed_mut(at);
            (state.placement, state.host_parent) = (Placement::Placed, Some(parent));
            return;
        }
        self[at.instance].placement = Placement::Placed;
        if !self.plan(at.instance).is_unlinked {
            self[at.instance.plan].links.at(at.instance.row).host_parent = Some(parent);
            self.list_as_placed(at.instance, is_ordered);
        }
    }

    /// Has a node placed again, if there is one. That takes it back from wherever the host has moved it.
    #[inline]
    pub(crate) fn unplace(&mut self, at: Position) {
        let Some(node) = self.node(at).filter(|_| !self.is_adopted(at)) else { return };
        if at.part == Part::ROOT {
            self[at.instance].placement = Placement::Pending;
            self.unlist(Order::Actual, at.instance);
        } else {
            self.listed_mut(at).placement = Placement::Pending;
        }
        if !self.displaced.is_empty() && self.displaced.swap_remove(&node) {
            self.work.misplaced.insert(node);
        }
        self.enqueue(at.instance);
    }

    /// The same for a node that is not where the view last placed it.
    pub(crate) fn note_misplaced(&mut self, at: Position) {
        self.work.misplaced.extend(self.node(at));
        self.unplace(at);
    }

    /// Takes back the displaced nodes above these, which the host could not place. It may have moved one below them,
    /// and would then refuse for good.
    pub(crate) fn reclaim_ancestors(&mut self, refused: &[Position]) {
        let mut passed = OrderedSet::default();
        for mut at in refused.iter().copied() {
            while !self.displaced.is_empty()
                && let Some(above) = self.parent(at).filter(|&above| passed.insert(above))
            {
                if self.is_displaced(above) {
                    self.unplace(above);
                }
                at = above;
            }
        }
    }

    /// The host has refused to append one of a new instance's parts.
    #[cold]
    pub(crate) fn note_unattached(&mut self, at: Position) {
        let state = self.listed_mut(at);
        (state.placement, state.host_parent) = (Placement::Pending, None);
    }

    /// Has one node made anew. Its children move across.
    pub(crate) fn replace_node(&mut self, at: Position) {
        if self.node(at).is_some() {
            self.retire_node(at);
            self.children(at).collect::<Vec<_>>().into_iter().for_each(|child| self.unplace(child));
        }
        self.enqueue(at.instance);
    }

    /// Has all an instance's nodes made anew, with those of its branches, items and portals.
    pub(crate) fn replace_owned_nodes(&mut self, top: InstanceId) {
        let (mut family, mut done) = (vec![top], 0);
        while let Some(&owner) = family.get(done) {
            family.extend(self.owned(owner));
            done += 1;
        }
        for instance in family.into_iter().rev() {
            for at in self.plan(instance).all_parts().rev().map(|part| instance.at(part)) {
                if self.node(at).is_some() {
                    self.replace_node(at);
                }
            }
        }
    }

    /// A position whose kind comes from data has another kind now, or none.
    pub(crate) fn note_kind(&mut self, at: Position, has_kind: bool) {
        let (Position { instance, part }, rows) = (at, &mut self[at.instance.plan].with_kind[at.part.index()]);
        let had_kind = rows.contains(instance.row);
        if has_kind {
            rows.insert(instance.row);
            self.replace_node(at);
        } else {
            rows.remove(instance.row);
            self.plan(instance).subtree(part).rev().for_each(|part| self.replace_node(instance.at(part)));
        }
        if had_kind != has_kind {
            let mut unchecked = std::mem::take(&mut self.work.unchecked);
            unchecked.extend(self.dependents(instance));
            self.work.unchecked = unchecked;
        }
    }

    /// Takes all an instance's nodes away, to be destroyed at the end of the push.
    #[inline]
    pub(crate) fn retire_instance(&mut self, instance: InstanceId) {
        let (table, row) = (&mut self.tables[instance.plan.index()], instance.row);
        match table.record(row).nodes {
            Nodes::None => return,
            Nodes::Listed => return self.retire_listed(instance),
            Nodes::Computed => {}
        }
        let (node, count) = (table.lookup().computed_root(row), table.plan.width());
        table.cleared.insert(row);
        table.note_no_nodes(row);
        self.retire(instance.root(), node, count);
    }

    #[inline(never)]
    fn retire_listed(&mut self, instance: InstanceId) {
        self.plan(instance).all_parts().rev().for_each(|part| self.retire_node(instance.at(part)));
        self[instance.plan].listed.reset(instance.row);
        self[instance.plan].note_no_nodes(instance.row);
    }

    /// The host has destroyed all these entries' nodes.
    #[inline]
    pub(crate) fn release_ids(&mut self, retired: &[Retired]) {
        self.ids.release_all(retired.iter().filter(|nodes| nodes.count <= 1).map(|nodes| nodes.node));
    }

    fn retire_node(&mut self, at: Position) {
        let Some(node) = self.node(at) else { return };
        self.retire(at, node, 1);
        *self.listed_mut(at) = PartState::default();
        self.work.replaced.push(at);
    }

    #[inline]
    fn retire(&mut self, top: Position, node: NodeId, count: u32) {
        let (instance, host_parent) = (top.instance, self.host_parent(top));
        let table = &mut self.tables[instance.plan.index()];
        let record = &mut table.records[instance.row.index()];
        record.set(Flag::Retiring, true);
        let (is_exiting, retired) = (record.life == Life::Exiting, Retired { top, node, count, host_parent });
        if top.part == Part::ROOT {
            record.placement = Placement::Pending;
            if let Some(links) = table.links.get_mut(instance.row) {
                links.host_parent = None;
                self.unlist(Order::Actual, instance);
            }
        }
        self.work.retired.push(retired);
        if is_exiting || self.may_mention_nodes() {
            self.drop_mentions(retired);
        }
    }

    #[inline]
    pub(super) fn may_mention_nodes(&self) -> bool {
        !self.displaced.is_empty() || self.work.retargeted.is_some()
    }

    /// What else must hear that nodes are going: an exit, the list of displaced nodes, and references.
    #[inline(never)]
    pub(super) fn drop_mentions(&mut self, Retired { top, node, count, .. }: Retired) {
        if self[top.instance].life == Life::Exiting {
            self.work.dropped.insert(self.rule_instance(top.instance));
        }
        if !self.displaced.is_empty() {
            (0..count).for_each(|part| _ = self.displaced.swap_remove(&node.offset(part)));
        }
        self.note_retargeted(top.instance, (top.part.0..top.part.0 + count).map(Part));
    }

    #[inline]
    pub(super) fn note_retargeted(&mut self, instance: InstanceId, parts: impl Iterator<Item = Part>) {
        if let Some(retargeted) = &mut self.work.retargeted {
            let plan = &self.tables[instance.plan.index()].plan;
            retargeted.extend(parts.filter(|&part| plan.is_named(part)).map(|part| instance.at(part)));
        }
    }

    fn listed(&self, at: Position) -> &PartState {
        &self[at.instance.plan].listed.get(at.instance.row).expect("its nodes are listed")[at.part.index()]
    }

    fn listed_mut(&mut self, at: Position) -> &mut PartState {
        &mut self.list_nodes(at.instance)[at.part.index()]
    }

    /// Writes out the state of each of an instance's parts, so that one can differ from the rest.
    fn list_nodes(&mut self, instance: InstanceId) -> &mut [PartState] {
        if self[instance].nodes != Nodes::Listed {
            let is_unassembled = self[instance].is(Flag::Unassembled);
            let state = |at| PartState {
                node: self.node(at),
                is_unassembled,
                placement: self.placement(at),
                host_parent: self.host_parent(at),
            };
            let parts = self.plan(instance).all_parts().map(|part| state(instance.at(part))).collect();
            *self[instance.plan].listed.at(instance.row) = parts;
            self[instance].nodes = Nodes::Listed;
        }
        self[instance.plan].listed.at(instance.row)
    }
}
