use std::any::Any;
use std::sync::Arc;

use mirrorset_ecs::Entity;

const NO_ROW: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct RowId {
    pub(crate) block: usize,
    pub(crate) row: u32,
}

/// A group of spots that lives on while the place that shows it comes and goes.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Outlet {
    /// A named container: this spot.
    Container(u32),
    /// A slot for related entities: this part of the rule's own row.
    Slot(u32),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum PartRole {
    Node,
    /// Holds the rows of a branch or keyed list.
    Anchor,
    /// Holds the rows of related entities.
    Slot,
    Outlet(Outlet),
}

pub(crate) struct Part {
    pub(crate) role: PartRole,
    /// The part above it in the same row.
    pub(crate) parent: Option<u32>,
    /// The group spot that it goes in, if it is a portal.
    pub(crate) portal: Option<u32>,
    pub(crate) label: Option<&'static str>,
    /// What faults call it.
    pub(crate) description: Arc<str>,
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
    /// The row that it is a branch or item of.
    pub(crate) owner: u32,
    previous: u32,
    next: u32,
    pub(crate) presence: Presence,
    /// Whether it is in [`Block::stale`].
    pub(crate) stale: bool,
    /// Its entity was despawned, so a living entity with the same id is a stranger.
    pub(crate) orphaned: bool,
}

/// One compiled template, and every mount of it.
pub(crate) struct Block {
    pub(crate) role: BlockRole,
    pub(crate) rule: usize,
    pub(crate) rule_name: Arc<str>,
    /// Each after its parent. The first is the root node.
    pub(crate) parts: Vec<Part>,
    pub(crate) rows: Vec<Row>,
    /// Rows for which every binding is due.
    pub(crate) stale: Vec<u32>,
    /// Rows unmounted in this push. They are not reused before it ends, so lists of rows stay valid.
    pub(crate) vacated: Vec<u32>,
    free: Vec<u32>,
    /// The start of a chain of rows, for each entity slot.
    heads: Vec<u32>,
    items: Vec<Option<Box<dyn Any>>>,
}

/// Wraps the dangling id, which stands for no entity, round to the start.
#[inline]
fn head_of(entity: Entity) -> usize {
    entity.index().wrapping_add(1) as usize
}

impl Block {
    pub(crate) fn new(role: BlockRole, rule: usize, rule_name: Arc<str>) -> Self {
        let (stale, vacated, free, heads) = Default::default();
        Self {
            role,
            rule,
            rule_name,
            parts: Vec::new(),
            rows: Vec::new(),
            stale,
            vacated,
            free,
            heads,
            items: Vec::new(),
        }
    }

    /// An entity's mounted rows, newest first.
    #[inline]
    pub(crate) fn rows_of(&self, entity: Entity) -> impl Iterator<Item = u32> {
        let mut next = self.heads.get(head_of(entity)).copied().unwrap_or(NO_ROW);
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
    pub(crate) fn live_row(&self, entity: Entity) -> Option<u32> {
        self.rows_of(entity).find(|&row| self.rows[row as usize].presence == Presence::Live)
    }

    pub(crate) fn mounted_rows(&self) -> impl Iterator<Item = u32> {
        (0..).zip(&self.rows).filter(|(_, row)| row.presence != Presence::Vacant).map(|(index, _)| index)
    }

    #[inline]
    pub(crate) fn mark_stale(&mut self, row: u32) {
        if !std::mem::replace(&mut self.rows[row as usize].stale, true) {
            self.stale.push(row);
        }
    }

    pub(crate) fn item(&self, row: u32) -> Option<&dyn Any> {
        self.items.get(row as usize)?.as_deref()
    }

    pub(crate) fn set_item(&mut self, row: u32, item: Box<dyn Any>) {
        if self.items.len() <= row as usize {
            self.items.resize_with(row as usize + 1, || None);
        }
        self.items[row as usize] = Some(item);
    }

    /// Gives an entity a row. `add_spots` makes the spots of a new one, and returns the first.
    #[inline]
    pub(super) fn occupy(&mut self, entity: Entity, owner: u32, add_spots: impl FnOnce(&[Part], u32) -> u32) -> u32 {
        let head = head_of(entity);
        if head >= self.heads.len() {
            self.heads.resize(head + 1, NO_ROW);
        }
        let index = self.free.pop().unwrap_or(self.rows.len() as u32);
        let next = std::mem::replace(&mut self.heads[head], index);
        if let Some(following) = self.rows.get_mut(next as usize) {
            following.previous = index;
        }
        let presence = Presence::Live;
        let row = |first_spot| Row {
            entity,
            first_spot,
            owner,
            previous: NO_ROW,
            next,
            presence,
            stale: true,
            orphaned: false,
        };
        match self.rows.get_mut(index as usize) {
            Some(reused) => *reused = row(reused.first_spot),
            None => self.rows.push(row(add_spots(&self.parts, index))),
        }
        self.stale.push(index);
        index
    }

    pub(super) fn vacate(&mut self, index: u32) {
        let row = &mut self.rows[index as usize];
        row.presence = Presence::Vacant;
        let (entity, previous, next) = (row.entity, row.previous, row.next);
        match self.rows.get_mut(previous as usize) {
            Some(preceding) => preceding.next = next,
            None => self.heads[head_of(entity)] = next,
        }
        if let Some(following) = self.rows.get_mut(next as usize) {
            following.previous = previous;
        }
        self.vacated.push(index);
    }

    pub(crate) fn finish_push(&mut self) {
        self.stale.drain(..).for_each(|row| self.rows[row as usize].stale = false);
        while let Some(row) = self.vacated.pop() {
            self.free.push(row);
            drop(self.items.get_mut(row as usize).and_then(Option::take));
        }
    }
}
