use std::io;
use std::net::TcpListener;
use std::thread::{self, JoinHandle};

use axum::Router;
use axum::serve::ListenerExt;
use tokio::sync::oneshot;

/// The name of the thread that [`Site::listen`](crate::Site::listen) starts. A logger can tell the network's events by it.
pub const NETWORK_THREAD: &str = "mirrorset-serve";

/// Serves routes on a thread of its own. Dropping it closes the port and every connection.
#[derive(Debug)]
pub(crate) struct NetworkThread(Option<(oneshot::Sender<()>, JoinHandle<()>)>);

impl NetworkThread {
    pub(crate) fn start(listener: TcpListener, routes: Router) -> io::Result<Self> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        listener.set_nonblocking(true)?;
        let listener = {
            let _entered = runtime.enter();
            tokio::net::TcpListener::from_std(listener)?
        };
        // A small patch must not wait to be joined by others. If the socket has failed, its first read says so.
        let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
        let (stop, stopped) = oneshot::channel();
        let thread = thread::Builder::new().name(NETWORK_THREAD.to_owned()).spawn(move || {
            runtime.spawn(axum::serve(listener, routes).into_future());
            runtime.block_on(stopped).ok();
        })?;
        Ok(Self(Some((stop, thread))))
    }
}

impl Drop for NetworkThread {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.0.take() {
            drop(stop);
            thread.join().ok();
        }
    }
}
