//! Nodes that the host has lost, and what becomes of their entities.

use std::fmt;
use std::rc::Rc;

use super::{Context, Pull};
use crate::collections::{OrderedMap, OrderedSet};
use crate::host::{Host, NodeId};
use crate::outcome::Problem;
use crate::tree::{InstanceId, Placement, Position, Tree};

/// What a rule does when the host loses any of an entity's nodes.
#[derive(Clone, Default)]
#[non_exhaustive]
pub enum Lost {
    /// Mount the entity afresh at the next push.
    #[default]
    Remount,
    /// Despawn the entity.
    Despawn,
    /// Leave the entity without nodes until it stops matching, or [`View::remount`](crate::View::remount).
    StayUnmounted,
    /// Run a handler, then remount if the entity still matches. Make one with [`Lost::run`].
    #[non_exhaustive]
    Run(Rc<dyn Fn(&mut Context<'_>)>),
}

impl Lost {
    /// Runs `handler`, say to move the entity somewhere safe, then remounts it if it still matches.
    pub fn run(handler: impl Fn(&mut Context<'_>) + 'static) -> Self {
        Self::Run(Rc::new(handler))
    }
}

impl fmt::Debug for Lost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Remount => "Remount",
            Self::Despawn => "Despawn",
            Self::StayUnmounted => "StayUnmounted",
            Self::Run(_) => "Run",
        })
    }
}

#[derive(Clone)]
pub(crate) struct LossPolicy {
    pub(crate) on_lost: Lost,
    pub(crate) remount_limit: u32,
}

impl<H: Host> Pull<'_, H> {
    pub(super) fn apply_loss_policies(&mut self) {
        let lost = |wanted| self.lost.iter().filter(move |&(_, &outdated)| outdated == wanted).map(|(&node, _)| node);
        let [current, outdated] = [false, true].map(|outdated| instances_below(self.tree, &mut lost(outdated)));
        current.into_iter().for_each(|instance| self.apply_loss_policy(instance));
        // The restored entity has lost nothing, and only needs its nodes back.
        self.tree.work.dropped.extend(outdated);
    }

    fn apply_loss_policy(&mut self, instance: InstanceId) {
        if !(self.tree.work.dropped.insert(instance) && self.is_current(instance)) {
            return;
        }
        let (rule, entity, at) = (self.tree.plan(instance).rule, self.tree[instance].entity, instance.root());
        let losses = self.selection.rules[&rule].losses.note(entity, self.now);
        let LossPolicy { on_lost, remount_limit } = self.inbox.loss_policies[&rule].clone();
        match on_lost {
            Lost::Remount => {}
            Lost::Despawn => self.contain(|pull| _ = pull.run(at, instance, &|context| context.despawn())),
            Lost::StayUnmounted => return self.selection.rules[&rule].losses.leave_unmounted(entity),
            Lost::Run(handler) => self.contain(|pull| _ = pull.run(at, instance, &*handler)),
        }
        if losses > remount_limit && self.is_current(instance) {
            self.selection.rules[&rule].losses.leave_unmounted(entity);
            self.log.faults.push(self.tree.fault(at, Problem::RemountLimit(losses)));
        }
    }
}

/// The rules' instances that have a node among these, or one that the host has below them. A host may report every
/// node of a subtree, so each is passed only once.
fn instances_below(tree: &Tree, nodes: &mut dyn Iterator<Item = NodeId>) -> OrderedSet<InstanceId> {
    // These have failed to move out, so they are not where the tree wants them.
    let mut stuck = OrderedMap::<NodeId, Vec<Position>>::default();
    for at in tree.pending_positions() {
        tree.host_parent(at).into_iter().for_each(|parent| stuck.entry(parent).or_default().push(at));
    }
    let (mut lost, mut done): (OrderedSet<NodeId>, _) = (nodes.collect(), 0);
    while let Some(&node) = lost.get_index(done) {
        let children = tree.locate(node).into_iter().flat_map(|at| tree.children(at));
        let placed = children.filter(|&child| tree.placement(child) != Placement::Pending && !tree.is_displaced(child));
        let stuck = stuck.get(&node).into_iter().flatten().copied();
        lost.extend(placed.chain(stuck).filter_map(|child| tree.node(child)));
        done += 1;
    }
    lost.into_iter().filter_map(|node| Some(tree.rule_instance(tree.locate(node)?.instance))).collect()
}
