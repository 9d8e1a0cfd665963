//! The instructions for each key of an event.

use mirrorset_reconcile::{Event, NodeId, Sink};

use super::reports::{Report, Subject, Watched};
use super::{Batch, Op};
use crate::error::DomError;
use crate::event::{On, OnWindow, Resized};
use crate::guard::{Role, check_shortcut, classify};

/// A key of the DOM's events.
pub trait Heard: Event {
    /// Checks that the node can have this event, and writes the instructions to listen for it.
    fn listen(&self, batch: &mut Batch, node: NodeId) -> Result<Subject, DomError>;
}

/// An event with its options, which JavaScript knows by its place in [`Batch::listeners`].
#[derive(Debug)]
pub(super) struct Listener {
    pub(super) event: On,
    is_on_window: bool,
    pub(super) deliver: fn(On, NodeId, &Report, &mut Sink<'_>),
}

impl Batch {
    fn listen(&mut self, node: NodeId, listener: Listener) -> Result<Subject, DomError> {
        self.element(node)?;
        let is_same = |known: &Listener| {
            known.event == listener.event
                && known.event.options == listener.event.options
                && known.is_on_window == listener.is_on_window
        };
        let number = match self.listeners.iter().position(is_same) {
            Some(number) => number,
            None => self.define(listener)?,
        };
        // Before the node joins the page, where a custom element may fire at once.
        self.edits.push(Op::Listen, node.index(), number as u32, "");
        Ok(Subject::Listener(number as u32))
    }

    fn define(&mut self, listener: Listener) -> Result<usize, DomError> {
        let (name, options, number) = (listener.event.name(), listener.event.options, self.listeners.len());
        classify(Role::Token, name)?;
        options.prevented_keys.iter().try_for_each(|key| check_shortcut(key))?;
        let numbers = [listener.is_on_window.into(), options.prevents_default.into(), options.file_limit];
        let texts = std::iter::once(name).chain(options.prevented_keys.iter().copied());
        self.script.push_texts(Op::Listener, number as u32, &numbers, texts);
        self.listeners.push(listener);
        Ok(number)
    }
}

impl Heard for On {
    fn listen(&self, batch: &mut Batch, node: NodeId) -> Result<Subject, DomError> {
        let deliver = |event, node, report: &Report, sink: &mut Sink<'_>| sink.event(node, &event, &report.event());
        batch.listen(node, Listener { event: *self, is_on_window: false, deliver })
    }
}

impl Heard for OnWindow {
    fn listen(&self, batch: &mut Batch, node: NodeId) -> Result<Subject, DomError> {
        let deliver =
            |event, node, report: &Report, sink: &mut Sink<'_>| sink.event(node, &Self(event), &report.event());
        batch.listen(node, Listener { event: self.0, is_on_window: true, deliver })
    }
}

impl Heard for Resized {
    fn listen(&self, batch: &mut Batch, node: NodeId) -> Result<Subject, DomError> {
        batch.element(node)?;
        Ok(batch.watch(node, Watched::Size, |node, report, sink| sink.event(node, &Self, &report.lanes().into())))
    }
}
