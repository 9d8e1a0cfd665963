//! The two ends of one page's queues, between the network's thread and the program's.

use std::fmt;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::sync::{Arc, mpsc};

use serde::Deserialize;
use tokio::sync::OwnedSemaphorePermit;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

use crate::message::Item;

/// Tells one connection of a page from every other. A page that reconnects gets a new one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PageId(u64);

impl fmt::Display for PageId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "page {}", self.0)
    }
}

/// The parts of a page's address that are the program's to read.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Location {
    pub(crate) query: String,
    pub(crate) fragment: String,
}

#[derive(Debug)]
pub(crate) struct Shared {
    /// The size of the messages that the view has yet to be given.
    pub(crate) unread: AtomicUsize,
    /// A page counts towards the limit until both sides have done with it.
    _place: OwnedSemaphorePermit,
}

/// The program's end.
#[derive(Debug)]
pub(crate) struct Link {
    pub(crate) id: PageId,
    pub(crate) location: Location,
    /// Bounded by the host, which counts those that the page has not applied.
    pub(crate) patches: UnboundedSender<Vec<u8>>,
    /// Each with its size. Bounded by [`Shared::unread`].
    pub(crate) messages: mpsc::Receiver<(Vec<Item>, usize)>,
    pub(crate) shared: Arc<Shared>,
}

/// The network's end.
#[derive(Debug)]
pub(crate) struct FarEnd {
    pub(crate) patches: UnboundedReceiver<Vec<u8>>,
    pub(crate) messages: mpsc::Sender<(Vec<Item>, usize)>,
    pub(crate) shared: Arc<Shared>,
}

pub(crate) fn link(location: Location, place: OwnedSemaphorePermit) -> (Link, FarEnd) {
    static NEXT_ID: AtomicU64 = AtomicU64::new(1);
    let id = PageId(NEXT_ID.fetch_add(1, Ordering::Relaxed));
    let (patches, messages) = (unbounded_channel(), mpsc::channel());
    let shared = Arc::new(Shared { unread: AtomicUsize::new(0), _place: place });
    let link = Link { id, location, patches: patches.0, messages: messages.1, shared: shared.clone() };
    (link, FarEnd { patches: patches.1, messages: messages.0, shared })
}
