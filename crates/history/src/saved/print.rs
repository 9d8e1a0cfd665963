//! From a saved world to text.

use std::fmt::{Display, Write};

use super::SavedWorld;
use super::contents::FORMAT_NAME;

impl SavedWorld {
    /// The text of the file. The same world always gives the same text, with a line for each entity
    /// and each parent, so that an edit makes a small diff. Costs its length.
    pub fn to_json(&self) -> String {
        let entities = self.ids.iter().zip(&self.components).map(|(id, components)| {
            let components: Vec<_> =
                components.iter().map(|(name, value)| format!("{}: {value}", quote(name))).collect();
            (id, format!("{{{}}}", components.join(", ")))
        });
        let relations = self.relations.iter().map(|(name, families)| {
            let families = families.iter().map(|(parent, children)| {
                (parent, format!("[{}]", children.iter().map(quote).collect::<Vec<_>>().join(", ")))
            });
            (name, object(2, families))
        });
        let sections = [
            ("format", quote(FORMAT_NAME)),
            ("version", Self::FORMAT_VERSION.to_string()),
            ("versions", object(1, &self.versions)),
            ("resources", object(1, self.resources.iter().map(|(name, value)| (name, value)))),
            ("entities", object(1, entities)),
            ("relations", object(1, relations)),
        ];
        object(0, sections) + "\n"
    }
}

fn quote(text: impl Display) -> String {
    serde_json::Value::from(text.to_string()).to_string()
}

/// An object with one entry on each line.
fn object(depth: usize, entries: impl IntoIterator<Item = (impl Display, impl Display)>) -> String {
    let indent = "  ".repeat(depth);
    let mut text = String::new();
    for (key, value) in entries {
        let opening = if text.is_empty() { '{' } else { ',' };
        write!(text, "{opening}\n{indent}  {}: {value}", quote(key)).expect("a string takes any text");
    }
    if text.is_empty() { "{}".to_owned() } else { text + "\n" + &indent + "}" }
}
