//! A world and a view over the host under test, for one check to drive.

use std::fmt;

use mirrorset_ecs::{ChildOf, Entity, With, World};

use crate::api::Rule;
use crate::api::Template;
use crate::api::View;
use crate::host::{ChildOrder, Description, Inspect, NodeId};

type Fallible<T> = Result<T, Box<dyn std::error::Error>>;
pub(super) type Outcome = Fallible<()>;

/// Marks the entities whose nodes go under the root.
struct Branch;
/// Marks the entities whose nodes go under a branch's.
pub(super) struct Leaf;
/// Which of the two sample values a leaf shows.
pub(super) struct Sample(pub(super) usize);

/// The host under test, as its author describes it.
pub(super) struct Subject<H: Inspect> {
    pub(super) new_host: Box<dyn Fn() -> H>,
    pub(super) branch: Template<H>,
    pub(super) leaf: Template<H>,
    pub(super) step: Box<dyn Fn(&mut H)>,
}

pub(super) fn expect<T: PartialEq + fmt::Debug>(what: &str, found: T, expected: T) -> Outcome {
    if found == expected { Ok(()) } else { Err(format!("{what}: expected {expected:?}, found {found:?}").into()) }
}

/// One check's world and view.
pub(super) struct Trial<'a, H: Inspect> {
    subject: &'a Subject<H>,
    pub(super) world: World,
    pub(super) view: View<H>,
}

impl<'a, H: Inspect> Trial<'a, H> {
    pub(super) fn new(subject: &'a Subject<H>, leaf: Template<H>) -> Fallible<Self> {
        let mut world = World::new();
        let mut view = View::new(&mut world, (subject.new_host)());
        view.add(&mut world, Rule::new::<With<Branch>>(subject.branch.clone().slot::<ChildOf>()))?;
        view.add(&mut world, Rule::new::<With<Leaf>>(leaf).nested::<ChildOf>())?;
        Ok(Self { subject, world, view })
    }

    /// Mounts a new branch with leaves.
    pub(super) fn family(&mut self, leaves: usize) -> Fallible<(Entity, Vec<Entity>)> {
        let branch = self.world.spawn((Branch,));
        let leaves = self.world.spawn_batch((0..leaves).map(|_| (Leaf,)));
        leaves.iter().try_for_each(|&leaf| self.world.set_parent::<ChildOf>(leaf, branch))?;
        self.push()?;
        Ok((branch, leaves))
    }

    /// Returns the number of operations.
    pub(super) fn push(&mut self) -> Fallible<usize> {
        let operations = self.view.push(&self.world)?.operations;
        (self.subject.step)(self.view.host_mut());
        Ok(operations)
    }

    /// Returns the number of write-backs.
    pub(super) fn pull(&mut self) -> Fallible<usize> {
        (self.subject.step)(self.view.host_mut());
        Ok(self.view.pull(&mut self.world)?.write_backs)
    }

    pub(super) fn node(&self, entity: Entity) -> Fallible<NodeId> {
        Ok(self.view.node_of(entity).ok_or("an entity has no node")?)
    }

    pub(super) fn describe(&self, entity: Entity) -> Fallible<Description> {
        Ok(self.view.host().describe(self.node(entity)?).ok_or("the host cannot describe a node that it has")?)
    }

    pub(super) fn expect_children(&self, branch: Entity, leaves: &[Entity]) -> Outcome {
        let mut found = self.view.host().children(Some(self.node(branch)?));
        let mut expected = leaves.iter().map(|&leaf| self.node(leaf)).collect::<Fallible<Vec<_>>>()?;
        if self.view.host().child_order() == ChildOrder::Unordered {
            found.sort_unstable();
            expected.sort_unstable();
        }
        expect("the children", found, expected)
    }
}
