//! Two-way bindings of `Transform` in world space.

use std::cell::RefCell;
use std::fmt::Debug;
use std::rc::Rc;

use mirrorset_ecs::{ChildOf, Entity, Source, World};
use mirrorset_transform::{Frames, GlobalTransform, Transform};

use super::two_way::Baselines;
use super::world_reports::{AnyReport, WorldReports};
use super::{Binding, BindingRecipe, Conflict, Deferral, Inbound, Pass, Reading, TransformPart};
use crate::host::{AnyData, Get, Property};
use crate::input::{Read, Scope, dependencies_of};
use crate::per_row::PerRow;
use crate::stage::Origin;
use crate::watch::{Dependencies, Reach};

pub(crate) fn world_space<H: Get<P>, P: Property<Value: TransformPart>>(
    key: P,
    conflict: Conflict<P::Value>,
) -> BindingRecipe<H> {
    BindingRecipe::new(Some(&key.clone()), dependencies_of::<Lineage>(), (key, conflict), |policy| WorldSpace {
        policy,
        baselines: PerRow::default(),
        reports: Vec::new(),
    })
}

/// The input that is due whenever an entity's place in the world may have changed.
struct Lineage;

impl Read for Lineage {
    type Value<'w> = Entity;
    type Columns<'w> = &'w World;

    fn depend(dependencies: &mut Dependencies, _: bool) {
        dependencies.follow_links();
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
        pass.for_each::<Lineage, _>(&mut self.baselines, |site, baselines, entity| {
            let value = entity.and_then(|entity| in_world(world, &mut frames, entity));
            baselines.at(site.row).push(site, &self.policy.0, value);
        });
    }

    fn forget(&mut self, rows: &[u32]) {
        self.baselines.reset(rows);
    }

    fn hears(&self, key: &dyn AnyData) -> bool {
        key.equals(&self.policy.0)
    }

    fn receive(&mut self, reading: Reading<'_>, origin: Origin, inbound: &mut Inbound<'_>) {
        let baselines = self.baselines.at(origin.row);
        let revisit = || inbound.again.push(origin.row);
        let Some(hosts) = baselines.fresh_change(&self.policy.0, reading, revisit).cloned() else { return };
        let (policy, entity) = (self.policy.clone(), inbound.stage.row(origin.row()).entity);
        let report =
            Rc::new(Report { policy, origin, entity, agreed: baselines.agreed.clone(), hosts, taken: None.into() });
        WorldReports::of(inbound).push(entity, report.clone());
        self.reports.push(report);
    }

    fn deferral(&self) -> Option<Box<dyn Deferral>> {
        Some(Box::<WorldReports>::default())
    }

    fn finish_pull(&mut self, inbound: &mut Inbound<'_>) {
        let (key, mut frames) = (&self.policy.0, Frames::new());
        for report in self.reports.drain(..) {
            let baselines = self.baselines.at(report.origin.row);
            // Left by a pull that panicked, for a node that has gone since.
            if baselines.seen.is_none() {
                continue;
            }
            let taken = report.taken.take();
            baselines.overruled = taken.as_ref().is_none_or(|taken| !key.same(taken, &report.hosts));
            if taken.is_some() {
                baselines.agreed = if baselines.overruled {
                    // A later report is merged against what the host had, not against the merge.
                    Some(report.hosts.clone())
                } else {
                    // What the next push will work out, rounding and all, so that nothing echoes.
                    in_world(inbound.world, &mut frames, report.entity)
                };
                inbound.log.activity.write_backs += 1;
                inbound.log.note_writer(inbound.stage.subject_at(report.origin), "the binding of", key);
            }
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

impl<P: Property<Value: TransformPart>> AnyReport for Report<P> {
    fn judge(&self, in_world: &Transform) -> bool {
        let ((key, conflict), worlds) = (&*self.policy, P::Value::read(in_world));
        self.taken.replace(match (conflict, &self.agreed) {
            (_, Some(agreed)) if key.same(agreed, &worlds) => Some(self.hosts.clone()),
            (Conflict::Merge(merge), Some(agreed)) => Some(merge(agreed, &worlds, &self.hosts)),
            (Conflict::HostWins, _) => Some(self.hosts.clone()),
            _ => key.same(&self.hosts, &worlds).then(|| self.hosts.clone()),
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
