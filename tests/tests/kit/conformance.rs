//! The conformance suite passes a sound host, and names the flaw of a broken one.

use mirrorset::prelude::*;
use mirrorset::reconcile::mock::{MockTree, Mocked};
use mirrorset::reconcile::testing::{Conformance, Faulty, Recorder};
use mirrorset::reconcile::{
    ChildOrder, Description, Get, Host, HostResult, Inspect, Listen, NodeId, PushId, ReportQueue, Set, Sink,
};

use crate::fixture::{CLICK, SIZE, panic_message};

fn suite<H>(new_host: impl Fn() -> H + 'static) -> Conformance<H>
where
    H: Mocked<Kind = &'static str> + Inspect + Get<Prop<f32>> + Listen<Signal<()>>,
{
    let instance = |host: &H, node| host.tree().instance(node).unwrap();
    Conformance::new(new_host, "list", "row", SIZE, [1.0, 2.0])
        .event(CLICK, move |host, node| {
            let row = instance(host, node);
            host.tree_mut().fire(row, CLICK, ());
        })
        .edit(SIZE, [3.0, 4.0], move |host, node, &size| {
            let row = instance(host, node);
            host.tree_mut().set(row, SIZE, size).unwrap();
        })
        .loss(move |host, node| {
            let list = instance(host, node);
            host.tree_mut().destroy(list);
        })
        .reparent(move |host, node, parent| {
            let (row, list) = (instance(host, node), instance(host, parent));
            host.tree_mut().set_parent(row, list).unwrap();
        })
}

#[test]
fn mock_conforms_in_every_child_order() {
    for order in [ChildOrder::Positional, ChildOrder::AppendOnly, ChildOrder::Unordered] {
        suite(move || MockHost::with_order(order)).run();
    }
}

#[test]
fn event_between_two_nodes_must_reach_each_once() {
    let check = |hearers: &'static [usize]| {
        let suite = Conformance::new(MockHost::new, "list", "row", SIZE, [1.0, 2.0]);
        let fire = move |host: &mut MockHost, a, b| {
            for &hearer in hearers {
                let row = host.tree().instance([a, b][hearer]).unwrap();
                host.tree_mut().fire(row, CLICK, ());
            }
        };
        suite.event_between(CLICK, fire).check()
    };
    check(&[1, 0]).unwrap();
    for hearers in [&[][..], &[0], &[1, 1], &[0, 1, 0]] {
        assert!(check(hearers).unwrap_err().to_string().contains("is handled once by each"));
    }
}

#[test]
fn wrappers_conform() {
    suite(|| Recorder::new(Faulty::new(MockHost::new()))).run();
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Flaw {
    AlwaysAppends,
    NeverMoves,
    MoveResetsProperties,
    NeverClears,
    KeepsFirstValue,
    NeverDestroys,
    NeverListens,
    NeverWatches,
    NeverReports,
    InventsEvents,
    ReportsAttaching,
    ReportsPlacing,
}

/// The mock, with one flaw.
struct Broken(MockHost, Flaw);

impl Broken {
    fn unless(&mut self, flaw: Flaw, call: impl FnOnce(&mut MockHost) -> HostResult) -> HostResult {
        if self.1 == flaw { Ok(()) } else { call(&mut self.0) }
    }
}

impl Host for Broken {
    type Kind = &'static str;

    fn create(&mut self, node: NodeId, kind: &Self::Kind, parent: Option<NodeId>) -> HostResult {
        self.0.create(node, kind, parent)
    }

    fn place(&mut self, node: NodeId, parent: Option<NodeId>, before: Option<NodeId>) -> HostResult {
        let is_move = self.tree().instance(node).and_then(|instance| self.tree().parent(instance)).is_some();
        if self.1 == [Flaw::ReportsAttaching, Flaw::ReportsPlacing][usize::from(is_move)] {
            self.tree().sink().reparented(node);
        }
        match self.1 {
            Flaw::AlwaysAppends => self.0.place(node, parent, None),
            Flaw::NeverMoves if is_move => Ok(()),
            Flaw::MoveResetsProperties if is_move => self.0.clear(node, &SIZE).and(self.0.place(node, parent, before)),
            _ => self.0.place(node, parent, before),
        }
    }

    fn destroy(&mut self, node: NodeId) -> HostResult {
        self.unless(Flaw::NeverDestroys, |host| host.destroy(node))
    }

    fn poll(&mut self, sink: &mut Sink<'_>) {
        match self.1 {
            Flaw::NeverReports => self.0.poll(&mut ReportQueue::new().sink(PushId::default())),
            _ => self.0.poll(sink),
        }
    }

    fn begin(&mut self, push: PushId) {
        self.0.begin(push);
    }

    fn commit(&mut self) -> HostResult {
        self.0.commit()
    }
}

impl Set<Prop<f32>> for Broken {
    fn set(&mut self, node: NodeId, key: &Prop<f32>, value: &f32) -> HostResult {
        let first = self.0.get(node, key).filter(|_| self.1 == Flaw::KeepsFirstValue);
        self.0.set(node, key, &first.unwrap_or(*value))
    }

    fn clear(&mut self, node: NodeId, key: &Prop<f32>) -> HostResult {
        self.unless(Flaw::NeverClears, |host| host.clear(node, key))
    }
}

impl Get<Prop<f32>> for Broken {
    fn watch(&mut self, node: NodeId, key: &Prop<f32>) -> HostResult {
        self.unless(Flaw::NeverWatches, |host| host.watch(node, key))
    }

    fn get(&self, node: NodeId, key: &Prop<f32>) -> Option<f32> {
        self.0.get(node, key)
    }
}

impl Listen<Signal<()>> for Broken {
    fn listen(&mut self, node: NodeId, key: &Signal<()>) -> HostResult {
        if self.1 == Flaw::InventsEvents {
            self.tree().sink().event(node, key, &());
        }
        self.unless(Flaw::NeverListens, |host| host.listen(node, key))
    }
}

impl Inspect for Broken {
    fn children(&self, parent: Option<NodeId>) -> Vec<NodeId> {
        self.0.children(parent)
    }

    fn describe(&self, node: NodeId) -> Option<Description> {
        self.0.describe(node)
    }

    fn node_count(&self) -> usize {
        self.0.node_count()
    }
}

impl Mocked for Broken {
    fn tree(&self) -> &MockTree {
        self.0.tree()
    }

    fn tree_mut(&mut self) -> &mut MockTree {
        self.0.tree_mut()
    }
}

#[test]
fn each_flaw_fails_the_checks_that_it_should() {
    let flaws = [
        Flaw::AlwaysAppends,
        Flaw::NeverMoves,
        Flaw::MoveResetsProperties,
        Flaw::NeverClears,
        Flaw::KeepsFirstValue,
        Flaw::NeverDestroys,
        Flaw::NeverListens,
        Flaw::NeverWatches,
        Flaw::NeverReports,
        Flaw::InventsEvents,
    ];
    let verdicts = flaws.map(|flaw| {
        let mismatch = suite(move || Broken(MockHost::new(), flaw)).check().expect_err("a flaw should show");
        let text = mismatch.to_string();
        let checks = text.lines().skip(1).map(|line| format!("\n  {}", line.split_once(':').unwrap().0));
        format!("{flaw:?}{}", checks.collect::<String>())
    });
    insta::assert_snapshot!(verdicts.join("\n"));
}

#[test]
fn failed_check_says_what_it_expected() {
    assert_eq!(
        panic_message(|| suite(|| Broken(MockHost::new(), Flaw::NeverWatches)).run()),
        "the host does not conform:\n\
         an edit reaches the world, and does not echo: the world's value: expected Some(4.0), found Some(3.0)"
    );
}

#[test]
fn false_move_reports_fail_conformance() {
    for flaw in [Flaw::ReportsAttaching, Flaw::ReportsPlacing] {
        let suite = Conformance::new(move || Broken(MockHost::new(), flaw), "list", "row", SIZE, [1.0, 2.0]);
        let verdict = suite.check().unwrap_err().to_string();
        assert!(verdict.contains("the view's own moves are not reported"), "{flaw:?}: {verdict}");
    }

    let move_silently = |host: &mut MockHost, node, parent| host.place(node, Some(parent), None).unwrap();
    let suite = Conformance::new(MockHost::new, "list", "row", SIZE, [1.0, 2.0]).reparent(move_silently);
    let verdict = suite.check().unwrap_err().to_string();
    assert!(verdict.contains("the host's own move is reported"), "{verdict}");
}
