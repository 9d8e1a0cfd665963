//! A host that implements every method of every trait.

use std::fmt;

use mirrorset::prelude::*;
use mirrorset::reconcile::testing::Conformance;
use mirrorset::reconcile::*;

use super::Outcome;

properties! {
    struct Buddy: NodeId;
}

#[derive(Clone, Debug, PartialEq)]
struct Title;

impl Property for Title {
    type Value = String;

    fn same(&self, a: &String, b: &String) -> bool {
        a.eq_ignore_ascii_case(b)
    }

    fn is_name(&self) -> bool {
        true
    }
}

#[derive(Clone, Debug, PartialEq)]
struct Press;

impl Event for Press {
    type Payload = u8;

    fn seeks_listener(&self) -> bool {
        true
    }
}

#[derive(Default)]
struct Widget {
    title: String,
    buddy: Option<NodeId>,
    listens: bool,
}

#[derive(Default)]
struct Toolkit {
    widgets: NodeTree<Widget>,
    reports: ReportQueue,
    begun: PushId,
    applied: PushId,
    causes: Vec<Cause>,
}

impl Toolkit {
    fn widget(&mut self, node: NodeId) -> Result<&mut Widget, HostError> {
        self.widgets.try_get_mut(node)
    }

    fn sink(&self) -> Sink<'_> {
        self.reports.sink(self.applied)
    }
}

impl Host for Toolkit {
    type Kind = ();

    fn create(&mut self, node: NodeId, (): &(), _: Option<NodeId>) -> HostResult {
        self.widgets.insert(node, Widget::default());
        Ok(())
    }

    fn place(&mut self, node: NodeId, parent: Option<NodeId>, before: Option<NodeId>) -> HostResult {
        self.widgets.place(node, parent, before)
    }

    fn destroy(&mut self, node: NodeId) -> HostResult {
        self.widgets.remove(node);
        Ok(())
    }

    fn poll(&mut self, sink: &mut Sink<'_>) {
        self.reports.drain_into(sink);
        sink.as_of(self.applied);
    }

    fn child_order(&self) -> ChildOrder {
        ChildOrder::Positional
    }

    fn begin(&mut self, push: PushId) {
        self.begun = push;
    }

    fn commit(&mut self) -> HostResult {
        self.applied = self.begun;
        Ok(())
    }

    fn prefetch(&self, node: NodeId) {
        std::hint::black_box(self.widgets.get(node));
    }

    fn wants_causes(&self) -> bool {
        true
    }

    fn explain(&mut self, cause: &Cause) {
        self.causes.push(cause.clone());
    }
}

impl Set<Title> for Toolkit {
    fn set(&mut self, node: NodeId, _: &Title, title: &String) -> HostResult {
        self.widget(node).map(|widget| widget.title.clone_from(title))
    }

    fn clear(&mut self, node: NodeId, _: &Title) -> HostResult {
        self.widget(node).map(|widget| widget.title.clear())
    }

    fn held(&self, node: NodeId, _: &Title) -> Option<&String> {
        Some(&self.widgets.get(node)?.title).filter(|title| !title.is_empty())
    }
}

impl Get<Title> for Toolkit {
    fn watch(&mut self, node: NodeId, _: &Title) -> HostResult {
        self.widget(node).map(drop)
    }

    fn get(&self, node: NodeId, key: &Title) -> Option<String> {
        self.sink().stored(node, key, &self.widgets.get(node)?.title);
        None
    }
}

impl Set<Buddy> for Toolkit {
    fn set(&mut self, node: NodeId, _: &Buddy, buddy: &NodeId) -> HostResult {
        self.widget(node).map(|widget| widget.buddy = Some(*buddy))
    }

    fn clear(&mut self, node: NodeId, _: &Buddy) -> HostResult {
        self.widget(node).map(|widget| widget.buddy = None)
    }
}

impl Listen<Press> for Toolkit {
    fn listen(&mut self, node: NodeId, _: &Press) -> HostResult {
        self.widget(node).map(|widget| widget.listens = true)
    }
}

impl Inspect for Toolkit {
    fn children(&self, parent: Option<NodeId>) -> Vec<NodeId> {
        self.widgets.children(parent).collect()
    }

    fn describe(&self, node: NodeId) -> Option<Description> {
        let Widget { title, buddy, listens } = self.widgets.get(node)?;
        let plain = Description::new(&()).property(&Title, title);
        let described = buddy.iter().fold(plain, |described, &buddy| described.reference(&Buddy, buddy));
        Some(if *listens { described.listener(&Press) } else { described })
    }

    fn node_count(&self) -> usize {
        self.widgets.len()
    }
}

#[test]
fn the_host_conforms() {
    let titles = || ["one", "two"].map(String::from);
    let suite = Conformance::new(Toolkit::default, (), (), Title, titles())
        .step(|_| {})
        .event(Press, |host, node| host.sink().event(node, &Press, &1))
        .event_between(Press, |host, a, b| [a, b].into_iter().for_each(|node| host.sink().event(node, &Press, &1)))
        .edit(Title, titles(), |host, node, title| {
            host.set(node, &Title, title).unwrap();
            host.sink().changed(node, &Title, title);
        })
        .loss(|host, node| host.sink().lost(node));
    assert_eq!(suite.check(), Ok(()));
    suite.run();
}

#[test]
fn causes_and_late_reports() -> Outcome {
    let mut world = World::new();
    let mut view =
        View::new(&mut world, Toolkit { widgets: NodeTree::new(), reports: ReportQueue::new(), ..Toolkit::default() });
    view.add(&mut world, Rule::new::<With<String>>(Template::new(()).bind(Title, String::clone)).named("labels"))?;
    let label = world.spawn((String::from("ok"),));
    view.push(&world)?;

    let (node, host) = (view.node_of(label).unwrap(), view.host());
    assert!(
        host.widgets.contains(node) && host.widgets.walk().map(|(depth, node, _)| (depth, node.index())).eq([(0, 1)])
    );
    let Cause { rule, entity, changed, .. } = &host.causes[0];
    assert_eq!((&**rule, *entity, changed.len()), ("labels", Some(label), 1));

    host.sink().pinned(Some(node));
    host.sink().reparented(node);
    host.sink().failed(None, HostError::new(fmt::Error));
    let ViewError { faults, activity, .. } = view.pull(&mut world).unwrap_err();
    let [Fault { rule: None, entity: None, node: None, problem: Problem::Host { operation, error, .. }, .. }] =
        &faults[..]
    else {
        panic!("{faults:?}")
    };
    assert!(faults[0].to_string().starts_with(operation) && error.downcast_ref() == Some(&fmt::Error));
    assert!(activity.reports == 3 && view.host().reports.is_empty() && view.reparented().eq([node]));
    assert!(view.close()?.widgets.is_empty());
    Ok(())
}

#[test]
fn keys() {
    fn is_unchanged(value: &impl Data) -> bool {
        same(value, &value.clone())
    }
    assert!(is_unchanged(&f32::NAN) && Title.same(&"a".into(), &"A".into()) && Title.is_name());
    assert!(Press.seeks_listener() && !Signal::<()>::new("tap").seeks_listener());
    assert_eq!([Prop::<u8>::new("size").name(), Signal::<()>::new("tap").name()], ["size", "tap"]);
}

#[test]
fn data_for_each_node() -> Outcome {
    let mut world = World::new();
    let mut view = View::new(&mut world, Toolkit::default());
    view.add(&mut world, Rule::once(Template::new(()).child(Template::new(()))))?;
    view.push(&world)?;
    let tree = &mut view.host_mut().widgets;
    let (_, child, _) = tree.walk().last().unwrap();
    assert!(tree.parent(child).is_some() && tree.remove_parent(child) && tree.get_mut(child).is_some());

    let mut map = NodeMap::new();
    map.insert(child, 1);
    map.prefetch(child);
    *map.get_mut(child).unwrap() += 1;
    assert!(map.contains(child) && map.len() == 1 && map.get(child) == Some(&2) && map.iter().eq([(child, &2)]));
    assert_eq!((map.remove(child), map.is_empty()), (Some(2), true));
    Ok(())
}
