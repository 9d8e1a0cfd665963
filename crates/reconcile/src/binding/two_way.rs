//! A property that both the world and the host may change.

use std::fmt::Debug;
use std::marker::PhantomData;
use std::rc::Rc;

use mirrorset_ecs::World;

use super::pass::agree;
use super::{Binding, BindingRecipe, Conflict, Inbound, Pass, Reading, Site, Verdict};
use crate::host::{AnyData, Get, Property, PushId};
use crate::input::{Input, Scope, dependencies_of};
use crate::per_row::PerRow;
use crate::stage::{Origin, RowId, Stage};

/// How a two-way binding reaches its value in the world.
pub(crate) struct Accessors<P: Property, G, S> {
    pub(crate) key: P,
    pub(crate) get: G,
    pub(crate) set: S,
    pub(crate) conflict: Conflict<P::Value>,
}

/// Two baselines, since with one a host that rounds would look like a fresh edit.
pub(super) struct Baselines<V> {
    /// The getter's result when the two sides last agreed.
    pub(super) agreed: Option<V>,
    /// What the host last held, as far as we know.
    pub(super) seen: Option<V>,
    /// A report from before this push is older than our write.
    pub(super) written_in: PushId,
    /// The host must be written, even though the world has not changed.
    pub(super) overruled: bool,
    /// The host's value is its own, and not our write.
    pub(super) edited: bool,
    /// The host goes on from a value that a restore has overruled, so until our write its reports are void.
    astray: bool,
    watched: bool,
}

impl<V> Default for Baselines<V> {
    fn default() -> Self {
        Self {
            agreed: None,
            seen: None,
            written_in: PushId::default(),
            overruled: false,
            edited: false,
            astray: false,
            watched: false,
        }
    }
}

impl<V: Clone> Baselines<V> {
    /// Sends the world's value, if the host needs it.
    pub(super) fn push<H: Get<P>, P: Property<Value = V>>(
        &mut self,
        site: &mut Site<'_, '_, H>,
        key: &P,
        value: Option<V>,
    ) {
        self.watched = self.watched || site.send(("watch", Some(key)), |host, node| host.watch(node, key));
        if (self.overruled || !agree(key, self.agreed.as_ref(), value.as_ref())) && site.write(key, value.as_ref()) {
            self.seen = site.host().get(site.node, key);
            (self.agreed, self.written_in, self.edited, self.astray) = (value, site.push(), false, false);
            // Until the property is watched, the host could change it unheard.
            self.overruled = !self.watched;
        }
    }

    /// Takes in a report, and returns its value if it is a fresh change by the host to this property.
    /// Calls `revisit` for a change that the next push must take back.
    pub(super) fn fresh_change<'a, P: Property<Value = V>>(
        &mut self,
        key: &P,
        reading: Reading<'a>,
        revisit: impl FnOnce(),
    ) -> Option<&'a V>
    where
        V: 'static,
    {
        reading.key.downcast::<P>().filter(|&reported| reported == key)?;
        let value = reading.value.downcast::<V>()?;
        if reading.as_of.is_some_and(|push| push < self.written_in) || agree(key, self.seen.as_ref(), Some(value)) {
            return None;
        }
        self.seen = Some(value.clone());
        if (reading.is_outdated || self.astray) && !reading.is_echo {
            (self.overruled, self.astray) = (true, true);
            revisit();
            return None;
        }
        self.edited |= !reading.is_echo;
        (!reading.is_echo).then_some(value)
    }

    pub(super) fn is_draft<P: Property<Value = V>>(&self, key: &P) -> bool {
        self.edited && !self.overruled && !agree(key, self.agreed.as_ref(), self.seen.as_ref())
    }
}

struct TwoWay<I, P: Property, G, S> {
    accessors: Rc<Accessors<P, G, S>>,
    baselines: PerRow<Baselines<P::Value>>,
    input: PhantomData<I>,
}

impl<H, I, P, G, S> Binding<H> for TwoWay<I, P, G, S>
where
    H: Get<P>,
    I: Input,
    P: Property,
    G: Fn(I::Value<'_>) -> Option<P::Value>,
    S: Fn(&mut World, &Stage, RowId, P::Value) -> Option<Verdict>,
{
    fn update(&mut self, pass: Pass<'_, H>) {
        let Accessors { key, get, .. } = &*self.accessors;
        self.baselines.reserve_for(pass.rows());
        pass.for_each::<I, _>(&mut self.baselines, |site, baselines, input| {
            baselines.at(site.row).push(site, key, input.and_then(get));
        });
    }

    fn forget(&mut self, rows: &[u32]) {
        self.baselines.reset(rows);
    }

    fn hears(&self, key: &dyn AnyData) -> bool {
        key.equals(&self.accessors.key)
    }

    fn receive(&mut self, reading: Reading<'_>, origin: Origin, inbound: &mut Inbound<'_>) {
        let Accessors { key, get, set, conflict } = &*self.accessors;
        let baselines = self.baselines.at(origin.row);
        let Some(hosts) = baselines.fresh_change(key, reading, || inbound.again.push(origin.row)) else { return };
        let read = |inbound: &Inbound<'_>| {
            let mut visited = Vec::new();
            let mut scope = Scope::new(inbound.stage, inbound.tallies, &mut visited);
            scope.row = Some(origin.row());
            I::read(&I::columns(inbound.world), &mut scope, inbound.stage.row(origin.row()).entity).and_then(get)
        };
        let (value, merged) = match (conflict, &baselines.agreed, read(inbound)) {
            (_, None, None) => return,
            (Conflict::Merge(merge), Some(agreed), Some(worlds)) if !key.same(agreed, &worlds) => {
                (merge(agreed, &worlds, hosts), true)
            }
            (.., Some(worlds)) if key.same(&worlds, hosts) => {
                (baselines.agreed, baselines.overruled) = (Some(worlds), false);
                return;
            }
            (_, Some(agreed), Some(worlds)) if key.same(agreed, &worlds) => (hosts.clone(), false),
            (Conflict::HostWins, _, Some(_)) => (hosts.clone(), false),
            _ => {
                baselines.overruled = true;
                return inbound.again.push(origin.row);
            }
        };
        let verdict = set(inbound.world, inbound.stage, origin.row(), value).unwrap_or(Verdict::Draft);
        if matches!(verdict, Verdict::Accept | Verdict::Rewrite) {
            // A later report in this pull is merged against what the host had, not against the merge.
            baselines.agreed = if merged { Some(hosts.clone()) } else { read(inbound) };
            inbound.log.activity.write_backs += 1;
            inbound.log.note_writer(inbound.stage.subject_at(origin), "the binding of", key);
        }
        let corrected = merged || matches!(verdict, Verdict::Rewrite | Verdict::Refuse);
        baselines.overruled = corrected && !agree(key, read(inbound).as_ref(), Some(hosts));
        if baselines.overruled {
            inbound.again.push(origin.row);
        }
    }

    fn draft(&self, row: u32) -> Option<&dyn Debug> {
        let key = &self.accessors.key;
        self.baselines.get(row)?.is_draft(key).then_some(key)
    }

    fn overrule(&mut self, row: u32) {
        self.baselines.at(row).overruled = true;
    }
}

/// The setter answers `None` if there is nothing to set.
pub(crate) fn two_way<H, I, P, G, S>(accessors: Accessors<P, G, S>) -> BindingRecipe<H>
where
    H: Get<P>,
    I: Input,
    P: Property,
    G: Fn(I::Value<'_>) -> Option<P::Value> + 'static,
    S: Fn(&mut World, &Stage, RowId, P::Value) -> Option<Verdict> + 'static,
{
    BindingRecipe::new(Some(&accessors.key.clone()), dependencies_of::<I>(), accessors, |accessors| TwoWay::<
        I,
        P,
        G,
        S,
    > {
        accessors,
        baselines: PerRow::default(),
        input: PhantomData,
    })
}
