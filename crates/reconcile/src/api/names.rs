//! The slots and containers that templates declare, each of which must have one place.

use crate::outcome::Problem;
use crate::select::SlotKey;
use crate::text::short_type_name;

/// What one rule declares.
#[derive(Default)]
pub(super) struct Declared {
    slots: Vec<SlotKey>,
    /// Each with the containers that it cannot be shown without.
    containers: Vec<(&'static str, Vec<&'static str>)>,
}

impl Declared {
    pub(super) fn add_slot(&mut self, key: SlotKey, is_repeated: bool) -> Result<(), Problem> {
        if is_repeated {
            return Err(Problem::RepeatedName(slot_name(key)));
        }
        if self.has_slot(key) {
            return Err(Problem::DuplicateName(slot_name(key)));
        }
        self.slots.push(key);
        Ok(())
    }

    pub(super) fn add_container(
        &mut self,
        name: &'static str,
        inside: Vec<&'static str>,
        is_repeated: bool,
    ) -> Result<(), Problem> {
        if is_repeated {
            return Err(Problem::RepeatedName(name.to_owned()));
        }
        self.containers.push((name, inside));
        Ok(())
    }

    pub(super) fn has_slot(&self, key: SlotKey) -> bool {
        self.slots.contains(&key)
    }

    pub(super) fn first_container(&self) -> Option<&'static str> {
        self.containers.first().map(|&(name, _)| name)
    }

    /// Refuses containers that cannot be added to those of the `earlier` rules.
    pub(super) fn check_beside<'a>(&self, earlier: impl Iterator<Item = &'a Self>) -> Result<(), Problem> {
        let mut all: Vec<_> = earlier.flat_map(|declared| &declared.containers).collect();
        for container @ &(name, ref inside) in &self.containers {
            if all.iter().any(|&&(other, _)| other == name) {
                return Err(Problem::DuplicateName(name.to_owned()));
            }
            if leads_to(inside, name, &all) {
                return Err(Problem::ContainerCycle(name.to_owned()));
            }
            all.push(container);
        }
        Ok(())
    }
}

pub(super) fn slot_name(key: SlotKey) -> String {
    if key.name.is_empty() { short_type_name(key.relation.type_name()) } else { key.name.to_owned() }
}

/// Whether any of `containers` is `target` or needs it. `needs` has no cycle.
fn leads_to(containers: &[&str], target: &str, needs: &[&(&str, Vec<&str>)]) -> bool {
    containers.iter().any(|&container| {
        container == target || needs.iter().any(|(name, outer)| *name == container && leads_to(outer, target, needs))
    })
}
