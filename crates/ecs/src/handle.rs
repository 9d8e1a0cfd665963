//! Reaching a world from other threads.
//!
//! [`World::handle`] gives the two ends of a queue. Any thread may send through a clone of the
//! [`WorldHandle`], and the world's owner applies the [`Inbox`] at a point of its choosing.

use std::error::Error;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Weak};
use std::{fmt, mem};

use crossbeam_queue::SegQueue;

use crate::bundle::Bundle;
use crate::commands::{CommandError, Commands};
use crate::entity::{Entity, IdPool};
use crate::relation::Relation;
use crate::world::{World, WorldId};

type Group = Box<dyn FnOnce(&mut Commands) + Send>;

#[derive(Debug, Default)]
struct Mail {
    groups: SegQueue<Group>,
    /// Ids reserved since the last apply, which sets as many vacant slots aside for the next ones.
    reservations: AtomicUsize,
}

impl World {
    /// A new queue into this world: the end for other threads, and the end to apply.
    ///
    /// ```
    /// use mirrorset_ecs::{ChildOf, World};
    ///
    /// let mut world = World::new();
    /// let window = world.spawn(("window",));
    /// let (handle, mut inbox) = world.handle();
    ///
    /// let loader = std::thread::spawn(move || {
    ///     let troll = handle.spawn(("troll",))?;
    ///     handle.set_parent::<ChildOf>(troll, window).map(|()| troll)
    /// });
    /// let troll = loader.join().unwrap()?;
    ///
    /// inbox.apply(&mut world)?;
    /// assert_eq!(world.hierarchy::<ChildOf>().parent(troll), Some(window));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn handle(&self) -> (WorldHandle, Inbox) {
        let mail = Arc::default();
        let ids = Arc::clone(self.allocator.pool());
        let handle = WorldHandle { world: self.id(), ids, mail: Arc::downgrade(&mail) };
        (handle, Inbox { world: self.id(), mail, commands: self.commands() })
    }
}

/// Reserves entities and queues changes for a world, from any thread. Clones share one queue.
///
/// No call takes a lock or waits for the world. The queue is unbounded, and each entry allocates.
#[derive(Clone, Debug)]
pub struct WorldHandle {
    world: WorldId,
    ids: Arc<IdPool>,
    mail: Weak<Mail>,
}

impl WorldHandle {
    /// Reserves an id, to be brought to life by [`Commands::spawn_reserved`].
    pub fn reserve(&self) -> Reserved {
        if let Some(mail) = self.mail.upgrade() {
            mail.reservations.fetch_add(1, Ordering::Relaxed);
        }
        Reserved { world: self.world, entity: self.ids.reserve(), unspent: Some(Arc::clone(&self.ids)) }
    }

    /// Queues any commands as a group: one [`Inbox::apply`] runs them all, with no others between.
    /// `group` itself runs then, on the world's thread, with an empty buffer. If it panics, what it
    /// had queued is dropped.
    ///
    /// # Errors
    ///
    /// [`InboxClosed`] once the inbox has been dropped.
    pub fn queue(&self, group: impl FnOnce(&mut Commands) + Send + 'static) -> Result<(), InboxClosed> {
        self.mail.upgrade().ok_or(InboxClosed)?.groups.push(Box::new(group));
        Ok(())
    }

    /// Queues [`World::spawn`]. Any thread may use the id in later commands at once.
    ///
    /// # Errors
    ///
    /// As [`WorldHandle::queue`].
    pub fn spawn(&self, components: impl Bundle) -> Result<Entity, InboxClosed> {
        let reserved = self.reserve();
        let entity = reserved.entity();
        self.queue(move |commands| commands.spawn_reserved(reserved, components)).map(|()| entity)
    }

    /// Queues [`World::despawn`].
    ///
    /// # Errors
    ///
    /// As [`WorldHandle::queue`].
    pub fn despawn(&self, entity: Entity) -> Result<(), InboxClosed> {
        self.queue(move |commands| commands.despawn(entity))
    }

    /// Queues [`World::insert`].
    ///
    /// # Errors
    ///
    /// As [`WorldHandle::queue`].
    pub fn insert(&self, entity: Entity, components: impl Bundle) -> Result<(), InboxClosed> {
        self.queue(move |commands| commands.insert(entity, components))
    }

    /// Queues [`World::set_parent`].
    ///
    /// # Errors
    ///
    /// As [`WorldHandle::queue`].
    pub fn set_parent<R: Relation>(&self, child: Entity, parent: Entity) -> Result<(), InboxClosed> {
        self.queue(move |commands| commands.set_parent::<R>(child, parent))
    }

    /// Queues [`World::remove_parent`].
    ///
    /// # Errors
    ///
    /// As [`WorldHandle::queue`].
    pub fn remove_parent<R: Relation>(&self, child: Entity) -> Result<(), InboxClosed> {
        self.queue(move |commands| commands.remove_parent::<R>(child))
    }
}

/// The right to spawn one entity whose id is known already. If it is dropped, the id never comes alive.
#[derive(Debug)]
#[must_use = "the entity is not alive until it is spawned"]
pub struct Reserved {
    world: WorldId,
    entity: Entity,
    /// Where the id goes back to, until it is used.
    unspent: Option<Arc<IdPool>>,
}

impl Reserved {
    /// The id, which can go into components and commands at once.
    pub fn entity(&self) -> Entity {
        self.entity
    }

    fn spend(mut self) -> Entity {
        self.unspent = None;
        self.entity
    }
}

impl Drop for Reserved {
    fn drop(&mut self) {
        if let Some(ids) = &self.unspent {
            ids.release(self.entity);
        }
    }
}

impl Commands {
    /// Queues the spawn of a reserved entity. It is rejected if another world reserved the id.
    pub fn spawn_reserved(&mut self, reserved: Reserved, components: impl Bundle) {
        self.run("spawn", move |world| {
            world.check_is(reserved.world)?;
            world.spawn_reserved(reserved.spend(), components);
            Ok(())
        });
    }
}

/// What the clones of a [`WorldHandle`] have queued. Dropping it drops that, and closes the queue.
#[derive(Debug)]
#[must_use = "what handles queue is lost unless their inbox is applied"]
pub struct Inbox {
    world: WorldId,
    mail: Arc<Mail>,
    /// Empty between calls, but for the rest of a group in which a command panicked.
    commands: Commands,
}

impl Inbox {
    /// Runs what was queued before this call, in order. What arrives meanwhile waits for the next
    /// call, so busy senders cannot hold up a frame. After a panic, the rest stays queued.
    ///
    /// # Errors
    ///
    /// As [`Commands::apply`].
    pub fn apply(&mut self, world: &mut World) -> Result<(), CommandError> {
        if world.id() != self.world {
            // It names the error, and keeps what is queued.
            return self.commands.apply(world);
        }
        let arrived = self.mail.groups.len();
        world.allocator.stock_pool(self.mail.reservations.swap(0, Ordering::Relaxed));
        let mut rejected = Vec::new();
        let mut run = |commands: &mut Commands, world: &mut World| {
            rejected.extend(commands.apply(world).err().into_iter().flat_map(|error| error.rejected));
        };
        run(&mut self.commands, world);
        for group in std::iter::from_fn(|| self.mail.groups.pop()).take(arrived) {
            // Out of the inbox while the group fills it, so that a panic drops the half that it queued.
            let mut commands = mem::replace(&mut self.commands, world.commands());
            group(&mut commands);
            self.commands = commands;
            run(&mut self.commands, world);
        }
        if rejected.is_empty() { Ok(()) } else { Err(CommandError { rejected }) }
    }

    /// Whether nothing is queued.
    pub fn is_empty(&self) -> bool {
        self.mail.groups.is_empty() && self.commands.is_empty()
    }
}

/// A [`WorldHandle`] was used after its [`Inbox`] was dropped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct InboxClosed;

impl fmt::Display for InboxClosed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the world's inbox was dropped, so nothing would apply this")
    }
}

impl Error for InboxClosed {}
