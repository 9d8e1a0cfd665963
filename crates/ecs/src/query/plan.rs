use std::borrow::Cow;
use std::ptr;

use super::Term;
use crate::entity::Entity;
use crate::rows::RowFinder;
use crate::storage::Column;
use crate::store::Store;

/// One term's way to its rows.
#[derive(Clone, Copy)]
#[expect(missing_debug_implementations, reason = "public only to a sealed trait")]
pub struct Cursor<'w> {
    /// `None` if the world has never held the type.
    pub(super) column: Option<&'w Column>,
    pub(super) finder: RowFinder<'w>,
    /// Whether the column starts with the plan's candidates, so that a position is a row.
    pub(super) aligned: bool,
}

impl<'w> Cursor<'w> {
    #[inline]
    pub(super) fn new(column: Option<&'w Column>) -> Self {
        Self { column, finder: column.map(|column| column.rows.finder()).unwrap_or_default(), aligned: false }
    }

    #[inline(always)]
    pub(super) fn row<const DENSE: bool>(&self, entity: Entity, position: usize) -> Option<usize> {
        if DENSE || self.aligned { Some(position) } else { self.finder.find(entity) }
    }

    /// Whether these candidates own the column's rows from `start` on, in the same order. Even with no
    /// group that is so wherever the components have come and gone together.
    #[inline]
    pub(super) fn is_in_step(&self, start: usize, candidates: &[Entity]) -> bool {
        // With no early exit the comparison vectorises, so the first pair stands in for one.
        let is_same = |owners: &[Entity]| {
            let differences = owners.iter().zip(candidates).map(|(a, b)| a.to_bits() ^ b.to_bits());
            owners.first() == candidates.first() && differences.fold(0, |any, bits| any | bits) == 0
        };
        let owners = self.column.map_or(&[][..], |column| column.rows.owners());
        self.aligned || owners.get(start..start + candidates.len()).is_some_and(is_same)
    }
}

/// The same state, if no required column is searched by hash. A loop over it then has no call for
/// that, which would cost it its registers even if never made.
#[inline]
pub(super) fn without_hashing<Q: Term>(mut state: Q::State<'_>) -> Option<Q::State<'_>> {
    let mut is_flat = true;
    Q::visit_required(&mut state, &mut |cursor| {
        is_flat &= cursor.aligned || cursor.finder.is_flat();
        cursor.finder = cursor.finder.flat_only();
    });
    is_flat.then_some(state)
}

/// The shortest list of entities that holds all of a query's matches.
pub(super) struct Plan<'w> {
    /// `None` if the query requires no column, and so must try every entity.
    pub(super) candidates: Option<&'w [Entity]>,
    /// Whether every required column is aligned with the candidates.
    pub(super) dense: bool,
}

impl<'w> Plan<'w> {
    /// Chooses the candidates, and aligns the cursors that can be.
    #[inline]
    pub(super) fn new<Q: Term>(store: &'w Store, state: &mut Q::State<'w>) -> Self {
        let unaligned = *state;
        let mut best: Option<(&[Entity], Option<&Column>, Option<usize>)> = None;
        Q::visit_required(state, &mut |cursor| {
            let owners = cursor.column.map_or(&[][..], |column| column.rows.owners());
            let group = cursor.column.and_then(|column| column.group);
            let group = group.filter(|&group| requires_all::<Q>(store, unaligned, group));
            let owners = group.map_or(owners, |group| &owners[..store.groups.get(group).len]);
            if best.is_none_or(|(shortest, ..)| owners.len() < shortest.len()) {
                best = Some((owners, cursor.column, group));
            }
        });
        let Some((candidates, driver, group)) = best else { return Self { candidates: None, dense: true } };
        let mut dense = true;
        Q::visit_required(state, &mut |cursor| {
            let shares_rows = |(column, driver): (&Column, &Column)| {
                ptr::eq(column, driver) || group.is_some() && column.group == group
            };
            cursor.aligned = cursor.column.zip(driver).is_some_and(shares_rows);
            dense &= cursor.aligned;
        });
        Self { candidates: Some(candidates), dense }
    }

    /// The candidates, which are every entity if the query requires no column.
    #[inline]
    pub(super) fn candidates_in(&self, store: &Store) -> Cow<'w, [Entity]> {
        self.candidates.map_or_else(|| store.records.iter().collect(), Cow::Borrowed)
    }
}

fn requires_all<'w, Q: Term>(store: &'w Store, mut state: Q::State<'w>, group: usize) -> bool {
    store.groups.get(group).members.iter().all(|&member| {
        let member = &store.table.columns[member];
        let mut required = false;
        Q::visit_required(&mut state, &mut |cursor| {
            required |= cursor.column.is_some_and(|column| ptr::eq(column, member));
        });
        required
    })
}
