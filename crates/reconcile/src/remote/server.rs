use std::any::Any;
use std::marker::PhantomData;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError, TryRecvError};
use std::time::Duration;
use std::{fmt, mem};

use super::Remote;
use super::link::{Bulletin, Disconnected, Link};
use super::outbox::Outbox;
use super::patch::Patch;
use super::site::Site;
use crate::host::{Host, PushId};

/// Owns a host, and applies what its [`Remote`] sends. It stays on the thread that made it.
///
/// Reports leave only during [`apply`](Server::apply) and [`wait`](Server::wait), so call one of
/// them in every frame. If the host panics in either, the connection ends and the panic resumes.
pub struct Server<H> {
    site: Site<H>,
    link: Arc<Link>,
    /// `None` once the host has panicked.
    channels: Option<Channels<H>>,
    /// The last push that the remote was told of.
    announced: PushId,
    /// The remote knows this thread, and never waits for it from within.
    stays: PhantomData<*const ()>,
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

impl<H: Host> Server<H> {
    /// Serves a host on this thread. Send the remote to the thread of the world.
    pub fn new(host: H) -> (Self, Remote<H>) {
        let link = Arc::<Link>::default();
        let ((to_server, from_remote), (to_remote, from_server)) = (mpsc::channel(), mpsc::channel());
        let remote = Remote::new(&host, Arc::clone(&link), Outbox::new(Arc::clone(&link), to_server, from_server));
        let channels = Some(Channels { link: Arc::clone(&link), from_remote, to_remote, arrived: Vec::new() });
        (Self { site: Site::new(host), link, channels, announced: PushId::default(), stays: PhantomData }, remote)
    }

    /// The host, to draw it.
    pub fn host(&self) -> &H {
        &self.site.host
    }

    /// The host, to step it or give it input.
    pub fn host_mut(&mut self) -> &mut H {
        &mut self.site.host
    }

    /// Ends the connection, and gives the host back as it is.
    pub fn into_host(self) -> H {
        self.site.host
    }

    /// Sends the host's reports, and applies the pushes that have arrived. Returns how many.
    ///
    /// # Errors
    ///
    /// If the remote has gone and all that it sent is applied.
    pub fn apply(&mut self) -> Result<usize, Disconnected> {
        self.serve(None)
    }

    /// As [`Server::apply`], but if nothing has arrived, it first sleeps for up to `timeout`.
    ///
    /// # Errors
    ///
    /// As [`Server::apply`].
    pub fn wait(&mut self, timeout: Duration) -> Result<usize, Disconnected> {
        self.serve(Some(timeout))
    }

    /// Serves until the remote has gone, and says why it did. This suits a host that does nothing
    /// by itself, since it is polled only when the remote sends something.
    pub fn run(&mut self) -> Disconnected {
        loop {
            if let Err(reason) = self.wait(Duration::MAX) {
                return reason;
            }
        }
    }

    fn serve(&mut self, timeout: Option<Duration>) -> Result<usize, Disconnected> {
        // Held out here, so that a panic closes them only after its message is on record.
        let mut channels = self.channels.take().ok_or_else(|| self.link.reason())?;
        match catch_unwind(AssertUnwindSafe(|| self.serve_on(&mut channels, timeout))) {
            Ok(outcome) => {
                self.channels = Some(channels);
                outcome
            }
            Err(panic) => {
                self.announce(self.announced);
                self.link.end(Disconnected::Panicked(message_of(&*panic)));
                resume_unwind(panic)
            }
        }
    }

    fn serve_on(&mut self, channels: &mut Channels<H>, timeout: Option<Duration>) -> Result<usize, Disconnected> {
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

impl<H: fmt::Debug> fmt::Debug for Server<H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Server")
            .field("host", &self.site.host)
            .field("applied", &self.site.push)
            .finish_non_exhaustive()
    }
}

fn message_of(panic: &dyn Any) -> Option<String> {
    panic.downcast_ref::<&str>().map(|&text| text.to_owned()).or_else(|| panic.downcast_ref().cloned())
}
