//! Refuses a rule that could not give one tree for one world, or that reads what it can never have.

use std::any::{TypeId, type_name};

use mirrorset_ecs::{Has, Or, Parent, With, Without};
use mirrorset_live::{Count, Derived, In, Is, ListExtent, ListRow, Res, RowPosition, Via};

use super::names::Declared;
use super::template::{Child, Kind, ListChild, Place};
use super::{Rule, Template};
use crate::graph::{Dependencies, Exiting, Item, LocalState, Need, Owner, sources_of};
use crate::host::Host;
use crate::outcome::Problem;
use crate::text::short_type_name;

/// What a rule that has passed declares, and needs of the compiler.
#[derive(Default)]
pub(super) struct Checked {
    pub(super) declared: Declared,
    pub(super) reads_positions: bool,
    /// The templates of the closed branches and lists so far. A recursive template comes to them again.
    visited: Vec<(*const (), Surroundings)>,
}

/// What is around one place in a rule.
#[derive(Clone, Default)]
struct Surroundings {
    has_entity: bool,
    /// The item types of the keyed lists, and the types of the state.
    items: Vec<TypeId>,
    states: Vec<TypeId>,
    /// The containers that it cannot be shown without.
    containers: Vec<&'static str>,
    /// It is in a list, in a recursive template or in a kept branch, so nothing from elsewhere can stand in it.
    is_closed: bool,
    /// It is among the fixed nodes of a live list's row.
    is_row: bool,
    /// It has a parent, or the rule says where it goes.
    has_place: bool,
}

impl Surroundings {
    /// Whether all that can be read in `other` can be read here.
    fn covers(&self, other: &Self) -> bool {
        let includes = |all: &[TypeId], some: &[TypeId]| some.iter().all(|id| all.contains(id));
        self.has_entity == other.has_entity
            && includes(&self.items, &other.items)
            && includes(&self.states, &other.states)
    }
}

pub(super) fn check<H: Host>(rule: &Rule<H>) -> Result<Checked, Problem> {
    let (criteria, mut checked) = (&rule.criteria, Checked::default());
    if criteria.nesting.is_some() && criteria.is_sorted() {
        return Err(Problem::TwoOrders);
    }
    criteria
        .order
        .iter()
        .try_for_each(|list| checked.structure(list.owner_dependencies(), &Surroundings::default()))?;
    let containers = Vec::from_iter(criteria.container);
    let (has_entity, has_place) = (criteria.filter.is_some(), criteria.gives_a_place());
    let around = Surroundings { has_entity, has_place, containers, ..Surroundings::default() };
    checked.structure(&criteria.dependencies, &around)?;
    checked.plan(&rule.template, around)?;
    match checked.declared.first_container() {
        Some(name) if criteria.filter.is_some() => Err(Problem::RepeatedName(name.to_owned())),
        _ => Ok(checked),
    }
}

impl Checked {
    /// A template that has a plan of its own.
    fn plan<H: Host>(&mut self, template: &Template<H>, mut around: Surroundings) -> Result<(), Problem> {
        if around.is_closed {
            let address: *const () = std::ptr::from_ref(template).cast();
            if self.visited.iter().any(|(other, before)| *other == address && around.covers(before)) {
                return Ok(());
            }
            self.visited.push((address, around.clone()));
        }
        around.states.extend(has_list(template).then(TypeId::of::<ListExtent>));
        self.node(template, around)
    }

    fn node<H: Host>(&mut self, template: &Template<H>, mut around: Surroundings) -> Result<(), Problem> {
        around.is_closed |= matches!(*template.kind, Kind::Itself(..));
        let template = template.resolved().ok_or(Problem::EndlessRecursion)?;
        around.states.extend(template.locals.iter().map(|&(id, _)| id));
        if std::mem::replace(&mut around.has_place, true) && template.is_adopted() {
            return Err(Problem::AdoptedIsPlaced);
        }
        if let Kind::Bound(shape) | Kind::Adopted(shape) = &*template.kind {
            self.structure(&shape.dependencies, &around)?;
        }
        template.bindings.iter().try_for_each(|binding| self.inputs(&binding.dependencies, &around))?;
        template.children.iter().try_for_each(|child| self.child(child, around.clone()))
    }

    fn child<H: Host>(&mut self, child: &Child<H>, mut around: Surroundings) -> Result<(), Problem> {
        match *child {
            Child::Node(ref template) => self.node(template, around),
            Child::Owned { ref shape, place, ref template } => {
                self.structure(&shape.dependencies, &around)?;
                match place {
                    Place::Branch | Place::Kept => {}
                    Place::List(item) => around.items.push(item),
                    Place::Portal(container) => around.containers.push(container),
                }
                around.is_closed |= matches!(place, Place::Kept | Place::List(_));
                self.plan(template, Surroundings { is_row: false, ..around })
            }
            Child::List(ref list) => self.list(list, around),
            Child::Subrows if around.is_row => Ok(()),
            Child::Subrows => Err(Problem::StraySubrows),
            Child::Slot(key) => self.declared.add_slot(key, around.is_closed),
            Child::Container { name, .. } => self.declared.add_container(name, around.containers, around.is_closed),
        }
    }

    fn list<H: Host>(&mut self, child: &ListChild<H>, mut around: Surroundings) -> Result<(), Problem> {
        let ListChild { list, entities, headers, .. } = child;
        list.check().map_err(Problem::Live)?;
        self.structure(list.owner_dependencies(), &around)?;
        let mut query = Dependencies::default();
        list.query().into_iter().for_each(|filter| query.add_filter(filter));
        let of_entity = Surroundings { has_entity: true, ..Surroundings::default() };
        list.row_dependencies().iter().chain([&query]).try_for_each(|step| self.structure(step, &of_entity))?;

        around.states.extend([TypeId::of::<ListRow>(), TypeId::of::<RowPosition>()]);
        let mut around = Surroundings { is_closed: true, is_row: true, has_entity: true, ..around };
        // A nested member stands in its header, so it can read the group too.
        around.states.extend(list.header_type().filter(|_| list.is_nested()));
        entities.iter().try_for_each(|row| self.plan(row, around.clone()))?;
        around.states.extend(list.header_type());
        headers.iter().try_for_each(|header| self.plan(header, Surroundings { has_entity: false, ..around.clone() }))
    }

    fn structure(&mut self, dependencies: &Dependencies, around: &Surroundings) -> Result<(), Problem> {
        if dependencies.exit { Err(Problem::StructureInExit) } else { self.inputs(dependencies, around) }
    }

    fn inputs(&mut self, dependencies: &Dependencies, around: &Surroundings) -> Result<(), Problem> {
        dependencies.check_derived().map_err(Problem::Live)?;
        if let Some(marker) = sources_of(dependencies).map(|source| source.type_name()).find(|it| is_marker(it)) {
            return Err(Problem::NotData(short_type_name(marker)));
        }
        let is_position = |need: &Need| matches!(*need, Need::State(id, _) if id == TypeId::of::<RowPosition>());
        self.reads_positions |= dependencies.needs.iter().chain(&dependencies.wishes).any(is_position);
        dependencies.needs.iter().try_for_each(|&need| match need {
            Need::Entity(input) if !around.has_entity => Err(Problem::NoEntity(short_type_name(input))),
            Need::Item(item, name) if !around.items.contains(&item) => Err(Problem::NoList(short_type_name(name))),
            Need::State(id, name) if !around.states.contains(&id) => Err(Problem::NoState(short_type_name(name))),
            _ => Ok(()),
        })
    }
}

/// Whether a live list is among a template's fixed nodes.
fn has_list<H: Host>(template: &Template<H>) -> bool {
    let is_or_has_list = |child: &Child<H>| match child {
        Child::Node(node) => has_list(node),
        other => matches!(other, Child::List(_)),
    };
    template.resolved().is_some_and(|template| template.children.iter().any(|child| is_or_has_list(child)))
}

/// Whether a type is one of our terms or inputs, which no program stores, or starts with one. Only its name can tell,
/// since any type may be a component.
fn is_marker(name: &str) -> bool {
    let markers = [
        type_name::<Has<()>>(),
        type_name::<With<()>>(),
        type_name::<Without<()>>(),
        type_name::<Or<()>>(),
        type_name::<Parent<()>>(),
        type_name::<Res<()>>(),
        type_name::<Via<(), ()>>(),
        type_name::<Count<()>>(),
        type_name::<Item<()>>(),
        type_name::<Exiting>(),
        type_name::<Derived<Count<With<()>>>>(),
        type_name::<In<'_, ()>>(),
        type_name::<Is<()>>(),
        type_name::<LocalState<'_, ()>>(),
        type_name::<Owner<()>>(),
        type_name::<ListRow>(),
        type_name::<ListExtent>(),
    ];
    let path = |name: &'_ str| name.bytes().position(|byte| b"<,)".contains(&byte)).unwrap_or(name.len());
    let name = &name[name.bytes().take_while(|byte| b"(&".contains(byte)).count()..];
    markers.iter().any(|marker| marker[..path(marker)] == name[..path(name)])
}
