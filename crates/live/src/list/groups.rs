//! Lists whose entities stand under a header for each key.

use std::any::{Any, TypeId};
use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::fmt;
use std::rc::Rc;

use mirrorset_ecs::Entity;

use super::forest::Node;
use super::row_fn::{Due, OwnerScope, Pass, Step, StepPlan};
use super::{Group, IntoRowFn, List, RowId};
use crate::aggregate::{Accumulator, Aggregate};
use crate::collections::{Map, PerRow, shrink};

type Comparison<K, T> = Rc<dyn Fn(&Group<K, T>, &Group<K, T>) -> Ordering>;

/// A [`List`] [in groups](List::group_by) by a key `K`, each with a summary by the aggregate `A`. Its headers read them as
/// [`Group<K, A::Output>`].
#[must_use = "a list does nothing until a view or a reader follows it"]
pub struct Grouped<K, A: Aggregate = ()> {
    list: List,
    key: StepPlan<K>,
    member: StepPlan<A>,
    order: Option<Comparison<K, A::Output>>,
}

impl<K: Ord + Clone + 'static> Grouped<K> {
    pub(super) fn new<M>(mut list: List, key_of: impl IntoRowFn<M, K>) -> Self {
        Self { key: list.add_step(key_of), member: list.add_step(|| ()), order: None, list }
    }

    /// Gives each header a summary of the entities in its group. One that lacks the input adds nothing.
    pub fn total<M, A: Aggregate>(mut self, member_of: impl IntoRowFn<M, A>) -> Grouped<K, A> {
        let order = self.order.map(|by_key| -> Comparison<K, A::Output> {
            let bare = |group: &Group<K, A::Output>| Group { key: group.key.clone(), total: () };
            Rc::new(move |a, b| by_key(&bare(a), &bare(b)))
        });
        Grouped { member: self.list.add_step(member_of), key: self.key, order, list: self.list }
    }
}

impl<K: Ord + Clone + 'static, A: Aggregate> Grouped<K, A> {
    /// Orders the groups, least first, with ties by their keys. By default they are in the order of their keys.
    pub fn sort_groups<O: Ord>(self, order_of: impl Fn(&Group<K, A::Output>) -> O + 'static) -> Self {
        Self { order: Some(Rc::new(move |a, b| order_of(a).cmp(&order_of(b)))), ..self }
    }
}

impl<K: Ord + Clone + 'static, A: Aggregate> From<Grouped<K, A>> for List {
    fn from(Grouped { mut list, key, member, order }: Grouped<K, A>) -> Self {
        list.stages.groups = Some(|update| update.find_groups());
        let start = move || -> Box<dyn Grouping> {
            let (members, by_key, groups, former, touched, next_serial) = Default::default();
            let steps = (key.start(), member.start());
            let plans = (key.clone(), member.clone());
            Box::new(Groups {
                plans,
                steps,
                order: order.clone(),
                members,
                by_key,
                groups,
                former,
                touched,
                next_serial,
            })
        };
        Self { grouping: Some((Rc::new(start), TypeId::of::<Group<K, A::Output>>())), is_tree: false, ..list }
    }
}

impl<K, A: Aggregate> Clone for Grouped<K, A> {
    fn clone(&self) -> Self {
        Self { list: self.list.clone(), key: self.key.clone(), member: self.member.clone(), order: self.order.clone() }
    }
}

impl<K, A: Aggregate> fmt::Debug for Grouped<K, A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Grouped").field(&self.list).finish()
    }
}

/// The groups of one list, without their types.
pub(super) trait Grouping {
    fn indices(&self) -> [usize; 2];

    fn read_owner(&mut self, owner: &mut OwnerScope<'_>, dues: &mut [Due]);

    /// Takes a node out of its group, if it is in one.
    fn withdraw(&mut self, member: Node);

    /// Puts these nodes in the groups that their entities belong to now, and returns each one's header.
    fn assign(
        &mut self,
        pass: &mut Pass<'_>,
        members: (&[Node], &[Entity]),
        add_header: &mut dyn FnMut(RowId) -> Node,
    ) -> Vec<Option<Node>>;

    /// Adds the headers whose summary has changed, and those whose group is empty and so has gone.
    fn finish(&mut self, changed: &mut Vec<Node>, gone: &mut Vec<Node>);

    fn compare(&self, a: Node, b: Node) -> Ordering;

    /// A [`Group`], which is another only when it has changed.
    fn header(&self, node: Node) -> Rc<dyn Any>;

    /// Forgets every node. A group that is there again after the next update keeps its id.
    fn restart(&mut self);
}

struct GroupState<K, A: Aggregate> {
    id: RowId,
    members: Accumulator<Option<A>>,
    header: Rc<Group<K, A::Output>>,
    is_touched: bool,
}

struct Groups<K, A: Aggregate> {
    plans: (StepPlan<K>, StepPlan<A>),
    steps: (Step<K>, Step<A>),
    order: Option<Comparison<K, A::Output>>,
    /// Each member's header, and what it gives to the summary.
    members: PerRow<Option<(Node, Option<A>)>>,
    by_key: BTreeMap<K, Node>,
    groups: Map<Node, GroupState<K, A>>,
    /// The ids from before a restart.
    former: BTreeMap<K, RowId>,
    touched: Vec<Node>,
    next_serial: u64,
}

impl<K: Ord + Clone + 'static, A: Aggregate> Groups<K, A> {
    fn touch(&mut self, header: Node) -> &mut Accumulator<Option<A>> {
        let group = self.groups.get_mut(&header).expect("a group stays while it has members");
        self.touched.extend((!std::mem::replace(&mut group.is_touched, true)).then_some(header));
        &mut group.members
    }

    fn header_of(&mut self, key: K, add_header: &mut dyn FnMut(RowId) -> Node) -> Node {
        *self.by_key.entry(key).or_insert_with_key(|key| {
            self.next_serial += 1;
            let id = self.former.remove(key).unwrap_or(RowId::header(self.next_serial));
            let (node, members) = (add_header(id), Accumulator::<Option<A>>::default());
            let header = Rc::new(Group { key: key.clone(), total: members.output() });
            self.groups.insert(node, GroupState { id, members, header, is_touched: false });
            node
        })
    }
}

impl<K: Ord + Clone + 'static, A: Aggregate> Grouping for Groups<K, A> {
    fn indices(&self) -> [usize; 2] {
        [self.steps.0.index, self.steps.1.index]
    }

    fn read_owner(&mut self, owner: &mut OwnerScope<'_>, dues: &mut [Due]) {
        self.steps.0.read_owner(owner, dues);
        self.steps.1.read_owner(owner, dues);
    }

    fn withdraw(&mut self, member: Node) {
        if let Some((header, given)) = self.members.get_mut(member.row()).and_then(Option::take) {
            self.touch(header).remove(&given);
        }
    }

    fn assign(
        &mut self,
        pass: &mut Pass<'_>,
        (nodes, entities): (&[Node], &[Entity]),
        add_header: &mut dyn FnMut(RowId) -> Node,
    ) -> Vec<Option<Node>> {
        let results = self.steps.0.evaluate(pass, entities).into_iter().zip(self.steps.1.evaluate(pass, entities));
        let assign = |(&node, (key, given)): (&Node, (Option<K>, Option<A>))| {
            self.withdraw(node);
            let header = self.header_of(key?, add_header);
            self.touch(header).add(&given);
            *self.members.at(node.row()) = Some((header, given));
            Some(header)
        };
        nodes.iter().zip(results).map(assign).collect()
    }

    fn finish(&mut self, changed: &mut Vec<Node>, gone: &mut Vec<Node>) {
        for node in std::mem::take(&mut self.touched) {
            let group = self.groups.get_mut(&node).expect("a group stays until now");
            let total = group.members.output();
            group.is_touched = false;
            if group.members.is_empty() {
                self.by_key.remove(&group.header.key);
                self.groups.remove(&node);
                gone.push(node);
            } else if total != group.header.total {
                group.header = Rc::new(Group { key: group.header.key.clone(), total });
                changed.push(node);
            }
        }
        self.former.clear();
        shrink(&mut self.groups);
    }

    fn compare(&self, a: Node, b: Node) -> Ordering {
        let (a, b) = (&self.groups[&a].header, &self.groups[&b].header);
        self.order.as_ref().map_or(Ordering::Equal, |order| order(a, b)).then_with(|| a.key.cmp(&b.key))
    }

    fn header(&self, node: Node) -> Rc<dyn Any> {
        self.groups[&node].header.clone()
    }

    fn restart(&mut self) {
        self.steps = (self.plans.0.start(), self.plans.1.start());
        self.former.extend(self.groups.drain().map(|(_, group)| (group.header.key.clone(), group.id)));
        (self.members, self.by_key, self.touched) = Default::default();
    }
}
