//! What each key of an object means.

use std::sync::Arc;

use indexmap::IndexMap;
use mirrorset_ecs::{Entity, World};

use super::carrier::Carrier;
use crate::json::{Value, ValueError};

/// A key that the loader reads itself, and that no component may take.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Reserved {
    Name,
    Names,
    Parent,
    Archetype,
    Impl,
}

impl Reserved {
    pub(crate) fn find(folded: &str) -> Option<Self> {
        Some(match folded {
            "name" => Self::Name,
            "names" => Self::Names,
            "parent" => Self::Parent,
            "archetype" => Self::Archetype,
            "impl" => Self::Impl,
            _ => return None,
        })
    }
}

/// How much of a component a key gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Part {
    Whole,
    /// Numbered within the component; a key's aliases share its number.
    Field(usize),
}

pub(super) type Apply = dyn Fn(&mut World, Entity, Value<'_>) -> Result<(), ValueError> + Send + Sync;

#[derive(Clone)]
pub(crate) struct Key {
    pub(crate) carrier: Carrier,
    pub(crate) part: Part,
    pub(crate) apply: Arc<Apply>,
}

/// The capability that lets scene files set a registered component: its keys, by folded spelling.
#[derive(Clone, Default)]
pub(super) struct Keys(pub(super) IndexMap<String, Key>);

impl Keys {
    /// A name that only the registry knows, such as a plain alias, stands for the whole component.
    pub(super) fn find(&self, folded: &str) -> Option<&Key> {
        self.0.get(folded).or_else(|| self.0.values().find(|key| key.part == Part::Whole))
    }
}
