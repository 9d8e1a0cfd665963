//! What a page can ask for. Its handlers never see the program's world, so they only queue these.

use mirrorset_ecs::{Entity, Source};
use mirrorset_reconcile::NodeId;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Tab {
    #[default]
    Entities,
    Resources,
    Systems,
    Timeline,
}

/// Where one value is held. A resource's owner is [`Entity::DANGLING`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Slot {
    pub(crate) owner: Entity,
    pub(crate) source: Source,
}

/// A node of one of the program's views, or that view's root.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Place {
    pub(crate) view: usize,
    pub(crate) node: Option<NodeId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Arrow {
    Up,
    Down,
    Left,
    Right,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Command {
    Show(Tab),
    /// Selects an entity, and scrolls the tree to it.
    GoToEntity(Entity),
    /// Selects the entity that the tree's cursor is on already.
    SelectEntity(Entity),
    SelectNode(Place),
    ToggleNode(Place),
    ShowMoreNodes(Place),
    MoveAmongNodes(Arrow),
    /// `None` follows the program again.
    SelectFrame(Option<u64>),
    MoveAmongFrames(Arrow),
    /// Shows one system's logs, or all again.
    ToggleLogsOf(String),
    Change(Change),
}

/// A command that a read-only inspector refuses.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Change {
    OpenEditor(Slot),
    CloseEditor,
    ApplyDraft,
    Remove(Slot),
    Spawn,
    Despawn(Entity),
    Undo,
    Redo,
    SetEnabled(String, bool),
    SetPaused(bool),
    Step,
    StepBack,
    GoToFrame(u64),
}

impl From<Change> for Command {
    fn from(change: Change) -> Self {
        Self::Change(change)
    }
}

/// The resource that holds the commands of the last pull.
#[derive(Default)]
pub(crate) struct Inbox(pub(crate) Vec<Command>);
