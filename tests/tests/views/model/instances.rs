//! The model of a push: which instances there are, which of them are exiting, and where each stands.

use std::collections::{BTreeMap, BTreeSet};

use mirrorset::prelude::*;

use super::drawing::Drawing;
use super::facts::{Container, Facts, Role, Slot};
use super::fields::TwoWay;
use super::host::{Name, Part};
use super::state::Serial;

/// Why the model cannot say what the view does next.
pub type Unspecified = &'static str;

const MISSED: Unspecified = "a restore brings back an entity that the view has missed";

pub type Id = (Serial, Role);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Home {
    Container(Container),
    Slot(Id, Slot),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Life {
    Live,
    /// It goes in the push of this number.
    ExitingUntil(u32),
    /// It has no exit of its own, and goes with that of the instance that holds it.
    Kept,
}

pub struct Instance {
    pub entity: Entity,
    pub life: Life,
    pub home: Home,
    pub facts: Facts,
    pub inputs: [TwoWay; 3],
    /// The push that mounted it, or 0 if the model did not see that.
    pub mounted_in: u32,
    /// A push has found its entity gone.
    pub is_despawned: bool,
    /// Its entity was gone at a moment when the view may have looked, though no push has.
    was_missed: bool,
    /// Its parent in the relation when it was last live.
    parent: Option<Entity>,
}

#[derive(Default)]
pub struct Model {
    pub instances: BTreeMap<Id, Instance>,
    /// The tree after the last push.
    pub drawing: Drawing,
    /// The instances that the next push takes away, because they were lost or released.
    pub dropped: BTreeSet<Id>,
    /// The boats that stay unmounted.
    pub unmounted: BTreeMap<Serial, Entity>,
    /// The entities whose exits the last push ended by hiding them. They may count as exiting until the next.
    pub just_hidden: Vec<Entity>,
    pub is_frame_lost: bool,
    /// The push that mounted the frame.
    pub frame_mounted_in: u32,
    pub has_cycle: bool,
    now: u32,
}

pub fn is_alive(world: &World, entity: Entity, serial: Serial) -> bool {
    world.get(entity) == Some(&serial)
}

impl Model {
    /// What a view shows once it has no exits, drafts or unmounted entities.
    pub fn at_rest(world: &World) -> Self {
        let mut model = Self::default();
        model.update(world).expect("only a history can be unspecified");
        model
    }

    /// After a restore, a view may give new nodes to an entity that is absent now and comes back before the push.
    pub fn note_absences(&mut self, world: &World) -> Result<(), Unspecified> {
        for (&(serial, _), instance) in &mut self.instances {
            let is_absent = !is_alive(world, instance.entity, serial);
            if std::mem::replace(&mut instance.was_missed, is_absent) && !is_absent {
                return Err(MISSED);
            }
        }
        let are_present = self.unmounted.iter().all(|(&serial, &entity)| is_alive(world, entity, serial));
        let has_lost_a_boat = self.dropped.iter().any(|&(_, role)| role == Role::Boat);
        (are_present && !has_lost_a_boat).then_some(()).ok_or("a restore meets an entity that is to stay unmounted")
    }

    pub fn push(&mut self, world: &World) -> Result<(), Unspecified> {
        self.now += 1;
        self.just_hidden.clear();
        self.update(world)
    }

    fn update(&mut self, world: &World) -> Result<(), Unspecified> {
        let mut matches = BTreeMap::new();
        for role in Role::ALL {
            let serial = |entity| *world.get::<Serial>(entity).expect("every entity has one");
            matches.extend(role.matches(world).into_iter().map(|entity| ((serial(entity), role), entity)));
        }
        self.unmounted.retain(|&serial, _| matches.remove(&(serial, Role::Boat)).is_some());
        self.take_away_dropped(world)?;
        self.begin_exits(&matches);
        matches.into_iter().for_each(|(id, entity)| self.mount(world, id, entity));
        let has_exits = self.instances.values().any(|instance| instance.life != Life::Live);
        if has_exits && self.frame_mounted_in == self.now {
            return Err("the containers of exiting entities are replaced");
        }
        self.settle_homes(world)?;
        self.end_exits();
        self.has_cycle = self.instances.keys().any(|&id| self.holders(id).nth(self.instances.len()).is_some());
        self.draw(world)
    }

    fn take_away_dropped(&mut self, world: &World) -> Result<(), Unspecified> {
        for (&(serial, _), instance) in &mut self.instances {
            let is_alive = is_alive(world, instance.entity, serial);
            if is_alive && (instance.was_missed || instance.is_despawned) {
                return Err(MISSED);
            }
            instance.is_despawned = !is_alive;
        }
        let dropped = std::mem::take(&mut self.dropped);
        self.instances.retain(|id, _| !dropped.contains(id));
        if std::mem::take(&mut self.is_frame_lost) {
            self.frame_mounted_in = self.now;
        }
        Ok(())
    }

    fn begin_exits(&mut self, matches: &BTreeMap<Id, Entity>) {
        let leaves =
            |id: &Id| self.instances.get(id).is_some_and(|it| it.life == Life::Live) && !matches.contains_key(id);
        let leavers = Vec::from_iter(self.instances.keys().copied().filter(leaves));
        let is_shown = |&(serial, role): &Id| self.drawing.find(Name(serial, role.root())).is_some();
        let lives = Vec::from_iter(leavers.iter().map(|&id| {
            let mut above = self.holders(id).take_while(leaves);
            match id.1.exit() {
                _ if !is_shown(&id) => None,
                Some(pushes) => Some(Life::ExitingUntil(self.now.saturating_add(pushes))),
                None => above.any(|(_, role)| role.exit().is_some()).then_some(Life::Kept),
            }
        }));
        for (id, life) in leavers.into_iter().zip(lives) {
            match life {
                Some(life) => self.instances.get_mut(&id).expect("it is leaving").life = life,
                None => _ = self.instances.remove(&id),
            }
        }
    }

    fn mount(&mut self, world: &World, id: Id, entity: Entity) {
        let old = self.instances.remove(&id);
        let (mounted_in, mut inputs) = old.map_or((self.now, Default::default()), |old| (old.mounted_in, old.inputs));
        if mounted_in == self.now || self.drawing.find(Name(id.0, Part::Page)).is_none() {
            inputs = Default::default();
        }
        let facts = Facts::of(world, entity);
        inputs.iter_mut().for_each(|input| input.push(facts.field));
        let instance = Instance {
            entity,
            life: Life::Live,
            home: Home::Container(id.1.container()),
            facts,
            inputs,
            mounted_in,
            is_despawned: false,
            was_missed: false,
            parent: id.1.nested_in().and_then(|slot| slot.parent(world, entity)),
        };
        self.instances.insert(id, instance);
    }

    fn settle_homes(&mut self, world: &World) -> Result<(), Unspecified> {
        let mut homes = Vec::new();
        for (&id, instance) in self.instances.iter().filter(|(_, instance)| !instance.is_despawned) {
            let home = self.home_of(world, id.1, instance.entity);
            if instance.life == Life::Live {
                homes.push((id, home));
                continue;
            }
            let holder = self.holders(id).next().map(|holder| self.instances.get(&holder));
            let is_held_by_an_exit = holder.flatten().is_some_and(|holder| holder.life != Life::Live);
            let has_a_new_holder = holder.flatten().is_some_and(|holder| holder.mounted_in == self.now);
            let parent = id.1.nested_in().and_then(|slot| slot.parent(world, instance.entity));
            let would_move =
                parent != instance.parent || has_a_new_holder || home != instance.home && !is_held_by_an_exit;
            if would_move {
                return Err("an exiting entity would stand elsewhere if it were live");
            }
        }
        homes.into_iter().for_each(|(id, home)| self.instances.get_mut(&id).expect("it is live").home = home);
        Ok(())
    }

    /// Where a live instance stands.
    fn home_of(&self, world: &World, role: Role, entity: Entity) -> Home {
        let own = Home::Container(role.container());
        let Some((slot, parent)) = role.nested_in().and_then(|slot| Some((slot, slot.parent(world, entity)?))) else {
            return own;
        };
        let serial = *world.get::<Serial>(parent).expect("every entity has one");
        let mut candidates = Role::ALL;
        candidates.sort_by_key(|other| other.container() != role.container());
        for other in candidates.into_iter().filter(|other| other.offers(slot) && !other.is_a_pane_beside(role)) {
            if self.instances.get(&(serial, other)).is_none_or(|holder| holder.life != Life::Live) {
                continue;
            }
            let container = other.container();
            if container.is_open(world) || self.home_of(world, other, parent) != Home::Container(container) {
                return Home::Slot((serial, other), slot);
            }
            if container == role.container() {
                break;
            }
        }
        own
    }

    /// The instance in whose slot this one stands, and so on upwards. It is endless in a cycle.
    fn holders(&self, id: Id) -> impl Iterator<Item = Id> {
        let holder = |id: &Id| match self.instances.get(id)?.home {
            Home::Slot(holder, _) => Some(holder),
            Home::Container(_) => None,
        };
        std::iter::successors(holder(&id), holder)
    }

    /// Those below an instance that goes are hidden with it, and so are left to [`Self::draw`].
    fn end_exits(&mut self) {
        let is_over = |&id: &Id| {
            let holder = self.holders(id).next().and_then(|holder| self.instances.get(&holder));
            match self.instances[&id].life {
                Life::Live => false,
                _ if holder.is_some_and(|holder| holder.mounted_in == self.now) => true,
                Life::ExitingUntil(end) => end <= self.now,
                Life::Kept => holder.is_some_and(|holder| holder.life == Life::Live),
            }
        };
        Vec::from_iter(self.instances.keys().copied().filter(is_over))
            .iter()
            .for_each(|id| _ = self.instances.remove(id));
    }

    /// An exit ends if one of its nodes is hidden, which may hide more.
    fn draw(&mut self, world: &World) -> Result<(), Unspecified> {
        loop {
            let drawing = Drawing::of(self, world);
            let exiting = |Name(serial, part)| {
                let id = (serial, Role::of(part)?);
                (self.instances.get(&id)?.life != Life::Live).then_some(id)
            };
            let only_in = |one: &Drawing, other: &Drawing| {
                Vec::from_iter(one.names().filter(|&name| other.find(name).is_none()).filter_map(exiting))
            };
            let ended = only_in(&self.drawing, &drawing);
            if ended.is_empty() {
                if !only_in(&drawing, &self.drawing).is_empty() {
                    return Err("a container opens for the portal of an exiting entity");
                }
                self.drawing = drawing;
                return Ok(());
            }
            if ended.iter().any(|&(serial, role)| drawing.find(Name(serial, role.root())).is_some()) {
                return Err("only the portal of an exiting entity is hidden, and the rest may go a push later");
            }
            self.just_hidden.extend(ended.iter().map(|id| self.instances[id].entity));
            self.instances.retain(|id, _| !ended.contains(id));
        }
    }
}
