//! From files to entities: read and stage everything, check it, and only then write the world.

mod names;
mod record;
mod warnings;

mod dataset;
mod graph;
mod sections;

mod commit;
mod inputs;

mod stage;

use commit::commit;
use graph::{FileFault, NodeId, ROOT};
use inputs::Inputs;
use mirrorset_ecs::{Entity, World};
use sections::Sections;
use stage::Stage;
use warnings::Warnings;

use crate::error::{SceneError, Warning};
use crate::file::SceneFile;
use crate::json::Value;
use crate::schema::Schema;

/// What a load made.
#[derive(Clone, Debug)]
pub struct LoadedScene {
    root: Entity,
    objects: Vec<Entity>,
    warnings: Vec<Warning>,
}

impl LoadedScene {
    /// `Universe`: made by a world's first load, and shared by later ones.
    pub fn root(&self) -> Entity {
        self.root
    }

    /// An entity for each entry of `objects`, in the order of the files.
    pub fn objects(&self) -> &[Entity] {
        &self.objects
    }

    /// What the files' author should know, in the order of the files.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }
}

impl Schema {
    /// Spawns the `objects` of all the files, applies their `updates`, and links each object to its
    /// parent in [`ChildOf`](mirrorset_ecs::ChildOf).
    ///
    /// Names refer to objects of any of the files, and to entities of the world that have a
    /// [`Name`](crate::Name). Costs the size of the files, and the number of such entities.
    ///
    /// With [`Schema::gaia_sky`], a dataset descriptor stands for the scene files that it lists, which
    /// are read from disk.
    ///
    /// # Errors
    ///
    /// The first fault found. The world is then untouched, down to the ids that it will issue.
    pub fn load(&self, world: &mut World, files: &[SceneFile]) -> Result<LoadedScene, SceneError> {
        let mut warnings = Warnings::default();
        let inputs = Inputs::gather(self, files, &mut warnings)?;
        let mut stage = Stage::new(self, world, warnings);
        let objects = stage_all(&mut stage, &inputs).map_err(|(file, fault)| inputs.files[file].locate(fault))?;
        stage.gather_extras()?;

        let (staged, nodes, warnings) = stage.finish();
        let entities = commit(self, world, staged, &nodes);
        let objects = objects.into_iter().map(|node| entities[node]).collect();
        Ok(LoadedScene { root: entities[ROOT], objects, warnings: warnings.locate(&inputs.files) })
    }
}

/// Returns the new objects. An entry's updates follow its own objects, and all others follow every object.
fn stage_all<'a>(stage: &mut Stage<'a>, inputs: &'a Inputs<'_>) -> Result<Vec<NodeId>, FileFault> {
    let (mut objects, mut last_updates) = (Vec::new(), Vec::new());
    for batch in &inputs.batches {
        let mut updates = Vec::new();
        for number in batch.files.clone() {
            let in_file = |fault| (number, fault);
            let sections = Sections::read(&inputs.files[number], number, &mut stage.warnings).map_err(in_file)?;
            for object in sections.objects.iter().flat_map(|list| list.items()) {
                objects.push(stage.create(number, object).map_err(in_file)?);
            }
            updates.extend(sections.updates.into_iter().map(|list| (number, list)));
        }
        if batch.is_entry {
            update_all(stage, updates)?;
        } else {
            last_updates.extend(updates);
        }
    }
    update_all(stage, last_updates)?;
    stage.graph.resolve_parents(&mut stage.warnings)?;
    Ok(objects)
}

fn update_all<'a>(stage: &mut Stage<'a>, lists: Vec<(usize, Value<'a>)>) -> Result<(), FileFault> {
    for (number, list) in lists {
        list.items().try_for_each(|patch| stage.update(number, patch)).map_err(|fault| (number, fault))?;
    }
    Ok(())
}
