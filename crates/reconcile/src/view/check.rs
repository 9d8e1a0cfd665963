//! Refuses a rule that could not give one tree for one world, or that reads what it can never have.

use std::any::TypeId;

use super::Engine;
use crate::host::Host;
use crate::outcome::{Fault, Problem};
use crate::rule::Rule;
use crate::template::{Child, Kind, SlotKey, Template};
use crate::text::short_type_name;
use crate::watch::{Dependencies, Need};

/// The slots and containers that one template declares.
#[derive(Default)]
pub(super) struct Declared {
    pub(super) slots: Vec<SlotKey>,
    /// Each with the containers that it cannot be shown without.
    pub(super) containers: Vec<(&'static str, Vec<&'static str>)>,
}

impl Declared {
    pub(super) fn by<H: Host>(rule: &Rule<H>) -> Result<Self, Problem> {
        let mut declared = Self::default();
        declared.visit(&rule.template, rule.selection.container.as_slice(), false)?;
        match declared.containers.first() {
            Some((name, _)) if rule.selection.filter.is_some() => Err(Problem::RepeatedName((*name).to_owned())),
            _ => Ok(declared),
        }
    }

    fn visit<H: Host>(
        &mut self,
        template: &Template<H>,
        inside: &[&'static str],
        in_list: bool,
    ) -> Result<(), Problem> {
        template.children.iter().try_for_each(|child| match **child {
            Child::Node(ref template) => self.visit(template, inside, in_list),
            Child::Portal { container, ref template } => {
                self.visit(template, &[inside, &[container]].concat(), in_list)
            }
            Child::Nested { item, ref template, .. } => self.visit(template, inside, in_list || item.is_some()),
            Child::Slot(key) if in_list => Err(Problem::RepeatedName(slot_name(key))),
            Child::Slot(key) if self.slots.contains(&key) => Err(Problem::DuplicateName(slot_name(key))),
            Child::Container(name) if in_list => Err(Problem::RepeatedName(name.to_owned())),
            Child::Slot(key) => {
                self.slots.push(key);
                Ok(())
            }
            Child::Container(name) => {
                self.containers.push((name, inside.to_vec()));
                Ok(())
            }
        })
    }
}

fn slot_name(key: SlotKey) -> String {
    if key.name.is_empty() { short_type_name(key.relation.type_name()) } else { key.name.to_owned() }
}

/// What the inputs at one place in a rule can draw on.
#[derive(Clone)]
struct Supply {
    has_entity: bool,
    /// The item types of the lists around it.
    items: Vec<TypeId>,
}

impl Supply {
    fn check_rule<H: Host>(rule: &Rule<H>) -> Result<(), Problem> {
        let supply = |has_entity| Self { has_entity, items: Vec::new() };
        let selection = &rule.selection;
        selection.window.iter().try_for_each(|(_, dependencies)| supply(false).check_structure(dependencies))?;
        let supply = supply(selection.filter.is_some());
        supply.check_structure(&selection.dependencies)?;
        supply.check_template(&rule.template)
    }

    fn check_template<H: Host>(&self, template: &Template<H>) -> Result<(), Problem> {
        if let Kind::Bound(shaper) = &*template.kind {
            self.check_structure(&shaper.dependencies)?;
        }
        template.bindings.iter().try_for_each(|binding| self.check(&binding.dependencies))?;
        template.children.iter().try_for_each(|child| match &**child {
            Child::Node(template) | Child::Portal { template, .. } => self.check_template(template),
            Child::Nested { shaper, item, template } => {
                self.check_structure(&shaper.dependencies)?;
                let mut inside = self.clone();
                inside.items.extend(item);
                inside.check_template(template)
            }
            Child::Slot(_) | Child::Container(_) => Ok(()),
        })
    }

    fn check_structure(&self, dependencies: &Dependencies) -> Result<(), Problem> {
        if dependencies.exit { Err(Problem::StructureInExit) } else { self.check(dependencies) }
    }

    fn check(&self, dependencies: &Dependencies) -> Result<(), Problem> {
        dependencies.needs.iter().try_for_each(|&need| match need {
            Need::Entity(input) if !self.has_entity => Err(Problem::NoEntity(short_type_name(input))),
            Need::Item(item, name) if !self.items.contains(&item) => Err(Problem::NoList(short_type_name(name))),
            _ => Ok(()),
        })
    }
}

impl<H: Host> Engine<H> {
    /// Names may be declared by a later rule, so these are known to be wrong only at a push.
    #[cold]
    pub(super) fn report_unknown_names(&self, faults: &mut Vec<Fault>) {
        let unknown = self.containers.iter().filter(|(_, container)| container.declared_inside.is_none());
        faults.extend(unknown.map(|(&name, _)| Problem::UnknownContainer(name.to_owned()).into()));
        for selection in self.rules.iter().map(|rule| &rule.selection) {
            let key = selection.nesting.map(|nesting| nesting.key);
            if let Some(key) = key.filter(|key| !key.name.is_empty() && !self.declared_slots.contains(key)) {
                faults
                    .push(Fault { rule: Some(selection.name.clone()), ..Problem::UnknownSlot(slot_name(key)).into() });
            }
        }
    }

    pub(super) fn check(&self, rule: &Rule<H>) -> Result<(), Fault> {
        self.find_problem(rule).map_err(|problem| Fault { rule: Some(rule.selection.name.clone()), ..problem.into() })
    }

    fn find_problem(&self, rule: &Rule<H>) -> Result<(), Problem> {
        if rule.selection.nesting.is_some() && rule.selection.ranking.is_some() {
            return Err(Problem::TwoOrders);
        }
        Supply::check_rule(rule)?;
        let declared = Declared::by(rule)?.containers;
        let earlier = self.containers.iter();
        let mut all = Vec::from_iter(earlier.filter_map(|(&name, it)| Some((name, it.declared_inside.as_deref()?))));
        for &(name, ref inside) in &declared {
            if all.iter().any(|&(other, _)| other == name) {
                return Err(Problem::DuplicateName(name.to_owned()));
            }
            if leads_to(inside, name, &all) {
                return Err(Problem::ContainerCycle(name.to_owned()));
            }
            all.push((name, inside));
        }
        Ok(())
    }
}

/// Whether any of `containers` is `target` or needs it. `needs` has no cycle.
fn leads_to(containers: &[&str], target: &str, needs: &[(&str, &[&str])]) -> bool {
    containers.iter().any(|&container| {
        container == target || needs.iter().any(|&(name, outer)| name == container && leads_to(outer, target, needs))
    })
}
