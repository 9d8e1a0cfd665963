//! A scripted level editor of 30,000 objects. It prints what each step sends to the outliner and the
//! inspector, which is as small as the edit.
//!
//! `cargo run --release --example editor`

mod level;
mod panels;

use std::error::Error;
use std::io::{self, Write};
use std::path::Path;
use std::time::Instant;
use std::{env, fs, process};

use level::{Label, Selection};
use mirrorset::ecs::Registry;
use mirrorset::history::{SavedWorld, Undo, duplicate, inspect};
use mirrorset::prelude::*;
use mirrorset::reconcile::testing::check_oracle;
use panels::Panel;

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

/// A longer patch is counted and not listed.
const LONGEST_LISTED: usize = 20;

struct Editor {
    world: World,
    registry: Registry,
    undo: Undo,
    panels: [(&'static str, Panel); 2],
}

impl Editor {
    /// Does something, brings the panels up to date, and prints what that took.
    fn step<T>(&mut self, title: &str, action: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        let start = Instant::now();
        let result = action(self)?;
        for (_, panel) in &mut self.panels {
            panel.push(&self.world)?;
        }
        let mut out = io::stdout().lock();
        writeln!(out, "{title} ({:.1?})", start.elapsed())?;
        for (name, panel) in &mut self.panels {
            let patch = panel.take_patch();
            if patch.len() > LONGEST_LISTED {
                writeln!(out, "  {name:10} {} operations", patch.len())?;
            } else {
                patch.operations().iter().try_for_each(|operation| writeln!(out, "  {name:10} {operation}"))?;
            }
        }
        Ok(result)
    }

    /// A step that can be undone.
    fn edit<T>(&mut self, title: &str, edit: impl FnOnce(&mut World, &Registry) -> Outcome<T>) -> Outcome<T> {
        self.step(title, |editor| editor.undo.record(&mut editor.world, title, |world| edit(world, &editor.registry)))
    }

    /// Moves an object a little on each of several frames, in a transaction that stays open.
    fn drag(&mut self, object: Entity, frames: usize, by: Vec3) -> Outcome {
        self.undo.begin(&mut self.world, "Drag")?;
        (1..=frames).try_for_each(|frame| {
            self.step(&format!("Drag, frame {frame}"), |editor| {
                editor.world.get_mut::<Transform>(object).ok_or("the object has no transform")?.translation += by;
                Ok(())
            })
        })
    }

    fn undo(&mut self) -> Outcome {
        let title = format!("Undo: {}", self.undo.undo_labels().next().unwrap_or("nothing"));
        self.step(&title, |editor| Ok(editor.undo.undo(&mut editor.world).map(drop)?))
    }

    fn redo(&mut self) -> Outcome {
        let title = format!("Redo: {}", self.undo.redo_labels().next().unwrap_or("nothing"));
        self.step(&title, |editor| Ok(editor.undo.redo(&mut editor.world).map(drop)?))
    }

    fn child(&self, parent: Entity, position: usize) -> Outcome<Entity> {
        Ok(self.world.hierarchy::<ChildOf>().children(parent).nth(position).ok_or("there is no such child")?)
    }
}

fn script(file: &Path) -> Outcome {
    let (mut world, registry) = (World::new(), level::registry()?);
    let districts = level::build(&mut world)?;
    let panels = [("outliner", panels::outliner(&mut world)?), ("inspector", panels::inspector(&mut world)?)];
    let mut editor = Editor { undo: Undo::new(&mut world, &registry), world, registry, panels };
    editor.step(&format!("Open a level of {} objects", editor.world.len()), |_| Ok(()))?;

    let house = editor.child(districts[3], 12)?;
    editor.step("Select a house", |editor| {
        editor.world.insert_resource(Selection(house));
        Ok(())
    })?;
    editor.drag(house, 3, Vec3::Z)?;
    editor.step("Let go", |editor| Ok(editor.undo.commit(&mut editor.world)?))?;
    editor.drag(house, 2, Vec3::Y)?;
    editor.step("Cancel the drag", |editor| Ok(editor.undo.cancel(&mut editor.world)?))?;

    editor.edit("Rename", |world, _| Ok(world.insert(house, (Label("Inn".to_owned()),))?))?;
    editor.edit("Reparent", |world, _| Ok(world.set_parent::<ChildOf>(house, districts[4])?))?;
    let copy = editor.edit("Duplicate", |world, registry| {
        let copy = duplicate(world, registry, house)?;
        world.insert(copy, (Label("Annex".to_owned()),))?;
        Ok(copy)
    })?;
    let lever = inspect(&editor.world, &editor.registry, editor.child(copy, 1)?)?;
    write!(io::stdout(), "The copy's lever opens its own door, {}. The lever is {lever}", editor.child(copy, 0)?)?;
    editor.edit("Delete", |world, _| Ok(world.despawn(house)?))?;
    (0..5).try_for_each(|_| editor.undo())?;
    (0..3).try_for_each(|_| editor.redo())?;

    editor.step("Save", |editor| Ok(SavedWorld::of(&editor.world, &editor.registry)?.write(file)?))?;
    let (tree, last_tree) = (editor.child(districts[9], 100)?, editor.child(districts[9], 150)?);
    editor.edit("Reorder", |world, _| Ok(world.insert_before::<ChildOf>(last_tree, tree)?))?;
    editor.edit("Delete a tree", |world, _| Ok(world.despawn(tree)?))?;
    editor.edit("Load the saved level", |world, registry| Ok(SavedWorld::read(file)?.revert(world, registry)?))?;
    editor.undo()?;

    for (_, panel) in &mut editor.panels {
        check_oracle(panel, &mut editor.world, Default::default())?;
    }
    Ok(writeln!(io::stdout(), "Both panels equal ones built afresh.")?)
}

fn main() -> Outcome {
    let file = env::temp_dir().join(format!("mirrorset-level-{}.json", process::id()));
    let outcome = script(&file);
    let _never_saved = fs::remove_file(&file);
    match outcome {
        Err(error)
            if error.downcast_ref().is_some_and(|error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe) =>
        {
            Ok(())
        }
        other => other,
    }
}
