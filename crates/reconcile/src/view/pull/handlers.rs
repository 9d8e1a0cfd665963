//! Takes an event to its handlers, and runs them.

use mirrorset_ecs::{Entity, WorldError};

use super::{Engine, Pull};
use crate::context::{Context, Requests};
use crate::host::{AnyData, Host, NodeId};
use crate::outcome::Problem;
use crate::stage::{Origin, Presence, ROOT, RowId};

impl<H: Host> Pull<'_, H> {
    pub(super) fn dispatch(&mut self, node: NodeId, key: &dyn AnyData, payload: &dyn AnyData) {
        self.events += 1;
        let Some(mut spot) = self.engine.stage.nodes.spot_of(node).filter(|_| self.events <= self.event_limit) else {
            return;
        };
        let target = self.engine.stage.wanted.origin(spot).row();
        if !self.is_current(target) && self.engine.stage.row(target).presence != Presence::Exiting {
            return;
        }
        while self.handle(self.engine.stage.wanted.origin(spot), target, key, payload) {
            match self.engine.stage.wanted.parent(spot) {
                Some(ROOT) | None => break,
                Some(parent) => spot = parent,
            }
        }
    }

    /// Runs one node's handlers of an event, and says whether it goes on to the node above.
    fn handle(&mut self, origin: Origin, target: RowId, key: &dyn AnyData, payload: &dyn AnyData) -> bool {
        let (mut handled, mut bubbles) = (false, false);
        let exiting = self.engine.stage.row(origin.row()).presence == Presence::Exiting;
        for position in 0..self.engine.logic(origin).handlers.len() {
            let handler = self.engine.logic(origin).handlers[position].clone();
            if handler.key.equals(key) && (exiting || self.is_current(origin.row())) {
                self.log.note_writer(self.engine.stage.subject_at(origin), "the handler of", key);
                bubbles |= self.run(origin, target, |context| (handler.run)(context, payload)).bubble;
                handled = true;
            }
        }
        bubbles || !handled
    }

    pub(super) fn run(&mut self, origin: Origin, target: RowId, handler: impl FnOnce(&mut Context<'_>)) -> Requests {
        let Engine { stage, commands, departed, members, .. } = &mut *self.engine;
        let (row, departed, is_outdated) = (origin.row(), departed.as_ref(), self.is_outdated);
        let requests = Requests::default();
        let mut context = Context { world: self.world, commands, stage, departed, row, target, is_outdated, requests };
        let is_bereft = context.is_bereft();
        handler(&mut context);
        let requests = context.requests;
        self.log.activity.handlers += 1;
        let rejected = commands.apply(self.world).err().into_iter().flat_map(|error| error.rejected);
        for rejected in rejected {
            let has_no_entity = stage.row(row).entity == Entity::DANGLING;
            let problem = match rejected.cause {
                // A node in its exit still hears events, and its handlers need not know that its entity is gone.
                WorldError::NoSuchEntity(Entity::DANGLING) if is_bereft => continue,
                WorldError::NoSuchEntity(Entity::DANGLING) if has_no_entity => {
                    Problem::NoEntity(rejected.command.into())
                }
                _ => Problem::Command(rejected),
            };
            self.log.faults.push(stage.subject_at(origin).fault(problem));
        }
        let root = stage.root_row(row);
        if requests.release && stage.row(root).presence == Presence::Exiting {
            members[stage.blocks[root.block].rule].drop_row(root.row);
        }
        if requests.discard_drafts {
            self.engine.discard_drafts(origin);
        }
        requests
    }
}
