//! A property that both the world and the host may change.

use std::fmt::Debug;
use std::marker::PhantomData;
use std::rc::Rc;

use mirrorset_ecs::{Component, Entity, Mut, World};

use super::baselines::{Baselines, HostValue};
use super::policy::{Resolution, is_alike};
use super::{Binding, BindingRecipe, Conflict, Inbound, Pass, Reading, Verdict};
use crate::collections::{PerRow, Row, RowSet};
use crate::graph::{Input, Item, Res, dependencies_of};
use crate::host::{AnyData, Get, Property};
use crate::tree::{InstanceId, Position, Tree};

/// An input that can be written too: a component or a resource, with the list item that says which part of it.
pub(crate) trait Writable: Input {
    type Data: Component;
    type Item: 'static;

    fn split(input: Self::Value<'_>) -> (&Self::Data, &Self::Item);

    fn data_mut(world: &mut World, entity: Option<Entity>) -> Option<Mut<'_, Self::Data>>;

    fn item(tree: &Tree, instance: InstanceId) -> Option<&Self::Item>;
}

impl<T: Component> Writable for &'static T {
    type Data = T;
    type Item = ();

    fn split(component: Self::Value<'_>) -> (&T, &()) {
        (component, &())
    }

    #[inline(always)]
    fn data_mut(world: &mut World, entity: Option<Entity>) -> Option<Mut<'_, T>> {
        world.get_mut(entity?)
    }

    fn item(_: &Tree, _: InstanceId) -> Option<&()> {
        Some(&())
    }
}

impl<T: Component> Writable for Res<T> {
    type Data = T;
    type Item = ();

    fn split(resource: Self::Value<'_>) -> (&T, &()) {
        (resource, &())
    }

    fn data_mut(world: &mut World, _: Option<Entity>) -> Option<Mut<'_, T>> {
        world.resource_mut()
    }

    fn item(_: &Tree, _: InstanceId) -> Option<&()> {
        Some(&())
    }
}

impl<T: Component, U: 'static> Writable for (&'static T, Item<U>) {
    type Data = T;
    type Item = U;

    fn split(both: Self::Value<'_>) -> (&T, &U) {
        both
    }

    fn data_mut(world: &mut World, entity: Option<Entity>) -> Option<Mut<'_, T>> {
        world.get_mut(entity?)
    }

    fn item(tree: &Tree, instance: InstanceId) -> Option<&U> {
        tree.item(instance)
    }
}

/// How a two-way binding reaches its value in the world.
pub(crate) struct Accessors<P: Property, G, S> {
    pub(crate) key: P,
    pub(crate) get: G,
    pub(crate) set: S,
    pub(crate) conflict: Conflict<P::Value>,
}

struct TwoWay<I, P: Property, G, S> {
    accessors: Rc<Accessors<P, G, S>>,
    baselines: PerRow<Baselines<P::Value>>,
    input: PhantomData<I>,
}

impl<H, I, P, G, S> Binding<H> for TwoWay<I, P, G, S>
where
    H: Get<P>,
    I: Writable,
    P: Property,
    G: Fn(&I::Data, &I::Item) -> Option<P::Value>,
    S: Fn(&mut I::Data, &I::Item, P::Value) -> Verdict,
{
    fn update(&mut self, pass: Pass<'_, H>) {
        let Accessors { key, get, .. } = &*self.accessors;
        self.baselines.reserve_for(pass.rows());
        pass.for_each::<I, _>(
            &mut self.baselines,
            #[inline(always)]
            |writer, _, baselines, input| {
                let value = input.map(I::split).and_then(|(data, item)| get(data, item));
                baselines.at(writer.row).push(writer, key, value);
            },
        );
    }

    fn forget(&mut self, rows: &RowSet) {
        self.baselines.reset_each(rows);
    }

    fn trim(&mut self, rows: usize) {
        self.baselines.trim(rows);
    }

    fn hears(&self, key: &dyn AnyData) -> bool {
        key.equals(&self.accessors.key)
    }

    fn receive(&mut self, reading: &Reading<'_>, at: Position, inbound: &mut Inbound<'_>) {
        let Accessors { key, get, set, conflict } = &*self.accessors;
        let baselines = self.baselines.at(at.instance.row);
        let Some(hosts) = baselines.fresh_change(key, reading, at, inbound) else { return };
        let found =
            I::data_mut(inbound.world, inbound.tree[at.instance].entity).zip(I::item(inbound.tree, at.instance));
        let Some((worlds, (mut data, item))) = found.and_then(|found| Some((get(&found.0, found.1)?, found))) else {
            // With no value before or now, the edit is a draft. Otherwise the value's going is the world's change.
            if baselines.agreed.is_some() {
                baselines.host = HostValue::Overruled;
            }
            return;
        };
        let (value, is_merged) = match conflict.resolve(key, baselines.agreed.as_ref(), &worlds, hosts) {
            Resolution::Hosts => (hosts.clone(), false),
            Resolution::Merged(merged) => (merged, true),
            Resolution::Agreed => return (baselines.agreed, baselines.host) = (Some(worlds), HostValue::Edited),
            Resolution::Worlds => return baselines.host = HostValue::Overruled,
        };

        let verdict = set(&mut data, item, value);
        let (worlds, is_taken) = (get(&data, item), matches!(verdict, Verdict::Accept | Verdict::Rewrite));
        let is_corrected = is_merged || matches!(verdict, Verdict::Rewrite | Verdict::Refuse);
        let differs = || !worlds.as_ref().is_some_and(|worlds| is_alike(key, worlds, hosts));
        baselines.host = if is_corrected && differs() { HostValue::Overruled } else { HostValue::Edited };
        if is_taken {
            // A later report in this pull is merged against what the host had, not against the merge.
            baselines.agreed = if is_merged { Some(hosts.clone()) } else { worlds };
            inbound.note_write_back(at, key);
        }
    }

    fn draft(&self, row: Row) -> Option<&dyn Debug> {
        let key = &self.accessors.key;
        self.baselines.get(row)?.is_draft(key).then_some(key)
    }

    fn overrule(&mut self, row: Row) {
        self.baselines.at(row).overrule();
    }
}

pub(crate) fn two_way<H, I, P, G, S>(accessors: Accessors<P, G, S>) -> BindingRecipe<H>
where
    H: Get<P>,
    I: Writable,
    P: Property,
    G: Fn(&I::Data, &I::Item) -> Option<P::Value> + 'static,
    S: Fn(&mut I::Data, &I::Item, P::Value) -> Verdict + 'static,
{
    let build = |accessors| TwoWay::<I, P, G, S> { accessors, baselines: PerRow::default(), input: PhantomData };
    BindingRecipe::new(Some(&accessors.key.clone()), dependencies_of::<I>(), accessors, build)
}
