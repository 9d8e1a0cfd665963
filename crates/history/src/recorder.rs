//! Turns the changes to a world into the way back from them. Checkpoints and undo both start here.

use mirrorset_ecs::rewind::Report;
use mirrorset_ecs::{Entity, Registry, World, WorldError, WorldId};

use crate::error::HistoryError;
use crate::kind::{Reversal, Watcher, Writes};
use crate::schema::{Audit, Schema};

/// The former values and places of all that changed in some stretch of time.
pub(crate) struct Former(Vec<Box<dyn Reversal>>);

impl Former {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn reports(&self) -> Vec<Report> {
        self.0.iter().map(|reversal| reversal.report()).collect()
    }

    /// The entities whose values or links changed.
    pub(crate) fn holders(&self, world: &World) -> impl Iterator<Item = Entity> {
        self.0.iter().flat_map(|reversal| reversal.holders(world))
    }

    pub(crate) fn put_back(self, world: &mut World) {
        self.0.into_iter().for_each(|reversal| reversal.apply(world));
    }
}

pub(crate) struct Recorder {
    world: WorldId,
    pub(crate) schema: Schema,
    /// `None` if types that the schema lacks count as left out.
    pub(crate) audit: Option<Audit>,
    watchers: Vec<Box<dyn Watcher>>,
}

impl Recorder {
    pub(crate) fn new(world: &mut World, registry: &Registry) -> Self {
        let schema = Schema::new(registry);
        let mut recorder = Self { world: world.id(), schema, audit: Some(Audit::default()), watchers: Vec::new() };
        recorder.restart(world);
        recorder
    }

    /// Starts afresh from the world as it is. Costs its size.
    pub(crate) fn restart(&mut self, world: &mut World) {
        self.watchers = self.schema.kinds().map(|kind| kind.watch(world)).collect();
        self.skip(world);
    }

    /// Checks that the world is the recorder's own, and holds nothing that it would miss.
    pub(crate) fn check(&mut self, world: &World) -> Result<(), HistoryError> {
        if world.id() != self.world {
            return Err(WorldError::WrongWorld.into());
        }
        self.audit.as_mut().map_or(Ok(()), |audit| audit.check(world, &self.schema))
    }

    pub(crate) fn take(&mut self, world: &World, writes: Writes) -> Former {
        Former(self.watchers.iter_mut().filter_map(|watcher| watcher.take(world, writes)).collect())
    }

    pub(crate) fn skip(&mut self, world: &World) {
        self.watchers.iter_mut().for_each(|watcher| watcher.skip(world));
    }
}
