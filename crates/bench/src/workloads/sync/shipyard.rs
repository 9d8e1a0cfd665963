use shipyard::{EntityId, Get, IntoIter, ViewMut, World};

use super::library::{Library, Placement, SideTable};
use crate::components::Tracked;

pub struct Shipyard {
    world: World,
    table: SideTable,
}

impl Library for Shipyard {
    type Id = EntityId;

    fn new() -> Self {
        Self { world: World::new(), table: SideTable::default() }
    }

    fn spawn(&mut self, placement: Placement) -> EntityId {
        self.world.add_entity(Tracked(placement))
    }

    fn despawn(&mut self, ids: &[EntityId]) {
        ids.iter().for_each(|&id| _ = self.world.delete_entity(id));
    }

    fn nudge(&mut self, ids: &[EntityId]) {
        let mut placements = self.world.borrow::<ViewMut<Tracked<Placement>>>().unwrap();
        ids.iter().for_each(|&id| (&mut placements).get(id).unwrap().0.nudge());
    }

    fn mirror(&mut self) {
        let mut placements = self.world.borrow::<ViewMut<Tracked<Placement>>>().unwrap();
        placements.deleted().for_each(|(id, _)| self.table.remove(id.uindex()));
        let changed = placements.inserted_or_modified().iter().with_id();
        changed.for_each(|(id, placement)| self.table.set(id.uindex(), placement.0));
        placements.clear_all_deleted();
        placements.clear_all_inserted_and_modified();
    }

    fn nodes(&self) -> impl Iterator<Item = &Placement> {
        self.table.nodes.values()
    }
}
