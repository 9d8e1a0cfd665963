//! The top level of a file.

use super::warnings::Warnings;
use crate::error::{Fault, SceneErrorKind, quoted};
use crate::file::SceneFile;
use crate::fold::fold;
use crate::json::{Value, ValueKind};

/// What the `"format"` key holds, in a file that states its version.
const FORMAT_NAME: &str = "mirrorset-scene";

#[derive(Default)]
pub(super) struct Sections<'a> {
    pub(super) objects: Vec<Value<'a>>,
    pub(super) updates: Vec<Value<'a>>,
}

impl<'a> Sections<'a> {
    pub(super) fn read(file: &'a SceneFile, number: usize, warnings: &mut Warnings) -> Result<Self, Fault> {
        warnings.note_encoding(number, file);
        let (root, mut sections) = (file.root(), Self::default());
        let has_header = check_header(root)?;
        if root.kind() == ValueKind::List {
            sections.objects.push(root);
        }
        for (key, value) in root.keyed() {
            let key_text = key.text().unwrap_or_default();
            match fold(key_text).as_ref() {
                "format" | "version" if has_header => {}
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

/// Says whether the file names this format. Without the name, a `"version"` is some other program's.
fn check_header(root: Value<'_>) -> Result<bool, Fault> {
    let is_ours = |format: &Value<'_>| format.text().is_ok_and(|name| fold(name) == FORMAT_NAME);
    let Some(format) = root.get("format").filter(is_ours) else { return Ok(false) };
    let (version, supported) = (root.get("version"), SceneFile::FORMAT_VERSION);
    let offset = version.unwrap_or(format).offset();
    match version.and_then(|version| version.parse::<u64>().ok()) {
        Some(found) if found > supported => {
            let message = format!(
                "the file has format version {found}, and this program reads up to {supported}; use a newer one"
            );
            Err(Fault::new(SceneErrorKind::NewerFormat, offset, message))
        }
        Some(1..) => Ok(true),
        _ => Err(Fault::new(
            SceneErrorKind::WrongValue,
            offset,
            "the file needs a \"version\" that is a whole number from 1",
        )),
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
