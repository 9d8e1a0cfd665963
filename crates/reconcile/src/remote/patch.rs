//! Operations on their way to a host.

use std::any::{Any, TypeId};
use std::collections::VecDeque;

use super::site::Site;
use crate::host::PushId;

/// The operations of one closure type, unboxed.
trait Lane<H>: Any + Send {
    fn run_next(&mut self, site: &mut Site<H>);
}

impl<H, F: FnOnce(&mut Site<H>) + Send + 'static> Lane<H> for VecDeque<F> {
    fn run_next(&mut self, site: &mut Site<H>) {
        self.pop_front().expect("the order names a lane once for each of its operations")(site);
    }
}

/// Operations in order. They are stored by type, so that a reused patch allocates nothing.
pub(super) struct Patch<H> {
    /// `None` for calls that are no part of a push.
    pub(super) push: Option<PushId>,
    lanes: Vec<(TypeId, Box<dyn Lane<H>>)>,
    /// The lane of each operation.
    order: Vec<u32>,
}

impl<H> Default for Patch<H> {
    fn default() -> Self {
        Self { push: None, lanes: Vec::new(), order: Vec::new() }
    }
}

impl<H: 'static> Patch<H> {
    pub(super) fn add<F: FnOnce(&mut Site<H>) + Send + 'static>(&mut self, operation: F) {
        let position = self.lanes.iter().position(|&(of, _)| of == TypeId::of::<F>()).unwrap_or_else(|| {
            self.lanes.push((TypeId::of::<F>(), Box::new(VecDeque::<F>::new())));
            self.lanes.len() - 1
        });
        let lane: &mut dyn Any = &mut *self.lanes[position].1;
        lane.downcast_mut::<VecDeque<F>>().expect("a lane holds the type that it is listed under").push_back(operation);
        self.order.push(position as u32);
    }

    /// Runs the operations, and leaves the patch empty.
    pub(super) fn run(&mut self, site: &mut Site<H>) {
        self.push = None;
        self.order.drain(..).for_each(|lane| self.lanes[lane as usize].1.run_next(site));
    }
}
