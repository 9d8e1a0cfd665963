//! One thing that reads the world, and the rows for which it is due.

use mirrorset_ecs::{Source, Touched, World};

use super::links::LinkIndex;
use super::{Causes, Notice, Reach, Target, Topic};
use crate::collections::{Row, RowSet};
use crate::plan::PlanId;
use crate::tree::{EntityIndex, Tree};

/// What a dependent's rows stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Domain {
    /// The world's entities, as for a rule's filter.
    Entities,
    /// A plan's instances, as for a binding or a branch.
    Instances(PlanId),
    /// It has [`Row::ONLY`], for no entity.
    Single,
}

/// A binding, branch, list, kind, rule or count. Its owner calls [`Dependent::finish`] only when the work is done, so
/// a panic halfway loses nothing.
pub(crate) struct Dependent {
    pub(crate) due: RowSet,
    pub(crate) all_due: bool,
    /// It has not begun its first turn, in which it finds all entities by a query.
    pub(crate) is_new: bool,
    /// `None` for inputs that follow no link.
    pub(crate) links: Option<Box<dyn LinkIndex>>,
    pub(super) domain: Domain,
    pub(super) topic: Option<Topic>,
}

impl Dependent {
    #[inline]
    pub(crate) fn is_due(&self) -> bool {
        self.all_due || !self.due.is_empty()
    }

    #[inline]
    pub(crate) fn finish(&mut self) {
        self.due.clear();
        (self.all_due, self.is_new) = (false, false);
    }

    /// Notes what a row's input has just reached, and clears the list for the next.
    #[inline]
    pub(crate) fn note_reached(&mut self, row: Row, reached: &mut Vec<Target>) {
        note_reached(&mut self.links, row, reached);
    }

    #[inline]
    pub(super) fn mark(&mut self, tree: &Tree, changes: Touched<'_>, reach: Reach, notice: Notice) {
        let (written, due) = (notice == Notice::Writes, &mut self.due);
        match (reach, self.domain) {
            (Reach::Everyone, _) => self.all_due = true,
            (Reach::Linked, _) => changes.for_each(written, |entity| self.mark_followers(Target::Entity(entity))),
            (Reach::Own, Domain::Entities) if self.is_new => {}
            (Reach::Own, Domain::Entities) => mark_entities(due, changes, written),
            (Reach::Own, Domain::Instances(plan)) => match &tree[plan] {
                table if table.mounted.is_empty() || !table.plan.has_entity => {}
                table if table.plan.repeats => {
                    changes.for_each(written, |entity| due.extend(table.index.all(Row::of(entity))));
                }
                table => mark_instances(due, &table.index, changes, written),
            },
            (Reach::Own, Domain::Single) => {}
        }
    }

    pub(super) fn mark_followers(&mut self, target: Target) {
        if let Some(links) = &self.links {
            links.for_each_follower(target, &mut |row| self.due.insert(row));
        }
    }

    #[cold]
    pub(super) fn note_causes(
        &self,
        (world, tree): (&World, &Tree),
        changes: Touched<'_>,
        (source, reach, notice): (Source, Reach, Notice),
        causes: &mut dyn Causes,
    ) {
        let Some(topic) = self.topic else { return };
        let entity_in = |row: Row| match self.domain {
            Domain::Entities => world.entity_at(row.0),
            Domain::Instances(plan) => tree[plan].record(row).entity,
            Domain::Single => None,
        };
        changes.for_each(notice == Notice::Writes, |entity| match (reach, &self.links) {
            (Reach::Everyone, _) => causes.note(topic, None, source),
            (Reach::Linked, Some(links)) => {
                links.for_each_follower(Target::Entity(entity), &mut |row| causes.note(topic, entity_in(row), source));
            }
            _ => causes.note(topic, Some(entity), source),
        });
    }
}

#[inline(never)]
fn mark_entities(due: &mut RowSet, changes: Touched<'_>, written: bool) {
    let mut due = due.filler();
    changes.for_each(
        written,
        #[inline(always)]
        |entity| due.insert(Row::of(entity)),
    );
}

#[inline(never)]
fn mark_instances(due: &mut RowSet, index: &EntityIndex, changes: Touched<'_>, written: bool) {
    let (mut due, first) = (due.filler(), index.firsts());
    changes.for_each(
        written,
        #[inline(always)]
        |entity| {
            if let Some(row) = first(Row::of(entity)) {
                due.insert(row);
            }
        },
    );
}

/// As [`Dependent::note_reached`], for a caller that has borrowed the due rows.
#[inline(always)]
pub(crate) fn note_reached(links: &mut Option<Box<dyn LinkIndex>>, row: Row, reached: &mut Vec<Target>) {
    debug_assert!(links.is_some() || reached.is_empty(), "an input says that it follows links");
    if let Some(links) = links {
        links.set(row, reached);
        reached.clear();
    }
}
