//! Two-way bindings of `Transform` in world space.

use std::cell::RefCell;
use std::fmt::Debug;
use std::rc::Rc;

use mirrorset_ecs::{ChildOf, Entity, Source, World};
use mirrorset_transform::{Frames, GlobalTransform, Transform};

use super::baselines::{Baselines, HostValue};
use super::policy::{Resolution, is_alike};
use super::world_reports::{AnyReport, WorldReports};
use super::{Binding, BindingRecipe, Conflict, Deferral, Inbound, Pass, Reading, TransformPart};
use crate::collections::{PerRow, Row, RowSet, Scratch};
use crate::graph::{Dependencies, Notice, Reach, Read, Scope, Target, dependencies_of};
use crate::host::{AnyData, Get, Property};
use crate::tree::Position;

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
        dependencies.add(Source::component::<GlobalTransform>(), Reach::Own, Notice::Writes);
        for source in [Source::component::<Transform>(), Source::relation::<ChildOf>()] {
            dependencies.add(source, Reach::Own, Notice::Writes);
            dependencies.add(source, Reach::Linked, Notice::Writes);
        }
    }

    fn columns(world: &World) -> &World {
        world
    }

    fn read<'w>(world: &Self::Columns<'w>, scope: &mut Scope<'w>, entity: Entity) -> Option<Self::Value<'w>> {
        // A propagator says when an ancestor moves. Its value is not used, since it may lag.
        if !world.has::<GlobalTransform>(entity) {
            scope.reached.extend(world.hierarchy::<ChildOf>().ancestors(entity).map(Target::Entity));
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
    fn update(&mut self, mut pass: Pass<'_, H>) {
        let (world, mut frames) = (pass.world, Frames::new());
        pass.for_each::<Lineage, _>(&mut self.baselines, |writer, _, baselines, entity| {
            let value = entity.and_then(|entity| in_world(world, &mut frames, entity));
            baselines.at(writer.row).push(writer, &self.policy.0, value);
        });
    }

    fn forget(&mut self, rows: &RowSet) {
        self.baselines.reset_each(rows);
    }

    fn trim(&mut self, rows: usize) {
        self.baselines.trim(rows);
    }

    fn hears(&self, key: &dyn AnyData) -> bool {
        key.equals(&self.policy.0)
    }

    fn receive(&mut self, reading: &Reading<'_>, inbound: &mut Inbound<'_>) {
        let Some(values) = reading.values_of(&self.policy.0) else { return };
        inbound.for_each(reading, values, |inbound, at, hosts| {
            let baselines = self.baselines.at(at.instance.row);
            if baselines.hear(&self.policy.0, hosts, reading, at.instance.row, inbound)
                && let Some(entity) = inbound.tree[at.instance].entity
            {
                let (policy, agreed, hosts) = (self.policy.clone(), baselines.agreed.clone(), hosts.clone());
                let report = Rc::new(Report { policy, at, entity, agreed, hosts, taken: None.into() });
                WorldReports::of(inbound).push(entity, report.clone());
                self.reports.push(report);
            }
        });
    }

    fn deferral(&self) -> Option<Box<dyn Deferral>> {
        Some(Box::<WorldReports>::default())
    }

    fn finish_pull(&mut self, inbound: &mut Inbound<'_>) {
        let (key, mut frames) = (&self.policy.0, Frames::new());
        for report in self.reports.drain(..) {
            let baselines = self.baselines.at(report.at.instance.row);
            // Left by a pull that panicked, for a node that has gone since.
            if baselines.seen.is_none() {
                continue;
            }
            let taken = report.taken.take();
            let is_as_reported = taken.as_ref().is_some_and(|taken| is_alike(key, taken, &report.hosts));
            baselines.host = if is_as_reported { HostValue::Edited } else { HostValue::Overruled };
            if taken.is_some() {
                baselines.agreed = if is_as_reported {
                    // What the next push will work out, rounding and all, so that nothing echoes.
                    in_world(inbound.world, &mut frames, report.entity)
                } else {
                    // A later report is merged against what the host had, not against the merge.
                    Some(report.hosts.clone())
                };
                inbound.note_write_back(report.at, key);
            }
        }
        self.reports.release();
    }

    fn draft(&self, row: Row) -> Option<&dyn Debug> {
        let key = &self.policy.0;
        self.baselines.get(row)?.is_draft(key).then_some(key)
    }

    fn overrule(&mut self, row: Row) {
        self.baselines.at(row).overrule();
    }
}

/// A change by the host that is not yet in the world.
struct Report<P: Property> {
    policy: Policy<P>,
    at: Position,
    entity: Entity,
    agreed: Option<P::Value>,
    hosts: P::Value,
    /// The value that the world takes, if it takes any.
    taken: RefCell<Option<P::Value>>,
}

impl<P: Property<Value: TransformPart>> AnyReport for Report<P> {
    fn judge(&self, in_world: &Transform) -> bool {
        let ((key, conflict), worlds) = (&*self.policy, P::Value::read(in_world));
        self.taken.replace(match conflict.resolve(key, self.agreed.as_ref(), &worlds, &self.hosts) {
            Resolution::Agreed | Resolution::Hosts => Some(self.hosts.clone()),
            Resolution::Merged(merged) => Some(merged),
            Resolution::Worlds => None,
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
