//! Where Mirrorset runs in bevy's frame.

use std::cell::RefCell;
use std::ops::{Deref, DerefMut};
use std::rc::Rc;

use bevy_app::{App, Plugin, RunFixedMainLoop, RunFixedMainLoopSystems, SpawnScene};
use bevy_ecs::prelude::*;
use mirrorset::prelude::{self as ms, View};
use mirrorset::reconcile::Host;

use crate::host::BevyHost;
use crate::mirror::{Mirrors, Outbox};
use crate::views::{ViewFailed, Views};

/// Runs the view of each [`ViewRoot`](crate::ViewRoot) over the [`MirrorWorld`], and keeps what is [mirrored](MirrorApp) up to date.
#[derive(Clone, Copy, Debug, Default)]
pub struct MirrorsetPlugin;

/// The plugin's systems. They run just before and just after `Update`, whose systems need no ordering against them.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MirrorsetSystems {
    /// Updates what is mirrored, runs handlers, and takes in what bevy has done to nodes. It runs last in
    /// `RunFixedMainLoop`, and again in `SpawnScene`, so that the push overwrites nothing unheard.
    Pull,
    /// Updates the nodes. It runs in `SpawnScene`, after the pull and so before layout and transform propagation.
    Push,
}

/// The Mirrorset world that every view shows.
///
/// Insert one before the plugin to start from your own, and do not replace it afterwards. It is out of bevy's world
/// while the plugin's systems run, so an observer that they set off cannot have it.
#[derive(Resource, Debug, Default)]
pub struct MirrorWorld(pub ms::World);

impl Deref for MirrorWorld {
    type Target = ms::World;

    fn deref(&self) -> &ms::World {
        &self.0
    }
}

impl DerefMut for MirrorWorld {
    fn deref_mut(&mut self) -> &mut ms::World {
        &mut self.0
    }
}

struct State {
    mirrors: Mirrors,
    views: Views,
}

/// Runs `call` with the plugin's state and both worlds, unless the plugin is missing or this is within such a call.
fn with_state<T>(world: &mut World, call: impl FnOnce(&mut State, &mut World, &mut ms::World) -> T) -> Option<T> {
    let state = world.get_non_send::<Rc<RefCell<State>>>()?.clone();
    let mut state = state.try_borrow_mut().ok()?;
    world.try_resource_scope(|world, mut model: Mut<'_, MirrorWorld>| call(&mut state, world, &mut model))
}

impl Plugin for MirrorsetPlugin {
    fn build(&self, app: &mut App) {
        let world = app.init_resource::<MirrorWorld>().world_mut();
        let mirrors = world.resource_scope(|world, mut model: Mut<'_, MirrorWorld>| Mirrors::new(world, &mut model));
        let state = State { mirrors, views: Views::new(world) };
        app.insert_non_send(Rc::new(RefCell::new(state)))
            .add_message::<ViewFailed>()
            .configure_sets(RunFixedMainLoop, MirrorsetSystems::Pull.after(RunFixedMainLoopSystems::AfterFixedMainLoop))
            .configure_sets(SpawnScene, (MirrorsetSystems::Pull, MirrorsetSystems::Push).chain())
            .add_systems(RunFixedMainLoop, pull.in_set(MirrorsetSystems::Pull))
            .add_systems(SpawnScene, (pull.in_set(MirrorsetSystems::Pull), push.in_set(MirrorsetSystems::Push)));
    }
}

fn pull(world: &mut World) {
    // Handlers get fresh copies, so writing one back undoes no change of bevy's.
    let queued = with_state(world, |State { mirrors, views }, world, model| {
        mirrors.exchange(world, model);
        let has_edited = views.pull(world, model);
        let queued = model.resource_mut::<Outbox>().filter(|outbox| !outbox.0.is_empty());
        let queued = queued.map(|mut outbox| std::mem::take(&mut outbox.0));
        (has_edited || queued.is_some()).then(|| {
            mirrors.write_back(world, model);
            queued.unwrap_or_default()
        })
    });
    if let Some(mut commands) = queued.flatten() {
        commands.apply(world);
        with_state(world, |state, world, model| state.mirrors.exchange(world, model));
    }
}

fn push(world: &mut World) {
    with_state(world, |state, world, model| state.views.push(world, model));
}

/// Runs `call` with the view of a [`ViewRoot`](crate::ViewRoot), to find a node's entity or remount one, say.
///
/// Gives `None` before the view's first push, if its host is not an `H`, and within the plugin's own systems.
pub fn with_view<H: Host + AsMut<BevyHost>, T>(
    world: &mut World,
    root: Entity,
    call: impl FnOnce(&mut View<H>, &mut ms::World) -> T,
) -> Option<T> {
    with_state(world, |state, world, model| state.views.with(world, root, |view| call(view, model)))?
}

/// Copies bevy's state into the [`MirrorWorld`], where rules can read it. A change to a copy is written back.
///
/// Each call panics unless the [`MirrorsetPlugin`] has been added. Naming a type again does nothing.
pub trait MirrorApp {
    /// Mirrors a component, on every entity but a view's own nodes.
    fn mirror<C: Component + Clone>(&mut self) -> &mut Self;

    /// Mirrors a resource.
    fn mirror_resource<R: Resource + Clone>(&mut self) -> &mut Self;
}

const NO_PLUGIN: &str = "add `MirrorsetPlugin` before naming what to mirror";

impl MirrorApp for App {
    fn mirror<C: Component + Clone>(&mut self) -> &mut Self {
        with_state(self.world_mut(), |state, world, model| state.mirrors.add_component::<C>(world, model))
            .expect(NO_PLUGIN);
        self
    }

    fn mirror_resource<R: Resource + Clone>(&mut self) -> &mut Self {
        with_state(self.world_mut(), |state, _, model| state.mirrors.add_resource::<R>(model)).expect(NO_PLUGIN);
        self
    }
}
