//! The command line.

use std::ffi::OsString;
use std::path::PathBuf;

pub const USAGE: &str = "\
Usage: explorer FOLDER [--print [--find TEXT] | --measure]

Shows what takes the space in a folder. It prints an address to open in a browser.

  --print      Print every row instead, as depth, bytes and name with tabs between.
               A tab or a line break in a name is written as \\t, \\n or \\r
  --find TEXT  Print only the names that contain TEXT in any case, and their ancestors
  --measure    Time a rename, a toggle and a scroll, each with its push";

#[derive(Debug, PartialEq)]
pub struct Arguments {
    pub folder: PathBuf,
    pub mode: Mode,
}

#[derive(Debug, PartialEq)]
pub enum Mode {
    Serve,
    Print { find: String },
    Measure,
}

impl Arguments {
    /// `None` asks for the usage.
    pub fn parse(arguments: impl IntoIterator<Item = OsString>) -> Result<Option<Self>, String> {
        let (mut arguments, mut folder, mut find) = (arguments.into_iter(), None, None);
        let (mut prints, mut measures) = (false, false);
        while let Some(argument) = arguments.next() {
            match argument.to_str() {
                Some("-h" | "--help") => return Ok(None),
                Some("--print") => prints = true,
                Some("--measure") => measures = true,
                Some("--find") => {
                    find = Some(arguments.next().ok_or("--find needs a text")?.to_string_lossy().into_owned());
                }
                Some(option) if option.starts_with("--") => return Err(format!("there is no option {option}")),
                _ if folder.is_some() => return Err(format!("{argument:?} is a second folder; name only one")),
                _ => folder = Some(PathBuf::from(argument)),
            }
        }
        let mode = match (prints, measures, find) {
            (true, true, _) => return Err("--print and --measure do not go together".to_owned()),
            (true, _, find) => Mode::Print { find: find.unwrap_or_default() },
            (_, _, Some(_)) => return Err("--find needs --print".to_owned()),
            (_, true, _) => Mode::Measure,
            _ => Mode::Serve,
        };
        Ok(Some(Self { folder: folder.ok_or("name a folder")?, mode }))
    }
}
