//! Draws the whole sky from any point in a star catalogue, finding the visible stars with an octree.
//!
//! ```text
//! cargo run --release --example sky -- [STARS.csv] [--camera X,Y,Z] [--limit MAG] [--out sky.png] [--frames N]
//! ```

mod star;
mod table;

mod arguments;
mod catalogue;
mod galaxy;
mod visibility;

mod drawing;

mod flight;

use std::error::Error;
use std::process::ExitCode;

use arguments::{Arguments, USAGE};
use drawing::Picture;
use flight::Flight;
use mirrorset::prelude::World;
use visibility::{StarTree, extract};

fn main() -> ExitCode {
    let outcome = match Arguments::parse(std::env::args_os().skip(1)) {
        Ok(Some(arguments)) => run(&arguments),
        Ok(None) => {
            println!("{USAGE}");
            Ok(())
        }
        Err(problem) => Err(format!("{problem}\n\n{USAGE}").into()),
    };
    outcome.map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn run(arguments: &Arguments) -> Result<(), Box<dyn Error>> {
    let stars = match &arguments.catalogue {
        Some(path) => catalogue::read(path)?,
        None => galaxy::generate(),
    };
    let mut world = World::new();
    let mut octree = StarTree::new(&mut world);
    world.spawn_batch(stars.into_iter().map(|star| (star,)));

    let frame = extract(&mut world, &mut octree, arguments.camera, arguments.limit)?;
    let (home, limit, out) = (arguments.camera, arguments.limit, &arguments.out);
    let picture = match arguments.frames {
        Some(frames) => Flight { world: &mut world, octree: &mut octree, home, limit, frames }.compare()?,
        None => Picture::of(&frame),
    };
    picture.save(out).map_err(|error| format!("{}: {error}", out.display()))?;

    println!("stars: {}", octree.len());
    println!("visible: {}", frame.spots.len());
    for spot in frame.spots.iter().take(3) {
        let name = world.get::<star::Star>(spot.entity).map_or("", |star| &star.name);
        println!("{:8.2}  {}", spot.magnitude, name.escape_debug());
    }
    Ok(())
}
