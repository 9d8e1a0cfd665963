//! State that belongs to an instance: a widget's own, and what a list tells its rows.

use std::any::{Any, TypeId};
use std::iter::successors;
use std::rc::Rc;

use mirrorset_live::ListExtent;
use mirrorset_live::graph::{Place, ViewState};

use super::{InstanceId, Position, Tree};
use crate::collections::PerRow;
use crate::plan::{Part, PlanId, StateIndex};

/// One piece of state of each of a plan's instances.
pub(super) struct StateColumn {
    /// Shared by every instance that has not changed its own, so that state costs nothing until then.
    initial: Rc<dyn Any>,
    is_local: bool,
    pub(super) values: PerRow<Option<Rc<dyn Any>>>,
}

/// One piece of state of one instance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct StateId {
    pub(crate) instance: InstanceId,
    pub(crate) index: StateIndex,
}

impl InstanceId {
    pub(crate) fn state(self, index: StateIndex) -> StateId {
        StateId { instance: self, index }
    }
}

impl Tree {
    /// Gives each of a plan's instances a piece of state. It `is_local` if it is a widget's, and not a list's.
    pub(crate) fn add_state(&mut self, plan: PlanId, initial: Rc<dyn Any>, is_local: bool) -> StateIndex {
        self[plan].states.push(StateColumn { initial, is_local, values: PerRow::default() });
        StateIndex(self[plan].states.len() as u32 - 1)
    }

    /// Lets a part and all below it find state by its type, in place of any that the part had.
    pub(crate) fn show_state(&mut self, plan: PlanId, part: Part, id: TypeId, index: StateIndex) {
        self[plan].plan.parts[part.index()].states.insert(0, (id, index));
    }

    /// Lets the parts above one find it too, unless they have state of that type already.
    pub(crate) fn show_state_above(&mut self, plan: PlanId, mut part: Part, id: TypeId, index: StateIndex) {
        while let Some((parent, _)) = self[plan].plan.part(part).parent {
            self[plan].plan.parts[parent.index()].states.push((id, index));
            part = parent;
        }
    }

    /// An instance's local state.
    pub(crate) fn locals(&self, instance: InstanceId) -> impl Iterator<Item = StateId> {
        let columns = (0..).zip(&self[instance.plan].states).filter(|(_, column)| column.is_local);
        columns.map(move |(index, _)| instance.state(StateIndex(index)))
    }

    /// A position and those around it in its rule's template, nearest first.
    pub(crate) fn scopes(&self, at: Position) -> impl Iterator<Item = Position> {
        successors(Some(at), |at| match self.plan(at.instance).part(at.part).parent {
            Some((parent, _)) => Some(at.instance.at(parent)),
            None => self.portal_anchor(at.instance).or_else(|| Some(self.outlet(self.owner_site(at.instance)?)?.0)),
        })
    }

    /// All the state that a position can read, nearest first, with its type.
    pub(crate) fn states_around(&self, at: Position) -> impl Iterator<Item = (TypeId, StateId)> {
        self.scopes(at).flat_map(|Position { instance, part }| {
            // A row finds the extent of its own list, even if the node that has that list has others.
            let site = self.owner_site(instance).filter(|_| part == Part::ROOT);
            let extent = site.and_then(|site| Some(site.owner.state(self.site_plan(site.in_plan()).extent?)));
            let own = self.plan(instance).part(part).states.iter().map(move |&(id, index)| (id, instance.state(index)));
            own.chain(extent.map(|state| (TypeId::of::<ListExtent>(), state)))
        })
    }

    pub(crate) fn find_state(&self, at: Position, id: TypeId) -> Option<StateId> {
        self.states_around(at).find(|&(other, _)| other == id).map(|(_, state)| state)
    }

    pub(crate) fn state_value(&self, StateId { instance, index }: StateId) -> &Rc<dyn Any> {
        let column = &self[instance.plan].states[index.0 as usize];
        column.values.get(instance.row).and_then(Option::as_ref).unwrap_or(&column.initial)
    }

    /// What reads it must be [told](crate::graph::Graph::observe_state).
    pub(crate) fn state_mut(&mut self, StateId { instance, index }: StateId) -> &mut Rc<dyn Any> {
        let column = &mut self[instance.plan].states[index.0 as usize];
        column.values.at(instance.row).get_or_insert_with(|| column.initial.clone())
    }

    pub(crate) fn local<T: Any>(&self, at: Position) -> Option<&T> {
        self.state_value(self.find_state(at, TypeId::of::<T>())?).downcast_ref()
    }
}

/// A state's value for editing, copied first if it is shared.
pub(crate) fn unshared<T: Any + Clone>(state: &mut Rc<dyn Any>) -> &mut T {
    const TYPE: &str = "state is found by its type";
    if Rc::get_mut(state).is_none() {
        *state = Rc::new(state.downcast_ref::<T>().expect(TYPE).clone());
    }
    Rc::get_mut(state).and_then(|state| state.downcast_mut()).expect(TYPE)
}

impl ViewState for Tree {
    fn state(&self, node: Place, id: TypeId) -> Option<(Place, &dyn Any)> {
        self.find_state(node.into(), id).map(|state| (state.into(), &**self.state_value(state)))
    }
}

impl From<Position> for Place {
    #[inline]
    fn from(Position { instance, part }: Position) -> Self {
        Self { table: instance.plan.index() as u32, row: instance.row, index: part.0 }
    }
}

impl From<Place> for Position {
    #[inline]
    fn from(Place { table, row, index }: Place) -> Self {
        InstanceId { plan: PlanId::from_index(table as usize), row }.at(Part(index))
    }
}

impl From<StateId> for Place {
    fn from(StateId { instance, index }: StateId) -> Self {
        Self { index: index.0, ..instance.root().into() }
    }
}
