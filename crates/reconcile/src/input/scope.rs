use mirrorset_ecs::Entity;

use crate::stage::{RowId, Stage};
use crate::watch::Tally;

/// What inputs read of the view, and what they tell it.
#[expect(missing_debug_implementations, reason = "public only to a sealed trait")]
pub struct Scope<'w> {
    pub(crate) stage: &'w Stage,
    pub(super) tallies: &'w [Tally],
    /// `None` for a rule's filters and sort key, which are read before there is a row.
    pub(crate) row: Option<RowId>,
    /// The entities that have been reached through links.
    pub(crate) visited: &'w mut Vec<Entity>,
}

impl<'w> Scope<'w> {
    #[inline]
    pub(crate) fn new(stage: &'w Stage, tallies: &'w [Tally], visited: &'w mut Vec<Entity>) -> Self {
        visited.clear();
        Self { stage, tallies, row: None, visited }
    }
}
