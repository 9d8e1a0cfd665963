//! New instances in the root of a host without order, which is how most scenes are mounted.
//!
//! They wait for no parent and no sibling, so each step takes a whole table's in one loop. At a refusal the rest
//! join the queue, and go on one by one. So do those that have others below them.

use super::create::finish_creating;
use crate::host::{Host, HostError, HostResult};
use crate::plan::{Part, PlanId};
use crate::select::{Kinds, PartKind};
use crate::sender::{Sender, refusal};
use crate::tree::{Flag, InstanceId, Nodes, Placement, Position, Table, Tree};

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
    let (done, outcome) = sender.send_run(|host, done| create_all(host, &mut tree[plan], kinds.of_plan(plan), done));
    let refused = outcome.err().map(|error| stop_at(tree, plan, ("create", done, error), Part, sender));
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
    if tree[plan].arrivals.is_empty() {
        return None;
    }
    let (width, (done, outcome)) =
        (tree[plan].plan.width(), sender.send_run(|host, done| place_all(host, &mut tree[plan], done)));
    let part_of_call = |call| Part((call + 1) % width);
    let refused = outcome.err().map(|error| stop_at(tree, plan, ("place", done, error), part_of_call, sender));
    tree.note_arrivals_placed(plan);
    let at = refused?;
    tree[at.instance].set(Flag::Unassembled, false);
    if at.part != Part::ROOT {
        (at.part.0..width).for_each(|part| tree.note_unattached(at.instance.at(Part(part))));
    }
    tree.enqueue(at.instance);
    Some(at)
}

/// In a function of its own, the loop keeps the host's tables in registers.
#[inline(never)]
fn create_all<H: Host>(host: &mut H, table: &mut Table, kinds: &[PartKind<H::Kind>], done: &mut usize) -> HostResult {
    if table.is_sparse(table.arrivals.len()) {
        table.arrivals.iter().for_each(|row| host.prefetch(table.lookup().computed_root(row)));
    }
    let root_kind = kinds[0].fixed();
    table.try_each_arrival(|parts, root, record| {
        host.create(root, root_kind, None)?;
        *done += 1;
        for (index, (kind, part)) in kinds.iter().zip(parts).enumerate().skip(1) {
            host.create(root.offset(index as u32), kind.fixed(), part.parent.map(|(parent, _)| root.offset(parent.0)))?;
            *done += 1;
        }
        record.nodes = Nodes::Computed;
        record.set(Flag::Unassembled, true);
        Ok(())
    })
}

#[inline(never)]
fn place_all<H: Host>(host: &mut H, table: &mut Table, done: &mut usize) -> HostResult {
    table.try_each_arrival(|parts, root, record| {
        for (index, part) in parts.iter().enumerate().skip(1) {
            host.place(root.offset(index as u32), part.parent.map(|(parent, _)| root.offset(parent.0)), None)?;
            *done += 1;
        }
        host.place(root, None, None)?;
        *done += 1;
        record.placement = Placement::Placed;
        record.set(Flag::Unassembled, false);
        Ok(())
    })
}

/// Reports the call at which a run has stopped, and leaves as arrivals only the instances before its own.
#[cold]
fn stop_at<H>(
    tree: &mut Tree,
    plan: PlanId,
    (name, done, error): (&str, usize, Option<HostError>),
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
