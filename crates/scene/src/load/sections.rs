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
                "objects" => sections.objects.push(value),
                "updates" => sections.updates.push(value),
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
