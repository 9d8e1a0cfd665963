use std::marker::PhantomData;
use std::time::Duration;
use std::{fmt, thread};

use super::Remote;
use super::link::RemoteError;
use super::service::Service;
use crate::host::Host;

const SERVING: &str = "only `into_host` takes the service, and it uses the server up";

/// Owns a host, and applies what its [`Remote`] sends. It stays on the thread that made it.
///
/// Reports leave during [`apply`](Server::apply) and [`wait`](Server::wait), so call one of them in
/// every frame. If the host panics in either, the connection ends and the panic resumes. The last
/// reports leave when the server is dropped, unless a panic drops it.
pub struct Server<H: Host> {
    service: Option<Service<H>>,
    /// The remote knows this thread, and never waits for it from within.
    stays: PhantomData<*const ()>,
}

impl<H: Host> Server<H> {
    /// Serves a host on this thread. Send the remote to the thread of the world.
    pub fn new(host: H) -> (Self, Remote<H>) {
        let (service, remote) = Service::new(host);
        (Self { service: Some(service), stays: PhantomData }, remote)
    }

    /// The host, to draw it.
    pub fn host(&self) -> &H {
        &self.service().site.host
    }

    /// The host, to step it or give it input.
    pub fn host_mut(&mut self) -> &mut H {
        &mut self.service_mut().site.host
    }

    /// Sends the host's last reports, ends the connection, and gives the host back.
    pub fn into_host(mut self) -> H {
        let mut service = self.service.take().expect(SERVING);
        service.send_last_reports();
        service.site.host
    }

    /// Sends the host's reports, and applies the pushes that have arrived. Returns how many.
    ///
    /// # Errors
    ///
    /// If the remote has gone and all that it sent is applied.
    pub fn apply(&mut self) -> Result<usize, RemoteError> {
        self.service_mut().serve(None)
    }

    /// As [`Server::apply`], but if nothing has arrived, it first sleeps for up to `timeout`.
    ///
    /// # Errors
    ///
    /// As [`Server::apply`].
    pub fn wait(&mut self, timeout: Duration) -> Result<usize, RemoteError> {
        self.service_mut().serve(Some(timeout))
    }

    /// Serves until the remote has gone, and says why it did. This suits a host that does nothing
    /// by itself, since it is polled only when the remote sends something.
    pub fn run(&mut self) -> RemoteError {
        loop {
            if let Err(reason) = self.wait(Duration::MAX) {
                return reason;
            }
        }
    }

    fn service(&self) -> &Service<H> {
        self.service.as_ref().expect(SERVING)
    }

    fn service_mut(&mut self) -> &mut Service<H> {
        self.service.as_mut().expect(SERVING)
    }
}

impl<H: Host> Drop for Server<H> {
    fn drop(&mut self) {
        // A host that a panic has left half changed might panic again, which would abort.
        if let Some(service) = self.service.as_mut().filter(|_| !thread::panicking()) {
            service.send_last_reports();
        }
    }
}

impl<H: Host + fmt::Debug> fmt::Debug for Server<H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let site = &self.service().site;
        f.debug_struct("Server").field("host", &site.host).field("applied", &site.push).finish_non_exhaustive()
    }
}
