use std::mem;
use std::sync::{Arc, mpsc};
use std::thread::{self, ThreadId};

use super::link::{Link, RemoteError};
use super::patch::Patch;

/// The view's end of the round that patches make.
pub(super) struct Outbox<H> {
    /// The patch that is being filled.
    pub(super) patch: Patch<H>,
    spares: Vec<Patch<H>>,
    in_flight: usize,
    to_server: mpsc::Sender<Patch<H>>,
    /// A patch comes back, empty, once it is applied and the host's reports are on their way.
    from_server: mpsc::Receiver<Patch<H>>,
    server_thread: ThreadId,
    link: Arc<Link>,
}

impl<H> Outbox<H> {
    /// Called on the server's thread.
    pub(super) fn new(
        link: Arc<Link>,
        to_server: mpsc::Sender<Patch<H>>,
        from_server: mpsc::Receiver<Patch<H>>,
    ) -> Self {
        let server_thread = thread::current().id();
        Self { patch: Patch::default(), spares: Vec::new(), in_flight: 0, to_server, from_server, server_thread, link }
    }

    pub(super) fn shares_thread(&self) -> bool {
        thread::current().id() == self.server_thread
    }

    /// How many patches have not come back.
    pub(super) fn lag(&mut self) -> usize {
        while let Ok(spent) = self.from_server.try_recv() {
            self.take_back(spent);
        }
        self.in_flight
    }

    /// Sends the patch, and waits until at most `lag_limit` are out, unless that would be for ever.
    pub(super) fn send(&mut self, lag_limit: usize) -> Result<(), RemoteError> {
        let patch = mem::replace(&mut self.patch, self.spares.pop().unwrap_or_default());
        self.to_server.send(patch).map_err(|_| self.link.reason())?;
        self.in_flight += 1;
        while self.lag() > lag_limit && !self.shares_thread() {
            let spent = self.from_server.recv().map_err(|_| self.link.reason())?;
            self.take_back(spent);
        }
        Ok(())
    }

    fn take_back(&mut self, spent: Patch<H>) {
        self.in_flight -= 1;
        self.spares.push(spent);
    }
}

impl<H> Drop for Outbox<H> {
    fn drop(&mut self) {
        self.link.end_on_drop();
    }
}
