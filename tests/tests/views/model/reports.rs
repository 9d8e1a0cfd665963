//! The model of a pull: what a host's reports do to the world and to the view.

use std::collections::BTreeMap;

use mirrorset::prelude::*;

use super::facts::Role;
use super::host::{Name, Part, Poke};
use super::instances::{Id, Life, Model};
use super::rules::CONFLICTS;
use super::state::{Field, Serial};

pub enum Report {
    Event(Name, Poke),
    Edit(Name, u8),
    /// Every node of a subtree.
    Loss(Vec<Name>),
}

/// All that a pull can change in the world, and the handlers that it runs.
#[derive(Debug, PartialEq)]
pub struct Effects {
    /// An entry for each living entity.
    fields: BTreeMap<Serial, Option<Field>>,
    heard: Vec<(Poke, Entity)>,
}

impl Effects {
    pub fn of(world: &World, heard: Vec<(Poke, Entity)>) -> Self {
        let fields =
            world.query::<(&Serial, Option<&Field>)>().into_iter().map(|(&serial, field)| (serial, field.cloned()));
        Self { fields: fields.collect(), heard }
    }

    fn despawn(&mut self, world: &World, entity: Entity) {
        for doomed in world.hierarchy::<ChildOf>().descendants(entity).chain([entity]) {
            self.fields.remove(world.get(doomed).expect("every entity has one"));
        }
    }
}

impl Model {
    /// Each report comes with whether it is from before the host was shown the latest restore.
    pub fn pull(&mut self, world: &World, reports: &[(Report, bool)]) -> Effects {
        let mut effects = Effects::of(world, Vec::new());
        let mut lost = Vec::new();
        for (report, is_outdated) in reports {
            match *report {
                Report::Event(name, poke) => self.hear_event(world, name, poke, &mut effects),
                Report::Edit(name, text) => self.hear_edit(name, text, *is_outdated, &mut effects),
                Report::Loss(ref names) => lost.extend(names.iter().map(|&name| (name, *is_outdated))),
            }
        }
        lost.into_iter().for_each(|(name, is_outdated)| self.hear_loss(world, name, is_outdated, &mut effects));
        effects
    }

    /// Says whether the entity was in an exit.
    pub fn release(&mut self, entity: Entity) -> bool {
        let exiting = self.instances.iter().filter(|(_, it)| it.entity == entity && it.life != Life::Live);
        let exiting = Vec::from_iter(exiting.map(|(&id, _)| id));
        self.dropped.extend(&exiting);
        !exiting.is_empty()
    }

    fn has_entity(&self, id: Id, effects: &Effects) -> bool {
        effects.fields.contains_key(&id.0) && !self.instances[&id].is_despawned
    }

    fn hear_event(&mut self, world: &World, Name(serial, part): Name, poke: Poke, effects: &mut Effects) {
        // A book's event bubbles to its folder.
        let id = (serial, Role::of(part).expect("the frame has no handler"));
        let has_entity = self.has_entity(id, effects);
        let instance = self.instances.get_mut(&id).expect("it has a node");
        if !has_entity && instance.life == Life::Live {
            return;
        }
        effects.heard.push((poke, if has_entity { instance.entity } else { Entity::DANGLING }));
        match (poke, part) {
            (Poke::Despawn, _) if has_entity => effects.despawn(world, instance.entity),
            (Poke::Increment, _) if has_entity => {
                effects
                    .fields
                    .get_mut(&serial)
                    .into_iter()
                    .flatten()
                    .for_each(|field| field.0 = field.0.wrapping_add(1));
            }
            (Poke::Release, _) if instance.life != Life::Live => _ = self.dropped.insert(id),
            (Poke::DiscardDrafts, Part::Input(position)) => instance.inputs[position].is_overruled = true,
            _ => {}
        }
    }

    fn hear_edit(&mut self, Name(serial, part): Name, text: u8, is_outdated: bool, effects: &mut Effects) {
        let Part::Input(position) = part else { unreachable!("only inputs are watched") };
        let page = self.instances.get_mut(&(serial, Role::Page)).expect("it has a node");
        let field = effects.fields.get_mut(&serial).filter(|_| page.life == Life::Live && !is_outdated);
        page.inputs[position].shown = Some(text);
        page.inputs[position].hear(text, CONFLICTS[position], field.and_then(Option::as_mut));
    }

    fn hear_loss(&mut self, world: &World, Name(serial, part): Name, is_outdated: bool, effects: &mut Effects) {
        let Some(role) = Role::of(part) else { return self.is_frame_lost = true };
        let (id, instance) = ((serial, role), &self.instances[&(serial, role)]);
        if self.dropped.insert(id) && !is_outdated && instance.life == Life::Live && self.has_entity(id, effects) {
            match role {
                Role::Page => effects.despawn(world, instance.entity),
                Role::Boat => _ = self.unmounted.insert(serial, instance.entity),
                _ => {}
            }
        }
    }
}
