//! Refuses a rule that could not give one tree for one world.

use super::Engine;
use crate::host::Host;
use crate::outcome::{Fault, Problem};
use crate::rule::Rule;
use crate::template::{Child, SlotKey, Template};
use crate::text::short_type_name;

/// The slots and containers that one template declares.
#[derive(Default)]
pub(super) struct Declared {
    pub(super) slots: Vec<SlotKey>,
    /// Each with the container that it is inside.
    pub(super) containers: Vec<(&'static str, Option<&'static str>)>,
}

impl Declared {
    pub(super) fn by<H: Host>(rule: &Rule<H>) -> Result<Self, Problem> {
        let mut declared = Self::default();
        declared.visit(&rule.template, rule.selection.container, false)?;
        match declared.containers.first() {
            Some((name, _)) if rule.selection.filter.is_some() => Err(Problem::RepeatedName((*name).to_owned())),
            _ => Ok(declared),
        }
    }

    fn visit<H: Host>(
        &mut self,
        template: &Template<H>,
        inside: Option<&'static str>,
        in_list: bool,
    ) -> Result<(), Problem> {
        template.children.iter().try_for_each(|child| match **child {
            Child::Node(ref template) => self.visit(template, inside, in_list),
            Child::Portal { container, ref template } => self.visit(template, Some(container), in_list),
            Child::Nested { repeats, ref template, .. } => self.visit(template, inside, in_list || repeats),
            Child::Slot(key) if in_list => Err(Problem::RepeatedName(slot_name(key))),
            Child::Slot(key) if self.slots.contains(&key) => Err(Problem::DuplicateName(slot_name(key))),
            Child::Container(name) if in_list => Err(Problem::RepeatedName(name.to_owned())),
            Child::Slot(key) => {
                self.slots.push(key);
                Ok(())
            }
            Child::Container(name) => {
                self.containers.push((name, inside));
                Ok(())
            }
        })
    }
}

fn slot_name(key: SlotKey) -> String {
    if key.name.is_empty() { short_type_name(key.relation.type_name()) } else { key.name.to_owned() }
}

impl<H: Host> Engine<H> {
    pub(super) fn check(&self, rule: &Rule<H>) -> Result<(), Fault> {
        self.find_problem(rule).map_err(|problem| Fault { rule: Some(rule.selection.name.clone()), ..problem.into() })
    }

    fn find_problem(&self, rule: &Rule<H>) -> Result<(), Problem> {
        if rule.selection.nesting.is_some() && rule.selection.ranking.is_some() {
            return Err(Problem::TwoOrders);
        }
        let earlier = self.containers.iter().filter_map(|(&name, container)| Some((name, container.declared_inside?)));
        let mut all: Vec<_> = earlier.collect();
        for (name, inside) in Declared::by(rule)?.containers {
            let outer = |name: &&str| all.iter().find(|(other, _)| other == name).and_then(|&(_, outer)| outer);
            if all.iter().any(|&(other, _)| other == name) {
                return Err(Problem::DuplicateName(name.to_owned()));
            }
            if std::iter::successors(inside, outer).any(|outer| outer == name) {
                return Err(Problem::ContainerCycle(name.to_owned()));
            }
            all.push((name, inside));
        }
        Ok(())
    }
}
