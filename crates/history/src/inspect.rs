//! An entity as text.

use std::fmt;

use mirrorset_ecs::{Entity, Registry, Source, World, WorldError};

use crate::schema::{Entry, Printer, Schema};

/// One entity's components and parents, from [`inspect`]. It prints with one line for each.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Inspection {
    entity: Entity,
    fields: Vec<Field>,
}

/// One component of an entity, or its parent in one relation.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Field {
    /// The registered name, or else the name of the type.
    pub name: String,
    /// The value as text, if the type is registered as printed or saved.
    pub value: Option<String>,
    /// Whether the registry names the type.
    pub registered: bool,
}

/// Lists an entity's components, and its parent in each kept relation, in order of name. Costs its
/// components and the size of the registry.
///
/// ```
/// use mirrorset_ecs::{Registry, World};
/// use mirrorset_history::{RegisterHistory, inspect};
///
/// #[derive(Clone, Debug, PartialEq)]
/// struct Health(u32);
///
/// let mut registry = Registry::new();
/// registry.keep::<Health>("health")?.printed();
/// let mut world = World::new();
/// let unit = world.spawn((Health(10),));
/// assert_eq!(inspect(&world, &registry, unit)?.to_string(), "0v1\n  health: Health(10)\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// [`WorldError::NoSuchEntity`] if it is not alive.
pub fn inspect(world: &World, registry: &Registry, entity: Entity) -> Result<Inspection, WorldError> {
    if !world.contains(entity) {
        return Err(WorldError::NoSuchEntity(entity));
    }
    let mut fields: Vec<_> =
        world.components_of(entity).map(|source| component(world, registry, entity, source)).collect();
    fields.extend(Schema::new(registry).entries().iter().filter_map(|entry| {
        let parent = entry.links()?.place_of(world, entity)?.parent;
        Some(Field { name: entry.name.clone(), value: Some(parent.to_string()), registered: true })
    }));
    fields.sort_by(|a, b| (!a.registered, &a.name).cmp(&(!b.registered, &b.name)));
    Ok(Inspection { entity, fields })
}

fn component(world: &World, registry: &Registry, entity: Entity, source: Source) -> Field {
    let Some(registration) = registry.get(source) else {
        return Field { name: source.type_name().to_owned(), value: None, registered: false };
    };
    let printed = registration.capability::<Printer>().and_then(|Printer(print)| print(world, entity));
    let printed = printed.map(|value| format!("{value:?}"));
    let saved = || Some(Entry::of(registration)?.encode(world, entity, &|target| target).ok()??.to_string());
    Field { name: registration.name().to_owned(), value: printed.or_else(saved), registered: true }
}

impl Inspection {
    /// The entity.
    pub fn entity(&self) -> Entity {
        self.entity
    }

    /// Its fields: the registered ones first, each lot in order of name.
    pub fn fields(&self) -> &[Field] {
        &self.fields
    }

    /// The value of the field with this name.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.fields.iter().find(|field| field.name == name)?.value.as_deref()
    }
}

impl fmt::Display for Inspection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.entity)?;
        self.fields.iter().try_for_each(|Field { name, value, registered }| match value {
            Some(value) => writeln!(f, "  {name}: {value}"),
            None if *registered => writeln!(f, "  {name}"),
            None => writeln!(f, "  {name} (not registered)"),
        })
    }
}
