//! Reading a list outside a view.

use std::fmt;

use mirrorset_ecs::{Entity, World};

use super::{List, ListOwner, Lists, Rows};
use crate::collections::Row;
use crate::error::LiveError;
use crate::graph::{DependentId, Domain, Graph};

/// Follows one [`List`] of one world.
///
/// ```
/// use std::cmp::Reverse;
///
/// use mirrorset_ecs::World;
/// use mirrorset_live::{List, ListReader};
///
/// struct Score(u32);
///
/// let mut world = World::new();
/// let mut ranking = ListReader::new(&mut world, List::of::<&Score>().sort(|score: &Score| Reverse(score.0)))?;
/// let (low, high) = (world.spawn((Score(1),)), world.spawn((Score(9),)));
/// assert_eq!(ranking.read(&world).get(0), Some(high.into()));
/// assert_eq!(ranking.read(&world).position(low), Some(1));
/// # Ok::<(), mirrorset_live::LiveError>(())
/// ```
pub struct ListReader {
    graph: Graph,
    lists: Lists,
    owner: Option<Entity>,
    owner_watcher: DependentId,
}

impl ListReader {
    /// A reader of a list that has no owner, and so takes its parameters from resources.
    ///
    /// # Errors
    ///
    /// If the list reads what it cannot have, or a derived value that is refused.
    pub fn new(world: &mut World, list: impl Into<List>) -> Result<Self, LiveError> {
        Self::start(world, list.into(), None)
    }

    /// A reader of the list that an entity owns.
    ///
    /// # Errors
    ///
    /// As [`ListReader::new`].
    pub fn owned_by(world: &mut World, list: impl Into<List>, owner: Entity) -> Result<Self, LiveError> {
        Self::start(world, list.into(), Some(owner))
    }

    /// The list as it is now. It costs what has changed since the last read.
    ///
    /// # Panics
    ///
    /// For a world other than the one that made the reader, or if one of the list's closures panics. The next read then
    /// builds the list again.
    #[track_caller]
    pub fn read(&mut self, world: &World) -> Rows<'_> {
        let Self { graph, lists, owner, owner_watcher } = self;
        graph.refresh(world);
        graph.observe(world, &mut ());
        lists.distribute(world, graph);
        // The watcher goes by rows of the world, so a change to the owner is in its own, and one to a link in the list's.
        let (row, watcher) = (Row::ONLY, &graph[*owner_watcher]);
        let has_changed = watcher.all_due || watcher.due.contains(row) || watcher.due.contains(Row::of(*owner));
        let owner = ListOwner { row, watcher: *owner_watcher, has_changed, entity: *owner, view: &(), place: None };
        lists.update(world, graph, owner, false);
        lists.forget_edits(row);
        graph[*owner_watcher].finish();
        lists.rows(row).expect("it has just been updated")
    }

    fn start(world: &mut World, list: List, owner: Option<Entity>) -> Result<Self, LiveError> {
        list.check()?;
        list.owner_dependencies().check_needs("a list outside a view", owner.is_some())?;
        let mut graph = Graph::default();
        let owner_watcher = graph.add(world, list.owner_dependencies(), Domain::Entities);
        Ok(Self { lists: Lists::new(list, world, &mut graph), graph, owner, owner_watcher })
    }
}

impl fmt::Debug for ListReader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ListReader").field("owner", &self.owner).finish_non_exhaustive()
    }
}
