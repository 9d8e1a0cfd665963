//! Turns a push's operations into one script. Nothing here needs a browser.

mod drafts;
mod names;
mod script;
mod stencils;

use drafts::Drafts;
use mirrorset_reconcile::NodeId;
pub(crate) use names::Name;
use names::Names;
pub(crate) use script::{Op, ROOT, Script};
use stencils::Stencils;

use crate::error::DomError;
use crate::guard::{Meaning, Role};
use crate::keys::Tag;

/// What the host knows of a node without asking the browser.
#[derive(Debug)]
pub(crate) struct Record {
    id: NodeId,
    /// `None` for a text node.
    pub(crate) element: Option<Meaning>,
    /// Where the view last put it, unless something else has moved it since.
    pub(crate) parent: Option<u32>,
    /// Whether its class and style attributes are bound whole or in parts, once they are bound.
    pub(crate) is_whole: [Option<bool>; 2],
    draft: Option<u32>,
}

#[derive(Debug, Default)]
pub(crate) struct Batch {
    /// By [`NodeId::index`], which is also a node's number in JavaScript.
    records: Vec<Option<Record>>,
    names: Names,
    drafts: Drafts,
    stencils: Stencils,
    /// Holds only new names until the batch is finished.
    script: Script,
    edits: Script,
    /// What needs the finished tree: a `select` must have its options, and the focus needs the page.
    pub(crate) last: Script,
    /// Each with its parent.
    destroyed: Vec<(u32, Option<u32>)>,
    has_moves: bool,
}

impl Batch {
    pub(crate) fn name(&mut self, role: Role, text: &str) -> Result<Name, DomError> {
        self.names.intern(role, text, &mut self.script)
    }

    pub(crate) fn id(&self, number: u32) -> Option<NodeId> {
        Some(self.records.get(number as usize)?.as_ref()?.id)
    }

    pub(crate) fn record(&mut self, node: NodeId) -> Result<&mut Record, DomError> {
        let record = self.records.get_mut(node.index() as usize).and_then(Option::as_mut);
        record.filter(|record| record.id == node).ok_or(DomError::UnknownNode)
    }

    pub(crate) fn node_count(&self) -> usize {
        self.records.iter().flatten().count()
    }

    pub(crate) fn create(&mut self, node: NodeId, tag: Tag) -> Result<(), DomError> {
        let (op, name) = match tag {
            Tag::Html(name) => (Op::CreateHtml, Some(self.name(Role::Element, name)?)),
            Tag::Svg(name) => (Op::CreateSvg, Some(self.name(Role::Element, name)?)),
            Tag::Text => (Op::CreateText, None),
        };
        let (index, element) = (node.index() as usize, name.map(|name| name.meaning));
        let is_clonable = element != Some(Meaning::Custom);
        let draft = self.drafts.add(node.index(), op, name.map_or(0, |name| name.number), is_clonable);
        if self.records.len() <= index {
            self.records.resize_with(index + 1, || None);
        }
        self.records[index] = Some(Record { id: node, element, parent: None, is_whole: [None; 2], draft: Some(draft) });
        Ok(())
    }

    /// A write to the markup, which cloning would carry over.
    pub(crate) fn write(&mut self, node: NodeId, op: Op, name: u32, value: &str) -> Result<(), DomError> {
        match self.record(node)?.draft {
            Some(draft) => self.drafts.write(draft, op, name, value),
            None => self.edits.push(op, node.index(), name, value),
        }
        Ok(())
    }

    pub(crate) fn place(
        &mut self,
        node: NodeId,
        parent: Option<NodeId>,
        before: Option<NodeId>,
    ) -> Result<(), DomError> {
        let parent_draft = match parent.map(|parent| self.record(parent)).transpose()? {
            Some(Record { element: None, .. }) => return Err(DomError::NotAnElement),
            record => record.and_then(|record| record.draft),
        };
        let (record, parent) = (self.record(node)?, parent.map_or(ROOT, NodeId::index));
        record.parent = Some(parent);
        let draft = record.draft;
        self.has_moves |= draft.is_none();
        if !self.drafts.absorb(draft, parent_draft, before.is_none()) {
            self.edits.place(node.index(), parent, before.map(NodeId::index));
        }
        Ok(())
    }

    pub(crate) fn destroy(&mut self, node: NodeId) -> Result<(), DomError> {
        let parent = self.record(node)?.parent;
        self.destroyed.push((node.index(), parent));
        self.records[node.index() as usize] = None;
        Ok(())
    }

    /// Hands the whole push to `run`, with whether it moves any node, and starts afresh.
    pub(crate) fn finish(&mut self, run: impl FnOnce(&Script, bool)) {
        for draft in &self.drafts.all {
            self.records[draft.node as usize].iter_mut().for_each(|record| record.draft = None);
        }
        self.stencils.build(&mut self.drafts, &mut self.script);
        // Removing first can empty a list in one call, but survivors must move out while still in the page.
        let has_moves = std::mem::take(&mut self.has_moves);
        if has_moves {
            self.script.append(&mut self.edits);
        }
        self.remove_destroyed();
        self.script.append(&mut self.edits);
        self.script.append(&mut self.last);
        self.script.push_list(Op::Forget, ROOT, self.destroyed.drain(..).map(|(node, _)| node));
        run(&self.script, has_moves);
        self.script.clear();
    }

    /// Removes only the top of each destroyed subtree, in runs of siblings.
    fn remove_destroyed(&mut self) {
        let survives = |parent: u32| parent == ROOT || self.records[parent as usize].is_some();
        let tops: Vec<_> = self.destroyed.iter().filter(|(_, parent)| parent.is_none_or(survives)).collect();
        for run in tops.chunk_by(|a, b| a.1 == b.1) {
            self.script.push_list(Op::Remove, ROOT, run.iter().map(|&&(node, _)| node));
        }
    }
}
