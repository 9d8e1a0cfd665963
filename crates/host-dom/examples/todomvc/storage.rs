//! Keeps the list in a store that other tabs write to as well.

use mirrorset::prelude::*;

use crate::model::{self, Unsaved};

/// Where the list is kept, in the form of [`model::save`].
pub trait Store {
    /// `None` if it cannot be read.
    fn read(&self) -> Option<String>;

    /// Says whether it worked.
    fn write(&mut self, list: &str) -> bool;
}

pub struct Saver<S> {
    store: S,
    /// What the store held when this tab last read or wrote it.
    base: String,
}

impl<S: Store> Saver<S> {
    pub fn new(store: S) -> Self {
        Self { store, base: String::new() }
    }

    /// Takes in what other tabs have saved, and saves what this one has changed.
    pub fn exchange(&mut self, world: &mut World) -> Result<(), WorldError> {
        if let Some(theirs) = self.store.read().filter(|theirs| *theirs != self.base) {
            let merged = merge(&self.base, &model::save(world), &theirs);
            model::load(world, &merged)?;
            self.base = theirs;
        }
        let ours = model::save(world);
        let is_saved = ours == self.base || self.store.write(&ours);
        if is_saved {
            self.base = ours;
        }
        if world.resource::<Unsaved>().is_none_or(|unsaved| unsaved.0 == is_saved) {
            world.insert_resource(Unsaved(!is_saved));
        }
        Ok(())
    }
}

/// Our lines, without those that they have taken from `base`, and with those that they have added.
fn merge(base: &str, ours: &str, theirs: &str) -> String {
    if ours == base {
        return theirs.to_owned();
    }
    let (mut kept, mut added): (Vec<_>, Vec<_>) = (ours.lines().collect(), theirs.lines().collect());
    for line in base.lines() {
        if !take(&mut added, line) {
            take(&mut kept, line);
        }
    }
    kept.iter().chain(&added).map(|line| format!("{line}\n")).collect()
}

/// Removes one such line, and says whether there was any.
fn take(lines: &mut Vec<&str>, line: &str) -> bool {
    lines.iter().position(|&other| other == line).map(|at| lines.remove(at)).is_some()
}
