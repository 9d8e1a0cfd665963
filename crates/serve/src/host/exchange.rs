//! Counts the patches that a page has applied, and holds its reports until the view can take them.

use std::collections::VecDeque;
use std::sync::atomic::Ordering;
use std::sync::mpsc::TryRecvError;

use mirrorset_host_dom::batch::{Report, Script};
use mirrorset_reconcile::PushId;

use crate::link::Link;
use crate::message::{Item, encode};

/// With this many patches on their way, a page's reports wait: it could not be sent the answers.
const MOST_IN_FLIGHT: usize = 64;

/// How far the page had got.
#[derive(Clone, Copy, Default)]
pub(super) struct Applied {
    pub(super) patches: u64,
    pub(super) push: PushId,
}

pub(super) struct Waiting {
    pub(super) report: Report,
    pub(super) is_typed: bool,
    pub(super) applied: Applied,
}

pub(crate) struct Exchange {
    pub(super) link: Link,
    /// The view's latest.
    pub(super) push: PushId,
    /// Whether the user has acted since then.
    pub(super) owes_answer: bool,
    applied: Applied,
    /// The push of each patch that the page has yet to apply.
    in_flight: VecDeque<PushId>,
    waiting: VecDeque<Waiting>,
    /// The size of the messages that have been taken since no report waited.
    taken: usize,
    /// How many reports have stopped waiting.
    heard: u64,
    has_hung_up: bool,
}

impl Exchange {
    pub(super) fn new(link: Link) -> Self {
        let (push, owes_answer, applied, in_flight, waiting, taken, heard, has_hung_up) = Default::default();
        Self { link, push, owes_answer, applied, in_flight, waiting, taken, heard, has_hung_up }
    }

    /// Patches are numbered from 1.
    pub(crate) fn next_patch(&self) -> u64 {
        self.applied.patches + self.in_flight.len() as u64 + 1
    }

    pub(super) fn is_caught_up(&self) -> bool {
        self.in_flight.is_empty()
    }

    /// Whether to push. The world's own changes wait until the page has caught up, but an answer to its user does not.
    pub(crate) fn is_ready(&self) -> bool {
        self.is_caught_up() || self.owes_answer
    }

    /// Whether another pull would find reports, though no message came.
    pub(crate) fn has_reports(&self) -> bool {
        !self.waiting.is_empty() && self.in_flight.len() < MOST_IN_FLIGHT
    }

    /// Whether the page has gone, and all that it said has been heard.
    pub(crate) fn is_over(&self) -> bool {
        self.has_hung_up && self.waiting.is_empty()
    }

    /// The last push from before which no report is still to come.
    pub(super) fn reported_through(&self) -> PushId {
        self.waiting.front().map_or(self.applied, |waiting| waiting.applied).push
    }

    pub(super) fn send(&mut self, script: &Script, has_moves: bool) {
        // If the page has gone, the next pull finds that out.
        if self.link.patches.send(encode(script, has_moves, self.heard)).is_ok() {
            self.in_flight.push_back(self.push);
        }
    }

    pub(super) fn take_messages(&mut self) {
        loop {
            match self.link.messages.try_recv() {
                Ok((items, size)) => {
                    self.taken += size;
                    items.into_iter().for_each(|item| self.take(item));
                }
                Err(TryRecvError::Empty) => return,
                Err(TryRecvError::Disconnected) => {
                    self.has_hung_up = true;
                    return self.in_flight.clear();
                }
            }
        }
    }

    fn take(&mut self, item: Item) {
        let applied = self.applied;
        match item {
            Item::Applied => {
                if let Some(push) = self.in_flight.pop_front() {
                    self.applied = Applied { patches: applied.patches + 1, push };
                }
            }
            Item::Typed(report) => self.waiting.push_back(Waiting { report, is_typed: true, applied }),
            Item::Report(report) => self.waiting.push_back(Waiting { report, is_typed: false, applied }),
        }
    }

    pub(super) fn next_report(&mut self, is_due: impl FnOnce(&Waiting) -> bool) -> Option<Waiting> {
        if self.waiting.is_empty() && self.taken > 0 {
            self.link.shared.unread.fetch_sub(std::mem::take(&mut self.taken), Ordering::Relaxed);
        }
        let has_room = self.in_flight.len() < MOST_IN_FLIGHT;
        self.waiting.pop_front_if(|waiting| has_room && is_due(waiting)).inspect(|_| self.heard += 1)
    }
}
