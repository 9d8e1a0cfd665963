//! Starting an inspector.

use std::fmt;
use std::sync::Arc;

use mirrorset_ecs::{Component, Entity, Registry, Source, World};
use mirrorset_host_dom::FullDom;
use mirrorset_reconcile::{Host, View, ViewError};
use mirrorset_schedule::Stored;
use mirrorset_serve::{ServeError, Site};

use crate::inspector::Inspector;
use crate::logs::Logs;
use crate::options::{Label, Options};
use crate::page;
use crate::program::StoredView;

impl Inspector {
    /// Starts to serve with no options, and prints the address.
    ///
    /// # Errors
    ///
    /// As [`Builder::listen`].
    pub fn listen() -> Result<Self, ServeError> {
        Self::builder().listen().inspect(|inspector| println!("Inspector: {}", inspector.url()))
    }

    /// The URL to open, with its token.
    pub fn url(&self) -> &str {
        self.screen().url()
    }

    /// The options, from which to start one.
    pub fn builder() -> Builder {
        Builder { options: Options::default(), site: Site::new().title("Inspector") }
    }
}

/// The options of an [`Inspector`].
#[must_use = "nothing is shown until `listen` or `show_in`"]
pub struct Builder {
    options: Options,
    site: Site,
}

impl Builder {
    /// The CSS of the page, for a host that is given to [`Builder::show_in`].
    pub const STYLESHEET: &'static str = include_str!("page/style.css");

    /// Gives types their names and their text. Those that are printed or saved show their values, and those that are saved
    /// can be edited.
    pub fn registry(mut self, registry: impl Into<Arc<Registry>>) -> Self {
        self.options.registry = registry.into();
        self
    }

    /// Says what to call the entities that have a `T`. Of several labels, an entity gets the first that it can.
    pub fn label<T: Component>(mut self, label_of: impl Fn(&T) -> String + 'static) -> Self {
        let read = Box::new(move |world: &World, entity: Entity| world.get::<T>(entity).map(&label_of));
        self.options.labels.push(Label { source: Source::component::<T>(), read });
        self
    }

    /// Shows a view that the schedule holds.
    pub fn view<H: Host>(mut self, name: impl Into<String>, view: Stored<View<H>>) -> Self {
        self.options.views.push(StoredView::new(name.into(), view));
        self
    }

    /// Shows the events that this layer hears.
    pub fn logs(mut self, logs: Logs) -> Self {
        self.options.logs = Some(logs);
        self
    }

    /// Records the last `frames` frames of [`Inspector::run`], so that the user can go back to them. That costs what each
    /// changes, whether a page is open or not.
    ///
    /// The registry must keep or leave out every type in the world, and the program must not restore the world or open an
    /// [`Undo`](mirrorset_history::Undo) transaction of its own during a frame.
    pub fn time_travel(mut self, frames: usize) -> Self {
        self.options.past_frames = frames;
        self
    }

    /// Allows no edits, pauses or time travel.
    pub fn read_only(mut self, is_read_only: bool) -> Self {
        self.options.is_read_only = is_read_only;
        self
    }

    /// Where to listen, and the page's title. By default, any free port of the loopback interface.
    pub fn site(self, site: Site) -> Self {
        Self { site, ..self }
    }

    /// Starts to serve, at [`Inspector::url`].
    ///
    /// # Errors
    ///
    /// As [`Site::listen`].
    pub fn listen(self) -> Result<Inspector, ServeError> {
        let server = self.site.stylesheet(Self::STYLESHEET).listen(page::view)?;
        Ok(Inspector::new(server, World::new(), self.options))
    }

    /// Shows the inspector in a host of your own, such as a mock, and opens no port. It then counts as a page that is open.
    ///
    /// # Errors
    ///
    /// As [`View::add`].
    pub fn show_in<H: FullDom>(self, host: H) -> Result<Inspector<View<H>>, ViewError> {
        let mut model = World::new();
        let view = page::view(&mut model, host)?;
        Ok(Inspector::new(view, model, self.options))
    }
}

impl fmt::Debug for Builder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Builder").field("site", &self.site).finish_non_exhaustive()
    }
}
