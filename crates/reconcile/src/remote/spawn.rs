use std::io;
use std::sync::mpsc;
use std::thread::{self, JoinHandle};

use super::service::message_of;
use super::{Remote, Server};
use crate::host::Host;

impl<H: Host> Remote<H> {
    /// Starts a thread that makes a host and hands its server to `serve`, which should return once
    /// the server gives an error. The handle yields what it returns.
    ///
    /// # Errors
    ///
    /// If the thread cannot be started, or `make_host` panics.
    pub fn spawn<R: Send + 'static>(
        make_host: impl FnOnce() -> H + Send + 'static,
        serve: impl FnOnce(Server<H>) -> R + Send + 'static,
    ) -> io::Result<(Self, JoinHandle<R>)> {
        let (hand_over, handed) = mpsc::channel();
        let thread = thread::Builder::new().name("host".into()).spawn(move || {
            let (server, remote) = Server::new(make_host());
            hand_over.send(remote).expect("the spawning thread waits for it");
            serve(server)
        })?;
        let Ok(remote) = handed.recv() else {
            let message = thread.join().err().and_then(|panic| message_of(&*panic));
            let cause = message.map(|message| format!(": {message}")).unwrap_or_default();
            return Err(io::Error::other(format!("the remote host panicked while it was being made{cause}")));
        };
        Ok((remote, thread))
    }
}
