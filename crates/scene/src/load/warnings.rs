use std::borrow::Cow;

use crate::error::{Location, Warning};
use crate::file::SceneFile;

/// Warnings whose lines are not yet worked out.
#[derive(Default)]
pub(super) struct Warnings(Vec<(usize, usize, String)>);

impl Warnings {
    pub(super) fn add(&mut self, file: usize, offset: usize, message: String) {
        self.0.push((file, offset, message));
    }

    pub(super) fn note_encoding(&mut self, number: usize, file: &SceneFile) {
        if let Some(offset) = file.guessed_from {
            self.add(number, offset, "the file is not UTF-8, so it is read as Windows-1252".to_owned());
        }
    }

    /// In the order of the files, which are each counted through only once.
    pub(super) fn locate(mut self, files: &[Cow<'_, SceneFile>]) -> Vec<Warning> {
        self.0.sort();
        let mut reached = (0, 0, Location::START);
        let locate = |(file, offset, message): (usize, usize, String)| {
            let (_, from, location) = if reached.0 == file { reached } else { (file, 0, Location::START) };
            reached = (file, offset, location.after(&files[file].text()[from..offset]));
            Warning::new(files[file].name(), reached.2, message)
        };
        self.0.into_iter().map(locate).collect()
    }
}
