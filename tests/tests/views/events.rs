use std::cell::RefCell;
use std::rc::Rc;

use insta::assert_snapshot;
use mirrorset::prelude::*;
use mirrorset::reconcile::{Event, Get, Host, HostResult, Listen, NodeId, Property, ReportQueue, Sink};

use crate::scene::*;

type Heard<T> = Rc<RefCell<Vec<T>>>;

/// A host that clicks each node from inside `place`, and reports one more than each number it is given.
#[derive(Default)]
struct Restless {
    nodes: usize,
    reports: ReportQueue,
    push: mirrorset::reconcile::PushId,
}

impl Host for Restless {
    type Kind = ();

    fn create(&mut self, _: NodeId, (): &(), _: Option<NodeId>) -> HostResult {
        self.nodes += 1;
        Ok(())
    }

    fn place(&mut self, node: NodeId, _: Option<NodeId>, _: Option<NodeId>) -> HostResult {
        self.reports.sink(self.push).event(node, &CLICK, &());
        Ok(())
    }

    fn destroy(&mut self, _: NodeId) -> HostResult {
        self.nodes -= 1;
        Ok(())
    }

    fn poll(&mut self, sink: &mut Sink<'_>) {
        self.reports.drain_into(sink);
    }

    fn begin(&mut self, push: mirrorset::reconcile::PushId) {
        self.push = push;
    }
}

impl<E: Event> Listen<E> for Restless {
    fn listen(&mut self, _: NodeId, _: &E) -> HostResult {
        Ok(())
    }
}

impl<P: Property<Value = f32>> mirrorset::reconcile::Set<P> for Restless {
    fn set(&mut self, node: NodeId, key: &P, value: &f32) -> HostResult {
        self.reports.sink(self.push).changed(node, key, &(value + 1.0));
        Ok(())
    }

    fn clear(&mut self, _: NodeId, _: &P) -> HostResult {
        Ok(())
    }
}

impl<P: Property<Value = f32>> Get<P> for Restless {
    fn watch(&mut self, _: NodeId, _: &P) -> HostResult {
        Ok(())
    }

    fn get(&self, _: NodeId, _: &P) -> Option<f32> {
        None
    }
}

#[test]
fn event_during_push_waits_for_pull() {
    let mut world = World::new();
    let mut view = View::new(&mut world, Restless::default());
    view.add(&mut world, Rule::new::<With<Number>>(Template::new(()).on(CLICK, |cx, ()| cx.insert((Hidden,)))))
        .unwrap();
    let entity = world.spawn((Number(0.0),));
    assert_eq!(view.push(&world).unwrap().handlers, 0);
    assert!(!world.has::<Hidden>(entity));
    assert_eq!(view.pull(&mut world).unwrap().handlers, 1);
    assert!(world.has::<Hidden>(entity));
    view.push(&world).unwrap();
    assert_eq!(view.host().nodes, 1);
}

#[test]
fn feedback_between_bindings_is_reported() {
    struct Pair([f32; 2]);
    let feeds = |name, from: usize| {
        let binding = Template::new(()).sync(
            Prop::new(name),
            move |pair: &Pair| pair.0[from],
            move |pair, value| pair.0[1 - from] = value + 1.0,
        );
        Rule::new::<With<Pair>>(binding).named(name)
    };
    let mut world = World::new();
    let mut view = View::new(&mut world, Restless::default());
    view.add(&mut world, feeds("left", 0)).unwrap();
    view.add(&mut world, feeds("right", 1)).unwrap();
    world.spawn((Pair([0.0, 0.0]),));
    let error = view.settle(&mut world).unwrap_err();
    assert!(error.activity.write_backs <= 64);
    let message = error.to_string();
    assert!(message.starts_with("the view did not settle"), "{message}");
    assert!(message.contains("binding of left") && message.contains("binding of right"), "{message}");
}

#[test]
fn event_for_a_removed_node_is_dropped() {
    const KEY_UP: Signal<()> = Signal::new("key-up");
    let template = row().on(CLICK, |cx, ()| cx.despawn()).on(KEY_UP, |cx, ()| cx.insert((Hidden,)));
    let mut scene = Scene::new([shown(template)]);
    let old = scene.spawn("old");
    scene.push();
    let node = scene.view.node_of(old).unwrap();
    scene.view.fire("old", CLICK, ());
    scene.view.fire("old", KEY_UP, ());
    scene.frame();
    let new = scene.spawn("new");
    scene.push();
    assert_eq!((new.index(), scene.view.node_of(new).unwrap().index()), (old.index(), node.index()));
    scene.view.tree().sink().event(node, &KEY_UP, &());
    assert_eq!(scene.view.pull(&mut scene.world).unwrap().handlers, 0);
    assert!(!scene.world.has::<Hidden>(new));
}

#[test]
fn events_arrive_in_order_up_to_the_limit() {
    const TICK: Signal<u32> = Signal::new("tick");
    let heard = Heard::default();
    let log = heard.clone();
    let mut scene = Scene::new([shown(row().on(TICK, move |_, &tick| log.borrow_mut().push(tick)))]);
    let rows = ["a", "b"].map(|label| scene.spawn(label));
    scene.push();
    let instances = rows.map(|row| scene.view.find(row));
    let fire = |scene: &mut Scene| {
        (0..100_000).for_each(|tick| assert!(scene.view.tree_mut().fire(instances[tick as usize % 2], TICK, tick)));
    };
    fire(&mut scene);
    scene.frame();
    assert!(heard.take().into_iter().eq(0..100_000));

    scene.view.set_event_limit(10);
    fire(&mut scene);
    let error = scene.view.pull(&mut scene.world).unwrap_err();
    assert_snapshot!(error, @"99990 events past the limit were dropped; raise it with `View::set_event_limit`");
    assert!(heard.take().into_iter().eq(0..10));
}

#[test]
fn event_bubbles_only_on_request() {
    let heard = Heard::default();
    let log = heard.clone();
    let template = row().on(CLICK, move |cx, ()| {
        log.borrow_mut().push((cx.entity(), cx.target()));
        if cx.get::<Number>().is_some() {
            cx.bubble();
        }
    });
    let mut scene = Scene::new([shown(template).nested::<ChildOf>()]);
    let top = scene.spawn("top");
    let middle = scene.spawn_under(top, "middle");
    let leaf = scene.spawn_under(middle, "leaf");
    scene.set(leaf, Number(0.0));
    scene.push();
    scene.view.fire(leaf, CLICK, ());
    scene.frame();
    assert_eq!(heard.take(), [(leaf, leaf), (middle, leaf)]);
}

#[test]
fn payload_names_an_entity_even_after_its_node_is_gone() {
    const PARTED: Signal<NodeId> = Signal::new("parted");
    let heard = Heard::default();
    let log = heard.clone();
    let mut scene = Scene::new([shown(row().on(PARTED, move |cx, &other| log.borrow_mut().push(cx.entity_of(other))))]);
    let [_, b] = ["a", "b"].map(|label| scene.spawn(label));
    scene.push();
    let node = scene.view.node_of(b).unwrap();
    scene.world.despawn(b).unwrap();
    scene.push();
    scene.view.fire("a", PARTED, node);
    scene.frame();
    assert_eq!(heard.take(), [Some(b)]);
}

#[test]
fn each_handler_sees_what_earlier_ones_did() {
    let double = |cx: &mut Context<'_>, (): &()| cx.insert((Number(cx.get::<Number>().unwrap().0 * 2.0),));
    let mut scene = Scene::new([shown(row().on(CLICK, double).bind(NUMBER, |number: &Number| number.0))]);
    scene.world.spawn((Label("a".into()), Number(1.0)));
    scene.push();
    (0..3).for_each(|_| scene.view.fire("a", CLICK, ()));
    assert_snapshot!(scene.frame(), @"set a number=8.0");
}

#[test]
fn rejected_command_names_its_handler() {
    let mut scene = Scene::new([shown(row().on(CLICK, |cx, ()| cx.commands().despawn(Entity::DANGLING)))]);
    scene.spawn("a");
    scene.push();
    scene.view.fire("a", CLICK, ());
    assert_snapshot!(
        scene.view.pull(&mut scene.world).unwrap_err(),
        @r#"rule "rows", entity 0v1, node row: `despawn` was rejected: entity dangling is not alive"#
    );
}

#[test]
fn handlers_read_and_write_resources() {
    struct Gold(u32);
    struct Sale(Entity, u32);

    let sell = Template::new("sell").on(CLICK, |cx, ()| {
        cx.insert_resource(Sale(cx.entity(), cx.resource::<Gold>().unwrap().0));
        cx.update_resource(|gold: &mut Gold| gold.0 += 5);
    });
    let mut world = World::new();
    let mut view = View::new(&mut world, MockHost::new());
    view.add(&mut world, Rule::new::<With<u8>>(sell)).unwrap();
    world.insert_resource(Gold(1));
    let stack = world.spawn((0_u8,));
    view.push(&world).unwrap();

    view.fire("sell", CLICK, ());
    view.fire("sell", CLICK, ());
    view.pull(&mut world).unwrap();
    let &Sale(sold, gold_before) = world.resource().unwrap();
    assert_eq!((sold, gold_before, world.resource::<Gold>().unwrap().0), (stack, 6, 11));
}
