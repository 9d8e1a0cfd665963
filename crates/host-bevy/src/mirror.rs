//! Copies of bevy's components and resources in Mirrorset's world, kept equal in both directions.

use std::any::TypeId;

use bevy_ecs::change_detection::Tick;
use bevy_ecs::component::ComponentId;
use bevy_ecs::lifecycle::{HookContext, RemovedComponentEntity};
use bevy_ecs::message::MessageCursor;
use bevy_ecs::prelude::*;
use bevy_ecs::world::{CommandQueue, DeferredWorld};
use mirrorset::prelude as ms;

use crate::changes::Changes;
use crate::inbox::ViewNode;

/// On a bevy entity that has had a mirrored component: its copy in the [`MirrorWorld`](crate::MirrorWorld).
#[derive(Component, Debug)]
#[component(immutable, on_remove = note_orphan)]
pub struct Mirrored(ms::Entity);

impl Mirrored {
    /// The copy.
    pub fn entity(&self) -> ms::Entity {
        self.0
    }
}

/// On a copy in the [`MirrorWorld`](crate::MirrorWorld): the bevy entity that it stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Original(Entity);

impl Original {
    /// The bevy entity.
    pub fn entity(&self) -> Entity {
        self.0
    }
}

/// Copies whose originals have gone.
#[derive(Resource, Default)]
struct Orphans(Vec<ms::Entity>);

fn note_orphan(mut world: DeferredWorld<'_>, context: HookContext) {
    let copy = world.get(context.entity).map(Mirrored::entity);
    world.resource_mut::<Orphans>().0.extend(copy);
}

/// What handlers have [queued](BevyContext::queue) for bevy. It is a resource of the [`MirrorWorld`](crate::MirrorWorld),
/// since that is what they can reach, so a history of that world must leave it out.
#[derive(Debug, Default)]
pub struct Outbox(pub(crate) CommandQueue);

/// What a handler can do in bevy, besides changing what is mirrored.
pub trait BevyContext {
    /// The bevy entity that the handler's entity is a copy of.
    fn original(&self) -> Option<Entity>;

    /// Runs a bevy command, such as a closure over `&mut World`, once the pull's handlers have all run.
    fn queue(&mut self, command: impl Command);
}

impl BevyContext for ms::Context<'_> {
    fn original(&self) -> Option<Entity> {
        self.get().map(Original::entity)
    }

    fn queue(&mut self, command: impl Command) {
        self.update_resource(|outbox: &mut Outbox| outbox.0.push(command.handle_error()));
    }
}

/// Everything that is mirrored.
pub(crate) struct Mirrors {
    originals: ms::DiffReader<Original>,
    /// Each under its own type.
    mirrors: Vec<(TypeId, Box<dyn Mirror>)>,
}

impl Mirrors {
    pub(crate) fn new(world: &mut World, model: &mut ms::World) -> Self {
        world.init_resource::<Orphans>();
        model.insert_resource(Outbox::default());
        Self { originals: model.diff_reader(), mirrors: Vec::new() }
    }

    pub(crate) fn add_component<C: Component + Clone>(&mut self, world: &mut World, model: &mut ms::World) {
        self.add(ComponentMirror::<C> {
            id: world.register_component::<C>(),
            changes: Changes::new(world),
            removals: MessageCursor::default(),
            edits: model.change_reader(),
        });
    }

    pub(crate) fn add_resource<R: Resource + Clone>(&mut self, model: &mut ms::World) {
        self.add(ResourceMirror::<R> { last_read: None, edits: model.resource_reader() });
    }

    fn add<M: Mirror>(&mut self, mirror: M) {
        if self.mirrors.iter().all(|&(added, _)| added != TypeId::of::<M>()) {
            self.mirrors.push((TypeId::of::<M>(), Box::new(mirror)));
        }
    }

    /// Does to the originals what has been done to the copies.
    pub(crate) fn write_back(&mut self, world: &mut World, model: &ms::World) {
        self.mirrors.iter_mut().for_each(|(_, mirror)| mirror.write_back(world, model));
        for diff in self.originals.read(model).filter(|diff| !model.contains(diff.entity)) {
            if let Some(Original(original)) = diff.old
                && world.get(original).map(Mirrored::entity) == Some(diff.entity)
            {
                world.despawn(original);
            }
        }
    }

    /// Writes back, then does to the copies what has been done to the originals.
    pub(crate) fn exchange(&mut self, world: &mut World, model: &mut ms::World) {
        self.write_back(world, model);
        let mut orphans = world.resource_mut::<Orphans>();
        if !orphans.0.is_empty() {
            model.despawn_batch(&std::mem::take(&mut orphans.0));
        }
        self.mirrors.iter_mut().for_each(|(_, mirror)| mirror.copy(world, model));
        // A reader never hears of a copy that is made and despawned between two reads.
        self.originals.read(model).for_each(drop);
    }
}

trait Mirror: 'static {
    fn write_back(&mut self, world: &mut World, model: &ms::World);

    /// Ends by skipping its own writes to the model, which are no edits.
    fn copy(&mut self, world: &mut World, model: &mut ms::World);
}

struct ComponentMirror<C: Component> {
    id: ComponentId,
    /// A node's copy could be given a node in turn, without end.
    changes: Changes<C, Without<ViewNode>>,
    removals: MessageCursor<RemovedComponentEntity>,
    edits: ms::ChangeReader<C>,
}

impl<C: Component + Clone> Mirror for ComponentMirror<C> {
    fn write_back(&mut self, world: &mut World, model: &ms::World) {
        for edit in self.edits.read(model) {
            let Some(mut original) = model.get(edit.entity).and_then(|&Original(it)| world.get_entity_mut(it).ok())
            else {
                continue;
            };
            match edit.new {
                Some(value) => original.insert(value.clone()),
                None => original.remove::<C>(),
            };
        }
    }

    fn copy(&mut self, world: &mut World, model: &mut ms::World) {
        if let Some(removals) = world.removed_components().get(self.id) {
            // Bevy keeps them for two frames, and a run condition can hold the pull back for longer.
            if self.removals.missed_messages(removals) > 0 {
                let copies = model.query::<(ms::Entity, &Original)>().with::<C>().into_iter();
                let stale = copies.filter(|(_, original)| world.get::<C>(original.0).is_none());
                for copy in stale.map(|(copy, _)| copy).collect::<Vec<_>>() {
                    model.remove::<C>(copy);
                }
            }
            // One that has been inserted again is among the changes.
            let removed = self.removals.read(removals).map(|removal| Entity::from(removal.clone()));
            for &Mirrored(copy) in removed.filter_map(|entity| world.get(entity)) {
                model.remove::<C>(copy);
            }
        }
        let mut newcomers = Vec::new();
        self.changes.read(world, |world, entity, value| {
            let copy = world.get(entity).map(Mirrored::entity);
            if copy.is_none_or(|copy| model.insert(copy, (value.clone(),)).is_err()) {
                newcomers.push((entity, Mirrored(model.spawn((Original(entity), value.clone())))));
            }
        });
        if !newcomers.is_empty() {
            world.insert_batch(newcomers);
        }
        self.edits.read(model).for_each(drop);
    }
}

struct ResourceMirror<R: Resource> {
    last_read: Option<Tick>,
    edits: ms::ChangeReader<R>,
}

impl<R: Resource + Clone> Mirror for ResourceMirror<R> {
    fn write_back(&mut self, world: &mut World, model: &ms::World) {
        for edit in self.edits.read(model) {
            match edit.new {
                Some(value) => world.insert_resource(value.clone()),
                None => _ = world.remove_resource::<R>(),
            }
        }
    }

    fn copy(&mut self, world: &mut World, model: &mut ms::World) {
        let now = world.increment_change_tick();
        let last_read = self.last_read.replace(now);
        let is_new = |tick: Tick| last_read.is_none_or(|last_read| tick.is_newer_than(last_read, now));
        match world.get_resource_ref::<R>() {
            Some(resource) if is_new(resource.last_changed()) => model.insert_resource(R::clone(&resource)),
            Some(_) => return,
            None => _ = model.remove_resource::<R>(),
        }
        self.edits.read(model).for_each(drop);
    }
}
