//! The files of a load, with those that its descriptors list.

use std::borrow::Cow;
use std::ops::Range;

use super::dataset::{is_descriptor, read_entries};
use super::warnings::Warnings;
use crate::error::SceneError;
use crate::file::SceneFile;
use crate::schema::Schema;

#[derive(Default)]
pub(super) struct Inputs<'a> {
    /// Faults and warnings know a file by its position here.
    pub(super) files: Vec<Cow<'a, SceneFile>>,
    pub(super) batches: Vec<Batch>,
}

/// A scene file that the program gave, or those of one entry of a descriptor.
pub(super) struct Batch {
    pub(super) files: Range<usize>,
    pub(super) is_entry: bool,
}

impl<'a> Inputs<'a> {
    pub(super) fn gather(schema: &Schema, given: &'a [SceneFile], warnings: &mut Warnings) -> Result<Self, SceneError> {
        let mut inputs = Self::default();
        for file in given {
            let number = inputs.files.len();
            inputs.files.push(Cow::Borrowed(file));
            if !(schema.is_gaia_sky && is_descriptor(file)) {
                inputs.batches.push(Batch { files: number..number + 1, is_entry: false });
                continue;
            }
            for entry in read_entries(file, number, warnings)? {
                let first = inputs.files.len();
                inputs.files.extend(entry.into_iter().map(Cow::Owned));
                inputs.batches.push(Batch { files: first..inputs.files.len(), is_entry: true });
            }
        }
        Ok(inputs)
    }
}
