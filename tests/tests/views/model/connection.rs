//! The two ways for a view to reach the strict host.

use mirrorset::prelude::*;
use mirrorset::reconcile::remote::{Remote, Server};

use super::host::Strict;
use super::rules::Vocabulary;

pub trait Connection: Sized {
    type Host: Vocabulary;
    const IS_REMOTE: bool;

    fn open(host: Strict) -> (Self, Self::Host);

    fn host<'a>(&'a mut self, view: &'a mut View<Self::Host>) -> &'a mut Strict;

    /// Lets the pushes and reports that are on their way arrive.
    fn catch_up(&mut self) {}

    /// Closes the view, and gives the host back.
    fn close(self, view: View<Self::Host>) -> Result<Strict, ViewError>;
}

pub struct Local;

impl Connection for Local {
    type Host = Strict;
    const IS_REMOTE: bool = false;

    fn open(host: Strict) -> (Self, Strict) {
        (Self, host)
    }

    fn host<'a>(&'a mut self, view: &'a mut View<Strict>) -> &'a mut Strict {
        view.host_mut()
    }

    fn close(self, view: View<Strict>) -> Result<Strict, ViewError> {
        Ok(view.close()?)
    }
}

impl Connection for Server<Strict> {
    type Host = Remote<Strict>;
    const IS_REMOTE: bool = true;

    fn open(host: Strict) -> (Self, Remote<Strict>) {
        Self::new(host)
    }

    fn host<'a>(&'a mut self, _: &'a mut View<Remote<Strict>>) -> &'a mut Strict {
        self.host_mut()
    }

    fn catch_up(&mut self) {
        self.apply().expect("the remote is there");
    }

    fn close(mut self, view: View<Remote<Strict>>) -> Result<Strict, ViewError> {
        let _remote = view.close()?;
        self.catch_up();
        Ok(self.into_host())
    }
}
