//! An octree that follows a world, with the brightest items nearest its root.

mod bounds;
mod item;

mod frustum;
mod tree;

mod cell;
mod nearby;
mod sight;
mod visible;

use std::collections::BTreeSet;
use std::fmt;
use std::marker::PhantomData;

pub use cell::Cell;
pub use frustum::Frustum;
use glam::DVec3;
use item::Item;
pub use item::{Located, Luminous};
use mirrorset_ecs::{Component, Entity, Source, SourceReader, World, WorldError};
pub use sight::{Seen, Sight};
use tree::Tree;
pub use visible::Visible;

use crate::magnitude::AbsoluteMagnitude;
use crate::position::GlobalPosition;

/// A spatial index of the entities that have both a `P` and an `M`, which may be one type.
///
/// Each is stored once, and a cell's items are brighter than all below it, so the upper levels alone
/// are a coarser picture of the whole. The root grows and shrinks to fit.
///
/// A cell holds up to 64 items. Those that still crowd one point 48 halvings below the root are shared out by id.
///
/// ```
/// use mirrorset_ecs::World;
/// use mirrorset_scene::{AbsoluteMagnitude, Octree, Position, Sight, Visible};
/// use mirrorset_transform::glam::DVec3;
///
/// let mut world = World::new();
/// let mut octree = Octree::<Position, AbsoluteMagnitude>::new(&mut world);
/// let giant = world.spawn((Position(DVec3::X * 200.0), AbsoluteMagnitude(-6.0)));
/// let dwarf = world.spawn((Position(DVec3::Y * 2.0), AbsoluteMagnitude(13.0)));
///
/// octree.mark_visible(&mut world, &Sight::brighter_than(DVec3::ZERO, 6.0))?;
/// assert!(world.has::<Visible>(giant) && !world.has::<Visible>(dwarf));
/// assert_eq!(octree.nearest(DVec3::ZERO).next(), Some((dwarf, 2.0)));
/// # Ok::<(), mirrorset_ecs::WorldError>(())
/// ```
pub struct Octree<P = GlobalPosition, M = AbsoluteMagnitude> {
    tree: Tree,
    readers: [SourceReader; 2],
    /// Read but not yet applied: empty between calls, unless a component's accessor panicked.
    changed: Vec<Entity>,
    unplaced: BTreeSet<Entity>,
    components: PhantomData<fn() -> (P, M)>,
}

impl<P: Component + Located, M: Component + Luminous> Octree<P, M> {
    /// An empty octree for this world. Its first [`Octree::update`] takes in all that exists.
    pub fn new(world: &mut World) -> Self {
        Self {
            tree: Tree::default(),
            readers: [Source::component::<P>(), Source::component::<M>()].map(|source| world.source_reader(source)),
            changed: Vec::new(),
            unplaced: BTreeSet::new(),
            components: PhantomData,
        }
    }

    /// Catches up with spawns, moves and despawns. Each costs the depth of the tree at most.
    ///
    /// # Errors
    ///
    /// [`WorldError::WrongWorld`] for a world other than the one that it was made for.
    pub fn update(&mut self, world: &World) -> Result<(), WorldError> {
        for reader in &mut self.readers {
            self.changed.extend(reader.try_read(world)?.map(|(entity, _)| entity));
        }
        self.changed.sort_unstable();
        self.changed.dedup();

        let (members, mut arrivals) = (world.query::<(&P, &M)>(), Vec::new());
        for &entity in &self.changed {
            self.unplaced.remove(&entity);
            let item =
                members.get(entity).map(|(at, light)| Item::new(entity, at.position(), light.absolute_magnitude()));
            match item {
                Some(Some(item)) if self.tree.nudge(item) => continue,
                Some(Some(item)) => arrivals.push(item),
                Some(None) => self.unplaced.extend([entity]),
                None => {}
            }
            self.tree.remove(entity);
        }
        // After all removals, since an arrival may have the slot of an entity that left.
        self.tree.insert_all(arrivals);
        self.tree.shrink_root();
        self.changed = Vec::new();
        Ok(())
    }

    /// Updates, then gives [`Visible`] to what `sight` takes in and removes it from all else. Returns
    /// how many are visible. A mark that is already right is not written, so readers hear nothing.
    ///
    /// Costs the search, and what was or is visible.
    ///
    /// # Errors
    ///
    /// As [`Octree::update`].
    pub fn mark_visible(&mut self, world: &mut World, sight: &Sight) -> Result<usize, WorldError> {
        self.mark_visible_as::<()>(world, sight)
    }

    /// As [`Octree::mark_visible`], with `Visible<Tag>`.
    ///
    /// # Errors
    ///
    /// As [`Octree::update`].
    pub fn mark_visible_as<Tag: 'static>(&mut self, world: &mut World, sight: &Sight) -> Result<usize, WorldError> {
        self.update(world)?;
        let seen = self.visible(sight);
        let count = seen.len();
        visible::mark::<Tag>(world, seen)?;
        Ok(count)
    }
}

/// These answer for the world as it was at the last [`Octree::update`].
impl<P, M> Octree<P, M> {
    /// What `sight` takes in. Costs the cells that could hold something visible.
    pub fn visible(&self, sight: &Sight) -> Vec<Seen> {
        sight.search(&self.tree)
    }

    /// The items no further than `radius` from `center`. Costs the cells that the sphere touches.
    pub fn in_sphere(&self, center: DVec3, radius: f64) -> Vec<Entity> {
        self.tree.in_sphere(center, radius)
    }

    /// Every item with its distance from `point`, nearest first and ties by id. It searches only as
    /// far as it is read.
    pub fn nearest(&self, point: DVec3) -> impl Iterator<Item = (Entity, f64)> {
        self.tree.nearest(point)
    }

    /// The cell that holds all others, unless there are no items.
    pub fn root(&self) -> Option<Cell<'_>> {
        self.tree.root.map(|key| Cell { tree: &self.tree, key })
    }

    /// How many items it holds.
    pub fn len(&self) -> usize {
        self.tree.len()
    }

    /// Whether it holds no items.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The entities left out until their numbers change: a NaN, or a coordinate beyond ±1e150.
    pub fn unplaced(&self) -> impl ExactSizeIterator<Item = Entity> {
        self.unplaced.iter().copied()
    }
}

impl<P, M> fmt::Debug for Octree<P, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cells = self.tree.cells.len();
        f.debug_struct("Octree").field("items", &self.len()).field("cells", &cells).finish_non_exhaustive()
    }
}
