//! The inspector's own changes to the world, each one step of a history.

use std::error::Error;

use mirrorset_ecs::{Entity, SourceKind, World};
use mirrorset_history::{DataError, HistoryError, TextForm, Undo};

use crate::command::Slot;
use crate::options::Options;

/// In bytes. A longer value would be cut short, and so lost by an edit.
const LONGEST_DRAFT: usize = 64 << 10;

/// A history follows every kept type, so there is none until the first edit.
#[derive(Default)]
pub(crate) struct Edits(Option<Undo>);

impl Edits {
    pub(crate) fn write(
        &mut self,
        world: &mut World,
        options: &Options,
        slot: Slot,
        text: &str,
    ) -> Result<(), Box<dyn Error>> {
        let form = form_of(options, slot)?;
        Ok(self.record(world, options, format!("set {}", form.name()), |world| form.write(world, slot.owner, text))?)
    }

    pub(crate) fn remove(&mut self, world: &mut World, options: &Options, slot: Slot) -> Result<(), Box<dyn Error>> {
        let form = form_of(options, slot)?;
        Ok(self.record(world, options, format!("remove {}", form.name()), |world| form.remove(world, slot.owner))?)
    }

    pub(crate) fn spawn(&mut self, world: &mut World, options: &Options) -> Result<Entity, DataError> {
        self.record(world, options, "spawn".to_owned(), |world| Ok(world.spawn(())))
    }

    pub(crate) fn despawn(&mut self, world: &mut World, options: &Options, entity: Entity) -> Result<(), DataError> {
        self.record(world, options, format!("despawn {entity}"), |world| Ok(world.despawn(entity)?))
    }

    pub(crate) fn undo(&mut self, world: &mut World) -> Result<(), HistoryError> {
        self.0.as_mut().map_or(Ok(()), |history| history.undo(world).map(drop))
    }

    pub(crate) fn redo(&mut self, world: &mut World) -> Result<(), HistoryError> {
        self.0.as_mut().map_or(Ok(()), |history| history.redo(world).map(drop))
    }

    pub(crate) fn next_undo(&self) -> Option<String> {
        self.0.as_ref()?.undo_labels().next().map(str::to_owned)
    }

    pub(crate) fn next_redo(&self) -> Option<String> {
        self.0.as_ref()?.redo_labels().next().map(str::to_owned)
    }

    fn record<T>(
        &mut self,
        world: &mut World,
        options: &Options,
        label: String,
        edit: impl FnOnce(&mut World) -> Result<T, DataError>,
    ) -> Result<T, DataError> {
        let history = self.0.get_or_insert_with(|| Undo::new(world, &options.registry).leaving_out_unregistered());
        history.record(world, label, edit)
    }
}

/// What an editor starts with: the value, or for a new component another entity's, as an example of its shape.
pub(crate) fn first_draft(world: &World, options: &Options, slot: Slot) -> Result<String, Box<dyn Error>> {
    let form = form_of(options, slot)?;
    let is_new_component = slot.source.kind() == SourceKind::Component && !world.has_value(slot.owner, slot.source);
    let example =
        is_new_component.then(|| world.entities().find(|&other| world.has_value(other, slot.source))).flatten();
    let draft = form.read(world, example.unwrap_or(slot.owner))?.unwrap_or_default();
    match draft.len() {
        0..=LONGEST_DRAFT => Ok(draft),
        _ if is_new_component => Ok(String::new()),
        len => Err(format!("{} is {len} bytes long, and only {LONGEST_DRAFT} can be edited", form.name()).into()),
    }
}

fn form_of(options: &Options, slot: Slot) -> Result<TextForm, String> {
    options.form_of(slot.source).ok_or_else(|| format!("`{}` is not registered", slot.source.type_name()))
}
