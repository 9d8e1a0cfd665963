//! Frames on `requestAnimationFrame`, only when there is work.

use std::cell::RefCell;
use std::fmt;
use std::rc::Rc;

use mirrorset_ecs::World;
use mirrorset_reconcile::{Activity, View, ViewError};
use wasm_bindgen::closure::Closure;

use crate::bridge::{Frames, log_error};
use crate::host::DomHost;

/// Whether an [`App`]'s systems have more to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Flow {
    /// Sleep until the user acts, or the world is [edited](Running::edit).
    Wait,
    /// Run the next frame too.
    Animate,
}

type Systems = Box<dyn FnMut(&mut World, f32) -> Flow>;
type AfterPush = Box<dyn FnMut(&World, &[View<DomHost>])>;

/// A world with its views in a page. A frame pulls every view, runs the systems, and pushes every view.
///
/// ```no_run
/// use mirrorset_ecs::World;
/// use mirrorset_host_dom::{App, DomHost, Flow};
/// use mirrorset_reconcile::View;
///
/// struct Countdown(f32);
///
/// let mut world = World::new();
/// let view = View::new(&mut world, DomHost::mount("#app")?);
/// let app = App::new(world).view(view).systems(|world, seconds| match world.resource_mut::<Countdown>() {
///     Some(mut countdown) if countdown.0 > 0.0 => {
///         countdown.0 -= seconds;
///         Flow::Animate
///     }
///     _ => Flow::Wait,
/// });
/// let running = app.start();
/// running.edit(|world| world.insert_resource(Countdown(3.0)));
/// running.forget();
/// # Ok::<(), mirrorset_host_dom::DomError>(())
/// ```
#[must_use = "an app does nothing until it is started"]
pub struct App {
    world: World,
    views: Vec<View<DomHost>>,
    systems: Systems,
    after_push: AfterPush,
    on_error: Box<dyn FnMut(ViewError)>,
}

impl App {
    /// An app with no views and no systems, which logs errors to the console.
    pub fn new(world: World) -> Self {
        let on_error = Box::new(|error: ViewError| log_error(&error.to_string()));
        let (systems, after_push): (Systems, AfterPush) = (Box::new(|_, _| Flow::Wait), Box::new(|_, _| {}));
        Self { world, views: Vec::new(), systems, after_push, on_error }
    }

    /// Adds a view of the world.
    pub fn view(mut self, view: View<DomHost>) -> Self {
        self.views.push(view);
        self
    }

    /// What to run in each frame. It is given the seconds since the last frame, up to 0.25, or zero after a
    /// sleep. It replaces the systems that were given before.
    pub fn systems(self, systems: impl FnMut(&mut World, f32) -> Flow + 'static) -> Self {
        Self { systems: Box::new(systems), ..self }
    }

    /// What to run at the end of each frame, when the page shows the world: the place to draw on a canvas, or to
    /// measure a [real node](DomHost::dom_node). The views are in the order added. It replaces what was given before.
    pub fn after_push(self, after_push: impl FnMut(&World, &[View<DomHost>]) + 'static) -> Self {
        Self { after_push: Box::new(after_push), ..self }
    }

    /// What to do with the errors of a pull or push. Failed work is tried again in the next frame,
    /// but does not itself ask for one.
    pub fn on_error(self, on_error: impl FnMut(ViewError) + 'static) -> Self {
        Self { on_error: Box::new(on_error), ..self }
    }

    /// Asks for the first frame.
    ///
    /// # Panics
    ///
    /// Outside a browser.
    pub fn start(self) -> Running {
        let app = Rc::new(RefCell::new(self));
        let shared = app.clone();
        let frame = Closure::new(move |seconds| shared.borrow_mut().frame(seconds));
        let frames = Frames::new(&frame);
        let running = Running { app, frames, _frame: frame };
        running.edit_views(|_, _| {});
        running
    }

    /// Says whether another frame is needed.
    fn frame(&mut self, seconds: f32) -> bool {
        let mut succeeded = |result: Result<Activity, ViewError>| result.map_err(&mut self.on_error).is_ok();
        for view in &mut self.views {
            succeeded(view.pull(&mut self.world));
            // A refused radio button took the check from one of these, and only the view knows which.
            std::mem::take(&mut view.host_mut().batch.displaced).into_iter().for_each(|node| view.discard_drafts(node));
        }
        let mut again = (self.systems)(&mut self.world, seconds) == Flow::Animate;
        for view in &mut self.views {
            again |= succeeded(view.push(&self.world)) && view.has_pending_work();
        }
        (self.after_push)(&self.world, &self.views);
        again
    }
}

impl fmt::Debug for App {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("App").field("views", &self.views).finish_non_exhaustive()
    }
}

/// An [`App`] that has started. Dropping this stops it, and leaves its nodes in the page.
#[must_use = "dropping it stops the app; call `forget` to run for as long as the page"]
pub struct Running {
    app: Rc<RefCell<App>>,
    frames: Frames,
    _frame: Closure<dyn FnMut(f32) -> bool>,
}

impl Running {
    /// Changes the world from outside a frame, as when a request is answered, and asks for a frame.
    ///
    /// # Panics
    ///
    /// If called during a frame or another edit.
    pub fn edit<R>(&self, edit: impl FnOnce(&mut World) -> R) -> R {
        self.frames.request();
        edit(&mut self.app.borrow_mut().world)
    }

    /// As [`Running::edit`], with the views too: to reach their [real nodes](DomHost::dom_node), to add one, or to
    /// take one out and close it.
    ///
    /// # Panics
    ///
    /// If called during a frame or another edit.
    pub fn edit_views<R>(&self, edit: impl FnOnce(&mut World, &mut Vec<View<DomHost>>) -> R) -> R {
        self.frames.request();
        let App { world, views, .. } = &mut *self.app.borrow_mut();
        let result = edit(world, views);
        views.iter().for_each(|view| view.host().page.wake_on_report(&self.frames));
        result
    }

    /// Lets the app run for as long as the page does.
    pub fn forget(self) {
        std::mem::forget(self);
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.frames.stop();
    }
}

impl fmt::Debug for Running {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Running").finish_non_exhaustive()
    }
}
