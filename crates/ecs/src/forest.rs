//! An ordered forest over small integers: the structure behind relations, for reuse by other graphs.

use std::error::Error;
use std::fmt;
use std::iter::successors;

use crate::cache::prefetch;

const NONE: u32 = u32::MAX;

/// Most trees are no deeper than this, so a cycle check first looks this far up and nowhere else.
const SHALLOW: usize = 8;

#[derive(Clone, Copy, Debug)]
struct Links {
    parent: u32,
    first_child: u32,
    last_child: u32,
    previous: u32,
    next: u32,
}

const UNLINKED: Links = Links { parent: NONE, first_child: NONE, last_child: NONE, previous: NONE, next: NONE };

#[inline]
fn some(node: u32) -> Option<u32> {
    (node != NONE).then_some(node)
}

/// Why a [`Forest`] refused a link.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LinkError {
    /// The parent is the child, or lies below it.
    Cycle,
    /// The node to insert before is not a child of the parent.
    NotASibling,
}

impl fmt::Display for LinkError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Cycle => "the link would make a node its own ancestor",
            Self::NotASibling => "the node to insert before is not a child of that parent",
        })
    }
}

impl Error for LinkError {}

/// Trees with ordered children. Every number below `u32::MAX` is a node, at first unlinked.
///
/// Memory is 20 bytes times the highest node linked, so number nodes densely.
#[derive(Clone, Debug, Default)]
pub struct Forest {
    links: Vec<Links>,
}

impl Forest {
    /// A forest with no links.
    pub const fn new() -> Self {
        Self { links: Vec::new() }
    }

    /// The node's parent.
    #[inline]
    pub fn parent(&self, node: u32) -> Option<u32> {
        some(self.links.get(node as usize)?.parent)
    }

    #[inline]
    pub(crate) fn prefetch(&self, node: u32) {
        self.links.get(node as usize).into_iter().for_each(prefetch);
    }

    /// The node's first child.
    #[inline]
    pub fn first_child(&self, node: u32) -> Option<u32> {
        some(self.links.get(node as usize)?.first_child)
    }

    /// The node's last child.
    #[inline]
    pub fn last_child(&self, node: u32) -> Option<u32> {
        some(self.links.get(node as usize)?.last_child)
    }

    /// The sibling just after the node.
    #[inline]
    pub fn next_sibling(&self, node: u32) -> Option<u32> {
        some(self.links.get(node as usize)?.next)
    }

    /// The sibling just before the node.
    #[inline]
    pub fn previous_sibling(&self, node: u32) -> Option<u32> {
        some(self.links.get(node as usize)?.previous)
    }

    /// The node's children, in order.
    #[inline]
    pub fn children(&self, node: u32) -> impl DoubleEndedIterator<Item = u32> + use<'_> {
        Children { forest: self, ends: self.first_child(node).zip(self.last_child(node)) }
    }

    /// The node's parent, then its parent, up to the root.
    #[inline]
    pub fn ancestors(&self, node: u32) -> impl Iterator<Item = u32> + use<'_> {
        successors(self.parent(node), |&above| self.parent(above))
    }

    /// Everything below `root`: depth first, each parent before its children.
    pub fn descendants(&self, root: u32) -> impl Iterator<Item = u32> + use<'_> {
        successors(self.first_child(root), move |&node| {
            self.first_child(node).or_else(|| {
                let path = successors(Some(node), |&above| self.parent(above));
                path.take_while(|&above| above != root).find_map(|above| self.next_sibling(above))
            })
        })
    }

    /// Moves `child`, with its subtree, under `parent`: before `before`, or last. Returns whether
    /// its place changed.
    ///
    /// Constant time for a leaf and for a move among siblings. Otherwise the cycle check costs the
    /// lesser of the parent's depth and the subtree's size.
    ///
    /// # Errors
    ///
    /// A [`LinkError`], with the forest unchanged.
    ///
    /// # Panics
    ///
    /// If `child` or `parent` is `u32::MAX`.
    #[inline]
    pub fn link(&mut self, child: u32, parent: u32, before: Option<u32>) -> Result<bool, LinkError> {
        // The commonest case by far: a new node goes last under an older one.
        if before.is_none() && child as usize >= self.links.len() && parent < child && child != NONE {
            self.links.resize(child as usize, UNLINKED);
            let previous = std::mem::replace(&mut self.links[parent as usize].last_child, child);
            *self.link_after(parent, previous) = child;
            self.links.push(Links { parent, previous, ..UNLINKED });
            return Ok(true);
        }
        self.relink(child, parent, before)
    }

    fn relink(&mut self, child: u32, parent: u32, before: Option<u32>) -> Result<bool, LinkError> {
        let links = self.get(child);
        let next = before.unwrap_or(NONE);
        if before.is_some() && self.get(next).parent != parent {
            return Err(LinkError::NotASibling);
        }
        if links.parent == parent && parent != NONE {
            if next == child || next == links.next {
                return Ok(false);
            }
        } else if child == parent && child != NONE || links.first_child != NONE && self.is_below(parent, child) {
            return Err(LinkError::Cycle);
        }
        if child.max(parent) as usize >= self.links.len() {
            assert!(child.max(parent) != NONE, "u32::MAX is not a node");
            self.links.resize(child.max(parent) as usize + 1, UNLINKED);
        }
        if links.parent != NONE {
            self.unlink(child);
        }
        let previous = std::mem::replace(self.link_before(parent, next), child);
        *self.link_after(parent, previous) = child;
        let links = &mut self.links[child as usize];
        (links.parent, links.previous, links.next) = (parent, previous, next);
        Ok(true)
    }

    /// Adds `count` copies of `pattern`, of `stride` nodes each, numbered from `first`. Costs the
    /// nodes added, and much less than linking each.
    ///
    /// # Panics
    ///
    /// If `first` or a later node has ever been linked, or the pattern links a node beyond the stride.
    pub fn append_copies(&mut self, pattern: &Self, stride: u32, first: u32, count: u32) {
        let pattern = pattern.links.as_slice();
        assert!(pattern.len() <= stride as usize, "the pattern is wider than its stride");
        assert!(self.links.len() <= first as usize, "the copies would overwrite links");
        if pattern.is_empty() {
            return;
        }
        let end = count.checked_mul(stride).and_then(|added| first.checked_add(added));
        self.reserve(end.expect("u32::MAX is not a node"));
        for start in (0..count).map(|copy| first + copy * stride) {
            let shift = |node: u32| if node == NONE { NONE } else { node + start };
            self.links.resize(start as usize, UNLINKED);
            self.links.extend(pattern.iter().map(|links| Links {
                parent: shift(links.parent),
                first_child: shift(links.first_child),
                last_child: shift(links.last_child),
                previous: shift(links.previous),
                next: shift(links.next),
            }));
        }
    }

    /// Makes room to link the nodes below `end`.
    pub fn reserve(&mut self, end: u32) {
        self.links.reserve((end as usize).saturating_sub(self.links.len()));
    }

    /// Makes `child` a root, with its subtree, in constant time. Returns the parent that it had.
    #[inline]
    pub fn unlink(&mut self, child: u32) -> Option<u32> {
        let Links { parent, previous, next, .. } = self.get(child);
        some(parent)?;
        *self.link_after(parent, previous) = next;
        *self.link_before(parent, next) = previous;
        let links = &mut self.links[child as usize];
        (links.parent, links.previous, links.next) = (NONE, NONE, NONE);
        Some(parent)
    }

    #[inline]
    fn is_below(&self, mut node: u32, root: u32) -> bool {
        for _ in 0..SHALLOW {
            node = self.get(node).parent;
            if node == root || node == NONE {
                return node == root;
            }
        }
        self.is_far_below(node, root)
    }

    /// A path up to `root` is no longer than its subtree is large, so either walk may end the search.
    #[cold]
    fn is_far_below(&self, node: u32, root: u32) -> bool {
        self.ancestors(node).zip(self.descendants(root)).any(|(above, _)| above == root)
    }

    #[inline]
    fn get(&self, node: u32) -> Links {
        self.links.get(node as usize).copied().unwrap_or(UNLINKED)
    }

    /// The link to what follows `node`, where no node means the start of the parent's children.
    #[inline]
    fn link_after(&mut self, parent: u32, node: u32) -> &mut u32 {
        match some(node) {
            Some(node) => &mut self.links[node as usize].next,
            None => &mut self.links[parent as usize].first_child,
        }
    }

    /// The link to what precedes `node`, where no node means the end of the parent's children.
    #[inline]
    fn link_before(&mut self, parent: u32, node: u32) -> &mut u32 {
        match some(node) {
            Some(node) => &mut self.links[node as usize].previous,
            None => &mut self.links[parent as usize].last_child,
        }
    }
}

struct Children<'a> {
    forest: &'a Forest,
    /// The first and last that are left.
    ends: Option<(u32, u32)>,
}

impl Iterator for Children<'_> {
    type Item = u32;

    #[inline]
    fn next(&mut self) -> Option<u32> {
        let (first, last) = self.ends?;
        self.ends = (first != last).then(|| (self.forest.get(first).next, last));
        Some(first)
    }
}

impl DoubleEndedIterator for Children<'_> {
    #[inline]
    fn next_back(&mut self) -> Option<u32> {
        let (first, last) = self.ends?;
        self.ends = (first != last).then(|| (first, self.forest.get(last).previous));
        Some(last)
    }
}
