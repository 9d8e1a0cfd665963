//! Node ids, which are computed and not stored.
//!
//! A table takes indices a page at a time. The index of a part's node is `page base + row in page × width + part`, and
//! its generation is the instance's. A node that cannot have that id, since its predecessor is still in the host, takes
//! a *spare* one.

use std::num::NonZeroU32;

use super::table::{LAST_REUSED_GENERATION, Page};
use super::{InstanceId, Position, Tree};
use crate::collections::{Map, Row};
use crate::host::NodeId;
use crate::plan::{Part, PlanId};

/// The rows of one page. Its indices are then a whole number of blocks, whatever the plan's width.
pub(super) const PAGE_ROWS: u32 = 16;

/// [`PAGE_ROWS`] indices in a row.
#[derive(Clone, Copy)]
enum Block {
    Page { plan: PlanId, page: u32 },
    Spare,
}

#[derive(Default)]
pub(super) struct NodeIds {
    /// Index 0 is the host's root, so the first block starts at 1.
    blocks: Vec<Block>,
    /// Whose each spare index is, or was last.
    spares: Map<u32, Position>,
    /// The next id of each spare index that is not in use.
    free_spares: Vec<NodeId>,
    /// The pages of removed rules, each after the width that it is for.
    free_pages: Vec<(u32, Page)>,
}

impl NodeIds {
    pub(super) fn add_page(&mut self, plan: PlanId, page: u32, width: u32) -> Page {
        let block = Block::Page { plan, page };
        let Some(position) = self.free_pages.iter().rposition(|&(fits, _)| fits == width) else {
            return Page { base: self.add_blocks(block, width), generation: NonZeroU32::MIN };
        };
        let (_, page) = self.free_pages.swap_remove(position);
        self.blocks_of(&page, width).fill(block);
        page
    }

    /// Takes back a page, whose generation is beyond any that it has issued.
    pub(super) fn free_page(&mut self, page: Page, width: u32) {
        self.blocks_of(&page, width).fill(Block::Spare);
        self.free_pages.extend((page.generation.get() <= LAST_REUSED_GENERATION).then_some((width, page)));
    }

    fn blocks_of(&mut self, page: &Page, width: u32) -> &mut [Block] {
        &mut self.blocks[(page.base / PAGE_ROWS) as usize..][..width as usize]
    }

    pub(super) fn take_spare(&mut self, owner: Position) -> NodeId {
        if self.free_spares.is_empty() {
            let first = self.add_blocks(Block::Spare, 1);
            self.free_spares.extend((first..first + PAGE_ROWS).rev().map(NodeId::first_at));
        }
        let node = self.free_spares.pop().expect("it has just been filled");
        self.spares.insert(node.index(), owner);
        node
    }

    /// Takes back those of these ids that are spare ones. The host has none of them.
    #[inline]
    pub(super) fn release_all(&mut self, nodes: impl IntoIterator<Item = NodeId>) {
        if !self.spares.is_empty() {
            let spares = nodes.into_iter().filter(|node| self.spares.remove(&node.index()).is_some());
            self.free_spares.extend(spares.filter_map(NodeId::successor));
        }
    }

    fn add_blocks(&mut self, block: Block, count: u32) -> u32 {
        let first = self.blocks.len();
        self.blocks.resize(first + count as usize, block);
        u32::try_from(self.blocks.len() as u64 * u64::from(PAGE_ROWS)).expect("a view has fewer than 2^32 nodes");
        1 + first as u32 * PAGE_ROWS
    }
}

impl Tree {
    /// The position of a node, unless it has been retired.
    #[inline(always)]
    pub(crate) fn locate(&self, node: NodeId) -> Option<Position> {
        let at = match *self.ids.blocks.get((node.index().wrapping_sub(1) / PAGE_ROWS) as usize)? {
            Block::Spare => *self.ids.spares.get(&node.index())?,
            Block::Page { plan, page } => {
                let table = &self[plan];
                let (offset, width) = (node.index() - table.pages[page as usize].base, table.plan.width());
                InstanceId { plan, row: Row(page * PAGE_ROWS + offset / width) }.at(Part(offset % width))
            }
        };
        let table = &self[at.instance.plan];
        (at.instance.row.index() < table.rows() && table.node(at.instance.row, at.part) == Some(node)).then_some(at)
    }
}
