//! Handlers that the view calls of itself: when a node comes or goes, and when an anchor moves a list.
//!
//! A push cannot write to the world, so it queues each call for the next pull.

use std::any::Any;
use std::rc::Rc;
use std::sync::Arc;

use mirrorset_ecs::rewind::Timeline;
use mirrorset_ecs::{Entity, World};

use super::{Context, Pull};
use crate::collections::{PerRow, Row, Scratch};
use crate::host::{Host, NodeId};
use crate::plan::{Part, PlanId};
use crate::tree::{Flag, InstanceId, Position, Tree};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Moment {
    Mount,
    Unmount,
    Shift,
}

/// Takes the new start of a window that has shifted.
type Callback = dyn Fn(&mut Context<'_>, usize);

#[derive(Clone)]
pub(crate) struct Hook {
    pub(crate) moment: Moment,
    run: Rc<Callback>,
    /// Reached through a hook, so that a program without any leaves this code out.
    queue_calls: fn(&mut Hooks, &World, &mut Tree),
}

impl Hook {
    pub(crate) fn new(moment: Moment, run: Rc<Callback>) -> Self {
        Self { moment, run, queue_calls: Hooks::queue_calls }
    }
}

/// What a hook can still know once its node has gone.
pub(super) struct Remains {
    pub(super) entity: Option<Entity>,
    /// Nearest first.
    pub(super) states: Vec<Rc<dyn Any>>,
    /// Its rule and its kind, for a fault to name.
    pub(super) names: [Arc<str>; 2],
}

struct Call {
    hook: Hook,
    start: usize,
    node: NodeId,
    remains: Remains,
    /// The timeline in which the entity's id was issued. `None` if the entity is known to have been despawned.
    timeline: Option<Timeline>,
}

/// One part that has hooks.
struct HookedPart {
    plan: PlanId,
    part: Part,
    hooks: Vec<Hook>,
    /// The node that each row had at the last push.
    nodes: PerRow<Option<NodeId>>,
}

#[derive(Default)]
pub(crate) struct Hooks {
    parts: Vec<HookedPart>,
    calls: Vec<Call>,
}

impl Hooks {
    pub(crate) fn add(&mut self, plan: PlanId, part: Part, hooks: &[Hook]) {
        if !hooks.is_empty() {
            self.parts.push(HookedPart { plan, part, hooks: hooks.to_vec(), nodes: PerRow::default() });
        }
    }

    #[inline]
    pub(crate) fn has_calls(&self) -> bool {
        !self.calls.is_empty()
    }

    /// Queues this push's calls. It comes once nodes have been created, while the tree still lists those that have gone.
    #[inline]
    pub(crate) fn observe(&mut self, world: &World, tree: &mut Tree) {
        if let Some(part) = self.parts.first() {
            (part.hooks[0].queue_calls)(self, world, tree);
        }
    }

    /// All that go are heard of before any that come, so a hook can give back what the next one takes.
    fn queue_calls(&mut self, world: &World, tree: &mut Tree) {
        for moment in [Moment::Unmount, Moment::Mount] {
            self.parts.iter_mut().for_each(|part| part.queue_changes(world, tree, moment, &mut self.calls));
        }
        for &(at, start) in &tree.work.shifted {
            let part = self.parts.iter().find(|it| (it.plan, it.part) == (at.instance.plan, at.part));
            part.zip(tree.node(at)).inspect(|&(part, node)| {
                part.queue((world, &*tree), (at, node), (Moment::Shift, start), &mut self.calls);
            });
        }
        tree.work.shifted.release();
        self.parts.retain(|part| !tree.abandoned.contains(&part.plan));
    }
}

impl HookedPart {
    fn queue_changes(&mut self, world: &World, tree: &Tree, moment: Moment, calls: &mut Vec<Call>) {
        let (table, plan) = (&tree[self.plan], self.plan);
        let replaced = tree.work.replaced.iter().filter(|at| at.instance.plan == plan).map(|at| at.instance.row);
        let rows: Vec<Row> = table.cleared.iter().chain(replaced).chain(table.fresh.iter()).collect();
        for at in rows.into_iter().map(|row| InstanceId { plan, row }.at(self.part)) {
            let (known, now) = (self.nodes.at(at.instance.row), tree.node(at));
            let node = match moment {
                _ if *known == now => None,
                Moment::Unmount => known.take(),
                _ => now.inspect(|&node| *known = Some(node)),
            };
            node.into_iter().for_each(|node| self.queue((world, tree), (at, node), (moment, 0), calls));
        }
    }

    fn queue(
        &self,
        (world, tree): (&World, &Tree),
        (at, node): (Position, NodeId),
        (moment, start): (Moment, usize),
        calls: &mut Vec<Call>,
    ) {
        for hook in self.hooks.iter().filter(|hook| hook.moment == moment) {
            let states = tree.states_around(at).map(|(_, state)| tree.state_value(state).clone()).collect();
            let plan = tree.plan(at.instance);
            let names = [plan.rule_name.clone(), plan.part(at.part).description.clone()];
            let record = &tree[at.instance];
            let remains = Remains { entity: record.entity, states, names };
            let timeline = record.entity.filter(|_| !record.is(Flag::Orphaned)).map(|it| world.timeline_of(it));
            calls.push(Call { hook: hook.clone(), start, node, remains, timeline });
        }
    }
}

impl<H: Host> Pull<'_, H> {
    pub(super) fn run_hooks(&mut self) {
        for Call { hook, start, node, mut remains, timeline } in std::mem::take(&mut self.inbox.hooks.calls) {
            if remains.entity.is_some_and(|it| self.world.contains(it) && timeline != Some(self.world.timeline_of(it)))
            {
                remains.entity = Some(Entity::DANGLING);
            }
            let at = self.tree.locate(node);
            let remains = at.is_none().then_some(remains);
            let at = at.unwrap_or(InstanceId::HOST.root());
            self.contain(|pull| {
                pull.run_with(at, at.instance, remains.as_ref(), &|context| (hook.run)(context, start));
            });
        }
    }
}
