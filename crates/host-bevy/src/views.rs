//! The views of an app: one for each entity with a [`ViewRoot`].

use std::any::Any;
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;

use bevy_ecs::prelude::*;
use mirrorset::prelude::{self as ms, Rule, View, ViewError};
use mirrorset::reconcile::{Activity, Host};

use crate::changes::Changes;
use crate::host::BevyHost;

type Open = dyn Fn(Entity, &mut ms::World) -> (Box<dyn AnyView>, Vec<ViewError>) + Send + Sync;

/// Gives an entity a view, whose topmost nodes are its children.
///
/// The view closes when the entity is despawned, or this is removed or replaced. That is no loss, so no rule's
/// [policy](ms::Lost) applies.
#[derive(Component, Clone)]
pub struct ViewRoot(Arc<Open>);

impl ViewRoot {
    /// A view with these rules. They cannot pass between threads, so they are made where the view runs.
    ///
    /// `H` is [`BevyHost`], or a host of your own that wraps one.
    pub fn new<H, R>(rules: impl Fn() -> R + Send + Sync + 'static) -> Self
    where
        H: Host + From<BevyHost> + AsMut<BevyHost>,
        R: IntoIterator<Item = Rule<H>>,
    {
        Self(Arc::new(move |root, model| {
            let mut view = View::new(model, H::from(BevyHost::under(root)));
            let refusals = rules().into_iter().filter_map(|rule| view.add(model, rule).err()).collect();
            (Box::new(view), refusals)
        }))
    }

    fn is_on(&self, world: &World, entity: Entity) -> bool {
        world.get::<Self>(entity).is_some_and(|present| Arc::ptr_eq(&present.0, &self.0))
    }
}

impl fmt::Debug for ViewRoot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ViewRoot").finish_non_exhaustive()
    }
}

/// A view's pull or push had faults, or one of its rules was refused. The rest of the work was done.
#[derive(Message, Clone, Debug)]
#[non_exhaustive]
pub struct ViewFailed {
    /// The entity with the [`ViewRoot`].
    pub root: Entity,
    /// What went wrong.
    pub error: ViewError,
}

/// Lends bevy's world to a view's host, which cannot hold a borrow, by swapping it with the host's empty one.
fn lend<H: Host + AsMut<BevyHost>, T>(
    view: &mut View<H>,
    world: &mut World,
    call: impl FnOnce(&mut View<H>) -> T,
) -> T {
    std::mem::swap(world, view.host_mut().as_mut().world_mut());
    let outcome = catch_unwind(AssertUnwindSafe(|| call(view)));
    std::mem::swap(world, view.host_mut().as_mut().world_mut());
    outcome.unwrap_or_else(|panic| resume_unwind(panic))
}

trait AnyView: Any {
    fn pull(&mut self, world: &mut World, model: &mut ms::World) -> Result<Activity, ViewError>;
    fn push(&mut self, world: &mut World, model: &ms::World) -> Result<Activity, ViewError>;
    fn close(&mut self, world: &mut World);
}

impl<H: Host + AsMut<BevyHost>> AnyView for View<H> {
    fn pull(&mut self, world: &mut World, model: &mut ms::World) -> Result<Activity, ViewError> {
        lend(self, world, |view| view.pull(model))
    }

    fn push(&mut self, world: &mut World, model: &ms::World) -> Result<Activity, ViewError> {
        lend(self, world, |view| view.push(model))
    }

    fn close(&mut self, world: &mut World) {
        // `View::close` would take the host, and with it the lent world, which a panic in an observer would drop.
        lend(self, world, |view| view.host_mut().as_mut().despawn_all());
    }
}

struct OpenView {
    root: Entity,
    source: ViewRoot,
    view: Box<dyn AnyView>,
    /// A push tries again whatever was refused, which would fill the log.
    last_logged: String,
}

impl OpenView {
    fn report(&mut self, world: &mut World, error: ViewError) {
        let text = error.to_string();
        if text != self.last_logged {
            log::error!("the view of entity {}: {text}", self.root);
            self.last_logged = text;
        }
        world.write_message(ViewFailed { root: self.root, error });
    }
}

pub(crate) struct Views {
    roots: Changes<ViewRoot, ()>,
    open: Vec<OpenView>,
}

impl Views {
    pub(crate) fn new(world: &mut World) -> Self {
        Self { roots: Changes::new(world), open: Vec::new() }
    }

    /// Says whether any handler or binding may have changed the model.
    pub(crate) fn pull(&mut self, world: &mut World, model: &mut ms::World) -> bool {
        let mut total = Activity::default();
        self.for_each_from(0, world, |view, world| {
            let outcome = view.pull(world, model);
            total += *outcome.as_ref().unwrap_or_else(|error| &error.activity);
            outcome
        });
        total.handlers + total.write_backs > 0
    }

    pub(crate) fn push(&mut self, world: &mut World, model: &mut ms::World) {
        self.for_each_from(0, world, |view, world| view.push(world, model));
        // After the others, since a node of one view may be the root of another.
        loop {
            let known = self.open.len();
            self.open_new(world, model);
            if self.open.len() == known {
                return;
            }
            self.for_each_from(known, world, |view, world| view.push(world, model));
        }
    }

    pub(crate) fn with<H: Host + AsMut<BevyHost>, T>(
        &mut self,
        world: &mut World,
        root: Entity,
        call: impl FnOnce(&mut View<H>) -> T,
    ) -> Option<T> {
        let view: &mut dyn Any = &mut *self.open.iter_mut().find(|open| open.root == root)?.view;
        Some(lend(view.downcast_mut()?, world, call))
    }

    /// Closes each view whose root has gone, and runs the others.
    fn for_each_from(
        &mut self,
        mut position: usize,
        world: &mut World,
        mut run: impl FnMut(&mut dyn AnyView, &mut World) -> Result<Activity, ViewError>,
    ) {
        while let Some(open) = self.open.get_mut(position) {
            if open.source.is_on(world, open.root) {
                run(&mut *open.view, world).err().into_iter().for_each(|error| open.report(world, error));
                position += 1;
            } else {
                self.open.remove(position).view.close(world);
            }
        }
    }

    fn open_new(&mut self, world: &mut World, model: &mut ms::World) {
        let mut changed = Vec::new();
        self.roots.read(world, |_, root, source| changed.push((root, source.clone())));
        changed.retain(|&(root, _)| !self.open.iter().any(|open| open.root == root && open.source.is_on(world, root)));
        for (root, source) in changed {
            let (view, refusals) = source.0(root, model);
            let mut open = OpenView { root, source, view, last_logged: String::new() };
            refusals.into_iter().for_each(|error| open.report(world, error));
            self.open.push(open);
        }
    }
}
