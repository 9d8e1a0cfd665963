use mirrorset_ecs::{Component, Entity, Source, World};

/// Moves one type of component between the real world and the one in which a load is staged.
#[derive(Clone, Copy)]
pub(crate) struct Carrier {
    pub(crate) source: Source,
    /// Copies from the first world's entity to the second's, unless the second has one already.
    pub(crate) lend: fn((&World, Entity), (&mut World, Entity)),
    /// Moves every value from the first world to the second. The list maps slots to entities.
    pub(crate) deliver: fn(&mut World, &mut World, &[Entity]),
}

impl Carrier {
    pub(crate) fn of<T: Component + Clone>() -> Self {
        Self { source: Source::component::<T>(), lend: lend::<T>, deliver: deliver::<T> }
    }
}

/// Gives a component to an entity that is known to be alive.
pub(crate) fn put<T: Component>(world: &mut World, entity: Entity, component: T) {
    world.insert(entity, (component,)).expect("nothing is despawned during a load");
}

fn lend<T: Component + Clone>((world, entity): (&World, Entity), (stage, stand_in): (&mut World, Entity)) {
    if let Some(value) = world.get::<T>(entity).filter(|_| !stage.has::<T>(stand_in)) {
        put(stage, stand_in, value.clone());
    }
}

fn deliver<T: Component>(stage: &mut World, world: &mut World, real: &[Entity]) {
    let owners: Vec<_> = stage.query::<Entity>().with::<T>().into_iter().collect();
    for owner in owners {
        put(world, real[owner.index() as usize], stage.remove::<T>(owner).expect("the query found it"));
    }
}
