//! What a registry says about each type, in the form that history works from.

use std::fmt::Debug;
use std::sync::Arc;

use mirrorset_ecs::rewind::Restored;
use mirrorset_ecs::{ChildOf, Entity, Registration, Registry, Source, SourceKind, World};

use crate::codec::Codec;
use crate::error::{DataError, HistoryError};
use crate::json::{MapLink, Value};
use crate::kind::{Kind, Links, NO_OWNER};

/// The name of [`ChildOf`], unless the registry gives it another.
pub(crate) const CHILD_OF: &str = "child_of";

/// The capability that says what history does with a type.
#[derive(Clone)]
pub(crate) enum Role {
    Values(Arc<dyn Kind>, Saving),
    Links(Links),
    LeftOut,
}

#[derive(Clone)]
pub(crate) enum Saving {
    Unstated,
    Never,
    With(Arc<dyn Codec>),
}

/// The capability that prints an owner's value.
#[derive(Clone, Copy)]
pub(crate) struct Printer(pub(crate) fn(&World, Entity) -> Option<&dyn Debug>);

#[derive(Clone)]
pub(crate) struct Entry {
    pub(crate) source: Source,
    pub(crate) name: String,
    pub(crate) role: Role,
}

impl Entry {
    pub(crate) fn of(registration: &Registration) -> Option<Self> {
        let (source, name) = (registration.source(), registration.name().to_owned());
        match registration.capability::<Role>() {
            Some(role) => Some(Self { source, name, role: role.clone() }),
            None => Some(Self { name, ..Self::child_of() }).filter(|child_of| child_of.source == source),
        }
    }

    /// The built-in hierarchy is kept without being registered.
    pub(crate) fn child_of() -> Self {
        Self {
            source: Source::relation::<ChildOf>(),
            name: CHILD_OF.to_owned(),
            role: Role::Links(Links::of::<ChildOf>()),
        }
    }

    pub(crate) fn kind(&self) -> Option<&dyn Kind> {
        match &self.role {
            Role::Values(kind, _) => Some(&**kind),
            Role::Links(links) => Some(links),
            Role::LeftOut => None,
        }
    }

    pub(crate) fn links(&self) -> Option<Links> {
        if let Role::Links(links) = self.role { Some(links) } else { None }
    }

    pub(crate) fn codec(&self) -> Option<&dyn Codec> {
        if let Role::Values(_, Saving::With(codec)) = &self.role { Some(&**codec) } else { None }
    }

    /// Fails for a type whose values would be left out of a file without anyone having said so.
    pub(crate) fn check_saving(&self) -> Result<(), DataError> {
        match self.role {
            Role::Values(_, Saving::Unstated) => Err(DataError::NoSavedForm { type_name: self.source.type_name() }),
            _ => Ok(()),
        }
    }

    /// `None` if the type is not saved, or the owner has no such value.
    pub(crate) fn encode(
        &self,
        world: &World,
        owner: Entity,
        map_link: MapLink<'_>,
    ) -> Result<Option<Value>, DataError> {
        let encoded = self.codec().and_then(|codec| codec.encode(world, owner, map_link));
        encoded.transpose().map_err(|cause| bad_value(&self.name, owner, cause))
    }
}

pub(crate) fn bad_value(name: &str, owner: Entity, cause: impl ToString) -> DataError {
    DataError::BadValue {
        name: name.to_owned(),
        entity: (owner != NO_OWNER).then_some(owner),
        cause: cause.to_string(),
    }
}

/// Every type that has a [`Role`], in order of name.
#[derive(Clone)]
pub(crate) struct Schema {
    entries: Vec<Entry>,
}

impl Schema {
    pub(crate) fn new(registry: &Registry) -> Self {
        let mut entries: Vec<_> = registry.iter().filter_map(Entry::of).collect();
        if registry.get(Source::relation::<ChildOf>()).is_none() {
            entries.push(Entry::child_of());
        }
        entries.sort_by(|a, b| a.name.cmp(&b.name));
        Self { entries }
    }

    pub(crate) fn entries(&self) -> &[Entry] {
        &self.entries
    }

    pub(crate) fn of_kind(&self, kind: SourceKind) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(move |entry| entry.source.kind() == kind)
    }

    pub(crate) fn kinds(&self) -> impl Iterator<Item = &dyn Kind> {
        self.entries.iter().filter_map(Entry::kind)
    }

    pub(crate) fn kept_sources(&self) -> impl Iterator<Item = Source> {
        self.entries.iter().filter(|entry| entry.kind().is_some()).map(|entry| entry.source)
    }

    pub(crate) fn get(&self, source: Source) -> Result<&Entry, HistoryError> {
        self.entries.iter().find(|entry| entry.source == source).ok_or_else(|| {
            let (keep, leave_out) = match source.kind() {
                SourceKind::Resource => ("keep_resource", "leave_out_resource"),
                SourceKind::Relation => ("keep_relation", "leave_out_relation"),
                _ => ("keep", "leave_out"),
            };
            HistoryError::Unregistered { type_name: source.type_name(), keep, leave_out }
        })
    }
}

/// Checks that a world holds nothing that a schema would lose. It remembers which of the world's
/// sources have passed, so that a check on every frame is one step for each.
#[derive(Default)]
pub(crate) struct Audit {
    passed: Vec<bool>,
}

impl Audit {
    pub(crate) fn check(&mut self, world: &World, schema: &Schema) -> Result<(), HistoryError> {
        self.check_each(world, |source| schema.get(source).map(drop))
    }

    pub(crate) fn check_saving(&mut self, world: &World, schema: &Schema) -> Result<(), DataError> {
        self.check_each(world, |source| schema.get(source)?.check_saving())
    }

    fn check_each<E>(&mut self, world: &World, check: impl Fn(Source) -> Result<(), E>) -> Result<(), E> {
        for (position, (source, count)) in world.sources().enumerate() {
            if position == self.passed.len() {
                self.passed.push(source == Source::resource::<Restored>());
            }
            if count > 0 && !self.passed[position] {
                check(source)?;
                self.passed[position] = true;
            }
        }
        Ok(())
    }
}
