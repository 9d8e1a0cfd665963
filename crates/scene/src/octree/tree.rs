//! The cells, and how items enter and leave them.
//!
//! Three invariants hold between calls. A cell's items are sorted by rank, and outrank everything
//! below it, so its first item is the brightest of its subtree. A cell that has children is full.
//! No cell is empty.

use glam::DVec3;
use mirrorset_ecs::Entity;
use slotmap::{SlotMap, new_key_type};

use super::bounds::Bounds;
use super::item::Item;

/// The most items in one cell.
const CAPACITY: usize = 64;

/// From this many halvings below the root, cells shrink only while that can still part their items.
/// One far outlier makes the root so large that all else lies deeper than this.
const FREE_HALVINGS: i32 = 48;

new_key_type! {
    pub(super) struct CellKey;
}

/// How a cell shares out what it cannot hold.
#[derive(Clone, Copy, Debug)]
enum Split {
    /// Into the octants around a point.
    At(DVec3),
    /// Into cells as large as itself, by this octal digit of the entity's slot. Items that share a
    /// position thus make a shallow tree, not an endless chain or one long list.
    ByDigit(u32),
}

#[derive(Debug)]
pub(super) struct Node {
    pub(super) bounds: Bounds,
    pub(super) items: Vec<Item>,
    children: [Option<CellKey>; 8],
    parent: Option<CellKey>,
    split: Split,
    /// How many times the first root was halved to give this size: negative once the root has grown.
    level: i32,
}

impl Node {
    fn new(bounds: Bounds, split: Split, level: i32, parent: Option<CellKey>) -> Self {
        Self { bounds, items: Vec::new(), children: [None; 8], parent, split, level }
    }

    #[inline]
    pub(super) fn children(&self) -> impl Iterator<Item = CellKey> {
        self.children.iter().flatten().copied()
    }

    fn is_one_point(&self) -> bool {
        self.items.iter().all(|item| item.position == self.items[0].position)
    }

    /// Which child takes the item.
    fn branch_for(&self, item: &Item) -> usize {
        match self.split {
            Split::At(point) => item.position.cmpge(point).bitmask() as usize,
            Split::ByDigit(digit) => (u64::from(item.entity.index()) >> (3 * digit)) as usize % 8,
        }
    }
}

#[derive(Debug, Default)]
pub(super) struct Tree {
    pub(super) cells: SlotMap<CellKey, Node>,
    pub(super) root: Option<CellKey>,
    /// By entity slot, the cell that holds it.
    homes: Vec<Option<CellKey>>,
    len: usize,
}

impl Tree {
    pub(super) fn len(&self) -> usize {
        self.len
    }

    /// Adds items that are not in the tree.
    pub(super) fn insert_all(&mut self, mut items: Vec<Item>) {
        if self.root.is_none() && !items.is_empty() {
            let bounds = Bounds::cube_around(items.iter().map(|item| item.position));
            self.root = Some(self.cells.insert(Node::new(bounds, Split::At(bounds.center()), 0, None)));
        }
        // Brightest first, so that none displaces another of the batch.
        items.sort_unstable_by(Item::rank);
        self.len += items.len();
        items.into_iter().for_each(|item| self.insert(item));
    }

    /// Moves an item within its cell, if that is all that has changed.
    pub(super) fn nudge(&mut self, item: Item) -> bool {
        let Some((key, position)) = self.find(item.entity) else { return false };
        let cell = &mut self.cells[key];
        let stays = cell.items[position].rank(&item).is_eq() && cell.bounds.contains(item.position);
        if stays {
            cell.items[position] = item;
        }
        stays
    }

    pub(super) fn remove(&mut self, entity: Entity) {
        let Some((key, position)) = self.find(entity) else { return };
        self.cells[key].items.remove(position);
        self.homes[entity.index() as usize] = None;
        self.len -= 1;
        self.fill_vacancy(key);
    }

    /// Drops the levels that only a departed outlier needed. Each costs one cell's insertions.
    pub(super) fn shrink_root(&mut self) {
        while let Some((root, heir)) = self.root.and_then(|root| Some((root, self.heir_of(root)?))) {
            let items = self.cells.remove(root).map_or_else(Vec::new, |root| root.items);
            (self.root, self.cells[heir].parent) = (Some(heir), None);
            items.into_iter().for_each(|item| self.insert(item));
        }
    }

    /// A cell's only child, if that could hold the cell's items too. Around one point there is no
    /// right size, so that has none.
    fn heir_of(&self, key: CellKey) -> Option<CellKey> {
        let (cell, mut children) = (&self.cells[key], self.cells[key].children());
        let child = children.next().filter(|_| children.next().is_none())?;
        let Node { bounds, split, .. } = &self.cells[child];
        let holds_all = cell.items.iter().all(|item| bounds.contains(item.position));
        (holds_all && matches!(split, Split::At(_)) && !cell.is_one_point()).then_some(child)
    }

    fn find(&self, entity: Entity) -> Option<(CellKey, usize)> {
        let key = (*self.homes.get(entity.index() as usize)?)?;
        Some((key, self.cells[key].items.iter().position(|item| item.entity == entity)?))
    }

    fn insert(&mut self, mut item: Item) {
        let root = self.root_around(item.position);
        let mut key = root;
        loop {
            let items = &mut self.cells[key].items;
            let is_full = items.len() == CAPACITY;
            if !is_full || item.rank(&items[CAPACITY - 1]).is_lt() {
                let displaced = items.pop_if(|_| is_full);
                items.insert(items.partition_point(|held| held.rank(&item).is_lt()), item);
                self.set_home(item.entity, key);
                let Some(displaced) = displaced else { return };
                item = displaced;
            }
            key = self.child_for(key, &item, self.cells[root].level + FREE_HALVINGS);
        }
    }

    /// The child of `key` that takes the item, which is made if need be.
    fn child_for(&mut self, key: CellKey, item: &Item, finest_level: i32) -> CellKey {
        let cell = &self.cells[key];
        let branch = cell.branch_for(item);
        if let Some(child) = cell.children[branch] {
            return child;
        }
        let child = match cell.split {
            Split::At(point) => {
                let (bounds, level) = (cell.bounds.octant(point, item.position.cmpge(point)), cell.level + 1);
                let shrinks = bounds.can_halve() && (level < finest_level || !cell.is_one_point());
                let split = if shrinks { Split::At(bounds.center()) } else { Split::ByDigit(0) };
                Node::new(bounds, split, level, Some(key))
            }
            Split::ByDigit(digit) => Node::new(cell.bounds, Split::ByDigit(digit + 1), cell.level, Some(key)),
        };
        let child = self.cells.insert(child);
        self.cells[key].children[branch] = Some(child);
        child
    }

    /// The root, doubled until it holds `point`.
    fn root_around(&mut self, point: DVec3) -> CellKey {
        let mut root = self.root.expect("a batch makes the root before it inserts");
        while !self.cells[root].bounds.contains(point) {
            let (bounds, corner, sides) = self.cells[root].bounds.doubled_towards(point);
            let mut larger = Node::new(bounds, Split::At(corner), self.cells[root].level - 1, None);
            larger.children[sides.bitmask() as usize] = Some(root);
            let larger = self.cells.insert(larger);
            self.cells[root].parent = Some(larger);
            (0..CAPACITY).for_each(|_| self.fill_vacancy(larger));
            root = larger;
        }
        self.root = Some(root);
        root
    }

    /// Raises the brightest item below into a free place, and so on down. Drops a leaf that empties.
    fn fill_vacancy(&mut self, mut key: CellKey) {
        while let Some(child) = self.brightest_child(key) {
            let item = self.cells[child].items.remove(0);
            self.cells[key].items.push(item);
            self.set_home(item.entity, key);
            key = child;
        }
        if self.cells[key].items.is_empty() {
            match self.cells.remove(key).and_then(|cell| cell.parent) {
                Some(parent) => {
                    self.cells[parent].children.iter_mut().filter(|child| **child == Some(key)).for_each(|c| *c = None);
                }
                None => self.root = None,
            }
        }
    }

    fn brightest_child(&self, key: CellKey) -> Option<CellKey> {
        self.cells[key].children().min_by(|&a, &b| self.cells[a].items[0].rank(&self.cells[b].items[0]))
    }

    fn set_home(&mut self, entity: Entity, key: CellKey) {
        let slot = entity.index() as usize;
        if slot >= self.homes.len() {
            self.homes.resize(slot + 1, None);
        }
        self.homes[slot] = Some(key);
    }
}
