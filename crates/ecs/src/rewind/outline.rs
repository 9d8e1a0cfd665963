use super::Restored;
use super::error::RewindError;
use super::order::{Seat, arrange, is_ordered};
use crate::change::Severed;
use crate::entity::{Entity, Lineage, Reserves};
use crate::panics::DeferredPanic;
use crate::storage::Source;
use crate::world::World;

/// A world at one moment, without its values and links: its entities, the ids that it will issue
/// next, and the order of its rows.
#[derive(Clone, Debug)]
pub struct Outline {
    /// In id order.
    entities: Vec<Entity>,
    free: Vec<Entity>,
    reserves: Reserves,
    lineage: Lineage,
    rows: Vec<(Source, Vec<Entity>)>,
}

impl Outline {
    /// Copies a world's outline, with the row order of `sources`. Costs the size of the world.
    pub fn of(world: &World, sources: impl IntoIterator<Item = Source>) -> Self {
        let owners = |source| Some((source, world.store.table.get(source)?.rows.owners().to_vec()));
        Self {
            entities: world.entities().collect(),
            free: world.allocator.free.clone(),
            reserves: world.allocator.reserves(),
            lineage: world.lineage.clone(),
            rows: sources.into_iter().filter(is_ordered).filter_map(owners).collect(),
        }
    }

    /// The entities, in id order.
    pub fn entities(&self) -> &[Entity] {
        &self.entities
    }

    /// Gives any world this outline. Costs the size of both.
    ///
    /// Entities that the outline lacks are despawned, without their descendants. So is one that has
    /// the id of an entity in the outline but is not that entity. The missing ones are spawned empty.
    /// Then `fill` puts back values and links, and the rows are put in order.
    ///
    /// # Errors
    ///
    /// [`RewindError::IdsReserved`], with the world unchanged.
    pub fn restore(&self, world: &mut World, fill: impl FnOnce(&mut World)) -> Result<(), RewindError> {
        let slots = world.allocator.pool().slots();
        if !world.allocator.start_rewind(world.len(), &self.reserves, self.entities.len() + self.free.len()) {
            return Err(RewindError::IdsReserved);
        }
        self.restore_entities(world, slots);
        fill(world);
        let columns: Vec<_> = self.rows.iter().map(|&(source, _)| world.store.table.position_or_add(source)).collect();
        let seats = columns.into_iter().zip(&self.rows).flat_map(|(column, (_, owners))| {
            owners.iter().enumerate().map(move |(row, &owner)| Seat { column, row, owner })
        });
        arrange(&mut world.store, seats);
        Ok(())
    }

    fn restore_entities(&self, world: &mut World, slots: u32) {
        let resumed = world.lineage.resumed_from(&self.lineage, &self.latest_generations(), slots);
        let abandoned = std::mem::replace(&mut world.lineage, resumed.clone());
        world.insert_resource(Restored(world.timeline()));
        let is_stranger = |entity| abandoned.timeline_of(entity) != resumed.timeline_of(entity);
        let mut wanted = self.entities.iter().peekable();
        let mut is_wanted = |entity: Entity| {
            while wanted.next_if(|&&next| next < entity).is_some() {}
            wanted.peek() == Some(&&entity)
        };
        let doomed: Vec<_> = world.entities().filter(|&entity| !is_wanted(entity) || is_stranger(entity)).collect();

        let mut panics = DeferredPanic::default();
        world.erase(&doomed, &mut panics);
        panics.run(|| world.sever_ids(Severed::Where(&is_stranger)));
        world.allocator.finish_rewind(&self.reserves, 0, &self.free);
        for &entity in &self.entities {
            if !world.contains(entity) {
                world.spawn_reserved(entity, ());
            }
        }
        panics.resume();
    }

    /// The last generation that each slot had issued.
    fn latest_generations(&self) -> Vec<u32> {
        let mut latest = vec![0; self.reserves.slots as usize];
        for next in self.free.iter().copied().chain(self.reserves.next_ids()) {
            latest[next.index() as usize] = next.generation() - 1;
        }
        self.entities.iter().for_each(|entity| latest[entity.index() as usize] = entity.generation());
        latest
    }
}
