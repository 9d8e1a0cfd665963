//! Builds new subtrees, by cloning wherever one of the same shape has been built before.
//!
//! The host learns shapes from what it is asked to make. So it needs no help from the view, and
//! clones branches, list items and nested entities as well as it does a rule's template.

use rustc_hash::FxHashMap;

use super::drafts::{Draft, Drafts};
use super::{Op, Script};

/// A larger subtree is unlikely to recur, so its children are considered one by one.
const LARGEST_SHAPE: u32 = 48;
/// With this many shapes the host forgets them all, and learns those still in use again.
const MOST_SHAPES: usize = 256;

/// A copy, kept in JavaScript, of the first subtree of some shape.
#[derive(Debug)]
struct Stencil {
    number: u32,
    /// What it holds for each of the shape's writes.
    values: Vec<Box<str>>,
}

#[derive(Debug, Default)]
pub(super) struct Stencils {
    by_shape: FxHashMap<Box<[u32]>, Stencil>,
    shape: Vec<u32>,
    nodes: Vec<u32>,
}

impl Stencils {
    /// Writes the instructions that make every draft, with its writes and its children.
    pub(super) fn build(&mut self, drafts: &mut Drafts, script: &mut Script) {
        drafts.measure();
        let is_whole = |draft: &Draft| draft.is_clonable && draft.size <= LARGEST_SHAPE;
        for draft in &drafts.all {
            if !is_whole(draft) {
                create(drafts, draft, script);
            } else if !drafts.get(draft.parent).is_some_and(is_whole) {
                self.stamp(drafts, draft, script);
            }
        }
        drafts.all.iter().filter(|draft| !is_whole(draft)).for_each(|draft| assemble(drafts, draft, script));
        drafts.clear();
    }

    fn stamp(&mut self, drafts: &Drafts, top: &Draft, script: &mut Script) {
        self.trace(drafts, top);
        let Some(stencil) = self.by_shape.get(self.shape.as_slice()) else { return self.learn(drafts, top, script) };
        script.push_list(Op::Clone, stencil.number, self.nodes.iter().copied());
        let mut held = stencil.values.iter();
        for draft in drafts.subtree(top) {
            // One write can undo a later one, as a shorthand style does, so the rest are repeated.
            let mut differs = false;
            for ((write, value), held) in drafts.writes(draft).zip(&mut held) {
                differs |= value != &**held;
                if differs {
                    script.push(write.op, draft.node, write.name, value);
                }
            }
        }
    }

    /// Lists a subtree's nodes, and its shape: all but the values written.
    fn trace(&mut self, drafts: &Drafts, top: &Draft) {
        self.shape.clear();
        self.nodes.clear();
        for draft in drafts.subtree(top) {
            self.nodes.push(draft.node);
            self.shape.extend([draft.create as u32, draft.name, draft.size]);
            drafts.writes(draft).for_each(|(write, _)| self.shape.extend([write.op as u32, write.name]));
        }
    }

    fn learn(&mut self, drafts: &Drafts, top: &Draft, script: &mut Script) {
        if self.by_shape.len() == MOST_SHAPES {
            self.by_shape.clear();
        }
        let mut stencil = Stencil { number: self.by_shape.len() as u32, values: Vec::new() };
        for draft in drafts.subtree(top) {
            create(drafts, draft, script);
            stencil.values.extend(drafts.writes(draft).map(|(_, value)| value.into()));
        }
        drafts.subtree(top).for_each(|draft| assemble(drafts, draft, script));
        script.push_list(Op::Keep, stencil.number, self.nodes.iter().copied());
        self.by_shape.insert(self.shape.as_slice().into(), stencil);
    }
}

fn create(drafts: &Drafts, draft: &Draft, script: &mut Script) {
    script.push(draft.create, draft.node, draft.name, "");
    drafts.writes(draft).for_each(|(write, value)| script.push(write.op, draft.node, write.name, value));
}

fn assemble(drafts: &Drafts, parent: &Draft, script: &mut Script) {
    drafts.children(parent).for_each(|child| script.place(child.node, parent.node, None));
}
