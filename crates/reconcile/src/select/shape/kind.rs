//! The kind of each part: fixed, or from data.

use super::ShapeRecipe;
use crate::collections::{PerRow, Row};
use crate::graph::{Input, dependencies_of};
use crate::host::{Data, is_unchanged};
use crate::plan::{Part, PlanId};

pub(crate) struct PartKind<K> {
    fixed: Option<K>,
    bound: PerRow<Option<K>>,
}

impl<K> PartKind<K> {
    /// For a part whose kind does not come from data.
    #[inline]
    pub(crate) fn fixed(&self) -> &K {
        self.fixed.as_ref().expect("its kind is fixed")
    }

    /// `None` while its data is missing.
    #[inline]
    pub(crate) fn of(&self, row: Row) -> Option<&K> {
        self.fixed.as_ref().or_else(|| self.bound.get(row)?.as_ref())
    }
}

/// By plan, then part.
pub(crate) struct Kinds<K>(Vec<Vec<PartKind<K>>>);

impl<K> Default for Kinds<K> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<K> Kinds<K> {
    /// Adds that of a plan's next part. It is `None` if it comes from data.
    pub(crate) fn add(&mut self, plan: PlanId, fixed: Option<K>) {
        self.0.resize_with(self.0.len().max(plan.index() + 1), Vec::new);
        self.0[plan.index()].push(PartKind { fixed, bound: PerRow::default() });
    }

    pub(super) fn remove(&mut self, plan: PlanId) {
        self.0[plan.index()].clear();
    }

    #[inline]
    pub(crate) fn of_plan(&self, plan: PlanId) -> &[PartKind<K>] {
        &self.0[plan.index()]
    }

    pub(super) fn bound_mut(&mut self, plan: PlanId, part: Part) -> &mut PerRow<Option<K>> {
        &mut self.0[plan.index()][part.index()].bound
    }
}

/// Gives a node the kind that the input asks for. A host cannot change a kind, so the node is replaced.
pub(crate) fn kind<K: Data, I: Input>(kind_of: impl Fn(I::Value<'_>) -> K + 'static) -> ShapeRecipe<K> {
    ShapeRecipe::stateless(dependencies_of::<I>(), move |instance, shaping| {
        let part = shaping.part;
        let kind = shaping.read::<I, _>(instance, |input, _| kind_of(input));
        let held = shaping.kinds.bound_mut(instance.plan, part).at(instance.row);
        let is_same = match (&*held, &kind) {
            (Some(held), Some(kind)) => is_unchanged(held, kind),
            (held, kind) => held.is_none() && kind.is_none(),
        };
        if !is_same {
            shaping.tree.note_kind(instance.at(part), kind.is_some());
            *held = kind;
        }
    })
}
