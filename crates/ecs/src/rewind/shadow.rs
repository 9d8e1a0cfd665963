//! Finds the rows of a column that have changed owner, without comparing them all.
//!
//! A row changes owner in two ways: its owner leaves or rejoins, which a reader reports, or the last
//! row fills a gap. After `k` reported changes, only the last `k` rows can have filled one. In a group
//! the same holds for the aligned prefix, but rows beyond it can swap unreported, and are all compared.

use super::order::Seat;
use crate::entity::Entity;
use crate::reader::SourceReader;
use crate::storage::Source;
use crate::store::Store;
use crate::world::World;

/// The owners of one column's rows, as last seen.
#[derive(Debug)]
struct Shadow {
    column: usize,
    reader: SourceReader,
    owners: Vec<Entity>,
    group: Option<usize>,
    /// The length of the group's prefix, or else of the column.
    packed: usize,
    reported: Vec<Entity>,
}

/// Follows the row order of some columns.
#[derive(Debug)]
pub(super) struct Shadows {
    shadows: Vec<Shadow>,
    suspects: Vec<usize>,
}

impl Shadows {
    pub(super) fn new(world: &mut World, sources: impl Iterator<Item = Source>) -> Self {
        let mut shadows: Vec<Shadow> = Vec::new();
        for source in sources {
            let column = world.column_of(source);
            if shadows.iter().all(|shadow| shadow.column != column) {
                let reader = world.source_reader(source);
                shadows.push(Shadow { column, reader, owners: vec![], group: None, packed: 0, reported: vec![] });
            }
        }
        let mut this = Self { shadows, suspects: Vec::new() };
        this.catch_up(world);
        this
    }

    /// Returns the former owner of each row that has another now, or is gone.
    pub(super) fn catch_up(&mut self, world: &World) -> Vec<Seat> {
        for shadow in &mut self.shadows {
            shadow.reported.clear();
            let changes = shadow.reader.try_read(world).expect("a trail checks its world");
            changes.for_each(|(entity, _)| shadow.reported.push(entity));
        }
        let mut former = Vec::new();
        for position in 0..self.shadows.len() {
            self.find_suspects(&world.store, position);
            self.shadows[position].catch_up(&world.store, &self.suspects, &mut former);
        }
        former
    }

    /// Notes rows that were swapped on purpose, straight after a catch-up.
    pub(super) fn note_moved(&mut self, store: &Store, moved: &[(usize, usize)]) {
        for &(column, row) in moved {
            if let Some(shadow) = self.shadows.iter_mut().find(|shadow| shadow.column == column) {
                shadow.owners[row] = store.table.columns[column].rows.owners()[row];
            }
        }
    }

    fn find_suspects(&mut self, store: &Store, position: usize) {
        let shadow = &self.shadows[position];
        let column = &store.table.columns[shadow.column];
        let members =
            column.group.map_or(std::slice::from_ref(&shadow.column), |group| &store.groups.get(group).members);
        let (mut followed, mut reported) = (0, 0);
        self.suspects.clear();
        for member in self.shadows.iter().filter(|other| members.contains(&other.column)) {
            followed += 1;
            reported += member.reported.len();
            self.suspects.extend(member.reported.iter().filter_map(|&entity| column.rows.find(entity)));
        }
        let all_reported = followed == members.len() && column.group == shadow.group;
        let from = if all_reported { shadow.packed.saturating_sub(reported) } else { 0 };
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
        debug_assert!(self.owners == owners, "a row moved in a way that this module does not know of");
        self.group = column.group;
        self.packed = column.group.map_or(owners.len(), |group| store.groups.get(group).len);
    }
}
