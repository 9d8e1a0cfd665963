use super::library::{Library, Placement, SideTable};

/// A vector of placements and a list of what changed, with ids that nothing checks.
#[derive(Default)]
pub struct Floor {
    placements: Vec<Placement>,
    vacant: Vec<u32>,
    changed: Vec<u32>,
    removed: Vec<u32>,
    table: SideTable,
}

impl Library for Floor {
    type Id = u32;

    fn new() -> Self {
        Self::default()
    }

    fn spawn(&mut self, placement: Placement) -> u32 {
        let id = self.vacant.pop().unwrap_or_else(|| {
            self.placements.push(placement);
            self.placements.len() as u32 - 1
        });
        self.placements[id as usize] = placement;
        self.changed.push(id);
        id
    }

    fn despawn(&mut self, ids: &[u32]) {
        self.removed.extend(ids);
    }

    fn nudge(&mut self, ids: &[u32]) {
        ids.iter().for_each(|&id| self.placements[id as usize].nudge());
        self.changed.extend(ids);
    }

    fn mirror(&mut self) {
        self.changed.drain(..).for_each(|id| self.table.set(id as usize, self.placements[id as usize]));
        self.removed.iter().for_each(|&id| self.table.remove(id as usize));
        self.vacant.append(&mut self.removed);
    }

    fn nodes(&self) -> impl Iterator<Item = &Placement> {
        self.table.nodes.values()
    }
}
