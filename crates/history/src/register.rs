//! Tells a registry what history should do with each type.

use std::fmt::{self, Debug};
use std::marker::PhantomData;
use std::sync::Arc;

use mirrorset_ecs::{Component, Registration, Registry, RegistryError, Relation, Source, SourceKind};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::codec::{FIRST_VERSION, SerdeCodec};
use crate::kind::{Links, Values};
use crate::schema::{Printer, Role, Saving};

mod sealed {
    pub trait Sealed {}

    impl Sealed for mirrorset_ecs::Registry {}
}

/// Adds to [`Registry`] the calls that say what history does with a type.
///
/// Each type in a world must be *kept* or *left out*, so that none is lost by oversight.
/// [`ChildOf`](mirrorset_ecs::ChildOf) is kept unless you say otherwise, as `child_of`.
///
/// # Errors
///
/// Each call fails as [`Registry::register`] does, if the name is taken or the type has another.
///
/// ```
/// use mirrorset_ecs::Registry;
/// use mirrorset_history::RegisterHistory;
///
/// #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
/// struct Health(u32);
/// struct Camera;
///
/// let mut registry = Registry::new();
/// registry.keep::<Health>("health")?.printed().saved();
/// registry.leave_out::<Camera>("camera")?;
/// # Ok::<(), mirrorset_ecs::RegistryError>(())
/// ```
#[expect(clippy::missing_errors_doc, reason = "the trait states them once")]
pub trait RegisterHistory: sealed::Sealed {
    /// Keeps a component in snapshots, checkpoints and undo.
    ///
    /// A restore writes no value that is `==` to the one it finds, so `0.0` does not replace `-0.0`.
    fn keep<T: Component + Clone + PartialEq>(&mut self, name: &str) -> Result<Kept<'_, T>, RegistryError> {
        self.keep_by(name, T::eq)
    }

    /// As [`keep`](Self::keep), with `same` in place of `==`.
    fn keep_by<T: Component + Clone>(
        &mut self,
        name: &str,
        same: fn(&T, &T) -> bool,
    ) -> Result<Kept<'_, T>, RegistryError>;

    /// As [`keep`](Self::keep), for a resource.
    fn keep_resource<T: Component + Clone + PartialEq>(&mut self, name: &str) -> Result<Kept<'_, T>, RegistryError> {
        self.keep_resource_by(name, T::eq)
    }

    /// As [`keep_by`](Self::keep_by), for a resource.
    fn keep_resource_by<T: Component + Clone>(
        &mut self,
        name: &str,
        same: fn(&T, &T) -> bool,
    ) -> Result<Kept<'_, T>, RegistryError>;

    /// Keeps and saves a relation, with the order of its children.
    fn keep_relation<R: Relation>(&mut self, name: &str) -> Result<(), RegistryError>;

    /// Leaves a component out of all history. An entity that lives through a restore or an undo has
    /// it still, and one that is brought back lacks it. Values under its name in a file are ignored.
    fn leave_out<T: Component>(&mut self, name: &str) -> Result<LeftOut<'_, T>, RegistryError>;

    /// As [`leave_out`](Self::leave_out), for a resource.
    fn leave_out_resource<T: Component>(&mut self, name: &str) -> Result<(), RegistryError>;

    /// As [`leave_out`](Self::leave_out), for a relation. Where a restore removes a parent, its
    /// children become roots.
    fn leave_out_relation<R: Relation>(&mut self, name: &str) -> Result<(), RegistryError>;
}

impl RegisterHistory for Registry {
    fn keep_by<T: Component + Clone>(
        &mut self,
        name: &str,
        same: fn(&T, &T) -> bool,
    ) -> Result<Kept<'_, T>, RegistryError> {
        Kept::new(self, name, Values { source: Source::component::<T>(), same })
    }

    fn keep_resource_by<T: Component + Clone>(
        &mut self,
        name: &str,
        same: fn(&T, &T) -> bool,
    ) -> Result<Kept<'_, T>, RegistryError> {
        Kept::new(self, name, Values { source: Source::resource::<T>(), same })
    }

    fn keep_relation<R: Relation>(&mut self, name: &str) -> Result<(), RegistryError> {
        self.register(Source::relation::<R>(), name)?.attach(Role::Links(Links::of::<R>()));
        Ok(())
    }

    fn leave_out<T: Component>(&mut self, name: &str) -> Result<LeftOut<'_, T>, RegistryError> {
        let registration = self.register(Source::component::<T>(), name)?.attach(Role::LeftOut);
        Ok(LeftOut { registration, component: PhantomData })
    }

    fn leave_out_resource<T: Component>(&mut self, name: &str) -> Result<(), RegistryError> {
        self.register(Source::resource::<T>(), name)?.attach(Role::LeftOut);
        Ok(())
    }

    fn leave_out_relation<R: Relation>(&mut self, name: &str) -> Result<(), RegistryError> {
        self.register(Source::relation::<R>(), name)?.attach(Role::LeftOut);
        Ok(())
    }
}

/// A type that history keeps. Say here whether it goes into files, and how it prints.
pub struct Kept<'r, T> {
    registration: &'r mut Registration,
    values: Values<T>,
}

impl<'r, T: Component + Clone> Kept<'r, T> {
    fn new(registry: &'r mut Registry, name: &str, values: Values<T>) -> Result<Self, RegistryError> {
        let mut kept = Self { registration: registry.register(values.source, name)?, values };
        kept.set_saving(Saving::Unstated);
        Ok(kept)
    }

    /// Makes [`inspect`](crate::inspect) print it with `Debug`, in place of its saved form.
    pub fn printed(self) -> Self
    where
        T: Debug,
    {
        self.registration.attach(printer::<T>(self.values.source.kind()));
        self
    }

    /// Puts it in saved worlds, duplicates and deltas. Every [`Entity`](mirrorset_ecs::Entity) that it
    /// serialises is a link, and is mapped on the way.
    pub fn saved(mut self) -> Saved<'r, T>
    where
        T: Serialize + DeserializeOwned,
    {
        let codec = SerdeCodec::new(self.values);
        self.set_saving(Saving::With(Arc::new(codec.clone())));
        Saved { kept: self, codec }
    }

    /// Leaves it out of saved worlds, duplicates and deltas.
    pub fn unsaved(mut self) {
        self.set_saving(Saving::Never);
    }

    fn set_saving(&mut self, saving: Saving) {
        self.registration.attach(Role::Values(Arc::new(self.values), saving));
    }
}

/// A type that goes into files. Say here how to read its earlier versions.
pub struct Saved<'r, T> {
    kept: Kept<'r, T>,
    codec: SerdeCodec<T>,
}

impl<T: Component + Clone + Serialize + DeserializeOwned> Saved<'_, T> {
    /// Reads data of an earlier `version` as an `Old`, and converts it.
    ///
    /// A type starts at version 1, and is always one above the highest that it migrates from.
    ///
    /// # Panics
    ///
    /// If `version` is 0 or `u32::MAX`.
    #[track_caller]
    pub fn migrate_from<Old: DeserializeOwned>(
        mut self,
        version: u32,
        migrate: impl Fn(Old) -> T + Send + Sync + 'static,
    ) -> Self {
        assert!((FIRST_VERSION..u32::MAX).contains(&version), "versions count from 1, and {version} needs a next one");
        self.codec.add_migration(version, migrate);
        self.kept.set_saving(Saving::With(Arc::new(self.codec.clone())));
        self
    }
}

/// A component that history leaves out.
pub struct LeftOut<'r, T> {
    registration: &'r mut Registration,
    component: PhantomData<fn() -> T>,
}

impl<T: Component + Debug> LeftOut<'_, T> {
    /// Makes [`inspect`](crate::inspect) print it with `Debug`.
    pub fn printed(self) {
        self.registration.attach(printer::<T>(SourceKind::Component));
    }
}

fn printer<T: Component + Debug>(kind: SourceKind) -> Printer {
    match kind {
        SourceKind::Resource => Printer(|world, _| Some(world.resource::<T>()? as &dyn Debug)),
        _ => Printer(|world, entity| Some(world.get::<T>(entity)? as &dyn Debug)),
    }
}

impl<T> Debug for Kept<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Kept").field(&self.registration).finish()
    }
}

impl<T> Debug for Saved<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Saved").field(&self.kept.registration).finish()
    }
}

impl<T> Debug for LeftOut<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("LeftOut").field(&self.registration).finish()
    }
}
