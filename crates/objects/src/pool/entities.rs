use mirrorset_ecs::{ChangeKind, Entity, Source, SourceReader, World, WorldError};

use super::Pool;
use crate::graph::Graph;
use crate::id::{ObjectId, PoolId};

/// A world's entities as a pool, so that they can be parents and children of any objects.
///
/// An entity joins when it is enrolled, and leaves at the first [`EntityPool::update`] after its
/// despawn. Its links in the graph are apart from the world's own relations.
///
/// ```
/// use mirrorset_ecs::World;
/// use mirrorset_objects::Graph;
///
/// let (graph, mut world) = (Graph::new()?, World::new());
/// let mut entities = graph.entity_pool(&mut world);
/// let mut sounds = graph.pool();
///
/// let ship = world.spawn(("ship",));
/// let hum = sounds.insert("hum");
/// graph.set_parent(hum, entities.enroll(&world, ship)?)?;
///
/// world.despawn(ship)?;
/// entities.update(&world)?;
/// assert_eq!(graph.parent(hum)?, None);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct EntityPool {
    entities: Pool<Entity>,
    /// By entity index.
    objects: Vec<Option<ObjectId>>,
    census: SourceReader,
}

impl Graph {
    /// A new, empty pool for the entities of `world`.
    ///
    /// # Panics
    ///
    /// As [`Graph::pool`].
    pub fn entity_pool(&self, world: &mut World) -> EntityPool {
        EntityPool { entities: self.pool(), objects: Vec::new(), census: world.source_reader(Source::entities()) }
    }
}

impl EntityPool {
    /// The entity's object, which is made on the first call. It runs [`EntityPool::update`] first.
    ///
    /// # Errors
    ///
    /// [`WorldError::NoSuchEntity`] or [`WorldError::WrongWorld`].
    pub fn enroll(&mut self, world: &World, entity: Entity) -> Result<ObjectId, WorldError> {
        // The reader reports a despawn only if it has seen the entity alive.
        self.update(world)?;
        if !world.contains(entity) {
            return Err(WorldError::NoSuchEntity(entity));
        }
        let index = entity.index() as usize;
        if index >= self.objects.len() {
            self.objects.resize(index + 1, None);
        }
        Ok(*self.objects[index].get_or_insert_with(|| self.entities.insert(entity)))
    }

    /// Removes the objects of despawned entities, and so their links. Costs the spawns and despawns
    /// since the last call.
    ///
    /// # Errors
    ///
    /// [`WorldError::WrongWorld`] for a world other than the one that made the pool.
    pub fn update(&mut self, world: &World) -> Result<(), WorldError> {
        for (entity, _) in self.census.try_read(world)?.filter(|&(_, kind)| kind == ChangeKind::Removed) {
            if let Some(object) = self.objects.get_mut(entity.index() as usize).and_then(Option::take) {
                self.entities.remove(object);
            }
        }
        Ok(())
    }

    /// The entity's object, if it is enrolled. Constant time.
    pub fn object(&self, entity: Entity) -> Option<ObjectId> {
        let object = (*self.objects.get(entity.index() as usize)?)?;
        (self.entity(object) == Some(entity)).then_some(object)
    }

    /// The object's entity, if [`EntityPool::contains`] holds. Constant time.
    pub fn entity(&self, object: ObjectId) -> Option<Entity> {
        self.entities.get(object).copied()
    }

    /// Whether the object is of this pool, and its entity was alive at the last update.
    pub fn contains(&self, object: ObjectId) -> bool {
        self.entities.contains(object)
    }

    /// What [`ObjectId::pool`] gives for this pool's objects.
    pub fn id(&self) -> PoolId {
        self.entities.id()
    }

    /// The graph in which the entities take part.
    pub fn graph(&self) -> &Graph {
        self.entities.graph()
    }
}
