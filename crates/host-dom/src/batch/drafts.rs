//! The nodes that are new in this push, held back until their subtrees are known.

use std::ops::Range;

use super::Op;

/// The ends of a list that is linked through an array.
#[derive(Clone, Copy, Debug, Default)]
struct Ends(Option<(u32, u32)>);

impl Ends {
    fn first(self) -> Option<u32> {
        self.0.map(|(first, _)| first)
    }

    /// Returns the item that was last, which must now link to this one.
    fn push(&mut self, item: u32) -> Option<u32> {
        self.0.replace((self.first().unwrap_or(item), item)).map(|(_, last)| last)
    }
}

#[derive(Debug)]
pub(super) struct Draft {
    pub(super) node: u32,
    pub(super) create: Op,
    pub(super) name: u32,
    pub(super) parent: Option<u32>,
    /// How many nodes its subtree has, once [`Drafts::measure`] has run.
    pub(super) size: u32,
    pub(super) is_clonable: bool,
    is_placed: bool,
    /// A child has been placed by an instruction, so later ones must be too, to keep their order.
    is_sealed: bool,
    children: Ends,
    next_sibling: Option<u32>,
    writes: Ends,
}

/// A write that cloning carries over.
#[derive(Debug)]
pub(super) struct Write {
    pub(super) op: Op,
    pub(super) name: u32,
    value: Range<usize>,
    next: Option<u32>,
}

/// Drafts are numbered in order of creation, which puts parents first.
#[derive(Debug, Default)]
pub(super) struct Drafts {
    pub(super) all: Vec<Draft>,
    writes: Vec<Write>,
    values: String,
}

impl Drafts {
    pub(super) fn add(&mut self, node: u32, create: Op, name: u32, is_clonable: bool) -> u32 {
        self.all.push(Draft {
            node,
            create,
            name,
            parent: None,
            size: 1,
            is_clonable,
            is_placed: false,
            is_sealed: false,
            children: Ends::default(),
            next_sibling: None,
            writes: Ends::default(),
        });
        self.all.len() as u32 - 1
    }

    pub(super) fn write(&mut self, draft: u32, op: Op, name: u32, value: &str) {
        let (write, start) = (self.writes.len() as u32, self.values.len());
        self.values.push_str(value);
        self.writes.push(Write { op, name, value: start..self.values.len(), next: None });
        if let Some(previous) = self.all[draft as usize].writes.push(write) {
            self.writes[previous as usize].next = Some(write);
        }
    }

    /// Takes in a placement that only appends one draft to another, and says whether it was one.
    pub(super) fn absorb(&mut self, child: Option<u32>, parent: Option<u32>, appends: bool) -> bool {
        let is_first = child.is_some_and(|child| !std::mem::replace(&mut self.all[child as usize].is_placed, true));
        let Some(parent) = parent else { return false };
        let above = &mut self.all[parent as usize];
        let Some(child) = child.filter(|&child| is_first && appends && parent < child && !above.is_sealed) else {
            above.is_sealed = true;
            return false;
        };
        if let Some(previous) = above.children.push(child) {
            self.all[previous as usize].next_sibling = Some(child);
        }
        self.all[child as usize].parent = Some(parent);
        true
    }

    /// Sums each subtree's size, and whether all of it can be cloned, into its top.
    pub(super) fn measure(&mut self) {
        for child in (0..self.all.len()).rev() {
            if let Draft { parent: Some(parent), size, is_clonable, .. } = self.all[child] {
                self.all[parent as usize].size += size;
                self.all[parent as usize].is_clonable &= is_clonable;
            }
        }
    }

    pub(super) fn children(&self, draft: &Draft) -> impl Iterator<Item = &Draft> {
        std::iter::successors(self.get(draft.children.first()), |child| self.get(child.next_sibling))
    }

    /// A draft and all below it, in document order.
    pub(super) fn subtree<'a>(&'a self, top: &'a Draft) -> impl Iterator<Item = &'a Draft> {
        let following = |&draft: &&'a Draft| {
            let mut upwards = std::iter::successors(Some(draft), |draft| self.get(draft.parent));
            self.get(draft.children.first().or_else(|| upwards.find_map(|draft| draft.next_sibling)))
        };
        std::iter::successors(Some(top), following).take(top.size as usize)
    }

    pub(super) fn writes(&self, draft: &Draft) -> impl Iterator<Item = (&Write, &str)> {
        let at = |write: Option<u32>| write.map(|write| &self.writes[write as usize]);
        std::iter::successors(at(draft.writes.first()), move |write| at(write.next))
            .map(|write| (write, &self.values[write.value.clone()]))
    }

    pub(super) fn get(&self, draft: Option<u32>) -> Option<&Draft> {
        draft.map(|draft| &self.all[draft as usize])
    }

    pub(super) fn clear(&mut self) {
        self.all.clear();
        self.writes.clear();
        self.values.clear();
    }
}
