//! Checks that a host builds the tree that it is told to.

use mirrorset_ecs::{ChildOf, Entity};

use super::trial::{Leaf, Outcome, Sample, Subject, Trial, expect};
use crate::host::Inspect;
use crate::testing::oracle::compare_with_fresh;

pub(super) fn children_stand_in_order<H: Inspect>(subject: &Subject<H>) -> Outcome {
    let mut trial = Trial::new(subject, subject.leaf.clone())?;
    let (branch, leaves) = trial.family(4)?;
    expect("the root's children", trial.view.host().children(None), vec![trial.node(branch)?])?;
    for order in [[0, 1, 2, 3], [3, 0, 1, 2], [0, 1, 2, 3], [0, 2, 1, 3], [3, 1, 2, 0]] {
        let order = order.map(|position| leaves[position]);
        order.iter().try_for_each(|&leaf| trial.world.set_parent::<ChildOf>(leaf, branch))?;
        trial.push()?;
        trial.expect_children(branch, &order)?;
    }
    Ok(())
}

pub(super) fn moved_node_stays_itself<H: Inspect>(subject: &Subject<H>) -> Outcome {
    let mut trial = Trial::new(subject, subject.leaf.clone())?;
    let ((old, movers), (new, stayers)) = (trial.family(1)?, trial.family(1)?);
    trial.world.insert(movers[0], (Sample(0),))?;
    trial.push()?;
    let before = trial.describe(movers[0])?;
    trial.world.insert_before::<ChildOf>(movers[0], stayers[0])?;
    trial.world.despawn(old)?;
    trial.push()?;
    trial.expect_children(new, &[movers[0], stayers[0]])?;
    expect("the node after its move", trial.describe(movers[0])?, before)
}

pub(super) fn properties_are_set_and_cleared<H: Inspect>(subject: &Subject<H>) -> Outcome {
    let mut trial = Trial::new(subject, subject.leaf.clone())?;
    let (_, leaves) = trial.family(2)?;
    let mut seen = vec![trial.describe(leaves[0])?];
    for sample in 0..2 {
        trial.world.insert(leaves[0], (Sample(sample),))?;
        trial.push()?;
        let now = trial.describe(leaves[0])?;
        expect("whether a new value left the node as it was", seen.contains(&now), false)?;
        seen.push(now);
    }
    expect("the node beside it", &trial.describe(leaves[1])?, &seen[0])?;
    trial.world.remove::<Sample>(leaves[0]);
    trial.push()?;
    expect("the node once cleared", &trial.describe(leaves[0])?, &seen[0])
}

pub(super) fn destroyed_nodes_leave_nothing<H: Inspect>(subject: &Subject<H>) -> Outcome {
    let mut trial = Trial::new(subject, subject.leaf.clone())?;
    let (_, leaves) = trial.family(3)?;
    let (stale, fresh) = (trial.node(leaves[0])?, trial.describe(leaves[0])?);
    leaves.iter().try_for_each(|&leaf| trial.world.insert(leaf, (Sample(0),)))?;
    trial.push()?;
    trial.world.clear();
    trial.push()?;
    expect("the number of nodes", trial.view.host().node_count(), 0)?;
    expect("the root's children", trial.view.host().children(None), Vec::new())?;
    let (_, leaves) = trial.family(3)?;
    expect("a destroyed node", trial.view.host().describe(stale), None)?;
    leaves.iter().try_for_each(|&leaf| expect("a node that reuses an index", &trial.describe(leaf)?, &fresh))
}

pub(super) fn history_equals_fresh_build<H: Inspect>(subject: &Subject<H>) -> Outcome {
    let mut trial = Trial::new(subject, subject.leaf.clone())?;
    let mut branches = vec![trial.family(5)?.0, trial.family(5)?.0, trial.family(5)?.0];
    // Strides that share no factor with the counts mix the edits well enough, with no generator.
    for turn in 0..120_usize {
        let leaves: Vec<Entity> = trial.world.query::<Entity>().with::<Leaf>().into_iter().collect();
        let (leaf, other) = (leaves[turn * 7 % leaves.len()], leaves[turn * 13 % leaves.len()]);
        match turn % 7 {
            0 | 3 => trial.world.insert_before::<ChildOf>(leaf, other)?,
            1 => trial.world.set_parent::<ChildOf>(leaf, branches[turn % branches.len()])?,
            2 | 5 => trial.world.insert(leaf, (Sample(turn % 2),))?,
            4 => trial.world.despawn(leaf)?,
            _ => branches.push(trial.family(1)?.0),
        }
        if turn % 3 == 2 {
            trial.push()?;
        }
    }
    for branch in branches {
        trial.expect_children(branch, &trial.world.hierarchy::<ChildOf>().children(branch).collect::<Vec<_>>())?;
    }
    Ok(compare_with_fresh(&mut trial.view, &mut trial.world, (subject.new_host)(), &subject.step)?)
}
