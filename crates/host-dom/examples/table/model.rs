//! The rows, and the benchmark's operations on them.

use mirrorset::prelude::*;

const SIZES: [&str; 7] = ["small", "broad", "narrow", "heavy", "slender", "enormous", "short"];
const COLOURS: [&str; 5] = ["amber", "teal", "crimson", "grey", "violet"];
const THINGS: [&str; 9] = ["anchor", "sail", "mast", "keel", "lantern", "rope", "compass", "barrel", "oar"];

#[derive(Clone, Copy, Debug)]
pub struct Row {
    pub id: u32,
    /// The key that rows are sorted by.
    pub rank: u32,
}

#[derive(Debug)]
pub struct Label(pub String);

#[derive(Debug)]
pub struct Selected;

/// The resource that lists the rows in order.
#[derive(Debug, Default)]
pub struct Table {
    rows: Vec<Entity>,
    last_id: u32,
    selected: Option<Entity>,
}

pub type Operation = fn(&mut Table, &mut World) -> Result<(), WorldError>;

/// Runs an operation with the table taken out of the world, so that it can change both.
pub fn run(
    world: &mut World,
    operation: impl FnOnce(&mut Table, &mut World) -> Result<(), WorldError>,
) -> Result<(), WorldError> {
    let mut table = world.remove_resource().unwrap_or_default();
    let result = operation(&mut table, world);
    world.insert_resource(table);
    result
}

impl Table {
    pub fn append(&mut self, world: &mut World, count: u32) -> Result<(), WorldError> {
        let row = |id: u32| {
            let word = |words: &[&'static str]| words[id as usize % words.len()];
            (Row { id, rank: id }, Label([word(&SIZES), word(&COLOURS), word(&THINGS)].join(" ")))
        };
        self.rows.extend(world.spawn_batch((self.last_id + 1..=self.last_id + count).map(row)));
        self.last_id += count;
        Ok(())
    }

    pub fn replace(&mut self, world: &mut World, count: u32) -> Result<(), WorldError> {
        self.clear(world)?;
        self.append(world, count)
    }

    pub fn clear(&mut self, world: &mut World) -> Result<(), WorldError> {
        self.rows.drain(..).try_for_each(|row| world.despawn(row))
    }

    pub fn update(&mut self, world: &mut World) -> Result<(), WorldError> {
        for &row in self.rows.iter().step_by(10) {
            world.get_mut::<Label>(row).into_iter().for_each(|mut label| label.0.push_str(" !!!"));
        }
        Ok(())
    }

    pub fn swap(&mut self, world: &mut World) -> Result<(), WorldError> {
        let ranked = |position: usize| self.rows.get(position).and_then(|&row| Some((row, *world.get::<Row>(row)?)));
        let Some(((first, low), (second, high))) = ranked(1).zip(ranked(998)) else { return Ok(()) };
        self.rows.swap(1, 998);
        world.insert(first, (Row { rank: high.rank, ..low },))?;
        world.insert(second, (Row { rank: low.rank, ..high },))
    }

    pub fn select(&mut self, world: &mut World, row: Entity) -> Result<(), WorldError> {
        if let Some(previous) = self.selected.replace(row) {
            world.remove::<Selected>(previous);
        }
        world.insert(row, (Selected,))
    }

    pub fn remove(&mut self, world: &mut World, row: Entity) -> Result<(), WorldError> {
        self.rows.retain(|&kept| kept != row);
        world.despawn(row)
    }
}
