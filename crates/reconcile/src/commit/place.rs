//! Puts each pending node where it is wanted.

use std::iter::successors;

use super::MoveLog;
use crate::collections::{OrderedMap, OrderedSet, Scratch};
use crate::host::{ChildOrder, Host, NodeId};
use crate::plan::Part;
use crate::sender::{Call, Sender};
use crate::tree::{Direction, Flag, InstanceId, Nodes, Placement, Position, Tree};

#[derive(Default)]
pub(super) struct Placer {
    /// Pending nodes that have had their turn, and wait for the next push.
    pub(super) deferred: OrderedSet<Position>,
    /// Whether there is a deferred move above a position, for those that a search has passed.
    blocked: OrderedMap<Position, bool>,
    run: Vec<Position>,
    appends: Vec<Append>,
}

/// The next child that a new node is to be given.
#[derive(Clone, Copy)]
struct Append {
    at: Position,
    parent: NodeId,
    /// Whether the parent's instance was created whole.
    is_computed: bool,
}

/// One push's placing.
struct Placing<'a, H> {
    state: &'a mut Placer,
    tree: &'a mut Tree,
    moves: &'a mut MoveLog,
    sender: &'a mut Sender<H>,
    order: ChildOrder,
}

impl Placer {
    /// Each of `instances` comes after those that it stands under.
    pub(super) fn place_nodes<H: Host>(
        &mut self,
        tree: &mut Tree,
        instances: &[InstanceId],
        moves: &mut MoveLog,
        sender: &mut Sender<H>,
    ) {
        let order = sender.host.child_order();
        let mut placing = Placing { state: self, tree, moves, sender, order };
        // New subtrees are put together before they join the tree, which is cheaper for most hosts.
        for &instance in instances {
            if placing.tree[instance].set(Flag::Unassembled, false) {
                placing.assemble(instance);
            }
        }
        if order == ChildOrder::AppendOnly {
            instances.iter().for_each(|&instance| placing.for_each_pending(instance, Placing::unplace_later_siblings));
        }
        instances.iter().for_each(|&instance| placing.for_each_pending(instance, Placing::place_with_neighbours));
        if !self.deferred.is_empty() {
            tree.reclaim_ancestors(&Vec::from_iter(self.deferred.iter().copied()));
        }
        self.deferred.release();
        self.blocked.release();
    }
}

impl<H: Host> Placing<'_, H> {
    /// Appends their children to an instance's new nodes, and so on down through those that are new too.
    #[inline]
    fn assemble(&mut self, instance: InstanceId) {
        if self.tree[instance].nodes == Nodes::Listed {
            for at in self.tree.plan(instance).all_parts().map(|part| instance.at(part)) {
                if self.tree.take_unassembled(at) {
                    self.assemble_below(at, false);
                }
            }
        } else if self.tree.has_dependents(instance) {
            self.assemble_below(instance.root(), true);
        } else {
            self.assemble_parts(instance);
        }
    }

    /// For an instance with computed nodes, and nothing else below them.
    #[inline]
    fn assemble_parts(&mut self, instance: InstanceId) {
        let plan = self.tree.plan(instance);
        if plan.width() > 1 {
            let root = self.tree.node(instance.root()).expect("it is new");
            let mut refused = Vec::new();
            for (number, part) in (1..).zip(&plan.parts[1..]) {
                let (at, parent) = (instance.at(Part(number)), part.parent.map(|(parent, _)| root.offset(parent.0)));
                let place = |host: &mut H| host.place(root.offset(number), parent, None);
                if !self.sender.send(self.tree, Call::structural("place", at), place) {
                    refused.push(at);
                }
            }
            refused.into_iter().for_each(|at| self.defer_unattached(at));
        }
    }

    /// Goes depth first.
    #[inline(never)]
    fn assemble_below(&mut self, top: Position, is_computed: bool) {
        self.descend(top, is_computed);
        while let Some(step @ Append { at, parent, is_computed }) = self.state.appends.pop() {
            self.state.appends.extend(self.tree.sibling(at, Direction::Forward).map(|at| Append { at, ..step }));
            if is_computed && at.part != Part::ROOT {
                self.append_computed(at, parent);
                self.descend(at, true);
                continue;
            }
            self.place(at, parent, None);
            if self.tree[at.instance].nodes == Nodes::Listed {
                if self.tree.take_unassembled(at) {
                    self.descend(at, false);
                }
            } else if self.tree[at.instance].set(Flag::Unassembled, false) {
                if self.tree.has_dependents(at.instance) {
                    self.descend(at, true);
                } else {
                    self.assemble_parts(at.instance);
                }
            }
        }
        self.state.appends.release();
    }

    #[inline]
    fn descend(&mut self, from: Position, is_computed: bool) {
        if let Some((at, parent)) = self.tree.first_child(from).zip(self.tree.node(from)) {
            self.state.appends.push(Append { at, parent, is_computed });
        }
    }

    /// A computed node needs no record of being placed, only of being refused.
    fn append_computed(&mut self, at: Position, parent: NodeId) {
        let node = self.tree.node(at).expect("every part has a computed node");
        if !self.sender.send(self.tree, Call::structural("place", at), |host| host.place(node, Some(parent), None)) {
            self.defer_unattached(at);
        }
    }

    #[cold]
    fn defer_unattached(&mut self, at: Position) {
        self.tree.note_unattached(at);
        self.state.deferred.insert(at);
    }

    #[inline]
    fn for_each_pending(&mut self, instance: InstanceId, visit: impl Fn(&mut Self, Position)) {
        let record = &self.tree[instance];
        if record.nodes == Nodes::Listed {
            for at in self.tree.plan(instance).all_parts().map(|part| instance.at(part)) {
                if self.is_pending(at) && !self.is_deferred(at) {
                    visit(self, at);
                }
            }
        } else if record.placement == Placement::Pending
            && record.nodes != Nodes::None
            && !self.is_deferred(instance.root())
        {
            visit(self, instance.root());
        }
    }

    /// Where a node can only go last, all that belong after it must follow.
    fn unplace_later_siblings(&mut self, mut at: Position) {
        while let Some(next) = { self.siblings(at, Direction::Forward).next() }.filter(|&next| !self.is_pending(next)) {
            self.tree.unplace(next);
            at = next;
        }
    }

    /// Places a node and its pending neighbours, in order, before the next sibling that is placed.
    #[inline]
    fn place_with_neighbours(&mut self, at: Position) {
        let Some(parent) = self.tree.parent_node(at) else {
            // Its parent could not be created, so it is stuck under the old one.
            self.state.deferred.insert(at);
            return;
        };
        if self.order != ChildOrder::Unordered {
            self.place_run(at, parent);
        } else if self.tree.host_parent(at) == Some(parent) && !self.tree.is_misplaced(at) {
            self.tree.note_placed(at, parent, false);
        } else {
            self.place_unless_blocked(at, parent, None);
        }
    }

    fn place_run(&mut self, at: Position, parent: NodeId) {
        let mut run = std::mem::take(&mut self.state.run);
        run.extend(self.siblings(at, Direction::Backward).take_while(|&earlier| self.is_pending(earlier)));
        run.reverse();
        run.push(at);
        let mut end = None;
        for later in self.siblings(at, Direction::Forward) {
            if !self.is_pending(later) {
                end = Some(later);
                break;
            }
            run.push(later);
        }
        let (before, mut is_held_up) = (end.and_then(|end| self.tree.node(end)), false);
        for &at in &run {
            if is_held_up || self.is_deferred(at) || !self.place_unless_blocked(at, parent, before) {
                self.state.deferred.insert(at);
                // Where nodes can only go last, none may overtake one that has to wait.
                is_held_up = self.order == ChildOrder::AppendOnly;
            }
        }
        run.release();
        self.state.run = run;
    }

    #[inline]
    fn place_unless_blocked(&mut self, at: Position, parent: NodeId, before: Option<NodeId>) -> bool {
        if !self.state.deferred.is_empty() && self.is_blocked(at, parent) {
            self.state.deferred.insert(at);
            return false;
        }
        self.place(at, parent, before)
    }

    /// Places a position's node, if it has one, and says whether that worked.
    #[inline]
    fn place(&mut self, at: Position, parent: NodeId, before: Option<NodeId>) -> bool {
        let Some(node) = self.tree.node(at) else { return false };
        let place = |host: &mut H| host.place(node, parent.as_parent(), before);
        if !self.sender.send(self.tree, Call::structural("place", at), place) {
            self.state.deferred.insert(at);
            return false;
        }
        if before.is_some() || self.tree.host_parent(at).is_some() || self.tree.is_misplaced(at) {
            self.moves.note(self.sender.push, node, before);
        }
        self.tree.note_placed(at, parent, self.order != ChildOrder::Unordered);
        true
    }

    /// Whether an ancestor of the new parent has failed to leave its old place. That may lie below this very node.
    #[cold]
    fn is_blocked(&mut self, at: Position, parent: NodeId) -> bool {
        let (tree, Placer { deferred, blocked, .. }) = (&*self.tree, &mut *self.state);
        let is_new = tree.host_parent(at).is_none() && tree[at.instance].nodes == Nodes::Computed;
        if tree.host_parent(at) == Some(parent) || is_new && !tree.holds_others(at.instance) {
            return false;
        }
        let known = blocked.len();
        let verdict = successors(tree.parent(at), |&below| tree.parent(below)).find_map(|above| {
            let is_stuck = deferred.contains(&above)
                && tree.host_parent(above).is_some_and(|it| Some(it) != tree.parent_node(above));
            let verdict = if is_stuck { Some(true) } else { blocked.get(&above).copied() };
            blocked.entry(above).or_default();
            verdict
        });
        let is_blocked = verdict == Some(true);
        blocked[known..].values_mut().for_each(|passed| *passed = is_blocked);
        is_blocked
    }

    /// The siblings that the host has there, or will have, nearest first.
    #[inline]
    fn siblings(&self, at: Position, direction: Direction) -> impl Iterator<Item = Position> {
        let (tree, mut last) = (&*self.tree, at);
        std::iter::from_fn(move || tree.sibling(last, direction).inspect(|&sibling| last = sibling))
            .filter(|&sibling| tree.node(sibling).is_some() && !tree.is_displaced(sibling))
    }

    #[inline]
    fn is_pending(&self, at: Position) -> bool {
        self.tree.placement(at) == Placement::Pending && self.tree.node(at).is_some()
    }

    #[inline]
    fn is_deferred(&self, at: Position) -> bool {
        !self.state.deferred.is_empty() && self.state.deferred.contains(&at)
    }
}
