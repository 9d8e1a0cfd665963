//! Which object a name means, when several have it.

use std::borrow::Cow;
use std::collections::HashMap;

use crate::components::ArchetypeName;
use crate::fold::fold;
use crate::schema::Schema;

/// How strongly an object holds a name, strongest first. Among equals the earliest wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Claim {
    Full,
    /// From `altName`.
    Alternative,
    /// That of a location or the like: the weakest for a parent, and a full one for an update.
    Minor,
}

impl Claim {
    /// An object's claim to its own names.
    pub(super) fn of(schema: &Schema, archetype: Option<&ArchetypeName>) -> Self {
        if schema.gives_way(archetype) { Self::Minor } else { Self::Full }
    }
}

pub(super) struct Names<'a, T> {
    strongest: HashMap<Cow<'a, str>, (T, Claim)>,
    /// The minor claims that came before any full one.
    early_minors: HashMap<Cow<'a, str>, T>,
}

impl<'a, T: Copy> Names<'a, T> {
    pub(super) fn new() -> Self {
        Self { strongest: HashMap::new(), early_minors: HashMap::new() }
    }

    pub(super) fn add(&mut self, name: &'a str, object: T, claim: Claim) {
        let holder = self.strongest.entry(fold(name)).or_insert((object, claim));
        if claim < holder.1 {
            *holder = (object, claim);
        }
        if claim == Claim::Minor && holder.1 != Claim::Full {
            self.early_minors.entry(fold(name)).or_insert(object);
        }
    }

    pub(super) fn as_parent(&self, name: &str) -> Option<T> {
        self.strongest.get(fold(name).as_ref()).map(|&(object, _)| object)
    }

    pub(super) fn to_update(&self, name: &str) -> Option<T> {
        self.early_minors.get(fold(name).as_ref()).copied().or_else(|| self.as_parent(name))
    }
}
