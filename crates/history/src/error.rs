//! What can go wrong, and why.

use std::io;
use std::path::PathBuf;

use mirrorset_ecs::RewindError;
use mirrorset_ecs::{Entity, WorldError};
use thiserror::Error;

/// Why a snapshot, checkpoint or undo was refused. The world is as it was.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
#[non_exhaustive]
pub enum HistoryError {
    /// The world holds a type that history would lose.
    #[error("`{type_name}` is neither kept nor left out; register it with `{keep}` or `{leave_out}`")]
    #[non_exhaustive]
    Unregistered {
        /// The component, resource or relation.
        type_name: &'static str,
        /// The method of [`RegisterHistory`](crate::RegisterHistory) that would keep it.
        keep: &'static str,
        /// The method that would leave it out.
        leave_out: &'static str,
    },
    /// The checkpoint is too old, was rewound past, or predates a restore by something else.
    #[error("the checkpoint is gone: it is too old, or the world has been restored since")]
    CheckpointGone,
    /// The call needs the open transaction to end first.
    #[error("the transaction {0:?} is open; commit or cancel it first")]
    TransactionOpen(String),
    /// There is nothing to commit or cancel.
    #[error("no transaction is open: none was begun, or a restore of the world ended it")]
    NoTransaction,
    /// [`Undo::in_resource`](crate::Undo::in_resource) found none.
    #[error("the world has no `Undo` resource; insert one")]
    NoUndo,
    /// The world's ids could not be rewound or kept.
    #[error(transparent)]
    Rewind(#[from] RewindError),
    /// The world is the wrong one, or lacks the entity.
    #[error(transparent)]
    World(#[from] WorldError),
}

/// Why a saved world or a delta could not be made, read or applied. The world is as it was.
#[derive(Debug, Error)]
#[non_exhaustive]
pub enum DataError {
    /// The world or its registry is not fit for the call.
    #[error(transparent)]
    History(#[from] HistoryError),
    /// A kept type does not say whether it goes into files.
    #[error("`{type_name}` is kept, but has no saved form; register it with `.saved()` or `.unsaved()`")]
    #[non_exhaustive]
    NoSavedForm {
        /// The component or resource.
        type_name: &'static str,
    },
    /// A value could not be written, or does not fit its type.
    #[error("{name:?}{}: {cause}", entity.map(|entity| format!(" of entity {entity}")).unwrap_or_default())]
    #[non_exhaustive]
    BadValue {
        /// The type's registered name.
        name: String,
        /// Its owner, by the id in the data. A resource has none.
        entity: Option<Entity>,
        /// What is wrong.
        cause: String,
    },
    /// A file could not be read or written.
    #[error("cannot {action} {}: {cause}", path.display())]
    #[non_exhaustive]
    Io {
        /// `"read"` or `"write"`.
        action: &'static str,
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// The file ends too soon.
    #[error("the file is cut off: it ends at line {line}, before the world does")]
    #[non_exhaustive]
    CutOff {
        /// Its last line.
        line: usize,
    },
    /// The file is not JSON. The text gives the line and column.
    #[error("the file is not valid JSON: {0}")]
    Syntax(String),
    /// The data breaks a rule of the format.
    #[error("{0}")]
    Malformed(String),
    /// A later release wrote the file.
    #[error("the data has format version {found}, and this program reads up to {supported}; use a newer one")]
    #[non_exhaustive]
    NewerFormat {
        /// The data's version.
        found: u64,
        /// The highest that this release reads.
        supported: u64,
    },
    /// A relation in the data makes an entity its own ancestor.
    #[error("the relation {relation:?} has a cycle: entity {child} is under {parent}, and also above it")]
    #[non_exhaustive]
    Cycle {
        /// The relation's name.
        relation: String,
        /// The entity whose link closes the cycle.
        child: Entity,
        /// Its parent.
        parent: Entity,
    },
    /// The data names a type that the registry lacks.
    #[error("unknown {kind} {name:?}; register it, give that name as an alias, or leave it out under that name")]
    #[non_exhaustive]
    UnknownType {
        /// `"component"`, `"resource"` or `"relation"`.
        kind: &'static str,
        /// The name in the data.
        name: String,
    },
    /// The data has a version of a type that is newer than the registry's, or has no migration.
    #[error("{name:?} has version {found} in the data and {current} in this program, with no migration between them")]
    #[non_exhaustive]
    UnknownVersion {
        /// The name in the data.
        name: String,
        /// The version in the data.
        found: u32,
        /// The registry's version.
        current: u32,
    },
    /// A delta was changed on its way.
    #[error("the delta is damaged: its checksum does not fit its contents")]
    Damaged,
    /// A delta was skipped or repeated.
    #[error("delta {found} arrived where {expected} was due; apply each delta once, in order")]
    #[non_exhaustive]
    OutOfSequence {
        /// The number that the replica needs next.
        expected: u64,
        /// The delta's number.
        found: u64,
    },
}

impl From<WorldError> for DataError {
    fn from(error: WorldError) -> Self {
        Self::History(error.into())
    }
}
