//! A disk-usage browser: two panes over one tree, totals by extension, a selection, and notes with undo.
//!
//! Everything that it shows is declared, as derived values in `model` and as live lists in `view`. It never writes to the
//! folder, and follows no symbolic link within it.

mod arguments;
mod model;
mod scan;

mod view;

mod headless;
#[cfg(test)]
mod tests;

use std::error::Error;
use std::io::{self, BufWriter, ErrorKind};
use std::process::ExitCode;
use std::time::Duration;

use arguments::{Arguments, Mode, USAGE};
use mirrorset::prelude::{View, World};
use mirrorset_serve::Site;
use scan::Scanner;

/// How often pages hear of a scan's progress.
const SCAN_FRAME: Duration = Duration::from_millis(30);

fn main() -> ExitCode {
    let outcome = match Arguments::parse(std::env::args_os().skip(1)) {
        Ok(Some(arguments)) => run(arguments),
        Ok(None) => {
            println!("{USAGE}");
            Ok(())
        }
        Err(problem) => Err(format!("{problem}\n\n{USAGE}").into()),
    };
    match outcome {
        // The reader of the rows has had enough, as `head` does.
        Err(error) if error.downcast_ref::<io::Error>().is_none_or(|error| error.kind() != ErrorKind::BrokenPipe) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

fn run(Arguments { folder, mode }: Arguments) -> Result<(), Box<dyn Error>> {
    let mut world = model::new_world()?;
    let scanner = Scanner::start(&mut world, &folder)?;
    match mode {
        Mode::Serve => serve(world, scanner),
        Mode::Print { find } => {
            let root = scanner.finish(&mut world);
            headless::print(&mut world, root, &find, &mut BufWriter::new(io::stdout().lock()))
        }
        Mode::Measure => {
            let root = scanner.finish(&mut world);
            headless::measure(&mut world, root)
        }
    }
}

fn serve(mut world: World, mut scanner: Scanner) -> Result<(), Box<dyn Error>> {
    let root = scanner.root();
    let site = Site::new().title("Explorer").stylesheet(include_str!("style.css"));
    let mut server = site.listen(move |world, host| {
        let mut view = View::new(world, host);
        view.add(world, view::explorer(root))?;
        Ok(view)
    })?;
    println!("{}", server.url());
    loop {
        let is_scanning = scanner.add_findings(&mut world);
        server.frame(&mut world);
        server.wait(is_scanning.then_some(SCAN_FRAME));
    }
}
