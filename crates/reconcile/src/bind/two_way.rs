//! A property that both the world and the host may change.

use std::fmt::Debug;
use std::rc::Rc;

use mirrorset_ecs::{Entity, World};

use super::baselines::{Baselines, HostValue};
use super::policy::{Resolution, is_alike};
use super::writable::Sides;
use super::{Binding, BindingRecipe, Conflict, Inbound, Pass, Reading, Recipient, Verdict, Writable};
use crate::collections::{PerRow, Row, RowSet};
use crate::graph::{Read, dependencies_of};
use crate::host::{AnyData, Get, Property};
use crate::tree::Table;

/// How a two-way binding reaches its value in the world.
pub(crate) struct Accessors<I, P: Property, G, S> {
    pub(crate) place: I,
    pub(crate) key: P,
    pub(crate) get: G,
    pub(crate) set: S,
    pub(crate) conflict: Conflict<P::Value>,
}

impl<I, P, G, S> Accessors<I, P, G, S>
where
    I: Writable,
    P: Property,
    G: Fn(&I::Data, &I::Item) -> Option<P::Value>,
    S: Fn(&mut I::Data, &I::Item, P::Value) -> Verdict,
{
    /// Settles a fresh change by the host against the world's data, and says whether the world has taken it.
    #[inline(always)]
    fn write_back(
        &self,
        found: Option<(I::Guard<'_>, &I::Item)>,
        baselines: &mut Baselines<P::Value>,
        hosts: &P::Value,
    ) -> bool {
        let Self { key, get, set, conflict, .. } = self;
        let Some((worlds, (mut data, item))) = found.and_then(|found| Some((get(&found.0, found.1)?, found))) else {
            // With no value before or now, the edit is a draft. Otherwise the value's going is the world's change.
            if baselines.agreed.is_some() {
                baselines.host = HostValue::Overruled;
            }
            return false;
        };
        let (value, is_merged) = match conflict.resolve(key, baselines.agreed.as_ref(), &worlds, hosts) {
            Resolution::Hosts => (hosts.clone(), false),
            Resolution::Merged(merged) => (merged, true),
            Resolution::Agreed => {
                (baselines.agreed, baselines.host) = (Some(worlds), HostValue::Edited);
                return false;
            }
            Resolution::Worlds => {
                baselines.host = HostValue::Overruled;
                return false;
            }
        };

        let verdict = set(&mut data, item, value);
        let (worlds, is_taken) = (get(&data, item), matches!(verdict, Verdict::Accept | Verdict::Rewrite));
        drop(data);
        let is_corrected = is_merged || matches!(verdict, Verdict::Rewrite | Verdict::Refuse);
        let differs = || !worlds.as_ref().is_some_and(|worlds| is_alike(key, worlds, hosts));
        baselines.host = if is_corrected && differs() { HostValue::Overruled } else { HostValue::Edited };
        if is_taken {
            // A later report in this pull is merged against what the host had, not against the merge.
            baselines.agreed = if is_merged { Some(hosts.clone()) } else { worlds };
        }
        is_taken
    }
}

struct TwoWay<I, P: Property, G, S> {
    accessors: Rc<Accessors<I, P, G, S>>,
    baselines: PerRow<Baselines<P::Value>>,
    /// The entity whose value each row shows, if that is found through a link.
    targets: PerRow<Option<Entity>>,
}

impl<H, I, P, G, S> Binding<H> for TwoWay<I, P, G, S>
where
    H: Get<P>,
    I: Writable,
    P: Property,
    G: Fn(&I::Data, &I::Item) -> Option<P::Value>,
    S: Fn(&mut I::Data, &I::Item, P::Value) -> Verdict,
{
    fn update(&mut self, mut pass: Pass<'_, H>) {
        let Accessors { place, key, get, .. } = &*self.accessors;
        self.baselines.reserve_for(pass.rows());
        pass.for_each::<I::Input, _>(
            &mut self.baselines,
            #[inline(always)]
            |writer, scope, baselines, input| {
                let (target, found) = input.map_or((None, None), |input| place.find(input, scope));
                // What the host holds or has yet to report is about the old target, whatever the new one's value is.
                if I::IS_LINKED
                    && std::mem::replace(self.targets.at(writer.row), target).is_some_and(|old| Some(old) != target)
                {
                    baselines.at(writer.row).overrule();
                }
                let value = found.and_then(|(data, item)| get(data, item));
                baselines.at(writer.row).push(writer, key, value);
            },
        );
    }

    fn forget(&mut self, rows: &RowSet) {
        self.baselines.reset_each(rows);
        self.targets.reset_each(rows);
    }

    fn trim(&mut self, rows: usize) {
        self.baselines.trim(rows);
        self.targets.trim(rows);
    }

    fn hears(&self, key: &dyn AnyData) -> bool {
        key.equals(&self.accessors.key)
    }

    fn prefetch(&self, recipients: &[Recipient], world: &World, table: &Table) {
        let rows = recipients.iter().map(|it| it.at.instance.row);
        rows.clone().for_each(|row| self.baselines.prefetch(row));
        if !I::IS_LINKED {
            let columns = I::Input::columns(world);
            rows.filter_map(|row| table.record(row).entity).for_each(|entity| I::Input::prefetch(&columns, entity));
        }
    }

    fn receive(&mut self, reading: &Reading<'_>, inbound: &mut Inbound<'_>) {
        let accessors = &*self.accessors;
        let Some(values) = reading.values_of(&accessors.key) else { return };
        inbound.for_each(reading, values, |inbound, at, hosts| {
            let (row, baselines) = (at.instance.row, self.baselines.at(at.instance.row));
            if !baselines.hear(&accessors.key, hosts, reading, row, inbound) {
                return;
            }
            let (own, mut edit) = (inbound.tree[at.instance].entity, None);
            if let (Some(deferral), Some(own)) = (&mut inbound.deferral, own) {
                deferral.before_report(inbound.world, own);
            }
            let sides = Sides { world: inbound.world, tree: inbound.tree, state: &mut edit };
            let found = I::open(sides, at, if I::IS_LINKED { *self.targets.at(row) } else { own });
            if accessors.write_back(found, baselines, hosts) {
                inbound.note_write_back(at, &accessors.key);
            }
            if let Some((state, value)) = edit {
                *inbound.tree.state_mut(state) = value;
                inbound.graph.observe_state(state);
            }
            if let (Some(deferral), Some(own)) = (&mut inbound.deferral, own) {
                deferral.after_report(inbound.world, own);
            }
        });
    }

    fn draft(&self, row: Row) -> Option<&dyn Debug> {
        let key = &self.accessors.key;
        self.baselines.get(row)?.is_draft(key).then_some(key)
    }

    fn overrule(&mut self, row: Row) {
        self.baselines.at(row).overrule();
    }
}

pub(crate) fn two_way<H, I, P, G, S>(accessors: Accessors<I, P, G, S>) -> BindingRecipe<H>
where
    H: Get<P>,
    I: Writable,
    P: Property,
    G: Fn(&I::Data, &I::Item) -> Option<P::Value> + 'static,
    S: Fn(&mut I::Data, &I::Item, P::Value) -> Verdict + 'static,
{
    let build =
        |accessors| TwoWay::<I, P, G, S> { accessors, baselines: PerRow::default(), targets: PerRow::default() };
    BindingRecipe::new(Some(&accessors.key.clone()), dependencies_of::<I::Input>(), accessors, build)
}
