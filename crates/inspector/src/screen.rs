//! Where the inspector is shown.

use mirrorset_ecs::World;
use mirrorset_host_dom::FullDom;
use mirrorset_reconcile::View;
use mirrorset_serve::Server;

/// Where an [`Inspector`](crate::Inspector) is shown: the pages of a [`Server`], or one [`View`].
pub trait Screen: Pages {}

/// Nothing outside can name it, which seals [`Screen`].
pub trait Pages {
    /// Says whether any page is open.
    fn pull_pages(&mut self, model: &mut World) -> bool;

    fn push_pages(&mut self, model: &World);
}

impl Screen for Server {}

impl Pages for Server {
    fn pull_pages(&mut self, model: &mut World) -> bool {
        self.pull(model);
        !self.views().is_empty()
    }

    fn push_pages(&mut self, model: &World) {
        self.push(model);
    }
}

impl<H: FullDom> Screen for View<H> {}

/// Errors go where a server's do.
impl<H: FullDom> Pages for View<H> {
    fn pull_pages(&mut self, model: &mut World) -> bool {
        if let Err(error) = self.pull(model) {
            eprintln!("inspector: {error}");
        }
        true
    }

    fn push_pages(&mut self, model: &World) {
        if let Err(error) = self.push(model) {
            eprintln!("inspector: {error}");
        }
    }
}
