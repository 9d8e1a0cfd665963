//! Tells a host's changes to the state that a restore replaced from its changes to the restored one.

use mirrorset_ecs::World;
use mirrorset_ecs::rewind::Timeline;

use crate::host::{Host, PushId, ReportQueue};
use crate::sender::Sender;

pub(crate) struct Restores {
    /// The world's at the last push. While it stays the same, there is nothing to look up.
    timeline: Timeline,
    /// The last restore that the host has been shown, and the push that showed it.
    shown: Option<Timeline>,
    shown_in: PushId,
    /// Reports that were taken from the host just before that push, for the next pull.
    pub(crate) held: ReportQueue,
}

impl Restores {
    pub(crate) fn new(world: &World) -> Self {
        let (timeline, shown) = (world.timeline(), world.last_restore());
        Self { timeline, shown, shown_in: PushId::default(), held: ReportQueue::new() }
    }

    /// Whether a report was made before the host was shown the latest restore.
    #[inline]
    pub(crate) fn predates(&self, world: &World, as_of: Option<PushId>) -> bool {
        self.is_unshown(world) || as_of.is_some_and(|push| push < self.shown_in)
    }

    /// Whether any id may have been taken back since the last push.
    #[inline]
    pub(crate) fn has_rewound(&self, world: &World) -> bool {
        self.timeline != world.timeline()
    }

    /// Comes first in a push, and says whether it has begun one that must be committed.
    #[inline]
    pub(crate) fn show<H: Host>(&mut self, world: &World, sender: &mut Sender<H>) -> bool {
        let unshown = self.is_unshown(world);
        if unshown {
            // A host that does not date its reports would later seem to have made them after this push.
            sender.host.poll(&mut self.held.sink(sender.push));
            // Even with nothing to send, so that a slow host's later reports bear a later number.
            self.shown_in = sender.open();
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
