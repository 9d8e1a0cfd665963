use super::{Owners, Severed, Subscription, Tracker, Unread};
use crate::entity::{Entity, Records};

/// Tracks spawns and despawns while anyone reads them. An entity's slot serves as its row, so there
/// is no column to keep.
#[derive(Default)]
pub(crate) struct Census(Option<Box<Tracker<()>>>);

impl Census {
    #[inline]
    pub(crate) fn note_spawned(&mut self, entity: Entity) {
        if let Some(tracker) = &mut self.0 {
            tracker.journal_mut().note_added(entity.index() as usize);
        }
    }

    pub(crate) fn note_all_spawned(&mut self, entities: &[Entity]) {
        if let Some(tracker) = &mut self.0 {
            let journal = tracker.journal_mut();
            entities.iter().for_each(|entity| journal.note_added(entity.index() as usize));
        }
    }

    #[inline]
    pub(crate) fn note_despawned(&mut self, entity: Entity) {
        match &mut self.0 {
            Some(tracker) if tracker.has_readers() => {
                tracker.journal_mut().log.note_vacated(entity.index() as usize, entity);
            }
            Some(_) => self.stop_tracking(),
            None => {}
        }
    }

    pub(crate) fn subscribe(&mut self, records: &Records) -> Subscription {
        let tracker = self.0.get_or_insert_with(|| Box::new(Tracker::new(records.extent())));
        tracker.subscribe()
    }

    #[inline]
    pub(crate) fn is_read_by(&self, subscription: &Subscription) -> bool {
        self.0.as_ref().is_some_and(|tracker| tracker.is_read_by(subscription))
    }

    #[inline]
    pub(crate) fn collect(&self, subscription: &mut Subscription, records: &Records, unread: &mut Unread) {
        let tracker = self.0.as_ref().expect("entities are tracked while they have a reader");
        tracker.collect(subscription, Owners::World(records), unread);
    }

    pub(crate) fn sever(&mut self, records: &Records, severed: Severed<'_>) {
        if let Some(tracker) = &mut self.0 {
            tracker.sever(Owners::World(records), severed);
        }
    }

    #[cold]
    fn stop_tracking(&mut self) {
        self.0 = None;
    }
}
