//! What scene files put on entities, besides a position and a magnitude.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::error::SceneError;
use crate::json::{Document, Value, object_text};

/// Marks `Universe`, the entity that every scene hangs from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SceneRoot;

impl SceneRoot {
    /// The name by which files refer to it.
    pub const NAME: &str = "Universe";
}

/// An object's names, from `name` and `names`. An unnamed object lacks this component. It
/// serialises as a list.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Name {
    primary: Box<str>,
    others: Box<[Box<str>]>,
}

impl Name {
    /// One name.
    pub fn new(name: &str) -> Self {
        Self::with_others(name, [])
    }

    /// A name to show, and others by which files may refer to the object too.
    pub fn with_others<'n>(name: &str, others: impl IntoIterator<Item = &'n str>) -> Self {
        Self { primary: name.into(), others: others.into_iter().map(Box::from).collect() }
    }

    /// The name to show.
    pub fn as_str(&self) -> &str {
        &self.primary
    }

    /// That name, then the others.
    pub fn all(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.primary).chain(&self.others).map(AsRef::as_ref)
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.primary)
    }
}

/// The archetype that an object asked for: spelled as in the schema, or as in the file if unknown.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ArchetypeName(pub(crate) Arc<str>);

impl ArchetypeName {
    /// The name.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for ArchetypeName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

/// An object's size, as `size` or `sizeKm` gives it. [`Schema::gaia_sky`](crate::Schema::gaia_sky)
/// converts other keys, such as `radius`, to the measure of `sizeKm`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Size(pub f64);

/// Red, green, blue and alpha, from `color`. Alpha is 1 unless it is given.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Color(pub [f32; 4]);

/// The groups that an object is shown and hidden with, from `componentType` or `ct`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Categories(pub Vec<String>);

/// The keys of an object that no component took, or took only in part. It prints as a JSON object,
/// and serialises as that text.
#[derive(Clone)]
pub struct Extras(Document);

impl Extras {
    pub(crate) fn new<'d>(members: impl Iterator<Item = (Value<'d>, Value<'d>)>) -> Result<Self, SceneError> {
        Document::parse("extras", object_text(members)).map(Self)
    }

    /// The value of a key, in any letter case. Costs the number of keys.
    pub fn get(&self, key: &str) -> Option<Value<'_>> {
        self.as_value().get(key)
    }

    /// All of them, as one object.
    pub fn as_value(&self) -> Value<'_> {
        self.0.root()
    }
}

impl PartialEq for Extras {
    fn eq(&self, other: &Self) -> bool {
        self.0.text() == other.0.text()
    }
}

impl Eq for Extras {}

impl fmt::Display for Extras {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.text())
    }
}

impl fmt::Debug for Extras {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Extras").field(&self.as_value()).finish()
    }
}
