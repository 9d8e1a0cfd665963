//! New instances in the root of a host without order, which is how most scenes are mounted.
//!
//! They wait for no parent and no sibling, so each step takes a whole table's in one loop, and notes the outcome
//! afterwards. At a refusal the rest join the queue, and go on one by one. So do those that have others below them.

use super::create::finish_creating;
use crate::host::{Host, HostError};
use crate::plan::{Part, PlanId};
use crate::select::Kinds;
use crate::sender::{Sender, refusal};
use crate::tree::{Flag, InstanceId, Position, Tree};

/// Returns the instance that the host has refused, which is not queued yet.
#[inline(never)]
pub(super) fn create<H: Host>(
    tree: &mut Tree,
    plan: PlanId,
    kinds: &Kinds<H::Kind>,
    sender: &mut Sender<H>,
) -> Option<InstanceId> {
    if sender.causes.is_some() || tree[plan].has_bound_kinds() || tree[plan].arrivals.is_empty() {
        tree.enqueue_arrivals(plan);
        return None;
    }
    let (table, lookup) = (&tree[plan], tree[plan].lookup());
    let (root_kind, below_root) = kinds.of_plan(plan).split_first()?;
    let root_kind = root_kind.fixed();
    let outcome = sender.send_run(|host, done| {
        for row in table.arrivals.iter() {
            let root = lookup.computed_root(row);
            host.create(root, root_kind, None)?;
            *done += 1;
            for (index, (kind, part)) in below_root.iter().zip(&table.plan.parts[1..]).enumerate() {
                let parent = part.parent.map(|(parent, _)| root.offset(parent.0));
                host.create(root.offset(index as u32 + 1), kind.fixed(), parent)?;
                *done += 1;
            }
        }
        Ok(())
    });
    let refused = outcome.err().map(|stop| stop_at(tree, plan, ("create", stop), Part, sender));
    tree.note_arrivals_created(plan);
    if !tree[plan].plan.sites.is_empty() {
        let arrivals = tree[plan].arrivals.iter().map(|row| InstanceId { plan, row });
        for instance in Vec::from_iter(arrivals.filter(|&it| tree.has_dependents(it))) {
            tree[plan].arrivals.remove(instance.row);
            tree.enqueue(instance);
        }
    }
    refused.inspect(|at| finish_creating(tree, at.instance, at.part.0, kinds, sender)).map(|at| at.instance)
}

/// Appends each instance's parts, and then places its root. Returns the position that the host has refused.
#[inline(never)]
pub(super) fn place<H: Host>(tree: &mut Tree, plan: PlanId, sender: &mut Sender<H>) -> Option<Position> {
    let (table, lookup) = (&tree[plan], tree[plan].lookup());
    if table.arrivals.is_empty() {
        return None;
    }
    let (width, below_root) = (table.plan.width(), &table.plan.parts[1..]);
    let outcome = sender.send_run(|host, done| {
        for row in table.arrivals.iter() {
            let root = lookup.computed_root(row);
            for (index, part) in below_root.iter().enumerate() {
                host.place(root.offset(index as u32 + 1), part.parent.map(|(parent, _)| root.offset(parent.0)), None)?;
                *done += 1;
            }
            host.place(root, None, None)?;
            *done += 1;
        }
        Ok(())
    });
    let refused =
        outcome.err().map(|stop| stop_at(tree, plan, ("place", stop), |call| Part((call + 1) % width), sender));
    tree.note_arrivals_placed(plan);
    let at = refused?;
    tree[at.instance].set(Flag::Unassembled, false);
    if at.part != Part::ROOT {
        (at.part.0..width).for_each(|part| tree.note_unattached(at.instance.at(Part(part))));
    }
    tree.enqueue(at.instance);
    Some(at)
}

/// Reports the call at which a run has stopped, and leaves as arrivals only the instances before its own.
#[cold]
fn stop_at<H>(
    tree: &mut Tree,
    plan: PlanId,
    (name, (done, error)): (&str, (usize, Option<HostError>)),
    part_of_call: impl Fn(u32) -> Part,
    sender: &mut Sender<H>,
) -> Position {
    let width = tree[plan].plan.parts.len();
    let rest = Vec::from_iter(tree[plan].arrivals.iter().skip(done / width).map(|row| InstanceId { plan, row }));
    rest.iter().for_each(|instance| tree[plan].arrivals.remove(instance.row));
    rest[1..].iter().for_each(|&instance| tree.enqueue(instance));
    let at = rest[0].at(part_of_call((done % width) as u32));
    sender.log.faults.extend(error.map(|error| tree.fault(at, refusal(name, None, error))));
    at
}
