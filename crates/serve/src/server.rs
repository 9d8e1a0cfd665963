//! The program's side: a view for each open page.

use std::fmt;
use std::sync::{Arc, mpsc};
use std::task::{Wake, Waker};
use std::time::Duration;

use mirrorset_ecs::World;
use mirrorset_reconcile::{View, ViewError};

use crate::host::ServedDom;
use crate::link::{Link, PageId};
use crate::net::NetworkThread;

/// The time between frames while a view has an exit to run.
const FRAME: Duration = Duration::from_millis(16);

pub(crate) type NewView = Box<dyn FnMut(&mut World, ServedDom) -> Result<View<ServedDom>, ViewError>>;
type OnClose = Box<dyn FnMut(&mut World, PageId)>;

/// Keeps a view for each open page. The program calls it once a frame, and only [`Server::wait`] ever blocks.
///
/// With no page open, a frame costs one look at an empty queue. Dropping the server closes every page.
///
/// ```no_run
/// # use mirrorset_ecs::World;
/// # use mirrorset_reconcile::View;
/// # use mirrorset_serve::Site;
/// # let mut world = World::new();
/// # fn simulate(_: &mut World) {}
/// let mut server = Site::new().listen(|world, host| Ok(View::new(world, host)))?;
/// println!("{}", server.url());
/// loop {
///     simulate(&mut world);
///     server.frame(&mut world);
/// }
/// # Ok::<(), mirrorset_serve::ServeError>(())
/// ```
pub struct Server {
    pub(crate) url: String,
    /// Dropped before the views, so that a page that is still connecting is not told that it has none.
    pub(crate) network: Option<NetworkThread>,
    arrivals: mpsc::Receiver<Link>,
    views: Vec<View<ServedDom>>,
    new_view: NewView,
    on_close: OnClose,
    on_error: Box<dyn FnMut(PageId, ViewError)>,
    waker: Waker,
    wakes: mpsc::Receiver<()>,
    has_pending_work: bool,
}

struct Alarm(mpsc::SyncSender<()>);

impl Wake for Alarm {
    fn wake(self: Arc<Self>) {
        // One that waits already is enough.
        self.0.try_send(()).ok();
    }
}

impl Server {
    pub(crate) fn new(url: String, arrivals: mpsc::Receiver<Link>, new_view: NewView) -> Self {
        let (alarm, wakes) = mpsc::sync_channel(1);
        Self {
            url,
            network: None,
            arrivals,
            views: Vec::new(),
            new_view,
            on_close: Box::new(|_, _| {}),
            on_error: Box::new(|page, error| eprintln!("{page}: {error}")),
            waker: Arc::new(Alarm(alarm)).into(),
            wakes,
            has_pending_work: false,
        }
    }

    /// What to run when a page has gone and its view has been dropped: the place to remove what was made for it.
    #[must_use]
    pub fn on_close(self, on_close: impl FnMut(&mut World, PageId) + 'static) -> Self {
        Self { on_close: Box::new(on_close), ..self }
    }

    /// What to do with the errors of a page's view. By default they go to standard error.
    #[must_use]
    pub fn on_error(self, on_error: impl FnMut(PageId, ViewError) + 'static) -> Self {
        Self { on_error: Box::new(on_error), ..self }
    }

    /// The URL to open, with its token. For [mounted](crate::Site::mount) routes, only the path within them.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// The views of the open pages, oldest first.
    pub fn views(&self) -> &[View<ServedDom>] {
        &self.views
    }

    /// The same, to change.
    pub fn views_mut(&mut self) -> &mut [View<ServedDom>] {
        &mut self.views
    }

    /// Takes a page's view out, without running [`Server::on_close`]. Dropping the view closes the page's connection,
    /// and the page then connects anew.
    pub fn remove(&mut self, page: PageId) -> Option<View<ServedDom>> {
        let position = self.views.iter().position(|view| view.host().page() == page)?;
        Some(self.views.remove(position))
    }

    /// A [pull](Server::pull), then a [push](Server::push).
    pub fn frame(&mut self, world: &mut World) {
        self.pull(world);
        self.push(world);
    }

    /// Makes views for new pages, brings what the users have done to the world, and drops the views of closed pages.
    ///
    /// # Panics
    ///
    /// If one of the program's closures does.
    pub fn pull(&mut self, world: &mut World) {
        for link in self.arrivals.try_iter() {
            let page = link.id;
            match (self.new_view)(world, ServedDom::new(link)) {
                Ok(view) => self.views.push(view),
                Err(error) => {
                    (self.on_error)(page, error);
                    (self.on_close)(world, page);
                }
            }
        }
        for view in &mut self.views {
            if let Err(error) = view.pull(world) {
                (self.on_error)(view.host().page(), error);
            }
            // A refused radio button took the check from one of these, and only the view knows which.
            std::mem::take(&mut view.host_mut().batch.displaced).into_iter().for_each(|node| view.discard_drafts(node));
        }
        let closed = self.views.extract_if(.., |view| view.host().exchange.is_over());
        closed.map(|view| view.host().page()).for_each(|page| (self.on_close)(world, page));
    }

    /// Sends each page what has changed. One that has yet to apply its last patch is passed over, and later gets the
    /// net change.
    ///
    /// # Panics
    ///
    /// If one of the program's closures does.
    pub fn push(&mut self, world: &World) {
        self.has_pending_work = false;
        for view in &mut self.views {
            if view.host().exchange.is_ready() {
                match view.push(world) {
                    Ok(_) => self.has_pending_work |= view.has_pending_work(),
                    Err(error) => (self.on_error)(view.host().page(), error),
                }
            }
            // The first patch tells the page that it is connected, even if the view is empty.
            if view.host().exchange.next_patch() == 1 {
                view.host_mut().send();
            }
            if view.host().exchange.has_reports() {
                self.waker.wake_by_ref();
            }
        }
    }

    /// Sleeps until there may be work for a frame: a page has come, spoken or gone, a view has an exit to run, or the
    /// [waker](Server::waker) was called. With a timeout, it sleeps no longer than that.
    pub fn wait(&self, timeout: Option<Duration>) {
        match timeout.into_iter().chain(self.has_pending_work.then_some(FRAME)).min() {
            Some(timeout) => self.wakes.recv_timeout(timeout).ok(),
            None => self.wakes.recv().ok(),
        };
    }

    /// Ends the current or the next [wait](Server::wait), from any thread.
    pub fn waker(&self) -> Waker {
        self.waker.clone()
    }
}

impl fmt::Debug for Server {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Server").field("pages", &self.views.len()).finish_non_exhaustive()
    }
}
