//! Loads scene files, reconciles them into a tree, and prints it.
//!
//! ```text
//! cargo run --release --example outline -- [--edges] [FILE...]
//! ```

use std::error::Error;
use std::ffi::OsString;
use std::io::{self, BufWriter, ErrorKind, Write};
use std::process::ExitCode;

use mirrorset::prelude::*;
use mirrorset::reconcile::mock::{Instance, MockTree};
use mirrorset::scene::{ArchetypeName, Name, SceneFile, Schema};

const USAGE: &str = "\
usage: outline [--edges] [FILE...]

  FILE     a scene file or a dataset descriptor (default: a small sample)
  --edges  print `name<TAB>parent's name` for every object, in place of the tree";

const SAMPLE: &str = "{ objects: [
    { name: Moon, parent: Earth, archetype: Planet }
    { name: Earth, parent: Sol, archetype: Planet }
    { name: Mars, parent: Sol, archetype: Planet }
    { name: Sol, archetype: Star }
]}";

const NAME: Prop<String> = Prop::new("name");
const ARCHETYPE: Prop<String> = Prop::new("archetype");

fn main() -> ExitCode {
    let mut out = BufWriter::new(io::stdout().lock());
    match run(std::env::args_os().skip(1).collect(), &mut out).and_then(|()| Ok(out.flush()?)) {
        Ok(()) => ExitCode::SUCCESS,
        // Whoever was reading, such as `head`, has seen enough.
        Err(error) if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == ErrorKind::BrokenPipe) => {
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(arguments: Vec<OsString>, out: &mut impl Write) -> Result<(), Box<dyn Error>> {
    let (mut only_edges, mut files) = (false, Vec::new());
    for argument in arguments {
        match argument.to_str() {
            Some("--edges") => only_edges = true,
            Some("-h" | "--help") => return Ok(writeln!(out, "{USAGE}")?),
            Some(flag) if flag.starts_with('-') => return Err(format!("there is no option {flag}\n\n{USAGE}").into()),
            _ => files.push(SceneFile::read(argument)?),
        }
    }
    if files.is_empty() {
        files.push(SceneFile::parse("sample", SAMPLE)?);
    }

    let mut world = World::new();
    for warning in Schema::gaia_sky().load(&mut world, &files)?.warnings() {
        eprintln!("warning: {warning}");
    }
    drop(files);

    let mut view = View::new(&mut world, MockHost::new());
    view.add(&mut world, Rule::new::<Entity>(object()).nested::<ChildOf>())?;
    view.push(&world)?;
    let print = if only_edges { print_edges } else { print_tree };
    Ok(print(view.host().tree(), out)?)
}

fn object() -> Template<MockHost> {
    Template::new("object")
        .bind(NAME, |name: &Name| name.to_string())
        .bind(ARCHETYPE, |archetype: &ArchetypeName| archetype.as_str().to_owned())
}

fn print_edges(tree: &MockTree, out: &mut impl Write) -> io::Result<()> {
    for instance in tree.descendants(tree.root()) {
        // `Universe` is implied, and is no object of the files.
        if let Some(parent) = tree.parent(instance).filter(|&parent| parent != tree.root()) {
            writeln!(out, "{}\t{}", text(tree, instance, NAME), text(tree, parent, NAME))?;
        }
    }
    Ok(())
}

fn print_tree(tree: &MockTree, out: &mut impl Write) -> io::Result<()> {
    /// Deeper levels are numbered, so that a long chain prints in linear space.
    const MAX_INDENT: usize = 32;
    let mut path = vec![tree.root()];
    for instance in tree.descendants(tree.root()) {
        while path.pop_if(|above| tree.parent(instance) != Some(*above)).is_some() {}
        let depth = path.len() - 1;
        path.push(instance);

        write!(out, "{}", "  ".repeat(depth.min(MAX_INDENT)))?;
        if depth > MAX_INDENT {
            write!(out, "[{depth}] ")?;
        }
        let name = text(tree, instance, NAME);
        write!(out, "{}", if name.is_empty() { "(unnamed)" } else { &name })?;
        match text(tree, instance, ARCHETYPE).as_str() {
            "" => writeln!(out)?,
            archetype => writeln!(out, " ({archetype})")?,
        }
    }
    Ok(())
}

/// A property, with control characters escaped so that it stays in its line and column.
fn text(tree: &MockTree, instance: Instance, key: Prop<String>) -> String {
    let mut text = String::new();
    for character in tree.get(instance, key).into_iter().flat_map(|value| value.chars()) {
        match character {
            control if control.is_control() => text.extend(control.escape_debug()),
            _ => text.push(character),
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    fn outline(arguments: impl IntoIterator<Item = impl Into<OsString>>) -> String {
        let mut out = Vec::new();
        run(arguments.into_iter().map(Into::into).collect(), &mut out).unwrap();
        String::from_utf8(out).unwrap()
    }

    #[test]
    fn the_sample_prints_as_a_tree_and_as_edges() {
        let tree = "Universe\n  Sol (Star)\n    Earth (Planet)\n      Moon (Planet)\n    Mars (Planet)\n";
        assert_eq!(outline([""; 0]), tree);
        assert_eq!(outline(["--edges"]), "Sol\tUniverse\nEarth\tSol\nMoon\tEarth\nMars\tSol\n");
    }

    #[test]
    #[ignore = "reads scenes/ from the folder in MIRRORSET_DATA"]
    fn real_files_give_an_edge_for_every_object() {
        let data = std::path::PathBuf::from(std::env::var_os("MIRRORSET_DATA").expect("MIRRORSET_DATA is set"));
        let paths = std::fs::read_dir(data.join("scenes")).unwrap().map(|entry| entry.unwrap().path());
        let files = paths.filter(|path| path.extension().is_some_and(|extension| extension == "json"));
        let edges = outline(files.chain(["--edges".into()]));
        assert_eq!(edges.lines().count(), 290);
        assert_eq!(edges.lines().filter(|edge| edge.ends_with("\tSaturn")).count(), 8);
    }
}
