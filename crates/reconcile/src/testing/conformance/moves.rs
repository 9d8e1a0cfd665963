//! Checks that a host reports its own moves, and only those.

use std::any::Any;
use std::panic::resume_unwind;

use mirrorset_ecs::ChildOf;

use super::trial::{Outcome, Subject, Trial, expect};
use crate::host::{AnyData, Inspect, News, NodeId, PushId, Receiver, Sink, ValueBatch};

/// The nodes that a host says it has moved.
struct Moved(Vec<NodeId>);

impl Receiver for Moved {
    fn receive(&mut self, news: News<&dyn AnyData>, _: Option<PushId>) {
        if let News::Reparented(node) = news {
            self.0.push(node);
        }
    }

    fn receive_values(&mut self, _: &ValueBatch) {}

    fn hold(&mut self, panic: Box<dyn Any + Send>) {
        resume_unwind(panic);
    }
}

pub(super) fn views_moves_are_not_reported<H: Inspect>(subject: &Subject<H>) -> Outcome {
    let mut trial = Trial::new(subject, subject.leaf.clone())?;
    let ((_, movers), (_, stayers)) = (trial.family(1)?, trial.family(2)?);
    trial.world.insert_before::<ChildOf>(stayers[1], stayers[0])?;
    trial.world.insert_before::<ChildOf>(movers[0], stayers[0])?;
    trial.push()?;
    // The host is polled directly, since a pull would pass over a false report that bears an old date.
    let mut moved = Moved(Vec::new());
    (subject.step)(trial.view.host_mut());
    trial.view.host_mut().poll(&mut Sink::new(&mut moved, &mut ValueBatch::default()));
    expect("the nodes reported as reparented", moved.0, Vec::new())
}

pub(super) fn hosts_move_is_reported<H: Inspect>(
    subject: &Subject<H>,
    reparent: impl Fn(&mut H, NodeId, NodeId),
) -> Outcome {
    let mut trial = Trial::new(subject, subject.leaf.clone())?;
    let ((_, leaves), (branch, _)) = (trial.family(1)?, trial.family(0)?);
    let (node, parent) = (trial.node(leaves[0])?, trial.node(branch)?);
    reparent(trial.view.host_mut(), node, parent);
    trial.pull()?;
    expect("the nodes reported as reparented", trial.view.reparented().collect(), vec![node])?;
    expect("operations after the move", trial.push()?, 0)?;
    trial.expect_children(branch, &leaves)
}
