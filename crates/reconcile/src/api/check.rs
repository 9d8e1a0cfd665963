//! Refuses a rule that could not give one tree for one world, or that reads what it can never have.

use std::any::{TypeId, type_name};

use mirrorset_ecs::{Has, Or, Parent, With, Without};

use super::template::{Child, Kind, Place};
use super::{Rule, Template};
use crate::graph::{Count, Dependencies, Exiting, Item, Need, Res, Via};
use crate::host::Host;
use crate::outcome::{Fault, Problem};
use crate::select::SlotKey;
use crate::text::short_type_name;

/// The slots and containers that one template declares, or all a view's.
#[derive(Default)]
pub(super) struct Declared {
    slots: Vec<SlotKey>,
    /// Each with the containers that it cannot be shown without.
    containers: Vec<(&'static str, Vec<&'static str>)>,
}

impl Declared {
    fn by<H: Host>(rule: &Rule<H>) -> Result<Self, Problem> {
        let mut declared = Self::default();
        declared.visit(&rule.template, rule.criteria.container.as_slice(), false)?;
        match declared.containers.first() {
            Some((name, _)) if rule.criteria.filter.is_some() => Err(Problem::RepeatedName((*name).to_owned())),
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
            Child::Owned { place, ref template, .. } => match place {
                Place::Branch => self.visit(template, inside, in_list),
                Place::List(_) => self.visit(template, inside, true),
                Place::Portal(container) => self.visit(template, &[inside, &[container]].concat(), in_list),
            },
            Child::Slot(key) if in_list => Err(Problem::RepeatedName(slot_name(key))),
            Child::Slot(key) if self.slots.contains(&key) => Err(Problem::DuplicateName(slot_name(key))),
            Child::Container { name, .. } if in_list => Err(Problem::RepeatedName(name.to_owned())),
            Child::Slot(key) => {
                self.slots.push(key);
                Ok(())
            }
            Child::Container { name, .. } => {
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
        let criteria = &rule.criteria;
        criteria.window.iter().try_for_each(|(_, dependencies)| supply(false).check_structure(dependencies))?;
        let supply = supply(criteria.filter.is_some());
        supply.check_structure(&criteria.dependencies)?;
        supply.check_template(&rule.template)
    }

    fn check_template<H: Host>(&self, template: &Template<H>) -> Result<(), Problem> {
        if let Kind::Bound(shape) = &*template.kind {
            self.check_structure(&shape.dependencies)?;
        }
        template.bindings.iter().try_for_each(|binding| self.check(&binding.dependencies))?;
        template.children.iter().try_for_each(|child| match &**child {
            Child::Node(template) => self.check_template(template),
            Child::Owned { shape, place, template } => {
                self.check_structure(&shape.dependencies)?;
                let mut inside = self.clone();
                if let Place::List(item) = *place {
                    inside.items.push(item);
                }
                inside.check_template(template)
            }
            Child::Slot(_) | Child::Container { .. } => Ok(()),
        })
    }

    fn check_structure(&self, dependencies: &Dependencies) -> Result<(), Problem> {
        if dependencies.exit { Err(Problem::StructureInExit) } else { self.check(dependencies) }
    }

    fn check(&self, dependencies: &Dependencies) -> Result<(), Problem> {
        let counted = dependencies.counts.iter().flat_map(|filter| (filter.access)()).map(|access| access.source);
        let sources = dependencies.sources.iter().map(|&(source, ..)| source).chain(counted);
        if let Some(marker) = sources.map(|source| source.type_name()).find(|it| is_marker(it)) {
            return Err(Problem::NotData(short_type_name(marker)));
        }
        dependencies.needs.iter().try_for_each(|&need| match need {
            Need::Entity(input) if !self.has_entity => Err(Problem::NoEntity(short_type_name(input))),
            Need::Item(item, name) if !self.items.contains(&item) => Err(Problem::NoList(short_type_name(name))),
            _ => Ok(()),
        })
    }
}

/// Whether a type is one of our terms or inputs, of which no program can make a value, or starts with one. Only its name
/// can tell, since any type may be a component.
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
    ];
    let path = |name: &'_ str| name.bytes().position(|byte| b"<,)".contains(&byte)).unwrap_or(name.len());
    let name = &name[name.bytes().take_while(|byte| b"(&".contains(byte)).count()..];
    markers.iter().any(|marker| marker[..path(marker)] == name[..path(name)])
}

impl Declared {
    /// Takes in what a rule declares, unless the rule is refused.
    pub(super) fn admit<H: Host>(&mut self, rule: &Rule<H>) -> Result<(), Fault> {
        self.try_admit(rule).map_err(|problem| Fault { rule: Some(rule.name.clone()), ..problem.into() })
    }

    /// A slot may be declared by a later rule, so its name is known to be wrong only at a push.
    pub(super) fn unknown_slot<H: Host>(&self, rule: &Rule<H>) -> Option<Fault> {
        let key =
            rule.criteria.nesting.map(|it| it.key).filter(|key| !key.name.is_empty() && !self.slots.contains(key))?;
        Some(Fault { rule: Some(rule.name.clone()), ..Problem::UnknownSlot(slot_name(key)).into() })
    }

    fn try_admit<H: Host>(&mut self, rule: &Rule<H>) -> Result<(), Problem> {
        if rule.criteria.nesting.is_some() && rule.criteria.is_sorted() {
            return Err(Problem::TwoOrders);
        }
        Supply::check_rule(rule)?;
        let (new, mut all) = (Self::by(rule)?, self.containers.clone());
        for (name, inside) in new.containers {
            if all.iter().any(|&(other, _)| other == name) {
                return Err(Problem::DuplicateName(name.to_owned()));
            }
            if leads_to(&inside, name, &all) {
                return Err(Problem::ContainerCycle(name.to_owned()));
            }
            all.push((name, inside));
        }
        self.containers = all;
        self.slots.extend(new.slots);
        Ok(())
    }
}

/// Whether any of `containers` is `target` or needs it. `needs` has no cycle.
fn leads_to(containers: &[&str], target: &str, needs: &[(&str, Vec<&str>)]) -> bool {
    containers.iter().any(|&container| {
        container == target || needs.iter().any(|(name, outer)| *name == container && leads_to(outer, target, needs))
    })
}
