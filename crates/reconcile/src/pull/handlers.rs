//! Takes an event to its handlers, and runs them.

use mirrorset_ecs::{Entity, WorldError};

use super::context::Requests;
use super::{Context, Pull};
use crate::host::{AnyData, Host, NodeId};
use crate::outcome::Problem;
use crate::tree::{InstanceId, Life, Position};

/// Takes the payload of an event.
type Callback = dyn Fn(&mut Context<'_>, &dyn AnyData);

pub(crate) struct Handler {
    pub(crate) key: Box<dyn AnyData>,
    pub(crate) run: Box<Callback>,
}

impl<H: Host> Pull<'_, H> {
    pub(super) fn dispatch(&mut self, node: NodeId, key: &dyn AnyData, payload: &dyn AnyData) {
        self.events += 1;
        let Some(mut at) = self.tree.locate(node).filter(|_| self.events <= self.inbox.event_limit) else { return };
        let target = at.instance;
        if !self.hears_events(target) {
            return;
        }
        while self.handle(at, target, key, payload)
            && let Some(parent) = self.tree.parent(at).filter(|parent| parent.instance != InstanceId::HOST)
        {
            at = parent;
        }
    }

    /// Runs one node's handlers of an event, and says whether it goes on to the node above.
    fn handle(&mut self, at: Position, target: InstanceId, key: &dyn AnyData, payload: &dyn AnyData) -> bool {
        let (mut is_handled, mut bubbles) = (false, false);
        for handler in self.inbox.handlers[at.instance.plan.index()][at.part.index()].clone().iter() {
            if handler.key.equals(key) && self.hears_events(at.instance) {
                self.tree.note_writer(self.log, at, "the handler of", key);
                bubbles |= self.run(at, target, &|context| (handler.run)(context, payload)).bubble;
                is_handled = true;
            }
        }
        bubbles || !is_handled
    }

    fn hears_events(&self, instance: InstanceId) -> bool {
        self.tree[instance].life == Life::Exiting || self.is_current(instance)
    }

    pub(super) fn run(&mut self, at: Position, target: InstanceId, handler: &dyn Fn(&mut Context<'_>)) -> Requests {
        let (tree, commands, instance) = (&*self.tree, &mut self.inbox.commands, at.instance);
        let (departed, is_outdated, requests) = (&self.inbox.departed, self.is_outdated, Requests::default());
        let mut context =
            Context { world: self.world, commands, tree, departed, instance, target, is_outdated, requests };
        let has_outlived_entity = context.has_outlived_entity();
        handler(&mut context);
        let requests = context.requests;
        self.log.activity.handlers += 1;

        for rejected in commands.apply(self.world).err().into_iter().flat_map(|error| error.rejected) {
            let problem = match rejected.cause {
                // A node in its exit still hears events, and its handlers need not know that its entity is gone.
                WorldError::NoSuchEntity(Entity::DANGLING) if has_outlived_entity => continue,
                WorldError::NoSuchEntity(Entity::DANGLING) if tree[instance].entity.is_none() => {
                    Problem::NoEntity(rejected.command.into())
                }
                _ => Problem::Command(rejected),
            };
            self.log.faults.push(tree.fault(at, problem));
        }
        if requests.release && tree[instance].life == Life::Exiting {
            let released = tree.rule_instance(instance);
            self.tree.work.dropped.insert(released);
        }
        if requests.discard_drafts {
            self.bindings.discard_drafts(self.graph, at);
        }
        requests
    }
}
