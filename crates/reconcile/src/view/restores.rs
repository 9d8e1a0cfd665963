//! Tells a host's changes to the state that a restore replaced from its changes to the restored one.

use mirrorset_ecs::World;
use mirrorset_ecs::rewind::Timeline;

use crate::courier::Courier;
use crate::host::{Host, PushId, ReportQueue};

pub(super) struct Restores {
    /// The world's at the last push. While it stays the same, there is nothing to look up.
    timeline: Timeline,
    /// The last restore that the host has been shown, and the push that showed it.
    shown: Option<Timeline>,
    shown_in: PushId,
    /// Reports that were taken from the host just before that push, for the next pull.
    pub(super) held: ReportQueue,
}

impl Restores {
    pub(super) fn new(world: &World) -> Self {
        let (timeline, shown) = (world.timeline(), world.last_restore());
        Self { timeline, shown, shown_in: PushId::default(), held: ReportQueue::new() }
    }

    /// Whether a report was made before the host was shown the latest restore.
    #[inline]
    pub(super) fn predates(&self, world: &World, as_of: Option<PushId>) -> bool {
        self.is_unshown(world) || as_of.is_some_and(|push| push < self.shown_in)
    }

    /// Whether any id may have been taken back since the last push.
    #[inline]
    pub(super) fn has_rewound(&self, world: &World) -> bool {
        self.timeline != world.timeline()
    }

    /// Comes first in a push, and says whether it has begun one that must be committed.
    #[inline]
    pub(super) fn show<H: Host>(&mut self, world: &World, courier: &mut Courier<H>) -> bool {
        let unshown = self.is_unshown(world);
        if unshown {
            // A host that does not date its reports would later seem to have made them after this push.
            courier.host.poll(&mut self.held.sink(courier.push));
            // Even with nothing to send, so that a slow host's later reports bear a later number.
            self.shown_in = courier.open_push();
            self.shown = world.last_restore();
        }
        self.timeline = world.timeline();
        unshown
    }

    #[inline]
    fn is_unshown(&self, world: &World) -> bool {
        self.has_rewound(world) && self.shown != world.last_restore()
    }
}
