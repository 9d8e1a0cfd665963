use mirrorset_ecs::{ChangeKind, Entity};

use super::{Dependencies, Links, Reach};
use crate::courier::Topic;

/// Who is due, for one binding, rule or count. Its owner clears it when the work is done, so a
/// panic halfway loses nothing.
pub(crate) struct Watch {
    /// May repeat an entity, and hold ones that have no node.
    pub(crate) due: Vec<Entity>,
    pub(crate) all_due: bool,
    /// Its owner has not run yet. That first run takes in all there is, so changes need not be noted.
    pub(crate) asleep: bool,
    pub(crate) links: Links,
    /// Memory to lend to a scope.
    pub(crate) visited: Vec<Entity>,
    pub(super) topic: Option<Topic>,
}

impl Watch {
    pub(super) fn new(dependencies: &Dependencies, topic: Option<Topic>) -> Self {
        let links = Links::new(dependencies.link_index.map(|new| new()));
        Self { due: Vec::new(), all_due: false, asleep: false, links, visited: Vec::new(), topic }
    }

    #[inline]
    pub(crate) fn is_due(&self) -> bool {
        self.all_due || !self.due.is_empty()
    }

    #[inline]
    pub(crate) fn clear(&mut self) {
        self.due.clear();
        (self.all_due, self.asleep) = (false, false);
    }

    pub(super) fn note(&mut self, reach: Reach, changes: &Changes) {
        let both = [&changes.written, &changes.came_or_went];
        match reach {
            Reach::Presence => self.due.extend_from_slice(&changes.came_or_went),
            Reach::Own => both.into_iter().for_each(|entities| self.due.extend_from_slice(entities)),
            Reach::Linked => both.into_iter().for_each(|entities| self.note_targets(entities)),
            Reach::Global => self.all_due = true,
        }
    }

    pub(super) fn note_targets(&mut self, targets: &[Entity]) {
        self.links.collect_followers(targets, &mut self.due);
    }
}

/// One read of one source.
#[derive(Default)]
pub(super) struct Changes {
    written: Vec<Entity>,
    came_or_went: Vec<Entity>,
}

impl Changes {
    #[inline]
    pub(super) fn refill(&mut self, changes: impl Iterator<Item = (Entity, ChangeKind)>) {
        self.written.clear();
        self.came_or_went.clear();
        changes.for_each(|(entity, kind)| {
            let list = if kind == ChangeKind::Changed { &mut self.written } else { &mut self.came_or_went };
            list.push(entity);
        });
    }
}
