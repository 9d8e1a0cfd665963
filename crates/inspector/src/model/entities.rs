//! A row for each of the program's entities, kept at the cost of what changed.

use std::sync::Arc;

use mirrorset_ecs::{ChangeKind, ChildOf, Entity, OnDespawn, Relation, Source, SourceKind, SourceReader, World};
use mirrorset_live::text::abridged;
use rustc_hash::FxHashMap;

use crate::options::Options;

/// In bytes.
const LONGEST_LABEL: usize = 100;

#[derive(PartialEq)]
pub(crate) struct EntityRow {
    /// In the program's world.
    pub(crate) entity: Entity,
    pub(crate) label: String,
    pub(crate) components: Vec<Arc<str>>,
}

/// Marks a row whose children are shown.
pub(crate) struct Open;

pub(crate) struct Selected;

/// The row that the trees were last asked to scroll to. Each request has another number.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Reveal {
    pub(crate) row: Entity,
    pub(crate) number: u64,
}

/// Repeats the program's [`ChildOf`] among the rows.
pub(crate) struct Below;

impl Relation for Below {
    const ON_DESPAWN: OnDespawn = OnDespawn::Orphan;
}

pub(crate) struct EntityRows {
    rows: FxHashMap<Entity, Entity>,
    existence: SourceReader,
    parents: SourceReader,
    components: Vec<SourceReader>,
    names: FxHashMap<Source, Arc<str>>,
    selected_row: Option<Entity>,
}

impl EntityRows {
    pub(crate) fn new(world: &mut World) -> Self {
        Self {
            rows: FxHashMap::default(),
            existence: world.source_reader(Source::entities()),
            parents: world.source_reader(Source::relation::<ChildOf>()),
            components: Vec::new(),
            names: FxHashMap::default(),
            selected_row: None,
        }
    }

    pub(crate) fn update(&mut self, world: &mut World, options: &Options, model: &mut World) {
        self.follow_new_types(world, options);
        let (mut stale, mut moved) = (Vec::new(), Vec::new());
        for (entity, change) in self.existence.read(world) {
            if change != ChangeKind::Removed {
                stale.push(entity);
                // After a restore, children can outlive their parent's row.
                moved.extend(world.hierarchy::<ChildOf>().children(entity));
            } else if let Some(row) = self.rows.remove(&entity) {
                model.despawn(row).expect("a row lives as long as its entry");
            }
        }
        for reader in &mut self.components {
            let is_label = options.labels.iter().any(|label| label.source == reader.source());
            let changes = reader.read(world).filter(|&(_, change)| is_label || change != ChangeKind::Changed);
            stale.extend(changes.map(|(entity, _)| entity));
        }
        stale.sort_unstable();
        stale.dedup();
        for entity in stale.into_iter().filter(|&entity| world.contains(entity)) {
            self.describe(world, options, model, entity);
        }
        moved.extend(self.parents.read(world).map(|(entity, _)| entity));
        self.relink(world, model, &moved);
    }

    /// Marks an entity's row.
    pub(crate) fn select(&mut self, model: &mut World, entity: Option<Entity>) {
        let row = entity.and_then(|entity| self.rows.get(&entity).copied());
        if row == self.selected_row {
            return;
        }
        if let Some(former) = std::mem::replace(&mut self.selected_row, row) {
            model.remove::<Selected>(former);
        }
        if let Some(row) = row {
            model.insert(row, (Selected,)).expect("a row lives as long as its entry");
        }
    }

    /// Opens the rows above the selected one, and scrolls to it.
    pub(crate) fn reveal_selected(&self, model: &mut World) {
        let Some(row) = self.selected_row else { return };
        for ancestor in Vec::from_iter(model.hierarchy::<Below>().ancestors(row)) {
            model.insert(ancestor, (Open,)).expect("an ancestor is alive");
        }
        let number = model.resource::<Reveal>().map_or(0, |last| last.number + 1);
        model.insert_resource(Reveal { row, number });
    }

    pub(crate) fn despawn_all(self, model: &mut World) {
        self.rows.into_values().for_each(|row| model.despawn(row).expect("a row lives as long as its entry"));
    }

    fn follow_new_types(&mut self, world: &mut World, options: &Options) {
        let sources = world.sources().map(|(source, _)| source);
        let components = sources.filter(|source| source.kind() == SourceKind::Component);
        let new = Vec::from_iter(components.skip(self.components.len()));
        for source in new {
            self.components.push(world.source_reader(source));
            self.names.insert(source, options.name_of(source).into());
        }
    }

    fn describe(&mut self, world: &World, options: &Options, model: &mut World, entity: Entity) {
        let components = world.components_of(entity).map(|source| self.names[&source].clone()).collect();
        let described = EntityRow { entity, label: label_of(world, options, entity), components };
        match self.rows.get(&entity) {
            Some(&row) if model.get::<EntityRow>(row) == Some(&described) => {}
            Some(&row) => model.insert(row, (described,)).expect("a row lives as long as its entry"),
            None => _ = self.rows.insert(entity, model.spawn((described,))),
        }
    }

    /// With every mover unlinked first, no state on the way has a cycle.
    fn relink(&self, world: &World, model: &mut World, moved: &[Entity]) {
        for row in moved.iter().filter_map(|entity| self.rows.get(entity)) {
            model.remove_parent::<Below>(*row);
        }
        for &child in moved {
            if let Some(parent) = world.hierarchy::<ChildOf>().parent(child) {
                model.set_parent::<Below>(self.rows[&child], self.rows[&parent]).expect("the program has this link");
            }
        }
    }
}

pub(crate) fn label_of(world: &World, options: &Options, entity: Entity) -> String {
    let label = options.labels.iter().find_map(|label| (label.read)(world, entity));
    label.map(|label| abridged(format_args!("{label}"), LONGEST_LABEL)).unwrap_or_default()
}
