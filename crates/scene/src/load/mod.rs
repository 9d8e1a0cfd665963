//! From files to entities: read and stage everything, check it, and only then write the world.

mod record;
mod warnings;

mod graph;
mod sections;

mod commit;

mod stage;

use commit::commit;
use graph::{FileFault, ROOT};
use mirrorset_ecs::{Entity, World};
use sections::Sections;
use stage::Stage;

use crate::error::{SceneError, Warning};
use crate::file::SceneFile;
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
    /// # Errors
    ///
    /// The first fault found. The world is then untouched, down to the ids that it will issue.
    pub fn load(&self, world: &mut World, files: &[SceneFile]) -> Result<LoadedScene, SceneError> {
        let mut stage = Stage::new(self, world);
        let count = stage_all(&mut stage, files).map_err(|(file, fault)| files[file].locate(fault))?;
        stage.gather_extras()?;

        let (staged, nodes, warnings) = stage.finish();
        let entities = commit(self, world, staged, &nodes);
        let objects = entities[ROOT + 1..][..count].to_vec();
        Ok(LoadedScene { root: entities[ROOT], objects, warnings: warnings.locate(files) })
    }
}

/// Returns the number of new objects, whose nodes follow the root's.
fn stage_all<'a>(stage: &mut Stage<'a>, files: &'a [SceneFile]) -> Result<usize, FileFault> {
    let (mut count, mut updates) = (0, Vec::new());
    for (number, file) in files.iter().enumerate() {
        let sections = Sections::read(file, number, &mut stage.warnings).map_err(|fault| (number, fault))?;
        for object in sections.objects.iter().flat_map(|list| list.items()) {
            stage.create(number, object).map_err(|fault| (number, fault))?;
            count += 1;
        }
        updates.extend(sections.updates.into_iter().map(|list| (number, list)));
    }
    for (number, list) in updates {
        list.items().try_for_each(|patch| stage.update(number, patch)).map_err(|fault| (number, fault))?;
    }
    stage.graph.resolve_parents()?;
    Ok(count)
}
