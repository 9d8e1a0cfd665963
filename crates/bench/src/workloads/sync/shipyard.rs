use shipyard::{EntityId, Get, IntoIter, ViewMut, World};

use super::library::{Edit, Library, Placement, digest_placements};
use super::store::SideTable;
use crate::components::Tracked;

pub struct Shipyard {
    world: World,
    table: SideTable<Placement>,
}

impl Library for Shipyard {
    type Id = EntityId;

    fn new() -> Self {
        Self { world: World::new(), table: SideTable::default() }
    }

    fn spawn(&mut self, rows: &[usize], ids: &mut Vec<EntityId>) {
        ids.extend(rows.iter().map(|&row| self.world.add_entity(Tracked(Placement::at(row)))));
    }

    fn despawn(&mut self, ids: &[EntityId]) {
        ids.iter().for_each(|&id| _ = self.world.delete_entity(id));
    }

    fn edit(&mut self, ids: &[EntityId]) {
        let mut placements = self.world.borrow::<ViewMut<Tracked<Placement>>>().unwrap();
        ids.iter().for_each(|&id| (&mut placements).get(id).unwrap().edit());
    }

    fn mirror(&mut self) {
        let mut placements = self.world.borrow::<ViewMut<Tracked<Placement>>>().unwrap();
        placements.deleted().for_each(|(id, _)| self.table.remove(id.uindex()));
        let changed = placements.inserted_or_modified().iter().with_id();
        changed.for_each(|(id, placement)| self.table.set(id.uindex(), placement.0));
        placements.clear_all_deleted();
        placements.clear_all_inserted_and_modified();
    }

    fn digest(&mut self) -> u64 {
        digest_placements(self.table.nodes.values())
    }
}
