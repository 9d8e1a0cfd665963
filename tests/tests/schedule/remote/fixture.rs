use std::marker::PhantomData;
use std::rc::Rc;
use std::thread::JoinHandle;

use mirrorset::prelude::*;
use mirrorset::reconcile::mock::{Instance, MockHost};
use mirrorset::reconcile::remote::{Remote, RemoteError, Server};
use mirrorset::reconcile::{
    ChildOrder, Description, Event, Get, Host, HostError, HostResult, Inspect, Listen, NodeId, Prop, Property, PushId,
    Rule, Set, Signal, Sink, Template, View,
};

use crate::support::*;

pub const LEVEL: Prop<u32> = Prop::new("level");
pub const CLICK: Signal<u32> = Signal::new("click");

/// The payloads of an entity's clicks.
#[derive(Default)]
pub struct Clicks(pub Vec<u32>);

/// A mock that is not `Send`, refuses chosen calls, and panics at a call that breaks the protocol.
#[derive(Default)]
pub struct Strict {
    pub mock: MockHost,
    pub calls: usize,
    pub refuses: Vec<usize>,
    pub refuses_destroys: bool,
    /// It stores no `u32` above this.
    pub ceiling: Option<u32>,
    stays: PhantomData<Rc<()>>,
}

impl Strict {
    pub fn with_order(order: ChildOrder) -> Self {
        Self { mock: MockHost::with_order(order), ..Self::default() }
    }

    pub fn instance(&self, node: NodeId) -> Instance {
        self.mock.tree().instance(node).unwrap()
    }

    pub fn level(&self, node: NodeId) -> u32 {
        *self.mock.tree().get(self.instance(node), LEVEL).unwrap()
    }

    pub fn edit(&mut self, node: NodeId, level: u32) {
        let instance = self.instance(node);
        self.mock.tree_mut().set(instance, LEVEL, level).unwrap();
    }

    pub fn click(&mut self, node: NodeId, payload: u32) {
        let instance = self.instance(node);
        assert!(self.mock.tree_mut().fire(instance, CLICK, payload));
    }

    pub fn lose(&mut self, node: NodeId) {
        let instance = self.instance(node);
        assert!(self.mock.tree_mut().destroy(instance));
    }

    fn attempt(&mut self, call: impl FnOnce(&mut MockHost) -> HostResult) -> HostResult {
        self.calls += 1;
        if self.refuses.contains(&self.calls) {
            return Err(HostError::new("out of memory"));
        }
        call(&mut self.mock)
    }
}

/// The mock refuses only calls that should never have been made.
fn expected(outcome: HostResult) -> HostResult {
    assert!(outcome.is_ok(), "{outcome:?}");
    outcome
}

impl Host for Strict {
    type Kind = &'static str;

    fn create(&mut self, node: NodeId, kind: &Self::Kind, parent: Option<NodeId>) -> HostResult {
        assert_ne!(*kind, "bomb", "it went off");
        self.attempt(|mock| expected(mock.create(node, kind, parent)))
    }

    fn place(&mut self, node: NodeId, parent: Option<NodeId>, before: Option<NodeId>) -> HostResult {
        assert!([Some(node), parent, before].into_iter().flatten().all(|node| self.describe(node).is_some()));
        assert!(before.is_none_or(|before| self.children(parent).contains(&before)));
        self.attempt(|mock| mock.place(node, parent, before))
    }

    fn destroy(&mut self, node: NodeId) -> HostResult {
        assert_eq!(self.children(Some(node)), [], "children go first");
        if self.refuses_destroys {
            return Err(HostError::new("still in use"));
        }
        self.attempt(|mock| expected(mock.destroy(node)))
    }

    fn poll(&mut self, sink: &mut Sink<'_>) {
        self.mock.poll(sink);
    }

    fn child_order(&self) -> ChildOrder {
        self.mock.child_order()
    }

    fn begin(&mut self, push: PushId) {
        self.mock.begin(push);
    }

    fn commit(&mut self) -> HostResult {
        self.mock.commit()
    }
}

impl<P: Property<Value = u32>> Set<P> for Strict {
    fn set(&mut self, node: NodeId, key: &P, value: &u32) -> HostResult {
        let value = self.ceiling.map_or(*value, |ceiling| ceiling.min(*value));
        self.attempt(|mock| expected(mock.set(node, key, &value)))
    }

    fn clear(&mut self, node: NodeId, key: &P) -> HostResult {
        self.attempt(|mock| expected(mock.clear(node, key)))
    }
}

impl<P: Property<Value = u32>> Get<P> for Strict {
    fn watch(&mut self, node: NodeId, key: &P) -> HostResult {
        self.attempt(|mock| expected(mock.watch(node, key)))
    }

    fn get(&self, node: NodeId, key: &P) -> Option<u32> {
        self.mock.get(node, key)
    }
}

impl<E: Event> Listen<E> for Strict {
    fn listen(&mut self, node: NodeId, key: &E) -> HostResult {
        self.attempt(|mock| expected(mock.listen(node, key)))
    }
}

impl Inspect for Strict {
    fn children(&self, parent: Option<NodeId>) -> Vec<NodeId> {
        self.mock.children(parent)
    }

    fn describe(&self, node: NodeId) -> Option<Description> {
        self.mock.describe(node)
    }

    fn node_count(&self) -> usize {
        self.mock.node_count()
    }
}

pub fn view_over<H: Host<Kind = &'static str> + Get<Prop<u32>> + Listen<Signal<u32>>>(
    world: &mut World,
    host: H,
) -> View<H> {
    let unit = Template::new("unit")
        .sync(LEVEL, |health: &Health| health.0, |health, level| health.0 = level)
        .on(CLICK, |cx, &payload| cx.update(move |clicks: &mut Clicks| clicks.0.push(payload)))
        .child(Template::new("badge").bind(LEVEL, |score: &Score| score.0))
        .slot::<ChildOf>();
    let mut view = View::new(world, host);
    view.add(world, Rule::new::<With<Health>>(unit).named("units").nested::<ChildOf>()).unwrap();
    view
}

/// A remote whose host has a thread of its own.
pub fn threaded(make_host: impl FnOnce() -> Strict + Send + 'static) -> (Remote<Strict>, JoinHandle<RemoteError>) {
    Remote::spawn(make_host, |mut server| server.run()).unwrap()
}

/// One unit that has been mounted, with both ends on this thread.
pub struct Rig {
    pub world: World,
    pub view: View<Remote<Strict>>,
    pub server: Server<Strict>,
    pub unit: Entity,
    pub node: NodeId,
}

impl Rig {
    pub fn new() -> Self {
        let (mut world, (mut server, remote)) = (World::new(), Server::new(Strict::default()));
        let mut view = view_over(&mut world, remote);
        let unit = world.spawn((Health(1), Clicks::default()));
        view.push(&world).unwrap();
        assert_eq!(server.apply(), Ok(1));
        view.pull(&mut world).unwrap();
        Self { node: view.node_of(unit).unwrap(), world, view, server, unit }
    }

    /// Writes the unit's health, and pushes.
    pub fn write(&mut self, level: u32) {
        self.world.get_mut::<Health>(self.unit).unwrap().0 = level;
        self.view.push(&self.world).unwrap();
    }

    /// Serves, pulls and pushes. Returns the operations that the push sent.
    pub fn round(&mut self) -> usize {
        self.server.apply().unwrap();
        self.view.pull(&mut self.world).unwrap();
        self.view.push(&self.world).unwrap().operations
    }

    /// The unit's level in the world, and in the host.
    pub fn levels(&self) -> (u32, u32) {
        (self.world.get::<Health>(self.unit).unwrap().0, self.server.host().level(self.node))
    }
}
