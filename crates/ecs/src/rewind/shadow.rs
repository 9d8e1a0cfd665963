//! Finds the rows of a column that have changed owner, without comparing them all.
//!
//! A row changes owner in two ways: its owner leaves or rejoins, which a reader reports, or the last
//! row fills a gap. After `k` reported changes, only the last `k` rows can have filled one. In a group
//! the same holds for the aligned prefix, but rows beyond it can swap unreported, and are all compared.

use super::order::Seat;
use crate::entity::Entity;
use crate::storage::Source;
use crate::store::Store;
use crate::world::World;

/// The entities whose value in one source was added, written or removed: what a reader of it reports.
pub type Report = (Source, Vec<Entity>);

/// The owners of one column's rows, as last seen.
#[derive(Debug, Default)]
struct Shadow {
    column: usize,
    owners: Vec<Entity>,
    group: Option<usize>,
    /// The length of the group's prefix, or else of the column.
    packed: usize,
    /// How many changes have been reported since, each of which may have opened a gap.
    reported: usize,
    /// Those of their entities that may have other rows now.
    movers: Vec<Entity>,
}

/// Follows the row order of some columns.
#[derive(Debug)]
pub(super) struct Shadows {
    shadows: Vec<Shadow>,
    suspects: Vec<usize>,
}

impl Shadows {
    pub(super) fn new(world: &mut World, sources: impl Iterator<Item = Source>) -> Self {
        let mut columns: Vec<_> = sources.map(|source| world.store.table.position_or_add(source)).collect();
        columns.sort_unstable();
        columns.dedup();
        let shadows = columns.into_iter().map(|column| Shadow { column, ..Shadow::default() });
        let mut this = Self { shadows: shadows.collect(), suspects: Vec::new() };
        this.catch_up(&world.store, &[]);
        this
    }

    /// Returns the former owner of each row that has another now, or is gone.
    pub(super) fn catch_up(&mut self, store: &Store, reports: &[Report]) -> Vec<Seat> {
        for (source, entities) in reports {
            if let Some(shadow) = store.table.position(*source).and_then(|column| self.of_column(column)) {
                shadow.note_changed(store, entities);
            }
        }
        let mut former = Vec::new();
        for position in 0..self.shadows.len() {
            self.find_suspects(store, position);
            self.shadows[position].catch_up(store, &self.suspects, &mut former);
        }
        for shadow in &mut self.shadows {
            shadow.reported = 0;
            shadow.movers.clear();
        }
        former
    }

    /// Notes rows that were swapped on purpose, straight after a catch-up.
    pub(super) fn note_moved(&mut self, store: &Store, moved: &[(usize, usize)]) {
        for &(column, row) in moved {
            if let Some(shadow) = self.of_column(column) {
                shadow.owners[row] = store.table.columns[column].rows.owners()[row];
            }
        }
    }

    fn of_column(&mut self, column: usize) -> Option<&mut Shadow> {
        let position = self.shadows.binary_search_by_key(&column, |shadow| shadow.column).ok()?;
        Some(&mut self.shadows[position])
    }

    fn find_suspects(&mut self, store: &Store, position: usize) {
        let shadow = &self.shadows[position];
        let column = &store.table.columns[shadow.column];
        let members =
            column.group.map_or(std::slice::from_ref(&shadow.column), |group| &store.groups.get(group).members);
        let (mut followed, mut gaps) = (0, 0);
        self.suspects.clear();
        for member in self.shadows.iter().filter(|other| members.contains(&other.column)) {
            followed += 1;
            // Filling a gap moves a row down, so if no reported entity has moved, no other has.
            gaps += if member.movers.is_empty() { 0 } else { member.reported };
            self.suspects.extend(member.movers.iter().filter_map(|&entity| column.rows.find(entity)));
        }
        let all_reported = followed == members.len() && column.group == shadow.group;
        let from = if all_reported { shadow.packed.saturating_sub(gaps) } else { 0 };
        let owners = column.rows.owners();
        for (row, former) in shadow.owners.iter().enumerate().skip(from) {
            if owners.get(row) != Some(former) {
                self.suspects.push(row);
                self.suspects.extend(column.rows.find(*former));
            }
        }
    }
}

impl Shadow {
    fn note_changed(&mut self, store: &Store, entities: &[Entity]) {
        let column = &store.table.columns[self.column];
        let kept_row = |entity| column.rows.find(entity).and_then(|row| self.owners.get(row)) == Some(&entity);
        self.movers.extend(entities.iter().filter(|&&entity| column.group.is_some() || !kept_row(entity)));
        self.reported += entities.len();
    }

    fn catch_up(&mut self, store: &Store, suspects: &[usize], former: &mut Vec<Seat>) {
        let column = &store.table.columns[self.column];
        let owners = column.rows.owners();
        let common = owners.len().min(self.owners.len());
        for &row in suspects {
            if row < common && self.owners[row] != owners[row] {
                let owner = std::mem::replace(&mut self.owners[row], owners[row]);
                former.push(Seat { column: self.column, row, owner });
            }
        }
        let gone = (common..).zip(self.owners.drain(common..));
        former.extend(gone.map(|(row, owner)| Seat { column: self.column, row, owner }));
        self.owners.extend_from_slice(&owners[common..]);
        debug_assert!(self.owners == owners, "a row moved, and no report accounts for it");
        self.group = column.group;
        self.packed = column.group.map_or(owners.len(), |group| store.groups.get(group).len);
    }
}
