//! The reports in world space that wait for the end of a pull.
//!
//! A report can become a local transform only once the entity's ancestors have their new ones, and
//! those may be reported later, or to another rule's binding. So all are judged against the world
//! as it was before the host moved anything, and then written from the roots down.

use std::any::Any;
use std::collections::HashMap;
use std::rc::Rc;

use mirrorset_ecs::{Entity, World};
use mirrorset_transform::{Frames, Transform};

use super::{Deferral, Inbound};

/// A change by the host to any property in world space.
pub(super) trait AnyReport {
    /// Settles any conflict with the entity's place, and says whether there is a value to write.
    fn judge(&self, in_world: &Transform) -> bool;
    fn write(&self, in_world: &mut Transform);
    fn refuse(&self);
}

/// What the host's reports in local space did to a transform.
struct LocalMove {
    from: Transform,
    to: Transform,
}

/// One view's queue, shared by all its bindings.
#[derive(Default)]
pub(super) struct WorldReports {
    waiting: Vec<(Entity, Rc<dyn AnyReport>)>,
    /// These are written as they arrive, and must not pass for the world's own changes.
    local_moves: HashMap<Entity, LocalMove>,
    /// The transform of the entity whose report is being heard, as it was before.
    before: Option<Transform>,
}

impl Deferral for WorldReports {
    fn begin_pull(&mut self) {
        self.local_moves.clear();
    }

    fn before_report(&mut self, world: &World, entity: Entity) {
        self.before = world.get(entity).copied();
    }

    fn after_report(&mut self, world: &World, entity: Entity) {
        if let Some((before, &to)) =
            self.before.zip(world.get::<Transform>(entity)).filter(|&(before, &to)| before != to)
        {
            let from = self.without_local_moves(entity, before);
            self.local_moves.insert(entity, LocalMove { from, to });
        }
    }

    /// Judges every report, and writes those that stand.
    fn settle(&mut self, world: &mut World) {
        let (waiting, mut frames) = (std::mem::take(&mut self.waiting), Frames::new());
        let unmoved = |entity| world.get(entity).map(|&now| self.without_local_moves(entity, now));
        let judge = |(entity, report): (Entity, Rc<dyn AnyReport>)| {
            let frame = frames.of_with(world, entity, unmoved);
            report.judge(&frame.to_world(unmoved(entity)?)).then_some((frame.depth(), entity, report))
        };
        let mut accepted: Vec<_> = waiting.into_iter().filter_map(judge).collect();
        accepted.sort_by_key(|&(depth, ..)| depth);

        let mut frames = Frames::new();
        for (_, entity, report) in accepted {
            let frame = frames.of(world, entity);
            let Some(mut local) = world.get_mut::<Transform>(entity) else { continue };
            match frame.edit_in_world(*local, |in_world| report.write(in_world)) {
                Some(edited) => _ = local.set_if_different(edited),
                None => report.refuse(),
            }
        }
    }
}

impl WorldReports {
    /// The queue of the view that is being pulled.
    pub(super) fn of<'a>(inbound: &'a mut Inbound<'_>) -> &'a mut Self {
        let deferral = inbound.deferral.as_deref_mut().and_then(|deferral| (deferral as &mut dyn Any).downcast_mut());
        deferral.expect("a binding in world space has given the view its queue")
    }

    pub(super) fn push(&mut self, entity: Entity, report: Rc<dyn AnyReport>) {
        self.waiting.push((entity, report));
    }

    /// Undoes the host's moves, unless something else, such as a handler, has written since.
    fn without_local_moves(&self, entity: Entity, now: Transform) -> Transform {
        self.local_moves.get(&entity).filter(|moved| moved.to == now).map_or(now, |moved| moved.from)
    }
}
