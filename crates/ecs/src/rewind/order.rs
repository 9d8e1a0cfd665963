//! Puts rows back in an earlier order, which is the order that queries give them in.

use crate::entity::Entity;
use crate::storage::{Column, Source, SourceKind};
use crate::store::Store;

/// Whether queries can show the order of a source's rows.
pub(super) fn is_ordered(source: &Source) -> bool {
    matches!(source.kind(), SourceKind::Component | SourceKind::Relation)
}

/// Says that an entity belongs in a row of a column.
#[derive(Clone, Copy, Debug)]
pub(super) struct Seat {
    pub(super) column: usize,
    pub(super) row: usize,
    pub(super) owner: Entity,
}

/// Moves each owner to its seat, if both exist. Later seats win. Returns the column and the row of
/// every row whose owner changed.
///
/// Groups stay valid. If the seats do not suit one, which happens when it is newer than they are or
/// has a member that was not restored, its members follow the first that was moved.
pub(super) fn arrange(store: &mut Store, seats: impl Iterator<Item = Seat>) -> Vec<(usize, usize)> {
    let mut moved = Vec::new();
    seats.for_each(|seat| take_seat(&mut store.table.columns, seat, &mut moved));
    for position in 0..moved.len() {
        let (column, row) = moved[position];
        if let Some(group) = store.table.columns[column].group
            && !is_aligned(store, group, row)
        {
            realign(store, group, column, &mut moved);
        }
    }
    moved
}

fn take_seat(columns: &mut [Column], Seat { column, row, owner }: Seat, moved: &mut Vec<(usize, usize)>) {
    let (rows, values) = columns[column].any_parts_mut();
    if rows.owners().get(row).is_some_and(|&sitting| sitting != owner)
        && let Some(from) = rows.find(owner)
    {
        rows.swap(row, from);
        values.swap(row, from);
        moved.extend([(column, row), (column, from)]);
    }
}

fn is_aligned(store: &Store, group: usize, row: usize) -> bool {
    let group = store.groups.get(group);
    let owner = |member: usize| store.table.columns[member].rows.owners()[row];
    row >= group.len || group.members.iter().all(|&member| owner(member) == owner(group.members[0]))
}

fn realign(store: &mut Store, group: usize, leader: usize, moved: &mut Vec<(usize, usize)>) {
    let (members, columns) = (&store.groups.get(group).members, &mut store.table.columns);
    let in_all = |&owner: &Entity| members.iter().all(|&member| columns[member].rows.find(owner).is_some());
    let prefix: Vec<_> = columns[leader].rows.owners().iter().copied().filter(in_all).collect();
    for (row, owner) in prefix.into_iter().enumerate() {
        members.iter().for_each(|&column| take_seat(columns, Seat { column, row, owner }, moved));
    }
}
