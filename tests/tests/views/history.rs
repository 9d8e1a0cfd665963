//! The oracle over random histories that draw on every feature, for two views pushed at different
//! rates, one of them into a faulty host and through a binding that panics.

use std::cell::Cell;
use std::cmp::Reverse;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use mirrorset::prelude::*;
use mirrorset::reconcile::testing::{Faulty, check_oracle};
use mirrorset::reconcile::{ChildOrder, NodeId, Problem};
use proptest::prelude::*;

const FRAMES: usize = 100;
const VALUE: Prop<u8> = Prop::new("value");
const FIELD: Prop<u8> = Prop::new("field");
const PEER: Prop<NodeId> = Prop::new("peer");
const POKE: Signal<u8> = Signal::new("poke");

thread_local! {
    /// Makes a binding panic.
    static TRIPWIRE: Cell<bool> = const { Cell::new(false) };
}

type Host = Faulty<MockHost>;

struct Shown;
struct Score(u8);
struct Style(u8);
struct Bag(Vec<(u8, u8)>);
struct Target(Entity);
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

fn unit() -> Template<Host> {
    let item = Template::new("item")
        .bind_query::<(Item<(u8, u8)>, Option<Via<Target, &Score>>), _>(VALUE, |(item, score)| {
            item.1 ^ score.map_or(0, |score| score.0)
        })
        .when::<Item<(u8, u8)>>(
            |item| item.1 % 2 == 0,
            Template::new("star").portal("overlay", Template::new("spark")),
        );
    let set_score = |score: &mut Score, value: u8| {
        let verdict = [Verdict::Accept, Verdict::Rewrite, Verdict::Refuse, Verdict::Draft][usize::from(value % 4)];
        if matches!(verdict, Verdict::Accept | Verdict::Rewrite) {
            score.0 = value / 2;
        }
        verdict
    };
    let poke = |cx: &mut Context<'_>, &strength: &u8| match strength % 4 {
        0 => cx.despawn(),
        1 => cx.bubble(),
        2 => cx.release(),
        _ => cx.discard_drafts(),
    };
    Template::with_kind::<Option<&Style>>(|style| {
        ["plain", "bold", "odd"][style.map_or(0, |style| usize::from(style.0 % 3))]
    })
    .sync(FIELD, |score: &Score| score.0, set_score)
    .bind_query::<Via<Parent, Via<Target, (Has<Shown>, Option<&Score>)>>, _>(VALUE, |(shown, score)| {
        u8::from(shown) ^ score.map_or(0, |score| score.0)
    })
    .bind_query::<Exiting, _>(Prop::new("leaving"), |exiting| exiting)
    .bind_node::<&Target, _>(PEER, |target| Some(NodeRef::root(target.0)))
    .bind_many::<&Bag, _>(|bag| {
        bag.0.iter().map(|&(key, value)| (Prop::new(["x", "y", "z"][usize::from(key % 3)]), value)).collect()
    })
    .on(POKE, poke)
    .list(|bag: &Bag| &bag.0, |item| item.0, item)
    .when::<Option<&Style>>(
        |style| style.is_none_or(|style| style.0 % 5 > 0),
        Template::new("open").label("open").slot::<ChildOf>(),
    )
    .named_slot::<Docked>("docked")
    .child(Template::with_kind::<&Score>(|_| "tail").child(Template::new("tip").set(VALUE, 1)))
    .portal("overlay", Template::new("plate").bind_node::<Entity, _>(PEER, |_| Some(NodeRef::own("open"))))
}

fn rules() -> [Rule<Host>; 6] {
    let frame = Template::new("frame")
        .bind_query::<Count<(With<Shown>, Without<Score>)>, _>(Prop::new("count"), |count| count)
        .container("units")
        .when::<Res<Dial>>(|dial| dial.0 % 7 > 0, Template::new("overlay").container("overlay"))
        .container("board");
    let score = Template::new("score").bind_query::<(&Score, Res<Dial>), _>(VALUE, |(score, dial)| score.0 ^ dial.0);
    let dot = Template::new("dot").bind(VALUE, |score: &Score| {
        if TRIPWIRE.get() {
            resume_unwind(Box::new("tripped"));
        }
        score.0
    });
    let marker = Template::with_kind::<&Score>(|score| ["ring", "pin"][usize::from(score.0 % 2)]).child(dot);
    [
        Rule::new::<With<Shown>>(unit()).nested::<ChildOf>().inside("units").exit(Exit::AfterPushes(2)),
        Rule::once(frame),
        Rule::new::<With<Score>>(score)
            .filter_query::<Option<Via<Target, &Style>>>(|style| style.is_none_or(|style| style.0 % 4 > 0))
            .sort(|score: &Score| Reverse(score.0 / 16))
            .window_query::<Res<Dial>>(|dial| usize::from(dial.0 % 3)..usize::from(dial.0 % 8))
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
type Edit = (u8, u8, u8, u8);

fn edit_world(world: &mut World, (kind, first, second, value): Edit) {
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

fn edit_host(view: &mut View<Host>, (kind, first, second, value): Edit) {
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
        _ => {}
    }
}

/// Refused calls and remount limits are part of the weather. Any other fault is a bug.
fn tolerate<T>(outcome: Result<T, ViewError>) -> bool {
    let is_weather = |problem: &Problem| matches!(problem, Problem::Host { .. } | Problem::RemountLimit(_));
    outcome.inspect_err(|error| assert!(error.faults.iter().all(|fault| is_weather(&fault.problem)), "{error}")).is_ok()
}

proptest! {
    #![proptest_config(mirrorset_tests::seeded(25))]

    #[test]
    fn views_equal_a_fresh_build_after_any_history(
        frames in prop::collection::vec((prop::collection::vec((0..31_u8, any::<u8>(), any::<u8>(), any::<u8>()), 0..8), any::<u8>()), FRAMES),
        order in prop::sample::select(&[ChildOrder::Positional, ChildOrder::AppendOnly, ChildOrder::Unordered][..]),
    ) {
        let mut world = World::new();
        world.insert_resource(Dial(5));
        let new_host = |order| Faulty::new(MockHost::with_order(order));
        let orders = [ChildOrder::Positional, order];
        let mut views = orders.map(|order| View::new(&mut world, new_host(order)));
        for view in &mut views {
            rules().into_iter().for_each(|rule| view.add(&mut world, rule).unwrap());
        }
        for (frame, (edits, weather)) in frames.into_iter().enumerate() {
            for edit in edits {
                if edit.0 < 20 { edit_world(&mut world, edit) } else { edit_host(&mut views[usize::from(edit.2 % 2)], edit) }
            }
            let [steady, faulty] = &mut views;
            tolerate(steady.pull(&mut world));
            steady.push(&world).unwrap();
            if weather % 3 == 0 {
                faulty.host_mut().fail_calls(move |call| call % (2 + usize::from(weather / 8)) == 1);
                faulty.host_mut().delay_reports(usize::from(weather % 2));
                tolerate(faulty.pull(&mut world));
                TRIPWIRE.set(weather % 4 == 1);
                let pushed = catch_unwind(AssertUnwindSafe(|| tolerate(faulty.push(&world))));
                TRIPWIRE.set(false);
                prop_assert!(pushed.err().is_none_or(|panic| panic.downcast_ref() == Some(&"tripped")));
            }
            if frame % 10 == 9 {
                for (view, order) in views.iter_mut().zip(orders) {
                    view.host_mut().heal();
                    prop_assert!((0..4).any(|_| tolerate(view.settle(&mut world))));
                    let verdict = check_oracle(view, &mut world, new_host(order));
                    prop_assert!(verdict.is_ok(), "frame {frame}, {order:?}: {}\n{}", verdict.unwrap_err(), view.tree());
                }
            }
        }
    }
}
