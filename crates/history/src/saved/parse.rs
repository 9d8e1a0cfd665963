//! From text to a saved world. Everything that needs no registry is checked here.

use std::borrow::Cow;
use std::collections::HashSet;

use mirrorset_ecs::Entity;
use mirrorset_ecs::forest::Forest;

use super::SavedWorld;
use super::contents::{FORMAT_NAME, Named};
use crate::error::DataError;
use crate::json::{Key, Value};
use crate::kind::Family;

macro_rules! malformed {
    ($($message:tt)+) => {
        DataError::Malformed(format!($($message)+))
    };
}

impl SavedWorld {
    /// Reads the text of a file: UTF-8, or UTF-16 with a byte-order mark. Time and memory are in
    /// proportion to its length.
    ///
    /// # Errors
    ///
    /// [`DataError::CutOff`], [`DataError::Syntax`], [`DataError::NewerFormat`], [`DataError::Cycle`]
    /// or [`DataError::Malformed`]. Types and values are checked when it is loaded.
    pub fn from_json(bytes: impl AsRef<[u8]>) -> Result<Self, DataError> {
        let document = serde_json::from_slice(&as_utf8(bytes.as_ref())).map_err(|error| match error.is_eof() {
            true => DataError::CutOff { line: error.line().max(1) },
            false => DataError::Syntax(error.to_string()),
        })?;
        check_header(&document)?;
        let (mut saved, mut relations) = (Self::default(), Named::new());
        for (key, section) in entries(document, "the file")? {
            let section = || entries(section, format_args!("{key:?}"));
            match &*key {
                "format" | "version" => {}
                "versions" => saved.versions = section()?.into_iter().map(version).collect::<Result<_, _>>()?,
                "resources" => saved.resources = section()?,
                "entities" => (saved.ids, saved.components) = entities(section()?)?,
                "relations" => relations = section()?,
                _ => {
                    return Err(malformed!(
                        "unknown section {key:?}; a file has versions, resources, entities and relations"
                    ));
                }
            }
        }
        for (name, families) in relations {
            let families = saved.forest(&name, entries(families, format_args!("the relation {name:?}"))?)?;
            saved.relations.push((name, families));
        }
        Ok(saved)
    }

    fn forest(&self, relation: &str, families: Named) -> Result<Vec<Family>, DataError> {
        let member = |text: &str| {
            let entity = id(text)?;
            let missing = || malformed!("the relation {relation:?} names entity {entity}, which the file lacks");
            Ok::<_, DataError>((entity, self.position(entity).ok_or_else(missing)? as u32))
        };
        let mut forest = Forest::new();
        let mut family = |(parent, children): (Key, Value)| {
            let (parent, parent_node) = member(&parent)?;
            let not_ids = || malformed!("in the relation {relation:?}, the children of {parent} must be a list of ids");
            let Value::Array(children) = children else { return Err(not_ids()) };
            if forest.first_child(parent_node).is_some() {
                return Err(malformed!("the relation {relation:?} lists the children of {parent} twice"));
            }
            let children = children.iter().map(|child| {
                let Value::Text(child) = child else { return Err(not_ids()) };
                let (child, node) = member(child)?;
                if forest.parent(node).is_some() {
                    return Err(malformed!("the relation {relation:?} lists entity {child} as a child twice"));
                }
                let cycle = |_| DataError::Cycle { relation: relation.to_owned(), child, parent };
                forest.link(node, parent_node, None).map_err(cycle).map(|_| child)
            });
            Ok((parent, children.collect::<Result<_, _>>()?))
        };
        families.into_iter().map(&mut family).collect()
    }
}

/// Editors add byte-order marks, and some Windows tools write UTF-16.
fn as_utf8(bytes: &[u8]) -> Cow<'_, [u8]> {
    let (units, unit): (_, fn([u8; 2]) -> u16) = match bytes {
        [0xff, 0xfe, units @ ..] => (units, u16::from_le_bytes),
        [0xfe, 0xff, units @ ..] => (units, u16::from_be_bytes),
        _ => return bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).into(),
    };
    let units: Vec<_> = units.as_chunks().0.iter().copied().map(unit).collect();
    // Text that is not UTF-16 after all fails in the parser, as it came.
    String::from_utf16(&units).map_or(bytes.into(), |text| text.into_bytes().into())
}

/// Comes first, since a newer file may break any other rule.
fn check_header(document: &Value) -> Result<(), DataError> {
    let get = |wanted: &str| match document {
        Value::Object(entries) => entries.iter().find(|(key, _)| key == wanted).map(|(_, value)| value),
        _ => None,
    };
    if !matches!(get("format"), Some(Value::Text(name)) if name == FORMAT_NAME) {
        return Err(malformed!("the file is not a saved world: it lacks \"format\": {FORMAT_NAME:?}"));
    }
    match get("version") {
        Some(Value::Unsigned(1..=SavedWorld::FORMAT_VERSION)) => Ok(()),
        Some(&Value::Unsigned(found @ 1..)) => {
            Err(DataError::NewerFormat { found, supported: SavedWorld::FORMAT_VERSION })
        }
        _ => Err(malformed!("the file needs a \"version\" that is a whole number from 1")),
    }
}

/// The entries of an object in which no key repeats.
fn entries(value: Value, what: impl std::fmt::Display) -> Result<Named, DataError> {
    let Value::Object(entries) = value else { return Err(malformed!("{what} must be an object")) };
    let mut seen = HashSet::new();
    if let Some((key, _)) = entries.iter().find(|(key, _)| !seen.insert(key)) {
        return Err(malformed!("{what} has {key:?} twice"));
    }
    Ok(entries)
}

fn version((name, version): (Key, Value)) -> Result<(String, u32), DataError> {
    match version {
        Value::Unsigned(number) if let Ok(number @ 1..) = u32::try_from(number) => Ok((name.into_owned(), number)),
        _ => Err(malformed!("the version of {name:?} must be a whole number from 1, not {version}")),
    }
}

fn entities(section: Named) -> Result<(Vec<Entity>, Vec<Named>), DataError> {
    let entity = |(key, components): (Key, Value)| Ok((id(&key)?, entries(components, format_args!("entity {key}"))?));
    let mut entities = section.into_iter().map(entity).collect::<Result<Vec<_>, DataError>>()?;
    entities.sort_by_key(|&(id, _)| id);
    match entities.array_windows().find(|[(a, _), (b, _)]| a.index() == b.index()) {
        Some([(a, _), (b, _)]) => {
            Err(malformed!("entities {a} and {b} share a slot; give one a number that is unused"))
        }
        None => Ok(entities.into_iter().unzip()),
    }
}

fn id(text: &str) -> Result<Entity, DataError> {
    let id = text.parse::<Entity>().ok().filter(|&id| id != Entity::DANGLING);
    id.ok_or_else(|| malformed!("{text:?} is not an entity id, which looks like \"12v1\""))
}
