//! Changes that are queued now and made later.

use std::any::type_name;
use std::collections::VecDeque;
use std::error::Error;
use std::fmt;
use std::sync::Arc;

use crate::bundle::Bundle;
use crate::entity::{Entity, IdPool};
use crate::error::WorldError;
use crate::relation::Relation;
use crate::storage::Component;
use crate::world::{World, WorldId};

type Action = Box<dyn FnOnce(&mut World) -> Result<(), WorldError> + Send>;

const WRONG_WORLD: Rejected = Rejected { command: "apply", cause: WorldError::WrongWorld };

struct Command {
    name: &'static str,
    /// The id that this command brings to life, to be given back if it never runs.
    reserved: Option<Entity>,
    action: Action,
}

/// A queue of changes to one world, for use while that world is borrowed.
///
/// Queueing a command takes constant time, and one allocation.
///
/// ```
/// use mirrorset_ecs::{ChildOf, Entity, World};
///
/// struct Ship;
/// struct Turret;
///
/// let mut world = World::new();
/// world.spawn((Ship,));
/// let mut commands = world.commands();
/// for ship in world.query::<Entity>().with::<Ship>() {
///     let turret = commands.spawn((Turret,));
///     commands.set_parent::<ChildOf>(turret, ship);
/// }
/// commands.apply(&mut world)?;
/// assert_eq!(world.len(), 2);
/// # Ok::<(), mirrorset_ecs::CommandError>(())
/// ```
#[must_use = "commands do nothing until they are applied"]
pub struct Commands {
    world: WorldId,
    ids: Arc<IdPool>,
    queue: VecDeque<Command>,
}

impl World {
    /// An empty command buffer for this world. It does not borrow the world, and can be reused.
    pub fn commands(&self) -> Commands {
        Commands { world: self.id(), ids: Arc::clone(self.allocator.pool()), queue: VecDeque::new() }
    }
}

impl Commands {
    /// Queues [`World::spawn`]. The id can go into components and later commands at once; the entity
    /// is alive once the buffer is applied.
    pub fn spawn(&mut self, components: impl Bundle) -> Entity {
        let entity = self.ids.reserve();
        let action = Box::new(move |world: &mut World| {
            world.spawn_reserved(entity, components);
            Ok(())
        });
        self.queue.push_back(Command { name: "spawn", reserved: Some(entity), action });
        entity
    }

    /// Queues [`World::despawn`].
    pub fn despawn(&mut self, entity: Entity) {
        self.run("despawn", move |world| world.despawn(entity));
    }

    /// As [`Commands::despawn`], but not rejected if the entity has gone by then, as after the first of two hits.
    pub fn despawn_if_alive(&mut self, entity: Entity) {
        self.run("despawn_if_alive", move |world| if world.contains(entity) { world.despawn(entity) } else { Ok(()) });
    }

    /// Queues [`World::insert`].
    pub fn insert(&mut self, entity: Entity, components: impl Bundle) {
        self.run("insert", move |world| world.insert(entity, components));
    }

    /// Queues [`World::replace`].
    pub fn replace(&mut self, entity: Entity, components: impl Bundle) {
        self.run("replace", move |world| world.replace(entity, components));
    }

    /// Queues [`World::remove`]. It is rejected only if the entity is not alive by then.
    pub fn remove<T: Component>(&mut self, entity: Entity) {
        self.run("remove", move |world| world.check_alive(entity).map(|()| drop(world.remove::<T>(entity))));
    }

    /// Queues an edit of a component, which sees the edits queued before it.
    pub fn update<T: Component>(&mut self, entity: Entity, edit: impl FnOnce(&mut T) + Send + 'static) {
        self.run("update", move |world| {
            world.check_alive(entity)?;
            let missing = WorldError::MissingComponent { entity, component: type_name::<T>() };
            world.get_mut::<T>(entity).map(|component| edit(component.into_inner())).ok_or(missing)
        });
    }

    /// Queues [`World::set_parent`].
    pub fn set_parent<R: Relation>(&mut self, child: Entity, parent: Entity) {
        self.run("set_parent", move |world| world.set_parent::<R>(child, parent));
    }

    /// Queues [`World::insert_before`].
    pub fn insert_before<R: Relation>(&mut self, child: Entity, sibling: Entity) {
        self.run("insert_before", move |world| world.insert_before::<R>(child, sibling));
    }

    /// Queues [`World::remove_parent`]. It is rejected only if the entity is not alive by then.
    pub fn remove_parent<R: Relation>(&mut self, child: Entity) {
        self.run("remove_parent", move |world| {
            world.remove_parent::<R>(child);
            world.check_alive(child)
        });
    }

    /// Queues [`World::insert_resource`].
    pub fn insert_resource<T: Component>(&mut self, resource: T) {
        self.run("insert_resource", move |world| {
            world.insert_resource(resource);
            Ok(())
        });
    }

    /// Queues [`World::remove_resource`].
    pub fn remove_resource<T: Component>(&mut self) {
        self.run("remove_resource", |world| {
            world.remove_resource::<T>();
            Ok(())
        });
    }

    /// Queues an edit of a resource, which sees the edits queued before it. It is rejected if there is none by then.
    pub fn update_resource<T: Component>(&mut self, edit: impl FnOnce(&mut T) + Send + 'static) {
        self.run("update_resource", move |world| {
            let missing = WorldError::MissingResource(type_name::<T>());
            world.resource_mut::<T>().map(|resource| edit(resource.into_inner())).ok_or(missing)
        });
    }

    /// Queues any change. If it fails, it is reported under `name`.
    pub fn run(
        &mut self,
        name: &'static str,
        action: impl FnOnce(&mut World) -> Result<(), WorldError> + Send + 'static,
    ) {
        self.queue.push_back(Command { name, reserved: None, action: Box::new(action) });
    }

    /// How many commands are queued.
    pub fn len(&self) -> usize {
        self.queue.len()
    }

    /// Whether nothing is queued.
    pub fn is_empty(&self) -> bool {
        self.queue.is_empty()
    }

    /// Drops every queued command. The ids that they reserved never come alive.
    pub fn clear(&mut self) {
        while let Some(command) = self.queue.pop_front() {
            if let Some(reserved) = command.reserved {
                self.ids.release(reserved);
            }
        }
    }

    /// Runs the commands in order, and leaves the buffer empty. If one panics, the rest stay queued.
    ///
    /// # Errors
    ///
    /// Lists the commands that were rejected; all others have run. With a world other than the one
    /// that made the buffer, nothing runs and everything stays queued. So does all that follows a
    /// command which replaces the world.
    pub fn apply(&mut self, world: &mut World) -> Result<(), CommandError> {
        if world.id() != self.world {
            return Err(CommandError { rejected: vec![WRONG_WORLD] });
        }
        let (mut rejected, mut spawned) = (Vec::new(), 0);
        // A command may replace the world, and ids that were reserved in one must never reach another.
        while world.id() == self.world
            && let Some(Command { name, reserved, action }) = self.queue.pop_front()
        {
            spawned += usize::from(reserved.is_some());
            rejected.extend(action(world).err().map(|cause| Rejected { command: name, cause }));
        }
        if world.id() != self.world {
            rejected.extend((!self.is_empty()).then_some(WRONG_WORLD));
        } else if spawned > 0 {
            world.allocator.stock_pool(spawned);
        }
        if rejected.is_empty() { Ok(()) } else { Err(CommandError { rejected }) }
    }
}

impl Drop for Commands {
    fn drop(&mut self) {
        self.clear();
    }
}

impl fmt::Debug for Commands {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.queue.iter().map(|command| command.name)).finish()
    }
}

/// One command that the world refused.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rejected {
    /// The method that queued it.
    pub command: &'static str,
    /// Why it was refused.
    pub cause: WorldError,
}

impl fmt::Display for Rejected {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` was rejected: {}", self.command, self.cause)
    }
}

/// The commands that [`Commands::apply`] could not run.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CommandError {
    /// At least one, in queue order.
    pub rejected: Vec<Rejected>,
}

impl fmt::Display for CommandError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut separator = "";
        self.rejected.iter().try_for_each(|rejected| write!(f, "{}{rejected}", std::mem::replace(&mut separator, "; ")))
    }
}

impl Error for CommandError {}
