//! What every host must do, as checks that its author can run.

use std::cell::Cell;
use std::fmt;
use std::rc::Rc;

use mirrorset_ecs::{ChildOf, Entity, With, World};

use super::Mismatch;
use super::oracle::compare_with_fresh;
use crate::host::{ChildOrder, Description, Event, Get, Inspect, Listen, NodeId, Property, Set};
use crate::rule::Rule;
use crate::template::Template;
use crate::view::View;

type Fallible<T> = Result<T, Box<dyn std::error::Error>>;
type Outcome = Fallible<()>;
type Check<H> = Box<dyn Fn(&Conformance<H>) -> Outcome>;

/// Marks the entities whose nodes go under the root.
struct Branch;
/// Marks the entities whose nodes go under a branch's.
struct Leaf;
/// Which of the two sample values a leaf shows.
struct Sample(usize);

/// The conformance suite. It drives a host through a real view, and reads it back with [`Inspect`].
///
/// ```
/// use mirrorset_reconcile::Prop;
/// use mirrorset_reconcile::mock::MockHost;
/// use mirrorset_reconcile::testing::Conformance;
///
/// Conformance::new(MockHost::new, "list", "item", Prop::new("width"), [1, 2]).run();
/// ```
#[must_use = "nothing is checked until `run`"]
pub struct Conformance<H: Inspect> {
    new_host: Box<dyn Fn() -> H>,
    branch: Template<H>,
    leaf: Template<H>,
    step: Box<dyn Fn(&mut H)>,
    checks: Vec<(&'static str, Check<H>)>,
}

impl<H: Inspect> Conformance<H> {
    /// Checks of structure and properties. A `parent` node must be able to stand under the root and
    /// hold `child` nodes. Those have the property `key`, whose two `values` differ from each other
    /// and from its default.
    pub fn new<P: Property>(
        new_host: impl Fn() -> H + 'static,
        parent: H::Kind,
        child: H::Kind,
        key: P,
        values: [P::Value; 2],
    ) -> Self
    where
        H: Set<P>,
    {
        let checks: Vec<(&'static str, Check<H>)> = vec![
            ("children stand in order", Box::new(children_stand_in_order)),
            ("a moved node stays itself", Box::new(moved_node_stays_itself)),
            ("properties are set and cleared", Box::new(properties_are_set_and_cleared)),
            ("destroyed nodes leave nothing", Box::new(destroyed_nodes_leave_nothing)),
            ("a long history equals a fresh build", Box::new(history_equals_fresh_build)),
        ];
        let leaf = Template::new(child).bind(key, move |sample: &Sample| values[sample.0].clone());
        Self { new_host: Box::new(new_host), branch: Template::new(parent), leaf, step: Box::new(|_| {}), checks }
    }

    /// What lets the host catch up, if it buffers or lags. It runs after each push and before each pull.
    pub fn step(self, step: impl Fn(&mut H) + 'static) -> Self {
        Self { step: Box::new(step), ..self }
    }

    /// Checks events too. `fire` makes the event happen once to a `child` node.
    pub fn event<E: Event>(self, event: E, fire: impl Fn(&mut H, NodeId) + 'static) -> Self
    where
        H: Listen<E>,
    {
        self.check_too("an event is handled once, at the next pull", move |suite| {
            let heard = Rc::new(Cell::new(Vec::new()));
            let log = heard.clone();
            let mut trial = Trial::new(
                suite,
                suite.leaf.clone().on(event.clone(), move |cx, _| {
                    log.set([log.take(), vec![cx.entity()]].concat());
                }),
            )?;
            let leaf = trial.family(2)?.1[1];
            let node = trial.node(leaf)?;
            fire(trial.view.host_mut(), node);
            trial.pull()?;
            trial.pull()?;
            expect("the entities that heard it", heard.take(), vec![leaf])
        })
    }

    /// Checks two-way binding too. `edit` changes a `child` node's property as a user would. The two
    /// `values` differ, and the host stores each exactly.
    pub fn edit<P: Property<Value: Sync>>(
        self,
        key: P,
        values: [P::Value; 2],
        edit: impl Fn(&mut H, NodeId, &P::Value) + 'static,
    ) -> Self
    where
        H: Get<P>,
    {
        struct Field<V>(V);
        self.check_too("an edit reaches the world, and does not echo", move |suite| {
            let get = |field: &Field<P::Value>| field.0.clone();
            let mut trial =
                Trial::new(suite, suite.leaf.clone().sync(key.clone(), get, |field, value| field.0 = value))?;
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
        })
    }

    /// Checks lost nodes too. `lose` takes a `parent` node out of the host's tree, from outside.
    pub fn loss(self, lose: impl Fn(&mut H, NodeId) + 'static) -> Self {
        self.check_too("a lost node is reported, and can be replaced", move |suite| {
            let mut trial = Trial::new(suite, suite.leaf.clone())?;
            let (branch, leaves) = trial.family(2)?;
            let old = trial.node(branch)?;
            lose(trial.view.host_mut(), old);
            trial.pull()?;
            trial.push()?;
            expect("whether the node is still the lost one", trial.node(branch)? == old, false)?;
            trial.expect_children(branch, &leaves)?;
            expect("the number of nodes", trial.view.host().node_count(), 3)
        })
    }

    /// Runs every check, each on a new host.
    ///
    /// # Errors
    ///
    /// Names each check that failed, and why.
    pub fn check(&self) -> Result<(), Mismatch> {
        let failures = self.checks.iter().filter_map(|(name, check)| Some(format!("{name}: {}", check(self).err()?)));
        match failures.collect::<Vec<_>>().as_slice() {
            [] => Ok(()),
            failures => Err(Mismatch::new(format!("the host does not conform:\n{}", failures.join("\n")))),
        }
    }

    /// As [`Conformance::check`], for a test.
    ///
    /// # Panics
    ///
    /// If a check fails.
    #[track_caller]
    pub fn run(&self) {
        if let Err(mismatch) = self.check() {
            panic!("{mismatch}");
        }
    }

    fn check_too(mut self, name: &'static str, check: impl Fn(&Self) -> Outcome + 'static) -> Self {
        self.checks.push((name, Box::new(check)));
        self
    }
}

impl<H: Inspect> fmt::Debug for Conformance<H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.checks.iter().map(|(name, _)| name)).finish()
    }
}

fn expect<T: PartialEq + fmt::Debug>(what: &str, found: T, expected: T) -> Outcome {
    if found == expected { Ok(()) } else { Err(format!("{what}: expected {expected:?}, found {found:?}").into()) }
}

/// One check's world and view.
struct Trial<'a, H: Inspect> {
    suite: &'a Conformance<H>,
    world: World,
    view: View<H>,
}

impl<'a, H: Inspect> Trial<'a, H> {
    fn new(suite: &'a Conformance<H>, leaf: Template<H>) -> Fallible<Self> {
        let mut world = World::new();
        let mut view = View::new(&mut world, (suite.new_host)());
        view.add(&mut world, Rule::new::<With<Branch>>(suite.branch.clone().slot::<ChildOf>()))?;
        view.add(&mut world, Rule::new::<With<Leaf>>(leaf).nested::<ChildOf>())?;
        Ok(Self { suite, world, view })
    }

    /// Mounts a new branch with leaves.
    fn family(&mut self, leaves: usize) -> Fallible<(Entity, Vec<Entity>)> {
        let branch = self.world.spawn((Branch,));
        let leaves = self.world.spawn_batch((0..leaves).map(|_| (Leaf,)));
        leaves.iter().try_for_each(|&leaf| self.world.set_parent::<ChildOf>(leaf, branch))?;
        self.push()?;
        Ok((branch, leaves))
    }

    /// Returns the number of operations.
    fn push(&mut self) -> Fallible<usize> {
        let operations = self.view.push(&self.world)?.operations;
        (self.suite.step)(self.view.host_mut());
        Ok(operations)
    }

    /// Returns the number of write-backs.
    fn pull(&mut self) -> Fallible<usize> {
        (self.suite.step)(self.view.host_mut());
        Ok(self.view.pull(&mut self.world)?.write_backs)
    }

    fn node(&self, entity: Entity) -> Fallible<NodeId> {
        Ok(self.view.node_of(entity).ok_or("an entity has no node")?)
    }

    fn describe(&self, entity: Entity) -> Fallible<Description> {
        Ok(self.view.host().describe(self.node(entity)?).ok_or("the host cannot describe a node that it has")?)
    }

    fn expect_children(&self, branch: Entity, leaves: &[Entity]) -> Outcome {
        let mut found = self.view.host().children(Some(self.node(branch)?));
        let mut expected = leaves.iter().map(|&leaf| self.node(leaf)).collect::<Fallible<Vec<_>>>()?;
        if self.view.host().child_order() == ChildOrder::Unordered {
            found.sort_unstable();
            expected.sort_unstable();
        }
        expect("the children", found, expected)
    }
}

fn children_stand_in_order<H: Inspect>(suite: &Conformance<H>) -> Outcome {
    let mut trial = Trial::new(suite, suite.leaf.clone())?;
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

fn moved_node_stays_itself<H: Inspect>(suite: &Conformance<H>) -> Outcome {
    let mut trial = Trial::new(suite, suite.leaf.clone())?;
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

fn properties_are_set_and_cleared<H: Inspect>(suite: &Conformance<H>) -> Outcome {
    let mut trial = Trial::new(suite, suite.leaf.clone())?;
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

fn destroyed_nodes_leave_nothing<H: Inspect>(suite: &Conformance<H>) -> Outcome {
    let mut trial = Trial::new(suite, suite.leaf.clone())?;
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

fn history_equals_fresh_build<H: Inspect>(suite: &Conformance<H>) -> Outcome {
    let mut trial = Trial::new(suite, suite.leaf.clone())?;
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
    Ok(compare_with_fresh(&mut trial.view, &mut trial.world, (suite.new_host)(), &suite.step)?)
}
