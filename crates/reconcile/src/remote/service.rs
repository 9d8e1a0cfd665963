//! The server's half of the round that patches make.

use std::any::Any;
use std::mem;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError, TryRecvError};
use std::time::Duration;

use super::Remote;
use super::link::{Bulletin, Link, RemoteError};
use super::outbox::Outbox;
use super::patch::Patch;
use super::site::Site;
use crate::host::{Host, PushId};

pub(super) struct Service<H> {
    pub(super) site: Site<H>,
    link: Arc<Link>,
    /// `None` once the host has panicked.
    channels: Option<Channels<H>>,
    /// The last push that the remote was told of.
    announced: PushId,
}

struct Channels<H> {
    link: Arc<Link>,
    from_remote: mpsc::Receiver<Patch<H>>,
    to_remote: mpsc::Sender<Patch<H>>,
    arrived: Vec<Patch<H>>,
}

impl<H> Drop for Channels<H> {
    fn drop(&mut self) {
        self.link.end_on_drop();
    }
}

impl<H: Host> Service<H> {
    pub(super) fn new(host: H) -> (Self, Remote<H>) {
        let link = Arc::<Link>::default();
        let ((to_server, from_remote), (to_remote, from_server)) = (mpsc::channel(), mpsc::channel());
        let remote = Remote::new(&host, Arc::clone(&link), Outbox::new(Arc::clone(&link), to_server, from_server));
        let channels = Some(Channels { link: Arc::clone(&link), from_remote, to_remote, arrived: Vec::new() });
        (Self { site: Site::new(host), link, channels, announced: PushId::default() }, remote)
    }

    /// Sends what the host has yet to report, if there is still a remote to hear it.
    pub(super) fn send_last_reports(&mut self) {
        if self.link.status().is_ok() {
            self.report();
        }
    }

    pub(super) fn serve(&mut self, timeout: Option<Duration>) -> Result<usize, RemoteError> {
        // Held out here, so that a panic closes them only after its message is on record.
        let mut channels = self.channels.take().ok_or_else(|| self.link.reason())?;
        match catch_unwind(AssertUnwindSafe(|| self.serve_on(&mut channels, timeout))) {
            Ok(outcome) => {
                self.channels = Some(channels);
                outcome
            }
            Err(panic) => {
                self.announce(self.announced);
                self.link.end(RemoteError::Panicked(message_of(&*panic)));
                resume_unwind(panic)
            }
        }
    }

    fn serve_on(&mut self, channels: &mut Channels<H>, timeout: Option<Duration>) -> Result<usize, RemoteError> {
        self.retry_destroys();
        self.report();
        let first = match timeout {
            Some(timeout) => {
                channels.from_remote.recv_timeout(timeout).map_err(|error| error == RecvTimeoutError::Timeout)
            }
            None => channels.from_remote.try_recv().map_err(|error| error == TryRecvError::Empty),
        };
        match first {
            Ok(first) => channels.arrived.push(first),
            Err(is_connected) => return is_connected.then_some(0).ok_or_else(|| self.link.reason()),
        }
        // Taken before any is handed back, so that a fast view cannot keep this thread here.
        channels.arrived.extend(channels.from_remote.try_iter());
        // What happened during the sleep happened before these pushes.
        if timeout.is_some() {
            self.report();
        }
        let mut pushes = 0;
        for mut patch in channels.arrived.drain(..) {
            pushes += usize::from(patch.push.is_some());
            self.apply_patch(&mut patch);
            self.report();
            // A remote that has gone needs no buffers.
            drop(channels.to_remote.send(patch));
        }
        Ok(pushes)
    }

    fn apply_patch(&mut self, patch: &mut Patch<H>) {
        if let Some(push) = patch.push {
            self.site.push = push;
            self.site.host.begin(push);
            patch.run(&mut self.site);
            self.site.retry_destroys();
            self.site.commit();
        } else {
            patch.run(&mut self.site);
            self.retry_destroys();
        }
    }

    /// Between pushes, so the last one is opened again.
    fn retry_destroys(&mut self) {
        if self.site.has_undead() {
            self.site.host.begin(self.site.push);
            self.site.retry_destroys();
            self.site.commit();
        }
    }

    fn report(&mut self) {
        let mut sink = self.site.reports.sink(self.site.push);
        self.site.host.poll(&mut sink);
        // A host that lags by itself has said how far it is.
        let applied = sink.last_applied().unwrap_or(self.site.push);
        self.announce(applied);
    }

    fn announce(&mut self, applied: PushId) {
        if mem::replace(&mut self.announced, applied) != applied || !self.site.reports.is_empty() {
            self.link.bulletins.push(Bulletin { reports: mem::take(&mut self.site.reports), applied });
        }
    }
}

pub(super) fn message_of(panic: &dyn Any) -> Option<String> {
    panic.downcast_ref::<&str>().map(|&text| text.to_owned()).or_else(|| panic.downcast_ref().cloned())
}
