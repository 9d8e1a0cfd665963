//! Checks that a host reports what happens to its nodes.

use std::cell::RefCell;
use std::rc::Rc;

use mirrorset_ecs::Entity;

use super::trial::{Outcome, Sample, Subject, Trial, expect};
use crate::api::Template;
use crate::host::{Event, Get, Inspect, Listen, NodeId, Property};

/// The entities whose handlers have run.
#[derive(Clone, Default)]
struct Hearers(Rc<RefCell<Vec<Entity>>>);

impl Hearers {
    fn listening_leaf<H: Inspect + Listen<E>, E: Event>(&self, subject: &Subject<H>, event: &E) -> Template<H> {
        let hearers = self.clone();
        subject.leaf.clone().on(event.clone(), move |cx, _| hearers.0.borrow_mut().push(cx.entity()))
    }

    /// Those that hear something in one more pull, by id.
    fn expect_at_next_pull<H: Inspect>(&self, trial: &mut Trial<'_, H>, expected: &[Entity]) -> Outcome {
        trial.pull()?;
        let mut heard = self.0.take();
        heard.sort_unstable();
        expect("the entities that heard it", heard.as_slice(), expected)
    }
}

pub(super) fn event_is_handled_once<H: Inspect + Listen<E>, E: Event>(
    subject: &Subject<H>,
    event: &E,
    fire: impl Fn(&mut H, NodeId),
) -> Outcome {
    let hearers = Hearers::default();
    let mut trial = Trial::new(subject, hearers.listening_leaf(subject, event))?;
    let leaf = trial.family(2)?.1[1];
    let node = trial.node(leaf)?;
    fire(trial.view.host_mut(), node);
    hearers.expect_at_next_pull(&mut trial, &[leaf])?;
    hearers.expect_at_next_pull(&mut trial, &[])
}

pub(super) fn event_is_handled_once_by_each<H: Inspect + Listen<E>, E: Event>(
    subject: &Subject<H>,
    event: &E,
    fire: impl Fn(&mut H, NodeId, NodeId),
) -> Outcome {
    let hearers = Hearers::default();
    let mut trial = Trial::new(subject, hearers.listening_leaf(subject, event))?;
    let pair = [trial.family(2)?.1[1], trial.family(2)?.1[1]];
    pair.iter().try_for_each(|&leaf| trial.world.insert(leaf, (Sample(0),)))?;
    trial.push()?;
    // Two nodes that are made alike may start out in the same place, and so meet by themselves.
    trial.pull()?;
    hearers.0.take();
    let (first, second) = (trial.node(pair[0])?, trial.node(pair[1])?);
    fire(trial.view.host_mut(), first, second);
    hearers.expect_at_next_pull(&mut trial, &pair)?;
    hearers.expect_at_next_pull(&mut trial, &[])
}

pub(super) fn edit_reaches_the_world<H: Inspect + Get<P>, P: Property<Value: Sync>>(
    subject: &Subject<H>,
    key: &P,
    values: &[P::Value; 2],
    edit: impl Fn(&mut H, NodeId, &P::Value),
) -> Outcome {
    struct Field<V>(V);
    let get = |field: &Field<P::Value>| field.0.clone();
    let mut trial = Trial::new(subject, subject.leaf.clone().sync(key.clone(), get, |field, value| field.0 = value))?;
    let leaf = trial.family(1)?.1[0];
    trial.world.insert(leaf, (Field(values[0].clone()),))?;
    trial.push()?;
    let (node, before) = (trial.node(leaf)?, trial.describe(leaf)?);
    expect("write-backs of the view's own write", trial.pull()?, 0)?;
    edit(trial.view.host_mut(), node, &values[1]);
    trial.pull()?;
    expect("the world's value", trial.world.get(leaf).map(get), Some(values[1].clone()))?;
    expect("operations after the edit", trial.push()?, 0)?;
    trial.world.insert(leaf, (Field(values[0].clone()),))?;
    trial.push()?;
    expect("the node once the world has overwritten the edit", trial.describe(leaf)?, before)
}

pub(super) fn lost_node_is_replaced<H: Inspect>(subject: &Subject<H>, lose: impl Fn(&mut H, NodeId)) -> Outcome {
    let mut trial = Trial::new(subject, subject.leaf.clone())?;
    let (branch, leaves) = trial.family(2)?;
    let old = trial.node(branch)?;
    lose(trial.view.host_mut(), old);
    trial.pull()?;
    trial.push()?;
    expect("whether the node is still the lost one", trial.node(branch)? == old, false)?;
    trial.expect_children(branch, &leaves)?;
    expect("the number of nodes", trial.view.host().node_count(), 3)
}
