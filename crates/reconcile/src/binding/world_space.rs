//! Two-way bindings of `Transform` in world space.
//!
//! A report can become a local transform only once the entity's ancestors have their new ones, and
//! those may be reported later, or to another rule's binding. So reports wait for the end of the
//! pull, where all are judged against the untouched world and then written from the roots down.

use std::cell::RefCell;
use std::fmt::Debug;
use std::rc::{Rc, Weak};

use mirrorset_ecs::{ChildOf, Entity, Source, World, WorldId};
use mirrorset_transform::{Frames, GlobalTransform, Transform};

use super::two_way::Baselines;
use super::{Binding, BindingRecipe, Conflict, Inbound, Pass, PerRow, Reading, TransformPart};
use crate::Template;
use crate::host::{Get, Host, Property};
use crate::input::{Read, Scope, dependencies_of};
use crate::stage::Origin;
use crate::watch::{Dependencies, Reach};

impl<H: Host> Template<H> {
    /// As [`Template::sync_transform`], for a host that holds the entity's place in the world and
    /// not in its parent. If both sides change, the world wins; an ancestor's move is such a change.
    ///
    /// The host may report parents and children in any order. A child that it does not report keeps
    /// its offset, and is sent its new place. Each entity costs its depth, with shared ancestors
    /// counted once if a [`Propagator`](mirrorset_transform::Propagator) runs before every push.
    pub fn sync_world_transform<P: Property<Value: TransformPart>>(self, key: P) -> Self
    where
        H: Get<P>,
    {
        self.sync_world_transform_with(key, Conflict::WorldWins)
    }

    /// As [`Template::sync_world_transform`], with a choice of what happens if both sides change.
    pub fn sync_world_transform_with<P: Property<Value: TransformPart>>(
        self,
        key: P,
        conflict: Conflict<P::Value>,
    ) -> Self
    where
        H: Get<P>,
    {
        let recipe = BindingRecipe::new(Some(&key.clone()), dependencies_of::<Lineage>(), (key, conflict), |policy| {
            WorldSpace { policy, baselines: PerRow::default(), reports: Vec::new() }
        });
        self.with_binding(recipe)
    }
}

/// The input that is due whenever an entity's place in the world may have changed.
struct Lineage;

impl Read for Lineage {
    type Value<'w> = Entity;
    type Columns<'w> = &'w World;

    fn depend(dependencies: &mut Dependencies, _: bool) {
        dependencies.add(Source::component::<GlobalTransform>(), Reach::Own);
        for source in [Source::component::<Transform>(), Source::relation::<ChildOf>()] {
            dependencies.add(source, Reach::Own);
            dependencies.add(source, Reach::Linked);
        }
    }

    fn columns(world: &World) -> &World {
        world
    }

    fn read<'w>(world: &Self::Columns<'w>, scope: &mut Scope<'w>, entity: Entity) -> Option<Self::Value<'w>> {
        // A propagator says when an ancestor moves. Its value is not used, since it may lag.
        if !world.has::<GlobalTransform>(entity) {
            scope.visited.extend(world.hierarchy::<ChildOf>().ancestors(entity));
        }
        world.has::<Transform>(entity).then_some(entity)
    }
}

fn in_world<V: TransformPart>(world: &World, frames: &mut Frames, entity: Entity) -> Option<V> {
    let local = *world.get::<Transform>(entity)?;
    Some(V::read(&frames.of(world, entity).to_world(local)))
}

/// A binding's key, and what it does when both sides have changed.
type Policy<P> = Rc<(P, Conflict<<P as Property>::Value>)>;

struct WorldSpace<P: Property> {
    policy: Policy<P>,
    baselines: PerRow<Baselines<P::Value>>,
    reports: Vec<Rc<Report<P>>>,
}

impl<H: Get<P>, P: Property<Value: TransformPart>> Binding<H> for WorldSpace<P> {
    fn update(&mut self, pass: Pass<'_, H>) {
        let (world, mut frames) = (pass.world, Frames::new());
        pass.for_each::<Lineage>(|site, entity| {
            let value = entity.and_then(|entity| in_world(world, &mut frames, entity));
            self.baselines.at(site.row).push(site, &self.policy.0, value);
        });
    }

    fn forget(&mut self, row: u32) {
        self.baselines.reset(row);
    }

    fn receive(&mut self, reading: Reading<'_>, origin: Origin, inbound: &mut Inbound<'_>) {
        let baselines = self.baselines.at(origin.row);
        let Some(hosts) = baselines.fresh_change(&self.policy.0, reading).cloned() else { return };
        let (policy, entity) = (self.policy.clone(), inbound.stage.row(origin.row()).entity);
        let report =
            Rc::new(Report { policy, origin, entity, agreed: baselines.agreed.clone(), hosts, taken: None.into() });
        let waiting = Rc::downgrade(&report);
        WAITING.with_borrow_mut(|all| all.push((inbound.world.id(), entity, waiting)));
        self.reports.push(report);
    }

    fn finish_pull(&mut self, inbound: &mut Inbound<'_>) {
        write_waiting(inbound.world);
        let (key, mut frames) = (&self.policy.0, Frames::new());
        for report in self.reports.drain(..) {
            let baselines = self.baselines.at(report.origin.row);
            // Left by a pull that panicked, for a node that has gone since.
            if baselines.seen.is_none() {
                continue;
            }
            let taken = report.taken.take();
            if taken.is_some() {
                // What the next push will work out, rounding and all, so that nothing echoes.
                baselines.agreed = in_world(inbound.world, &mut frames, report.entity);
                inbound.log.activity.write_backs += 1;
                inbound.log.note_writer(inbound.stage.subject_at(report.origin), "the binding of", key);
            }
            baselines.overruled = taken.is_none_or(|taken| !key.same(&taken, &report.hosts));
            if baselines.overruled {
                inbound.again.push(report.origin.row);
            }
        }
    }

    fn draft(&self, row: u32) -> Option<&dyn Debug> {
        let key = &self.policy.0;
        self.baselines.get(row)?.is_draft(key).then_some(key)
    }

    fn overrule(&mut self, row: u32) {
        self.baselines.at(row).overruled = true;
    }
}

/// A change by the host that is not yet in the world.
struct Report<P: Property> {
    policy: Policy<P>,
    origin: Origin,
    entity: Entity,
    agreed: Option<P::Value>,
    hosts: P::Value,
    /// The value that the world takes, if it takes any.
    taken: RefCell<Option<P::Value>>,
}

/// A [`Report`] of any property.
trait AnyReport {
    /// Settles any conflict with the entity's present place, and says whether there is a value to write.
    fn judge(&self, in_world: &Transform) -> bool;
    fn write(&self, in_world: &mut Transform);
    fn refuse(&self);
}

impl<P: Property<Value: TransformPart>> AnyReport for Report<P> {
    fn judge(&self, in_world: &Transform) -> bool {
        let ((key, conflict), worlds) = (&*self.policy, P::Value::read(in_world));
        let is_uncontested = self.agreed.iter().chain([&self.hosts]).any(|value| key.same(value, &worlds));
        self.taken.replace(match (conflict, &self.agreed) {
            _ if is_uncontested => Some(self.hosts.clone()),
            (Conflict::HostWins, _) => Some(self.hosts.clone()),
            (Conflict::Merge(merge), Some(agreed)) => Some(merge(agreed, &worlds, &self.hosts)),
            _ => None,
        });
        self.taken.borrow().is_some()
    }

    fn write(&self, in_world: &mut Transform) {
        if let Some(value) = self.taken.borrow().clone() {
            value.write(in_world);
        }
    }

    fn refuse(&self) {
        self.taken.take();
    }
}

type Waiting = (WorldId, Entity, Weak<dyn AnyReport>);

thread_local! {
    /// The reports of all bindings in the pull in progress. Each is owned by its binding, so those of
    /// a view that is dropped after a panic are never written.
    static WAITING: RefCell<Vec<Waiting>> = const { RefCell::new(Vec::new()) };
}

/// The first binding to finish does this for all.
fn write_waiting(world: &mut World) {
    let waiting: Vec<_> = WAITING.with_borrow_mut(|all| {
        all.extract_if(.., |(owner, _, report)| *owner == world.id() || report.strong_count() == 0).collect()
    });
    let mut frames = Frames::new();
    let judge = |(_, entity, report): Waiting| {
        let (report, frame) = (report.upgrade()?, frames.of(world, entity));
        report.judge(&frame.to_world(*world.get(entity)?)).then_some((frame.depth(), entity, report))
    };
    let mut accepted: Vec<_> = waiting.into_iter().filter_map(judge).collect();
    accepted.sort_by_key(|&(depth, ..)| depth);

    let mut frames = Frames::new();
    for (_, entity, report) in accepted {
        let frame = frames.of(world, entity);
        let Some(mut local) = world.get_mut::<Transform>(entity) else { continue };
        match frame.edit_in_world(*local, |in_world| report.write(in_world)) {
            Some(edited) => _ = local.set_if_different(edited),
            None => report.refuse(),
        }
    }
}
