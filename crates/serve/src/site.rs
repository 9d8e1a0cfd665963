//! What is served, where, and to whom.

use std::convert::Infallible;
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::path::PathBuf;
use std::sync::{Arc, mpsc};
use std::{fmt, io};

use axum::Router;
use axum::http::{HeaderValue, StatusCode};
use mirrorset_ecs::World;
use mirrorset_reconcile::{View, ViewError};
use tokio::sync::Semaphore;

use crate::error::ServeError;
use crate::host::ServedDom;
use crate::net::{Admission, Assets, Limits, NetworkThread, STRICT_POLICY, Service, routes};
use crate::server::Server;

const SHORTEST_TOKEN: usize = 16;

/// The options of a [`Server`]. Each way to start one takes the function that makes a new page's view. If that fails,
/// the page is closed.
#[derive(Clone)]
#[must_use = "nothing is served until `run`, `listen` or `mount`"]
pub struct Site {
    title: String,
    stylesheet: String,
    folder: Option<PathBuf>,
    address: SocketAddr,
    token: Option<String>,
    names: Vec<String>,
    policy: String,
    limits: Limits,
}

impl Site {
    /// A site on any free port of the loopback interface, with a random token.
    pub fn new() -> Self {
        Self {
            title: "Mirrorset".to_owned(),
            stylesheet: String::new(),
            folder: None,
            address: (Ipv4Addr::LOCALHOST, 0).into(),
            token: None,
            names: Vec::new(),
            policy: STRICT_POLICY.to_owned(),
            limits: Limits { message_bytes: 4 << 20, messages_a_second: 2_000, pages: 256 },
        }
    }

    /// The page's title.
    pub fn title(self, title: impl Into<String>) -> Self {
        Self { title: title.into(), ..self }
    }

    /// Adds CSS, after any that was added before. The view's nodes are in `#app`.
    pub fn stylesheet(mut self, css: &str) -> Self {
        self.stylesheet.extend([css, "\n"]);
        self
    }

    /// Serves the files within a folder, at addresses relative to the page. A link that leads out of it is not followed.
    pub fn files(self, folder: impl Into<PathBuf>) -> Self {
        Self { folder: Some(folder.into()), ..self }
    }

    /// Where to listen. Port 0 takes any free one. Nothing is encrypted, so beyond loopback the token can be overheard.
    pub fn address(self, address: impl Into<SocketAddr>) -> Self {
        Self { address: address.into(), ..self }
    }

    /// A secret of at least 16 characters, in place of a random one. With a fixed port too, open pages outlast a restart.
    pub fn token(self, token: impl Into<String>) -> Self {
        Self { token: Some(token.into()), ..self }
    }

    /// Answers to this name too, given without a port. Otherwise `Host` must be loopback or the address listened on.
    pub fn allow_host(mut self, name: impl Into<String>) -> Self {
        self.names.push(name.into());
        self
    }

    /// Replaces the content security policy, which by default lets the page load nothing from another site.
    pub fn content_security_policy(self, policy: impl Into<String>) -> Self {
        Self { policy: policy.into(), ..self }
    }

    /// The size of the largest message that a page may send, in bytes. By default, 4 MiB.
    pub fn message_limit(mut self, bytes: usize) -> Self {
        self.limits.message_bytes = bytes;
        self
    }

    /// How many messages a page may send in a second. By default, 2,000.
    pub fn rate_limit(mut self, messages: u32) -> Self {
        self.limits.messages_a_second = messages;
        self
    }

    /// How many pages may be open at once. By default, 256.
    pub fn page_limit(mut self, pages: usize) -> Self {
        self.limits.pages = pages.min(Semaphore::MAX_PERMITS);
        self
    }

    /// Prints the address, and runs frames whenever a page has something to say, for as long as the process lives.
    ///
    /// # Errors
    ///
    /// As for [`Site::listen`].
    pub fn run(
        self,
        mut world: World,
        new_view: impl FnMut(&mut World, ServedDom) -> Result<View<ServedDom>, ViewError> + 'static,
    ) -> Result<Infallible, ServeError> {
        let mut server = self.listen(new_view)?;
        println!("{}", server.url());
        loop {
            server.wait(None);
            server.frame(&mut world);
        }
    }

    /// Starts to serve, on a thread of its own.
    ///
    /// # Errors
    ///
    /// If the address is in use, or as for [`Site::mount`].
    pub fn listen(
        self,
        new_view: impl FnMut(&mut World, ServedDom) -> Result<View<ServedDom>, ViewError> + 'static,
    ) -> Result<Server, ServeError> {
        let address = self.address;
        let (mut server, routes) = self.mount(new_view)?;
        let listener = TcpListener::bind(address).map_err(|cause| ServeError::Listen { address, cause })?;
        let bound = listener.local_addr().map_err(ServeError::System)?;
        let host = if bound.ip().is_unspecified() { format!("localhost:{}", bound.port()) } else { bound.to_string() };
        server.url.insert_str(0, &format!("http://{host}"));
        let routes = routes.fallback((StatusCode::NOT_FOUND, "Open the whole address that the program printed.\n"));
        server.network = Some(NetworkThread::start(listener, routes).map_err(ServeError::System)?);
        Ok(server)
    }

    /// Gives the routes, to nest in the program's own router. This opens no port and starts no thread.
    ///
    /// # Errors
    ///
    /// If the folder of files is missing, or the token or policy is invalid.
    pub fn mount<S: Clone + Send + Sync + 'static>(
        self,
        new_view: impl FnMut(&mut World, ServedDom) -> Result<View<ServedDom>, ViewError> + 'static,
    ) -> Result<(Server, Router<S>), ServeError> {
        let Self { title, stylesheet, folder, address, token, names, policy, limits } = self;
        let token = token.map_or_else(random_token, check_token)?;
        let policy = HeaderValue::from_str(&policy).map_err(|_| ServeError::InvalidPolicy(policy.clone()))?;
        let (arrivals, arrived) = mpsc::channel();
        let server = Server::new(format!("/{token}/"), arrived, Box::new(new_view));
        let service = Service {
            admission: Admission { token, listens_on: address.ip(), names, policy },
            assets: Assets::new(&title, stylesheet, &limits),
            folder: folder.map(canonical_folder).transpose()?,
            limits,
            places: Arc::new(Semaphore::new(limits.pages)),
            arrivals,
            waker: server.waker(),
        };
        Ok((server, routes(service)))
    }
}

fn random_token() -> Result<String, ServeError> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(|error| ServeError::System(error.into()))?;
    Ok(format!("{:032x}", u128::from_ne_bytes(bytes)))
}

fn check_token(token: String) -> Result<String, ServeError> {
    let is_plain = token.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
    (is_plain && token.len() >= SHORTEST_TOKEN).then_some(token).ok_or(ServeError::InvalidToken)
}

fn canonical_folder(folder: PathBuf) -> Result<PathBuf, ServeError> {
    let found =
        folder.canonicalize().and_then(|it| it.is_dir().then_some(it).ok_or(io::ErrorKind::NotADirectory.into()));
    found.map_err(|cause| ServeError::Files { folder, cause })
}

impl Default for Site {
    fn default() -> Self {
        Self::new()
    }
}

/// Leaves out the token.
impl fmt::Debug for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Site").field("title", &self.title).field("address", &self.address).finish_non_exhaustive()
    }
}
