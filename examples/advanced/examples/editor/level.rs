//! What a level is made of, and a large one to edit.

use mirrorset::ecs::{Registry, RegistryError};
use mirrorset::history::RegisterHistory;
use mirrorset::prelude::*;
use serde::{Deserialize, Serialize};

const DISTRICTS: usize = 100;
const HOUSES_PER_DISTRICT: usize = 74;
/// With the districts, and three objects to a house, these bring the level to 30,000.
const TREES_PER_DISTRICT: usize = 77;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Label(pub String);

/// A lever's door.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Opens(pub Entity);

/// The object that the inspector shows.
#[derive(Clone, Copy, Debug)]
pub struct Selection(pub Entity);

pub fn registry() -> Result<Registry, RegistryError> {
    let mut registry = Registry::new();
    registry.keep::<Label>("label")?.saved();
    registry.keep::<Transform>("transform")?.printed().saved();
    registry.keep::<Opens>("opens")?.printed().saved();
    // Selecting is not an edit, and is no part of the level.
    registry.leave_out_resource::<Selection>("selection")?;
    Ok(registry)
}

/// Builds the level, and returns its districts.
pub fn build(world: &mut World) -> Result<Vec<Entity>, WorldError> {
    let mut districts = Vec::new();
    for number in 0..DISTRICTS {
        let district = object(world, format!("District{number}"), 1000.0 * number as f32);
        for number in 0..HOUSES_PER_DISTRICT {
            let house = object(world, format!("House{number}"), 10.0 * number as f32);
            let [door, lever] = [("Door", 1.0), ("Lever", 2.0)].map(|(label, x)| object(world, label.to_owned(), x));
            world.insert(lever, (Opens(door),))?;
            for (child, parent) in [(house, district), (door, house), (lever, house)] {
                world.set_parent::<ChildOf>(child, parent)?;
            }
        }
        for number in 0..TREES_PER_DISTRICT {
            let tree = object(world, format!("Tree{number}"), 10.0 * number as f32 + 5.0);
            world.set_parent::<ChildOf>(tree, district)?;
        }
        districts.push(district);
    }
    Ok(districts)
}

fn object(world: &mut World, label: String, x: f32) -> Entity {
    world.spawn((Label(label), Transform::from_xyz(x, 0.0, 0.0)))
}
