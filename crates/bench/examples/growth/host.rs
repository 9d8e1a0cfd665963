use mirrorset::reconcile::{Host, HostResult, NodeId, Prop, Set, Sink};

use crate::stage::Place;

pub const PLACE: Prop<Place> = Prop::new("place");

/// A host that only counts its calls, so that all the time and memory are the view's.
#[derive(Default)]
pub struct Tally(pub usize);

impl Tally {
    fn count(&mut self) -> HostResult {
        self.0 += 1;
        Ok(())
    }
}

impl Host for Tally {
    type Kind = ();

    fn create(&mut self, _: NodeId, (): &(), _: Option<NodeId>) -> HostResult {
        self.count()
    }

    fn place(&mut self, _: NodeId, _: Option<NodeId>, _: Option<NodeId>) -> HostResult {
        self.count()
    }

    fn destroy(&mut self, _: NodeId) -> HostResult {
        self.count()
    }

    fn poll(&mut self, _: &mut Sink<'_>) {}
}

impl Set<Prop<Place>> for Tally {
    fn set(&mut self, _: NodeId, _: &Prop<Place>, _: &Place) -> HostResult {
        self.count()
    }

    fn clear(&mut self, _: NodeId, _: &Prop<Place>) -> HostResult {
        self.count()
    }
}
