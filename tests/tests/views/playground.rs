//! Rules that draw on every feature, and the edits that random histories are made of.

use std::cell::Cell;
use std::cmp::Reverse;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use mirrorset::ecs::Registry;
use mirrorset::history::RegisterHistory;
use mirrorset::prelude::*;
use mirrorset::reconcile::testing::Faulty;
use mirrorset::reconcile::{HostError, NodeId, Problem};

const VALUE: Prop<u8> = Prop::new("value");
const FIELD: Prop<u8> = Prop::new("field");
const PEER: Prop<NodeId> = Prop::new("peer");
const POKE: Signal<u8> = Signal::new("poke");

thread_local! {
    /// How many more closures may run before one panics.
    static FUSE: Cell<Option<u8>> = const { Cell::new(None) };
}

/// Passes a value on, unless the fuse has run out.
fn fused<T>(value: T) -> T {
    if FUSE.replace(FUSE.get().and_then(|left| left.checked_sub(1))) == Some(0) {
        resume_unwind(Box::new("blown"));
    }
    value
}

/// Runs `call`, in which the closure of this number panics.
pub fn with_fuse(fuse: Option<u8>, call: impl FnOnce() -> bool) {
    FUSE.set(fuse);
    let outcome = catch_unwind(AssertUnwindSafe(call));
    FUSE.set(None);
    assert!(outcome.err().is_none_or(|panic| panic.downcast_ref() == Some(&"blown")));
}

pub type Host = Faulty<MockHost>;

#[derive(Clone, Debug, PartialEq)]
struct Shown;
#[derive(Clone, Debug, PartialEq)]
struct Score(u8);
#[derive(Clone, Debug, PartialEq)]
struct Style(u8);
#[derive(Clone, Debug, PartialEq)]
struct Bag(Vec<(u8, u8)>);
#[derive(Clone, Debug, PartialEq)]
struct Target(Entity);
#[derive(Clone, Debug, PartialEq)]
struct Dial(u8);
struct Docked;

impl Link for Target {
    fn target(&self) -> Option<Entity> {
        Some(self.0)
    }
}

impl Relation for Docked {
    const ON_DESPAWN: OnDespawn = OnDespawn::Orphan;
}

pub fn new_world() -> World {
    let mut world = World::new();
    world.insert_resource(Dial(5));
    world
}

pub fn registry() -> Registry {
    let mut registry = Registry::new();
    registry.keep::<Shown>("shown").unwrap();
    registry.keep::<Score>("score").unwrap();
    registry.keep::<Style>("style").unwrap();
    registry.keep::<Bag>("bag").unwrap();
    registry.keep::<Target>("target").unwrap();
    registry.keep_resource::<Dial>("dial").unwrap();
    registry.keep_relation::<Docked>("docked").unwrap();
    registry
}

fn unit() -> Template<Host> {
    let item = Template::new("item")
        .bind_query::<(Item<(u8, u8)>, Option<Via<Target, &Score>>), _>(VALUE, |(item, score)| {
            fused(item.1 ^ score.map_or(0, |score| score.0))
        })
        .when::<Item<(u8, u8)>>(
            |item| fused(item.1 % 2 == 0),
            Template::new("star").portal("overlay", Template::new("spark")),
        );
    let set_score = |score: &mut Score, value: u8| {
        let verdict = [Verdict::Accept, Verdict::Rewrite, Verdict::Refuse, Verdict::Draft][usize::from(value % 4)];
        if matches!(verdict, Verdict::Accept | Verdict::Rewrite) {
            score.0 = value / 2;
        }
        verdict
    };
    let poke = |cx: &mut Context<'_>, &strength: &u8| match fused(strength % 4) {
        0 => cx.despawn(),
        1 => cx.bubble(),
        2 => cx.release(),
        _ => cx.discard_drafts(),
    };
    Template::with_kind::<Option<&Style>>(|style| {
        ["plain", "bold", "odd"][fused(style).map_or(0, |style| usize::from(style.0 % 3))]
    })
    .sync(FIELD, |score: &Score| score.0, set_score)
    .bind_query::<Via<Parent, Via<Target, (Has<Shown>, Option<&Score>)>>, _>(VALUE, |(shown, score)| {
        u8::from(shown) ^ score.map_or(0, |score| score.0)
    })
    .bind_query::<Exiting, _>(Prop::new("leaving"), |exiting| exiting)
    .bind_node::<&Target, _>(PEER, |target| fused(Some(NodeRef::root(target.0))))
    .bind_many::<&Bag, _>(|bag| {
        bag.0.iter().map(|&(key, value)| (Prop::new(["x", "y", "z"][usize::from(key % 3)]), value)).collect()
    })
    .on(POKE, poke)
    .list(|bag: &Bag| &bag.0, |item| fused(item.0), item)
    .when::<Option<&Style>>(
        |style| fused(style).is_none_or(|style| style.0 % 5 > 0),
        Template::new("open").label("open").slot::<ChildOf>(),
    )
    .named_slot::<Docked>("docked")
    .child(Template::with_kind::<&Score>(|_| "tail").child(Template::new("tip").set(VALUE, 1)))
    .portal("overlay", Template::new("plate").bind_node::<Entity, _>(PEER, |_| Some(NodeRef::own("open"))))
}

pub fn rules() -> [Rule<Host>; 6] {
    let frame = Template::new("frame")
        .bind_query::<Count<(With<Shown>, Without<Score>)>, _>(Prop::new("count"), |count| count)
        .container("units")
        .when::<Res<Dial>>(|dial| fused(dial.0 % 7 > 0), Template::new("overlay").container("overlay"))
        .container("board");
    let score = Template::new("score").bind_query::<(&Score, Res<Dial>), _>(VALUE, |(score, dial)| score.0 ^ dial.0);
    let dot = Template::new("dot").bind(VALUE, |score: &Score| fused(score.0));
    let marker = Template::with_kind::<&Score>(|score| ["ring", "pin"][usize::from(score.0 % 2)])
        .bind_query::<(Exiting, Option<Via<Target, &Score>>), _>(VALUE, |(_, score)| score.map_or(0, |score| score.0))
        .child(dot)
        .slot::<ChildOf>();
    [
        Rule::new::<With<Shown>>(unit()).nested::<ChildOf>().inside("units").exit(Exit::AfterPushes(2)),
        Rule::once(frame),
        Rule::new::<With<Score>>(score)
            .filter_query::<Option<Via<Target, &Style>>>(|style| fused(style).is_none_or(|style| style.0 % 4 > 0))
            .sort(|score: &Score| fused(Reverse(score.0 / 16)))
            .window_query::<Res<Dial>>(|dial| usize::from(fused(dial.0) % 3)..usize::from(dial.0 % 8))
            .inside("board")
            .exit(Exit::WhenReleased),
        Rule::new::<Or<(With<Bag>, With<Style>)>>(Template::new("boat"))
            .nested_in::<Docked>("docked")
            .on_lost(Lost::StayUnmounted),
        Rule::new::<Without<Shown>>(Template::new("ghost")).nested::<ChildOf>().on_lost(Lost::Despawn),
        Rule::new::<With<Target>>(marker).exit(Exit::AfterPushes(1)),
    ]
}

/// Which edit to make, to which entities or nodes, with which value.
pub type Edit = (u8, u8, u8, u8);

pub fn edit_world(world: &mut World, (kind, first, second, value): Edit) {
    let entities: Vec<Entity> = world.entities().collect();
    if entities.len() < 4 || kind < 3 && entities.len() < 16 {
        world.spawn((Shown, Score(value)));
        return;
    }
    let [a, b] = [first, second].map(|pick| entities[usize::from(pick) % entities.len()]);
    // A refused link is as good a step as any.
    _ = match kind {
        0..=3 | 18 => world.set_parent::<ChildOf>(a, b),
        4 => world.despawn(a),
        5 | 6 => world.insert_before::<ChildOf>(a, b),
        7 => world.set_parent::<Docked>(a, b),
        8 => world.insert(a, (Shown,)),
        9 | 10 => world.insert(a, (Score(value),)),
        11 => world.insert(a, (Style(value),)),
        12 => world.insert(a, (Target(b),)),
        13 => world.insert(
            a,
            (Bag((0..value % 5).map(|n| ((n * (1 + second % 4) + first % 5) % 5, value / (n + 1))).collect()),),
        ),
        14 => world.replace(a, (Style(value),)),
        _ => {
            match kind {
                15 => world.insert_resource(Dial(value)),
                16 => drop(world.remove_parent::<ChildOf>(a)),
                17 => drop(world.remove::<Shown>(a)),
                _ => drop(world.remove::<Score>(a)),
            }
            Ok(())
        }
    };
}

pub fn edit_host(view: &mut View<Host>, (kind, first, second, value): Edit) {
    let tree = view.tree_mut();
    let instances: Vec<_> = tree.descendants(tree.root()).collect();
    let Some(&instance) = instances.get((usize::from(first) * 3 + usize::from(second)) % instances.len().max(1)) else {
        return;
    };
    match kind {
        20..=23 if tree.get(instance, FIELD).is_some() => tree.set(instance, FIELD, value).unwrap(),
        24 | 25 => drop(tree.fire(instance, POKE, value)),
        26 if value < 64 => drop(tree.destroy(instance)),
        27 if value < 64 => tree.set_parent(instance, tree.root()).unwrap(),
        28 => tree.focus(Some(instance)),
        29 => view.exiting().collect::<Vec<_>>().into_iter().for_each(|entity| assert!(view.release(entity))),
        30 => view.unmounted().collect::<Vec<_>>().into_iter().for_each(|entity| _ = view.remount(entity)),
        31 => tree.sink().failed(tree.node(instance), HostError::new("too late")),
        _ => {}
    }
}

/// Refused calls and remount limits are part of the weather. Any other fault is a bug.
pub fn tolerate<T>(outcome: Result<T, ViewError>) -> bool {
    let is_weather = |problem: &Problem| matches!(problem, Problem::Host { .. } | Problem::RemountLimit(_));
    outcome.inspect_err(|error| assert!(error.faults.iter().all(|fault| is_weather(&fault.problem)), "{error}")).is_ok()
}
