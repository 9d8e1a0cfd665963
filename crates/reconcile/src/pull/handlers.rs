//! Takes an event to its handlers, and runs them.

use mirrorset_ecs::{Entity, WorldError};

use super::context::{Edit, Requests};
use super::hooks::Remains;
use super::{Context, Pull};
use crate::host::{AnyData, Host, NodeId};
use crate::outcome::{Fault, Problem};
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
        self.run_with(at, target, None, handler)
    }

    /// With `remains`, the handler's node has gone, and `at` is the host's root.
    pub(super) fn run_with(
        &mut self,
        at: Position,
        target: InstanceId,
        remains: Option<&Remains>,
        handler: &dyn Fn(&mut Context<'_>),
    ) -> Requests {
        let mut context = Context {
            world: self.world,
            commands: &mut self.inbox.commands,
            tree: self.tree,
            lists: &self.selection.shapes,
            departed: &self.inbox.departed,
            at,
            target,
            remains,
            is_outdated: self.is_outdated,
            requests: Requests::default(),
            edits: Vec::new(),
        };
        let (has_outlived_entity, entity) = (context.has_outlived_entity(), context.entity());
        handler(&mut context);
        let Context { requests, edits, .. } = context;
        self.log.activity.handlers += 1;

        let rejected = self.inbox.commands.apply(self.world).err().into_iter().flat_map(|error| error.rejected);
        let has_entity = remains.map_or(self.tree[at.instance].entity, |remains| remains.entity).is_some();
        let problems = rejected.filter_map(|rejected| match rejected.cause {
            // A node in its exit still hears events, and its handlers need not know that its entity is gone.
            WorldError::NoSuchEntity(gone) if has_outlived_entity && [entity, Entity::DANGLING].contains(&gone) => None,
            WorldError::NoSuchEntity(Entity::DANGLING) if !has_entity => {
                Some(Problem::NoEntity(rejected.command.into()))
            }
            _ => Some(Problem::Command(rejected)),
        });
        problems.for_each(|problem| self.report(at, remains, problem));
        for edit in edits {
            self.apply_edit(edit).err().into_iter().for_each(|problem| self.report(at, remains, problem));
        }
        if requests.release && self.tree[at.instance].life == Life::Exiting {
            let released = self.tree.rule_instance(at.instance);
            self.tree.work.dropped.insert(released);
        }
        if requests.discard_drafts && remains.is_none() {
            self.bindings.discard_drafts(self.graph, at);
        }
        requests
    }

    fn apply_edit(&mut self, edit: Edit) -> Result<(), Problem> {
        match edit {
            Edit::World(edit) => edit(self.world).map_err(|error| Problem::Edit(error.into())),
            Edit::State(state, edit) => {
                self.graph.observe_state(state);
                edit(self.tree.state_mut(state));
                Ok(())
            }
            Edit::Refused(problem) => Err(problem),
        }
    }

    fn report(&mut self, at: Position, remains: Option<&Remains>, problem: Problem) {
        self.log.faults.push(match remains {
            Some(Remains { entity, names: [rule, node], .. }) => {
                Fault { rule: Some(rule.clone()), entity: *entity, node: Some(node.clone()), problem }
            }
            None => self.tree.fault(at, problem),
        });
    }
}
