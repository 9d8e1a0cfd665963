//! The ships game's two views as hand-written binding systems, from queries, readers and event queues.

use std::error::Error;

use mirrorset::prelude::*;
use mirrorset::reconcile::mock::game::{Class, Name, Pivot, Position, Touched};
use mirrorset::reconcile::mock::{Instance, MockTree};

use crate::ships::{Ship, map_position};

type Outcome = Result<(), Box<dyn Error>>;

/// A ship's instance in the game's tree.
#[derive(Clone, Copy, Debug)]
struct Model(Instance);

/// A ship's instance in the minimap.
#[derive(Clone, Copy, Debug)]
struct Blip(Instance);

/// Both trees, and what the systems keep between frames.
#[derive(Debug)]
pub struct Bindings {
    /// The game's tree.
    pub game: MockTree<Class>,
    /// The minimap's tree.
    pub minimap: MockTree<Class>,
    prefab: Instance,
    models: DiffReader<Model>,
    blips: DiffReader<Blip>,
    transforms: ChangeReader<Transform>,
    commands: Commands,
}

impl Bindings {
    /// Empty trees, and the prefab of a ship.
    ///
    /// # Errors
    ///
    /// If the tree refuses the prefab.
    pub fn new(world: &mut World) -> Result<Self, Box<dyn Error>> {
        let mut game = MockTree::new();
        let [prefab, hull, mover] = [Class::Model, Class::Part, Class::BodyPosition].map(|class| game.create(class));
        game.set(hull, Name, "Hull")?;
        game.set_parent(mover, hull)?;
        game.set_parent(hull, prefab)?;
        let (models, blips, transforms) = (world.diff_reader(), world.diff_reader(), world.change_reader());
        Ok(Self { game, minimap: MockTree::new(), prefab, models, blips, transforms, commands: world.commands() })
    }

    /// The systems that run from the game's tree to the world.
    ///
    /// # Errors
    ///
    /// If the world refuses a command.
    pub fn pull(&mut self, world: &mut World) -> Outcome {
        self.read_movement(world);
        self.despawn_fallen(world)?;
        self.despawn_touched(world)
    }

    /// The systems that run from the world to both trees.
    ///
    /// # Errors
    ///
    /// If a tree or the world refuses a change.
    pub fn push(&mut self, world: &mut World) -> Outcome {
        self.add_instances(world)?;
        self.update_instances(world)?;
        self.steer(world)?;
        self.write_movement(world)
    }

    fn add_instances(&mut self, world: &mut World) -> Outcome {
        for (id, ship) in world.query::<(Entity, &Ship)>().without::<Model>() {
            let (model, blip) = (self.game.clone_subtree(self.prefab)?, self.minimap.create(Class::Frame));
            for (tree, instance) in [(&mut self.game, model), (&mut self.minimap, blip)] {
                tree.set(instance, Name, ship.name)?;
                tree.set_parent(instance, tree.root())?;
            }
            self.commands.insert(id, (Model(model), Blip(blip)));
        }
        Ok(self.commands.apply(world)?)
    }

    /// Destroying every old instance, and not only those of removals, keeps a replaced one from leaking.
    fn update_instances(&mut self, world: &World) -> Outcome {
        for diff in self.models.read(world) {
            if let Some(Model(old)) = diff.old {
                self.game.destroy(old);
            }
            if let (Some(model), Some(transform)) = (diff.new, world.get::<Transform>(diff.entity)) {
                self.game.set(model.0, Pivot, transform.pose())?;
            }
        }
        for Blip(old) in self.blips.read(world).filter_map(|diff| diff.old) {
            self.minimap.destroy(old);
        }
        Ok(())
    }

    fn steer(&mut self, world: &World) -> Outcome {
        for (ship, model) in world.query::<(&Ship, &Model)>() {
            let mover = self.game.find_from(model.0, "Hull/BodyPosition").ok_or("a ship has no mover")?;
            self.game.set(mover, Position, ship.goal)?;
        }
        Ok(())
    }

    /// Comparing with the model stops the echo of its own movement, with no flag in the component.
    fn write_movement(&mut self, world: &World) -> Outcome {
        let instances = world.query::<(&Model, &Blip)>();
        for change in self.transforms.read(world) {
            let (Some(transform), Some((model, blip))) = (change.new, instances.get(change.entity)) else { continue };
            if self.game.get(model.0, Pivot) != Some(&transform.pose()) {
                self.game.set(model.0, Pivot, transform.pose())?;
            }
            self.minimap.set(blip.0, Position, map_position(transform))?;
        }
        Ok(())
    }

    fn read_movement(&self, world: &mut World) {
        for (model, mut transform) in world.query_mut::<(&Model, &mut Transform)>() {
            if let Some(&pose) = self.game.get(model.0, Pivot).filter(|&&pose| pose != transform.pose()) {
                transform.set_pose(pose);
            }
        }
    }

    fn despawn_fallen(&mut self, world: &mut World) -> Outcome {
        for (id, model) in world.query::<(Entity, &Model)>() {
            if !self.game.is_descendant_of(model.0, self.game.root()) {
                self.commands.despawn(id);
            }
        }
        Ok(self.commands.apply(world)?)
    }

    fn despawn_touched(&mut self, world: &mut World) -> Outcome {
        for (id, model) in world.query::<(Entity, &Model)>().with::<Ship>() {
            let hull = self.game.find_from(model.0, "Hull").ok_or("a ship has no hull")?;
            if !self.game.take_events(hull, Touched).is_empty() {
                self.commands.despawn(id);
            }
        }
        Ok(self.commands.apply(world)?)
    }
}
