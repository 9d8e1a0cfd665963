//! Keeps inherited values up to date: find what changed, plan the visits, then compute.

mod changed;
mod plan;
mod slots;

use std::any::type_name;
use std::fmt;
use std::marker::PhantomData;

use changed::Changed;
use mirrorset_ecs::{ChildOf, Entity, Relation, Source, SourceReader, World, WorldError, prefetch};
use plan::{Plan, Step};

use crate::{Inherit, Transform};

/// Few enough that their values stay in the first-level cache.
const PREFETCHED_STEPS: usize = 128;

/// Gives every entity that has an `L` its [`Inherit::Global`], combined down the relation `R`.
///
/// ```
/// use mirrorset_ecs::{ChildOf, World};
/// use mirrorset_transform::{GlobalTransform, Propagator, Transform};
///
/// let mut world = World::new();
/// let mut transforms = Propagator::<Transform>::new(&mut world);
/// let ship = world.spawn((Transform::from_xyz(10.0, 0.0, 0.0),));
/// let turret = world.spawn((Transform::from_xyz(1.0, 0.0, 0.0),));
/// world.set_parent::<ChildOf>(turret, ship)?;
///
/// assert_eq!(transforms.run(&mut world)?, 2);
/// assert_eq!(world.get::<GlobalTransform>(turret).unwrap().translation().x, 11.0);
/// assert_eq!(transforms.run(&mut world)?, 0);
/// # Ok::<(), mirrorset_ecs::WorldError>(())
/// ```
pub struct Propagator<L = Transform, R = ChildOf> {
    locals: SourceReader,
    links: SourceReader,
    changed: Changed,
    plan: Plan,
    types: PhantomData<fn() -> (L, R)>,
}

impl<L: Inherit, R: Relation> Propagator<L, R> {
    /// A propagator for this world. Its first run computes everything.
    pub fn new(world: &mut World) -> Self {
        Self {
            locals: world.source_reader(Source::component::<L>()),
            links: world.source_reader(Source::relation::<R>()),
            changed: Changed::default(),
            plan: Plan::default(),
            types: PhantomData,
        }
    }

    /// Recomputes what lies at or under a change since the last run, each entity once, and returns
    /// how many that was. A result is written only if it differs, and removed when its `L` goes.
    ///
    /// Costs those subtrees, however deep they lie. If [`Inherit::inherit`] panics, the next run does
    /// this one's work again.
    ///
    /// A run with no change costs no more than asking, and one that finds the same entities changed as the last did
    /// skips the search for what lies below them.
    ///
    /// # Errors
    ///
    /// [`WorldError::WrongWorld`] for another world, and [`WorldError::ConflictingAccess`] if `L` is
    /// its own `Global`.
    pub fn run(&mut self, world: &mut World) -> Result<usize, WorldError> {
        self.read_changes(world)?;
        if self.changed.entities().is_empty() {
            return Ok(0);
        }
        if !self.changed.repeats_last_run() {
            self.plan.rebuild::<L, R>(world, self.changed.entities());
        }
        for mut remaining in self.plan.steps().chunks(PREFETCHED_STEPS) {
            prefetch_values::<L>(world, remaining);
            while let [Step { entity, above }, rest @ ..] = update_in_place::<L>(world, remaining)? {
                insert_afresh::<L, R>(world, *entity, *above)?;
                remaining = rest;
            }
        }
        self.changed.finish_run();
        Ok(self.plan.steps().len())
    }

    fn read_changes(&mut self, world: &mut World) -> Result<(), WorldError> {
        let (relinked, changed, mut stripped) = (self.links.try_read(world)?, &mut self.changed, Vec::new());
        changed.begin_run(world);
        self.locals.read_touched(world, |touched| {
            stripped.extend(touched.removed());
            touched.for_each_slice(false, &mut |_| changed.note_reshaped());
            touched.for_each_slice(true, &mut |entities| changed.extend(entities));
        });
        for entity in relinked.map(|(entity, _)| entity).chain(stripped.iter().copied()) {
            self.changed.insert_reshaped(world, entity);
        }
        for entity in stripped {
            world.remove::<L::Global>(entity);
        }
        Ok(())
    }
}

/// Computing a value takes so many instructions that the processor cannot look ahead to the next
/// one's cache misses. In this short loop they overlap.
fn prefetch_values<L: Inherit>(world: &World, steps: &[Step]) {
    // The processor foresees a run of neighbouring slots by itself.
    if let [first, .., last] = steps
        && last.entity.index().wrapping_sub(first.entity.index()) as usize == steps.len() - 1
    {
        return;
    }
    let (locals, globals) = (world.query::<&L>(), world.query::<&L::Global>());
    for step in steps {
        locals.get(step.entity).into_iter().for_each(prefetch);
        globals.get(step.entity).into_iter().for_each(prefetch);
        globals.get(step.above.unwrap_or(step.entity)).into_iter().for_each(prefetch);
    }
}

/// Takes steps until one lacks a `Global` to read or to overwrite, and returns those that are left.
fn update_in_place<'s, L: Inherit>(world: &mut World, steps: &'s [Step]) -> Result<&'s [Step], WorldError> {
    let mut values = world.try_query_mut::<(&L, &mut L::Global)>()?;
    let mut remaining = steps;
    while let Some(&Step { above: parent, .. }) = remaining.first() {
        let above = match parent.map(|parent| values.get_mut(parent)) {
            Some(Some((_, global))) => Some(global.clone()),
            Some(None) => break,
            None => None,
        };
        while let [step, rest @ ..] = remaining
            && step.above == parent
        {
            let Some((local, mut global)) = values.get_mut(step.entity) else { return Ok(remaining) };
            global.set_if_different(local.inherit(above.as_ref()));
            remaining = rest;
        }
    }
    Ok(remaining)
}

fn insert_afresh<L: Inherit, R: Relation>(
    world: &mut World,
    entity: Entity,
    above: Option<Entity>,
) -> Result<(), WorldError> {
    // Something may have taken the parent's result away, and left its `L` alone.
    let above = above.and_then(|above| world.get(above).cloned().or_else(|| L::resolve::<R>(world, above)));
    let global = world.get::<L>(entity).expect("only entities with a local value are planned").inherit(above.as_ref());
    world.insert(entity, (global,))
}

impl<L, R> fmt::Debug for Propagator<L, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Propagator<{}, {}>", type_name::<L>(), type_name::<R>())
    }
}
