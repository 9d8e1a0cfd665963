//! One thing that reads the world, and the rows for which it is due.

use mirrorset_ecs::{Entity, Touched};

use super::links::LinkIndex;
use super::{Notice, Reach, Target};
use crate::collections::{BATCH, Row, RowSet};

/// The entities whose value in one source, or whose derived value, has changed.
#[derive(Clone, Copy)]
pub enum Changes<'a> {
    World(Touched<'a>),
    Derived(&'a [Entity]),
}

impl Changes<'_> {
    pub fn for_each(self, notice: Notice, mut visit: impl FnMut(Entity)) {
        self.for_each_slice(notice, &mut |entities| entities.iter().for_each(|&entity| visit(entity)));
    }

    /// Makes due the row that each entity has, if any.
    #[inline]
    pub fn mark(self, notice: Notice, due: &mut RowSet, row_of: impl Fn(Entity) -> Option<Row>) {
        self.for_each_slice(notice, &mut |entities| {
            entities.chunks(BATCH).for_each(|batch| mark_batch(batch, due, &row_of));
        });
    }

    #[inline]
    fn for_each_slice(self, notice: Notice, visit: &mut dyn FnMut(&[Entity])) {
        match self {
            Self::World(touched) => {
                visit(touched.removed());
                touched.for_each_slice(notice == Notice::Writes, visit);
            }
            Self::Derived(entities) => visit(entities),
        }
    }
}

/// All the lookups come first, so that none waits for the marking of the one before.
#[inline(never)]
fn mark_batch(entities: &[Entity], due: &mut RowSet, row_of: &impl Fn(Entity) -> Option<Row>) {
    let (mut rows, mut found) = ([Row::ONLY; BATCH], 0);
    for &entity in entities {
        match row_of(entity) {
            Some(row) => rows[found % BATCH] = row,
            None => continue,
        }
        found += 1;
    }
    due.insert_slice(&rows[..found]);
}

/// What a dependent's rows stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Domain {
    /// The world's entities, as for a rule's filter.
    Entities,
    /// The instances in one of a view's tables, as for a binding or a branch.
    Instances(u32),
    /// It has [`Row::ONLY`], for no entity.
    Single,
}

/// `None` for inputs that follow no link.
pub type Links = Option<Box<dyn LinkIndex>>;

/// A derived value, a step of a list, or a view's binding, shape or rule. Its owner calls [`Dependent::finish`] only when the work is done, so
/// a panic halfway loses nothing.
pub struct Dependent {
    pub due: RowSet,
    pub all_due: bool,
    /// It has not begun its first turn, in which it finds all entities by a query.
    pub is_new: bool,
    pub links: Links,
    pub domain: Domain,
}

impl Dependent {
    #[inline]
    pub fn is_due(&self) -> bool {
        self.all_due || !self.due.is_empty()
    }

    #[inline]
    pub fn finish(&mut self) {
        self.due.clear();
        (self.all_due, self.is_new) = (false, false);
    }

    /// Notes what a row's input has just reached, and clears the list for the next.
    #[inline]
    pub fn note_reached(&mut self, row: Row, reached: &mut Vec<Target>) {
        note_reached(&mut self.links, row, reached);
    }

    /// Leaves a table's instances to the view, and says whether there are any to mark.
    #[inline]
    pub(super) fn mark(&mut self, changes: Changes<'_>, reach: Reach, notice: Notice) -> Option<u32> {
        match (reach, self.domain) {
            (Reach::Everyone, _) => self.all_due = true,
            (Reach::Linked, _) => changes.for_each(notice, |entity| self.mark_followers(Target::Entity(entity))),
            (Reach::Own, Domain::Entities) if !self.is_new => {
                changes.mark(notice, &mut self.due, |it| Some(Row::of(it)));
            }
            (Reach::Own, Domain::Instances(table)) => return Some(table),
            (Reach::Own, _) => {}
        }
        None
    }

    pub(super) fn mark_followers(&mut self, target: Target) {
        if let Some(links) = &self.links {
            links.for_each_follower(target, &mut |row| self.due.insert(row));
        }
    }
}

/// As [`Dependent::note_reached`], for a caller that has borrowed the due rows.
#[inline(always)]
pub fn note_reached(links: &mut Links, row: Row, reached: &mut Vec<Target>) {
    debug_assert!(links.is_some() || reached.is_empty(), "an input says that it follows links");
    if let Some(links) = links {
        links.set(row, reached);
        reached.clear();
    }
}
