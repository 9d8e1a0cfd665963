//! The top level of a file.

use super::warnings::Warnings;
use crate::error::{Fault, SceneErrorKind, quoted};
use crate::file::SceneFile;
use crate::fold::fold;
use crate::json::{Value, ValueKind};

#[derive(Default)]
pub(super) struct Sections<'a> {
    pub(super) objects: Vec<Value<'a>>,
    pub(super) updates: Vec<Value<'a>>,
}

impl<'a> Sections<'a> {
    pub(super) fn read(file: &'a SceneFile, number: usize, warnings: &mut Warnings) -> Result<Self, Fault> {
        if let Some(offset) = file.guessed_from {
            warnings.add(number, offset, "the file is not UTF-8, so it is read as Windows-1252".to_owned());
        }
        let (root, mut sections) = (file.root(), Self::default());
        if root.kind() == ValueKind::List {
            sections.objects.push(root);
        }
        for (key, value) in root.keyed() {
            let key_text = key.text().unwrap_or_default();
            match fold(key_text).as_ref() {
                "objects" => sections.objects.push(entries(value)?),
                "updates" => sections.updates.push(entries(value)?),
                _ => {
                    let message = format!("{} is not loaded: only \"objects\" and \"updates\" are", quoted(key_text));
                    warnings.add(number, key.offset(), message);
                }
            }
        }
        if sections.objects.is_empty() && sections.updates.is_empty() {
            let message = "this is not a scene: it has neither \"objects\" nor \"updates\"";
            return Err(Fault::new(SceneErrorKind::WrongValue, root.offset(), message));
        }
        Ok(sections)
    }
}

/// A lone object stands for a list of one, but a table of objects by name would then load as one stranger.
fn entries(section: Value<'_>) -> Result<Value<'_>, Fault> {
    if section.kind() == ValueKind::Object && section.keyed().all(|(_, value)| value.kind() == ValueKind::Object) {
        let message = "expected a list in square brackets, with each object's \"name\" inside it";
        return Err(Fault::new(SceneErrorKind::WrongValue, section.offset(), message));
    }
    Ok(section)
}
