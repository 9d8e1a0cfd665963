//! Writes Roblox files from a world.
//!
//! `cargo run --release --example roblox -- IN OUT` imports IN, reconciles the world into an empty data
//! model, and saves OUT in the format of its extension. With no arguments it saves the ships game as a place.

mod place;

use std::error::Error;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use mirrorset_ecs::World;
use mirrorset_host_roblox::rbx_dom_weak::WeakDom;
use mirrorset_host_roblox::{Format, RobloxHost, import, instances, load, save};
use mirrorset_reconcile::View;

const USAGE: &str = "usage: roblox [IN OUT]

Imports the place or model IN into entities, and saves them as OUT (.rbxl, .rbxlx, .rbxm or .rbxmx).
With no arguments, saves the ships game as ships.rbxlx.";

type Fallible<T> = Result<T, Box<dyn Error>>;

fn main() -> ExitCode {
    let arguments: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let outcome = match arguments.as_slice() {
        [] => place::ships().and_then(|place| write(&place, Path::new("ships.rbxlx"))),
        [flag] if matches!(flag.to_str(), Some("-h" | "--help")) => Ok(USAGE.to_owned()),
        [input, output] => convert(input, output),
        _ => Err(USAGE.into()),
    };
    match outcome.and_then(|report| Ok(writeln!(io::stdout(), "{report}")?)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

fn convert(input: &Path, output: &Path) -> Fallible<String> {
    // A mistyped OUT should not wait for a large IN.
    Format::of(output)?;
    let mut world = World::new();
    import(&mut world, &load(input)?);
    let mut view = View::new(&mut world, RobloxHost::new());
    view.add(&mut world, instances())?;
    view.push(&world)?;
    write(view.host().dom(), output)
}

fn write(dom: &WeakDom, path: &Path) -> Fallible<String> {
    save(dom, path)?;
    let count = dom.descendants().count() - 1;
    Ok(format!("saved {count} instance{} to {}", if count == 1 { "" } else { "s" }, path.display()))
}

#[cfg(test)]
mod tests;
