//! The values of one entity, or of the world's resources.

use std::fmt::Display;

use mirrorset_ecs::rewind::Restored;
use mirrorset_ecs::{ChildOf, Entity, Source, SourceKind, World};
use mirrorset_history::TextForm;
use mirrorset_live::text::abridged;

use super::entities::label_of;
use super::json::readable;
use crate::command::Slot;
use crate::options::Options;

/// In bytes.
const LONGEST_VALUE: usize = 1_000;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Field {
    pub(crate) slot: Slot,
    pub(crate) name: String,
    /// `None` if the type has no text, or the value is only now being added.
    pub(crate) value: Option<String>,
    /// The entity that a link leads to.
    pub(crate) target: Option<Entity>,
    pub(crate) is_editable: bool,
    pub(crate) is_in_editor: bool,
}

#[derive(Default, PartialEq)]
pub(crate) struct Fields {
    pub(crate) present: Vec<Field>,
    /// Those that could be added.
    pub(crate) absent: Vec<Field>,
}

/// The plain resource [`Fields`] is the selected entity's.
#[derive(PartialEq)]
pub(crate) struct ResourceFields(pub(crate) Fields);

/// The selected entity.
#[derive(PartialEq)]
pub(crate) struct Subject {
    pub(crate) entity: Option<Entity>,
    pub(crate) is_alive: bool,
    pub(crate) label: String,
}

/// The one value that is being typed.
#[derive(Default, PartialEq)]
pub(crate) struct Editor {
    pub(crate) slot: Option<Slot>,
    pub(crate) draft: String,
    pub(crate) error: String,
}

impl Subject {
    pub(crate) fn new(world: &World, options: &Options, entity: Option<Entity>) -> Self {
        let label = entity.map(|entity| label_of(world, options, entity)).unwrap_or_default();
        Self { entity, is_alive: entity.is_some_and(|entity| world.contains(entity)), label }
    }
}

impl Fields {
    pub(crate) fn of_entity(world: &World, options: &Options, owner: Entity, edited: Option<Slot>) -> Self {
        let sources = world.sources().map(|(source, _)| source);
        let held = sources.filter(|&source| source.kind() != SourceKind::Resource && world.has_value(owner, source));
        Self::new(world, options, (owner, held.collect()), edited)
    }

    pub(crate) fn of_resources(world: &World, options: &Options, edited: Option<Slot>) -> Self {
        let sources = world.sources().filter(|&(_, count)| count > 0).map(|(source, _)| source);
        let held = sources.filter(|&it| it.kind() == SourceKind::Resource && it != Source::resource::<Restored>());
        Self::new(world, options, (Entity::DANGLING, held.collect()), edited)
    }

    fn new(world: &World, options: &Options, (owner, held): (Entity, Vec<Source>), edited: Option<Slot>) -> Self {
        let field = |source| Field::new(world, options, Slot { owner, source }, edited);
        let child_of = Source::relation::<ChildOf>();
        let registered = options.registry.iter().map(|registration| registration.source()).filter(|&it| it != child_of);
        let fits = |source: &Source| (source.kind() == SourceKind::Resource) == (owner == Entity::DANGLING);
        let others = registered.chain([child_of]).filter(|source| fits(source) && !held.contains(source));
        let (mut present, mut absent): (Vec<Field>, Vec<Field>) =
            others.map(field).filter(|field| field.is_editable).partition(|field| field.is_in_editor);
        present.extend(held.iter().copied().map(field));
        present.sort_by(|a, b| a.name.cmp(&b.name));
        absent.sort_by(|a, b| a.name.cmp(&b.name));
        Self { present, absent }
    }
}

impl Field {
    fn new(world: &World, options: &Options, slot: Slot, edited: Option<Slot>) -> Self {
        let form = options.form_of(slot.source);
        let value = form.as_ref().and_then(|form| text_of(form, world, slot.owner));
        let link = value.as_ref().filter(|_| slot.source.kind() == SourceKind::Relation);
        let target = link.and_then(|parent| parent.parse().ok());
        let is_editable = !options.is_read_only && form.is_some_and(|form| form.is_writable());
        Self {
            slot,
            name: options.name_of(slot.source),
            value,
            target,
            is_editable,
            is_in_editor: edited == Some(slot),
        }
    }
}

fn text_of(form: &TextForm, world: &World, owner: Entity) -> Option<String> {
    if let Some(value) = form.printed(world, owner) {
        return Some(abridged(format_args!("{value:?}"), LONGEST_VALUE));
    }
    let text = form.read_start(world, owner, LONGEST_VALUE).transpose()?;
    let cut = |text: &dyn Display| abridged(format_args!("{text}"), LONGEST_VALUE);
    Some(text.map_or_else(|error| cut(&error), |json| readable(&cut(&json))))
}
