use super::library::{Edit, Library, Placement, digest_placements};
use super::store::SideTable;

/// A vector of placements and a list of what changed, with ids that nothing checks.
#[derive(Default)]
pub struct Floor {
    placements: Vec<Placement>,
    vacant: Vec<u32>,
    changed: Vec<u32>,
    removed: Vec<u32>,
    table: SideTable<Placement>,
}

impl Library for Floor {
    type Id = u32;

    fn new() -> Self {
        Self::default()
    }

    fn spawn(&mut self, rows: &[usize], ids: &mut Vec<u32>) {
        for placement in rows.iter().map(|&row| Placement::at(row)) {
            let id = self.vacant.pop().unwrap_or_else(|| {
                self.placements.push(placement);
                self.placements.len() as u32 - 1
            });
            self.placements[id as usize] = placement;
            self.changed.push(id);
            ids.push(id);
        }
    }

    fn despawn(&mut self, ids: &[u32]) {
        self.removed.extend(ids);
    }

    fn edit(&mut self, ids: &[u32]) {
        ids.iter().for_each(|&id| self.placements[id as usize].edit());
        self.changed.extend(ids);
    }

    fn mirror(&mut self) {
        self.changed.drain(..).for_each(|id| self.table.set(id as usize, self.placements[id as usize]));
        self.removed.iter().for_each(|&id| self.table.remove(id as usize));
        self.vacant.append(&mut self.removed);
    }

    fn digest(&mut self) -> u64 {
        digest_placements(self.table.nodes.values())
    }
}
