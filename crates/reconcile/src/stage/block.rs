use std::any::Any;
use std::ops::Range;
use std::sync::Arc;

use mirrorset_ecs::Entity;
use mirrorset_ecs::forest::Forest;

use super::heads::{Heads, NO_ROW, Steady};
use super::{Part, PartRole};
use crate::per_row::PerRow;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct RowId {
    pub(crate) block: usize,
    pub(crate) row: u32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum BlockRole {
    Rule,
    /// Mounted under rows of `owner`. `repeats` if one entity can have many rows of it.
    Nested {
        owner: usize,
        repeats: bool,
    },
}

impl BlockRole {
    pub(crate) fn owner(self) -> Option<usize> {
        match self {
            Self::Rule => None,
            Self::Nested { owner, .. } => Some(owner),
        }
    }

    pub(crate) fn repeats(self) -> bool {
        matches!(self, Self::Nested { repeats: true, .. })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Presence {
    Vacant,
    Live,
    /// Its entity no longer matches. Its nodes stay as they are until the rule lets them go.
    Exiting,
}

pub(crate) struct Row {
    pub(crate) entity: Entity,
    /// A row keeps its spots, and the links among them, from one entity to the next.
    pub(crate) first_spot: u32,
    /// The chain of rows whose entities have the same slot.
    previous: u32,
    next: u32,
    pub(crate) presence: Presence,
    /// Whether it is in [`Block::stale`].
    pub(crate) stale: bool,
    /// Its entity was despawned, so a living entity with the same id is a stranger.
    pub(crate) orphaned: bool,
}

impl Row {
    #[inline]
    fn new(entity: Entity, first_spot: u32) -> Self {
        let (previous, next) = (NO_ROW, NO_ROW);
        Self { entity, first_spot, previous, next, presence: Presence::Live, stale: true, orphaned: false }
    }
}

/// One compiled template, and every mount of it.
pub(crate) struct Block {
    pub(crate) role: BlockRole,
    pub(crate) rule: usize,
    pub(crate) rule_name: Arc<str>,
    /// Each after its parent. The first is the root node.
    pub(crate) parts: Vec<Part>,
    /// The links among the parts, which each new row copies.
    pub(super) skeleton: Forest,
    pub(crate) rows: Vec<Row>,
    /// Rows for which every binding is due.
    pub(crate) stale: Vec<u32>,
    /// Rows unmounted in this push. They are not reused before it ends, so lists of rows stay valid.
    pub(crate) vacated: Vec<u32>,
    /// For each row of a nested block, the row that it is a branch or item of.
    pub(super) owners: PerRow<u32>,
    free: Vec<u32>,
    pub(super) heads: Heads,
    items: PerRow<Option<Box<dyn Any>>>,
}

impl Block {
    pub(crate) fn new(role: BlockRole, rule: usize, rule_name: Arc<str>) -> Self {
        let (parts, skeleton, rows, stale, vacated, owners, free, heads, items) = Default::default();
        Self { role, rule, rule_name, parts, skeleton, rows, stale, vacated, owners, free, heads, items }
    }

    /// Adds a part, last under an earlier one, and returns its number.
    pub(crate) fn add_part(&mut self, role: PartRole, parent: Option<u32>) -> u32 {
        let part = self.parts.len() as u32;
        self.parts.push(Part::new(role));
        if let Some(parent) = parent {
            self.skeleton.link(part, parent, None).expect("a new part has none below it");
        }
        part
    }

    /// An entity's mounted rows, newest first.
    #[inline]
    pub(crate) fn rows_of(&self, entity: Entity) -> impl Iterator<Item = u32> {
        let mut next = self.heads.first(entity);
        std::iter::from_fn(move || {
            loop {
                let row = self.rows.get(next as usize)?;
                let current = std::mem::replace(&mut next, row.next);
                if row.entity == entity {
                    return Some(current);
                }
            }
        })
    }

    #[inline]
    pub(crate) fn prefetch_head(&self, entity: Entity) {
        self.heads.prefetch(entity);
    }

    #[inline]
    pub(crate) fn steady(&self, entity: Entity) -> Option<Steady> {
        self.heads.steady(entity)
    }

    #[inline]
    pub(crate) fn live_row(&self, entity: Entity) -> Option<u32> {
        let is_live = |&row: &u32| self.rows[row as usize].presence == Presence::Live;
        self.steady(entity).map(|steady| steady.row).or_else(|| self.rows_of(entity).find(is_live))
    }

    pub(crate) fn mounted_rows(&self) -> impl Iterator<Item = u32> {
        (0..).zip(&self.rows).filter(|(_, row)| row.presence != Presence::Vacant).map(|(index, _)| index)
    }

    #[inline(always)]
    pub(crate) fn mark_stale(&mut self, index: u32) {
        let row = &mut self.rows[index as usize];
        if !std::mem::replace(&mut row.stale, true) {
            self.heads.unsteady(row.entity);
            self.stale.push(index);
        }
    }

    pub(crate) fn item(&self, row: u32) -> Option<&dyn Any> {
        self.items.get(row)?.as_deref()
    }

    pub(crate) fn set_item(&mut self, row: u32, item: Box<dyn Any>) {
        *self.items.at(row) = Some(item);
    }

    /// Gives each entity a stale row, and returns those that are new. Their spots are the next after
    /// `spots`, and the caller must make them.
    #[inline]
    pub(super) fn occupy(&mut self, entities: &[Entity], spots: u32) -> Range<u32> {
        let (reusing, others) = entities.split_at(entities.len().min(self.free.len()));
        let new = self.rows.len() as u32..(self.rows.len() + others.len()) as u32;
        let mounted = self.stale.len();
        self.stale.extend(self.free.drain(self.free.len() - reusing.len()..).rev().chain(new.clone()));
        for (&entity, &index) in reusing.iter().zip(&self.stale[mounted..]) {
            let row = &mut self.rows[index as usize];
            *row = Row::new(entity, row.first_spot);
        }
        if !others.is_empty() {
            let width = self.parts.len() as u32;
            self.rows.extend(others.iter().zip(0..).map(|(&entity, rank)| Row::new(entity, spots + rank * width)));
            self.parts
                .iter_mut()
                .filter(|part| part.is_node())
                .for_each(|part| part.nodes.resize(self.rows.len(), None));
        }
        for (&entity, &index) in entities.iter().zip(&self.stale[mounted..]) {
            let next = self.heads.replace(entity, index);
            if let Some(following) = self.rows.get_mut(next as usize) {
                following.previous = index;
                self.rows[index as usize].next = next;
            }
        }
        new
    }

    #[inline]
    pub(super) fn vacate(&mut self, index: u32) {
        let row = &mut self.rows[index as usize];
        row.presence = Presence::Vacant;
        let (entity, previous, next) = (row.entity, row.previous, row.next);
        match self.rows.get_mut(previous as usize) {
            Some(preceding) => preceding.next = next,
            None => _ = self.heads.replace(entity, next),
        }
        if let Some(following) = self.rows.get_mut(next as usize) {
            following.previous = previous;
        }
        self.vacated.push(index);
    }

    #[inline]
    pub(crate) fn finish_push(&mut self) {
        if !self.stale.is_empty() {
            self.steady_stale_rows();
        }
        if !self.vacated.is_empty() {
            self.items.reset(&self.vacated);
            self.free.extend(self.vacated.drain(..).rev());
        }
    }

    fn steady_stale_rows(&mut self) {
        for index in self.stale.drain(..) {
            let row = &mut self.rows[index as usize];
            row.stale = false;
            if row.presence == Presence::Live && (row.previous, row.next) == (NO_ROW, NO_ROW) {
                self.heads.mark_steady(row.entity, Steady { row: index, root: self.parts[0].node(index) });
            }
        }
    }
}
