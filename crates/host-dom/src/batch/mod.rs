//! Turns a push's operations into one script, and reads the page's reports. Nothing here needs a browser.

mod drafts;
mod listeners;
mod names;
mod properties;
mod reports;
mod script;
mod stencils;

use drafts::Drafts;
pub use listeners::Heard;
use listeners::Listener;
use mirrorset_reconcile::NodeId;
pub(crate) use names::Name;
use names::Names;
pub use properties::{Edited, Written};
use reports::Readers;
pub use reports::{Report, Subject};
pub use script::Script;
pub(crate) use script::{Op, ROOT};
use stencils::Stencils;

use crate::error::DomError;
use crate::guard::{Meaning, Role};
use crate::keys::Tag;

/// What can be bound whole, or in parts.
#[derive(Clone, Copy)]
enum Compound {
    Class,
    Style,
    /// Whole as `EditableText`, or in parts as `Text` and children.
    Content,
}

/// What the host knows of a node without asking the browser.
#[derive(Debug)]
struct Record {
    id: NodeId,
    /// `None` for a text node.
    element: Option<Meaning>,
    /// Where the view last put it, unless something else has moved it since.
    parent: Option<u32>,
    /// Whether each [`Compound`] is bound whole or in parts, once it is bound.
    is_whole: [Option<bool>; 3],
    draft: Option<u32>,
}

/// The operations of the push in progress, and what must be known of earlier ones.
#[derive(Debug, Default)]
pub struct Batch {
    /// By [`NodeId::index`], which is also a node's number in JavaScript.
    records: Vec<Option<Record>>,
    names: Names,
    drafts: Drafts,
    stencils: Stencils,
    /// Holds only new names and listeners until the batch is finished.
    script: Script,
    edits: Script,
    /// What needs the finished tree: a `select` must have its options, and the focus needs the page.
    last: Script,
    /// Each with its parent.
    destroyed: Vec<(u32, Option<u32>)>,
    has_moves: bool,
    listeners: Vec<Listener>,
    readers: Readers,
    /// Radio buttons that the user unchecked by checking another, which the view has since unchecked too.
    pub displaced: Vec<NodeId>,
}

impl Batch {
    fn name(&mut self, role: Role, text: &str) -> Result<Name, DomError> {
        self.names.intern(role, text, &mut self.script)
    }

    pub fn id(&self, number: u32) -> Option<NodeId> {
        Some(self.records.get(number as usize)?.as_ref()?.id)
    }

    fn record(&mut self, node: NodeId) -> Result<&mut Record, DomError> {
        let record = self.records.get_mut(node.index() as usize).and_then(Option::as_mut);
        record.filter(|record| record.id == node).ok_or(DomError::UnknownNode)
    }

    fn element(&mut self, node: NodeId) -> Result<Meaning, DomError> {
        self.record(node)?.element.ok_or(DomError::NotAnElement)
    }

    fn claim(&mut self, node: NodeId, compound: Compound, whole: bool) -> Result<(), DomError> {
        let record = self.record(node)?;
        record.element.ok_or(DomError::NotAnElement)?;
        match compound {
            _ if *record.is_whole[compound as usize].get_or_insert(whole) == whole => Ok(()),
            Compound::Class => Err(DomError::WholeAndParts("class")),
            Compound::Style => Err(DomError::WholeAndParts("style")),
            Compound::Content => Err(DomError::EditableWithContent),
        }
    }

    pub(crate) fn node_count(&self) -> usize {
        self.records.iter().flatten().count()
    }

    pub fn create(&mut self, node: NodeId, tag: Tag) -> Result<(), DomError> {
        let (op, name) = match tag {
            Tag::Html(name) => (Op::CreateHtml, Some(self.name(Role::Element, name)?)),
            Tag::Svg(name) => (Op::CreateSvg, Some(self.name(Role::Element, name)?)),
            Tag::MathMl(name) => (Op::CreateMathMl, Some(self.name(Role::Element, name)?)),
            Tag::Text => (Op::CreateText, None),
        };
        let meaning = |name: Name| if op == Op::CreateHtml { name.meaning } else { name.meaning.outside_html() };
        let (index, element) = (node.index() as usize, name.map(meaning));
        let is_clonable = element != Some(Meaning::Custom);
        let draft = self.drafts.add(node.index(), op, name.map_or(0, |name| name.number), is_clonable);
        if self.records.len() <= index {
            self.records.resize_with(index + 1, || None);
        }
        self.records[index] = Some(Record { id: node, element, parent: None, is_whole: [None; 3], draft: Some(draft) });
        Ok(())
    }

    /// A write to the markup, which cloning would carry over.
    fn write(&mut self, node: NodeId, op: Op, name: u32, value: &str) -> Result<(), DomError> {
        match self.record(node)?.draft {
            Some(draft) => self.drafts.write(draft, op, name, value),
            None => self.edits.push(op, node.index(), name, value),
        }
        Ok(())
    }

    pub fn place(&mut self, node: NodeId, parent: Option<NodeId>, before: Option<NodeId>) -> Result<(), DomError> {
        let parent_draft = match parent {
            Some(parent) => {
                self.claim(parent, Compound::Content, false)?;
                self.record(parent)?.draft
            }
            None => None,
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

    pub fn destroy(&mut self, node: NodeId) -> Result<(), DomError> {
        let parent = self.record(node)?.parent;
        self.destroyed.push((node.index(), parent));
        self.records[node.index() as usize] = None;
        Ok(())
    }

    /// Hands the whole push to `run`, with whether it moves any node, and starts afresh.
    pub fn finish(&mut self, run: impl FnOnce(&Script, bool)) {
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
