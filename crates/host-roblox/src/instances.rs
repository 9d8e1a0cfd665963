//! Instances as entities.

use std::collections::{BTreeMap, HashMap};

use mirrorset_ecs::{ChildOf, Entity, With, World};
use mirrorset_reconcile::{Host, NodeId, NodeRef, Rule, Set, Template};
use rbx_dom_weak::types::{Ref, Variant};
use rbx_dom_weak::{Instance, Ustr, WeakDom, ustr};

use crate::class::Class;
use crate::key::Stored;
use crate::value::{Value, pointing_at, target_of};

/// The component that holds an instance's properties, its `Name` among them.
///
/// What [`import`] put here is saved as it came, known or not. What you set is checked at the next push.
/// Finding a property takes time logarithmic in their number.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Properties(BTreeMap<Ustr, Entry>);

#[derive(Clone, Debug, PartialEq)]
struct Entry {
    /// Null, if it is a reference.
    value: Variant,
    target: Option<Entity>,
    checked: bool,
}

impl Properties {
    /// No properties: all have Roblox's defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// The instance's name, if it has been given one.
    pub fn name(&self) -> Option<&str> {
        if let Variant::String(name) = self.get("Name")? { Some(name) } else { None }
    }

    /// A property's value. That of a reference is null: see [`Properties::target`].
    pub fn get(&self, name: &str) -> Option<&Variant> {
        self.0.get(&Ustr::from_existing(name)?).map(|entry| &entry.value)
    }

    /// The entity that a reference points at.
    pub fn target(&self, name: &str) -> Option<Entity> {
        self.0.get(&Ustr::from_existing(name)?)?.target
    }

    /// Each property with its value, by name.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Variant)> {
        self.0.iter().map(|(name, entry)| (name.as_str(), &entry.value))
    }

    /// Sets a property.
    pub fn set(&mut self, name: &str, value: impl Value) -> &mut Self {
        self.put(name, value.to_variant(), None, true)
    }

    /// Sets a property that will not be checked, such as one that is newer than the reflection database.
    pub fn set_unchecked(&mut self, name: &str, value: impl Value) -> &mut Self {
        self.put(name, value.to_variant(), None, false)
    }

    /// Points a reference at an entity's instance. It is null while there is none.
    pub fn set_target(&mut self, name: &str, target: Entity) -> &mut Self {
        self.put(name, Ref::none().into(), Some(target), true)
    }

    /// Leaves a property to Roblox's default, and returns what it was.
    pub fn remove(&mut self, name: &str) -> Option<Variant> {
        self.0.remove(&Ustr::from_existing(name)?).map(|entry| entry.value)
    }

    fn put(&mut self, name: &str, value: Variant, target: Option<Entity>, checked: bool) -> &mut Self {
        self.0.insert(ustr(name), Entry { value, target, checked });
        self
    }

    fn of(instance: &Instance, entities: &HashMap<Ref, Entity>) -> Self {
        let mut properties = Self::new();
        for (name, value) in &instance.properties {
            match target_of(value) {
                Some(target) => {
                    properties.put(name, pointing_at(Some(value), None), entities.get(&target).copied(), false)
                }
                None => properties.put(name, value.clone(), None, false),
            };
        }
        properties.set_unchecked("Name", instance.name.clone());
        properties
    }

    fn values(&self) -> Vec<(Stored<Variant>, Variant)> {
        self.0.iter().map(|(&name, entry)| (Stored::new(name, entry.checked), entry.value.clone())).collect()
    }

    fn references(&self) -> Vec<(Stored<NodeId>, NodeRef)> {
        let reference =
            |(&name, entry): (_, &Entry)| Some((Stored::new(name, entry.checked), NodeRef::root(entry.target?)));
        self.0.iter().filter_map(reference).collect()
    }
}

/// Spawns an entity for each descendant of a data model's root, with a [`Class`] and [`Properties`], and its
/// parent in [`ChildOf`]. Returns those at the top, in order. Takes time linear in the data model.
pub fn import(world: &mut World, dom: &WeakDom) -> Vec<Entity> {
    let instances: Vec<&Instance> = dom.descendants().skip(1).collect();
    let mut spawned = world.spawn_batch(instances.iter().map(|_| ()));
    // Entities without a parent are shown in the order of their ids, and a world reuses ids in any order.
    spawned.sort_unstable();
    let entities: HashMap<Ref, Entity> = instances.iter().map(|i| i.referent()).zip(spawned.iter().copied()).collect();
    for (instance, &entity) in instances.iter().zip(&spawned) {
        let components = (Class::unchecked(instance.class.as_str()), Properties::of(instance, &entities));
        world.insert(entity, components).expect("it was just spawned");
        if let Some(&parent) = entities.get(&instance.parent()) {
            world.set_parent::<ChildOf>(entity, parent).expect("a data model has no cycles");
        }
    }
    spawned.truncate(dom.root().children().len());
    spawned
}

/// A host that can show [`instances`]: a [`RobloxHost`](crate::RobloxHost), or a mock.
pub trait InstanceHost: Host<Kind = Class> + Set<Stored<Variant>> + Set<Stored<NodeId>> {}

impl<H: Host<Kind = Class> + Set<Stored<Variant>> + Set<Stored<NodeId>>> InstanceHost for H {}

/// The rule that gives each entity with a [`Class`] an instance, with its [`Properties`], nested by [`ChildOf`].
pub fn instances<H: InstanceHost>() -> Rule<H> {
    let instance = Template::with_kind::<&Class>(Class::clone)
        .bind_many::<&Properties, _>(Properties::values)
        .bind_many_nodes::<&Properties, _>(Properties::references);
    Rule::new::<With<Class>>(instance).named("instances").nested::<ChildOf>()
}
