//! The host's own objects as nodes.

use insta::assert_snapshot;
use mirrorset::ecs::Registry;
use mirrorset::history::{RegisterHistory, Snapshot};
use mirrorset::prelude::*;
use mirrorset::reconcile::mock::{Instance, NAME};
use mirrorset::reconcile::remote::Remote;
use mirrorset::reconcile::testing::{Faulty, OperationKind, Recorder, check_oracle};
use mirrorset::reconcile::{Adopt, ChildOrder, Get, Host, Listen, Problem};
use mirrorset_tests::seeded;
use proptest::collection::vec;
use proptest::prelude::*;

const ANGLE: Prop<u32> = Prop::new("angle");
const COLOUR: Prop<&str> = Prop::new("colour");
const KNOCK: Signal<()> = Signal::new("knock");

const DOORS: [&str; 3] = ["house/front", "house/back", "gate"];

/// The path of the entity's object.
#[derive(Clone, PartialEq)]
struct Door(&'static str);

#[derive(Clone, Debug, PartialEq)]
struct Angle(u32);

struct Guest;

fn level_in(order: ChildOrder) -> MockHost {
    let mut host = MockHost::with_order(order);
    let tree = host.tree_mut();
    let [house, front, back, gate] = ["house", "front", "back", "gate"].map(|kind| tree.create(kind));
    for (child, parent) in [(house, tree.root()), (front, house), (back, house), (gate, tree.root())] {
        tree.set_parent(child, parent).unwrap();
    }
    tree.set(front, ANGLE, 5).unwrap();
    host
}

fn level() -> MockHost {
    level_in(ChildOrder::Positional)
}

trait DoorHost: Host<Kind = &'static str> + Adopt<&'static str> + Get<Prop<u32>> + Listen<Signal<()>> {}

impl<H: Host<Kind = &'static str> + Adopt<&'static str> + Get<Prop<u32>> + Listen<Signal<()>>> DoorHost for H {}

fn door<H: DoorHost>() -> Template<H> {
    Template::adopt::<&Door, _>(|door| door.0)
        .sync(ANGLE, |angle: &Angle| angle.0, |angle, value| angle.0 = value)
        .on(KNOCK, |cx, ()| cx.insert((Angle(90),)))
        .child(Template::new("sign"))
}

fn view_of<H: Host>(world: &mut World, host: H, rules: impl IntoIterator<Item = Rule<H>>) -> View<H> {
    let mut view = View::new(world, host);
    rules.into_iter().for_each(|rule| view.add(world, rule).unwrap());
    view
}

fn doors(world: &mut World, on_lost: Lost) -> View<Recorder<MockHost>> {
    view_of(world, Recorder::new(level()), [Rule::new::<With<Door>>(door()).on_lost(on_lost)])
}

#[test]
fn adopted_node_has_its_bindings_and_events_and_is_left_as_it_was_found() {
    let mut world = World::new();
    let mut view = doors(&mut world, Lost::Remount);
    let (front, entity) = (view.find("house/front"), world.spawn((Door("house/front"), Angle(10))));
    view.push(&world).unwrap();
    assert_eq!(view.node_of(entity), view.tree().node(front));
    assert_eq!(view.tree().to_string(), "house\n  front angle=10\n    sign\n  back\ngate\n");
    let patch = view.take_patch();
    let counts = [OperationKind::Adopt, OperationKind::Create, OperationKind::Attach].map(|kind| patch.count(kind));
    assert_eq!(counts, [1, 1, 1]);

    view.fire(entity, KNOCK, ());
    view.settle(&mut world).unwrap();
    assert_eq!(view.property(entity, ANGLE), Some(&90));
    view.edit(entity, ANGLE, 45);
    check_oracle(&mut view, &mut world, Recorder::new(level())).unwrap();
    assert_eq!(world.get(entity), Some(&Angle(45)));

    world.remove::<Angle>(entity);
    view.push(&world).unwrap();
    assert_eq!(view.property(entity, ANGLE), Some(&5));

    world.insert(entity, (Angle(1),)).unwrap();
    view.push(&world).unwrap();
    view.tree_mut().set(front, COLOUR, "red").unwrap();
    world.despawn(entity).unwrap();
    view.push(&world).unwrap();
    assert_eq!(view.tree().to_string(), "house\n  front angle=5 colour=\"red\"\n  back\ngate\n");
    assert!(view.node_count() == 0 && !view.tree_mut().fire(front, KNOCK, ()));
}

#[test]
fn two_entities_swap_their_objects_in_one_push() {
    let mut world = World::new();
    let mut view = doors(&mut world, Lost::Remount);
    let [first, second] = [("house/back", 1), ("gate", 2)].map(|(path, n)| world.spawn((Door(path), Angle(n))));
    view.push(&world).unwrap();

    world.insert_batch([(first, (Door("gate"),)), (second, (Door("house/back"),))]).unwrap();
    view.push(&world).unwrap();
    assert_eq!(view.tree().to_string(), "house\n  front angle=5\n  back angle=2\n    sign\ngate angle=1\n  sign\n");
}

#[test]
fn object_that_is_missing_or_taken_is_named_and_adopted_once_it_can_be() {
    let mut world = World::new();
    let mut view = view_of(&mut world, level(), [Rule::new::<With<Door>>(door()).named("doors")]);
    let [holder, rival, early] = ["gate", "gate", "hatch"].map(|path| world.spawn((Door(path),)));
    let faults = view.push(&world).unwrap_err().faults.iter().map(|fault| format!("{fault}\n")).collect::<String>();
    assert_snapshot!(faults, @r#"
    rule "doors", entity 1v1, node from the host: adopt failed: "gate" is a node already
    rule "doors", entity 2v1, node from the host: adopt failed: there is no instance "hatch"
    "#);

    world.despawn(holder).unwrap();
    let (root, hatch) = (view.tree().root(), view.tree_mut().create("hatch"));
    view.tree_mut().set_parent(hatch, root).unwrap();
    view.push(&world).unwrap();
    assert_eq!([rival, early].map(|entity| view.find(entity)), [view.find("gate"), hatch]);
}

#[test]
fn character_is_adopted_by_its_handle_and_takes_its_entity_with_it() {
    struct Character(Instance);

    let mut world = World::new();
    let rule = Rule::new::<With<Character>>(Template::adopt::<&Character, _>(|it| it.0).set(NAME, "Player"));
    let mut view = view_of(&mut world, level(), [rule.on_lost(Lost::Despawn)]);
    let (house, body) = (view.find("house"), view.tree_mut().create("body"));
    view.tree_mut().set_parent(body, house).unwrap();
    let player = world.spawn((Character(body),));
    view.settle(&mut world).unwrap();
    assert_eq!(view.find("house/Player"), body);

    view.tree_mut().destroy(house);
    view.settle(&mut world).unwrap();
    assert!(!world.contains(player) && view.node_count() == 0);
}

#[test]
fn host_decides_where_an_adopted_node_stands_even_after_a_restore() {
    let (mut world, mut registry) = (World::new(), Registry::new());
    registry.keep::<Door>("door").unwrap();
    let mut view = doors(&mut world, Lost::Despawn);
    world.spawn((Door("gate"),));
    view.push(&world).unwrap();
    let snapshot = Snapshot::take(&world, &registry).unwrap();
    let [gate, house] = ["gate", "house"].map(|path| view.find(path));
    view.tree_mut().set_parent(gate, house).unwrap();
    view.take_patch();

    snapshot.restore(&mut world).unwrap();
    view.push(&world).unwrap();
    check_oracle(&mut view, &mut world, Recorder::new(level())).unwrap();
    assert!(view.take_patch().is_empty() && view.find("house/gate") == gate);
}

#[test]
fn adopted_node_can_hold_a_container() {
    struct Hall(&'static str);

    let mut world = World::new();
    let hall = Rule::once(Template::adopt::<Res<Hall>, _>(|hall| hall.0).container("hall"));
    let mut view =
        view_of(&mut world, level(), [Rule::new::<With<Guest>>(Template::new("guest")).inside("hall"), hall]);
    world.spawn((Guest,));
    for path in [None, Some("gate"), Some("house"), None, Some("gate")] {
        world.remove_resource::<Hall>();
        path.into_iter().for_each(|path| world.insert_resource(Hall(path)));
        check_oracle(&mut view, &mut world, level()).unwrap();
        let tree = view.tree();
        let guests = tree.descendants(tree.root()).filter(|&it| tree.kind(it) == Some(&"guest"));
        assert!(guests.map(|guest| tree.path(guest)).eq(path.map(|path| format!("{path}/guest"))));
    }
}

#[test]
fn adopted_node_that_is_given_a_place_is_refused() {
    let rule = Rule::<MockHost>::new::<With<Door>>;
    let mut world = World::new();
    for rule in [
        rule(door()).inside("hall"),
        rule(door()).nested::<ChildOf>(),
        rule(door()).sort(|angle: &Angle| angle.0),
        rule(Template::new("frame").child(door())),
        rule(Template::new("frame").when::<&Angle>(|_| true, door())),
    ] {
        let error = View::new(&mut world, level()).add(&mut world, rule).unwrap_err();
        assert!(matches!(error.faults[0].problem, Problem::AdoptedIsPlaced), "{error}");
    }
}

#[test]
fn removing_the_rule_or_closing_the_view_gives_the_object_back() {
    let mut world = World::new();
    let mut view = View::new(&mut world, level());
    let rule = view.insert(&mut world, Rule::new::<With<Door>>(door())).unwrap();
    world.spawn((Door("house/front"), Angle(10)));
    view.push(&world).unwrap();
    let (bare, dressed) = (level().tree().to_string(), view.tree().to_string());

    let rule = view.remove(rule).unwrap();
    view.push(&world).unwrap();
    assert_eq!(view.tree().to_string(), bare);

    view.add(&mut world, rule).unwrap();
    view.push(&world).unwrap();
    assert_eq!(view.tree().to_string(), dressed);
    assert_eq!(view.close().unwrap().tree().to_string(), bare);
}

#[test]
fn remote_host_hands_an_object_from_one_entity_to_another() {
    let (remote, _thread) = Remote::spawn(level, |mut server| server.run()).unwrap();
    let mut world = World::new();
    let mut view = view_of(&mut world, remote, [Rule::new::<With<Door>>(door())]);
    view.host_mut().set_lag_limit(0);
    for angle in [1, 2] {
        world.clear();
        world.spawn((Door("gate"), Angle(angle)));
        view.settle(&mut world).unwrap();
        let tree = view.host().call(|host| host.tree().to_string()).unwrap();
        assert!(tree.ends_with(&format!("back\ngate angle={angle}\n  sign\n")), "{tree}");
    }
}

proptest! {
    #![proptest_config(seeded(128))]

    /// Doors change hands and guests move among them, while the host refuses calls.
    #[test]
    fn adoption_converges_on_a_fresh_build(
        order in prop::sample::select(vec![ChildOrder::Positional, ChildOrder::AppendOnly, ChildOrder::Unordered]),
        fades: bool,
        frames in vec((vec((0..7_u8, 0..3_usize, 0..3_usize), 1..5), prop::option::of(any::<u16>())), 1..12),
    ) {
        let mut world = World::new();
        let doors = Rule::new::<With<Door>>(door().slot::<ChildOf>().when::<&Angle>(|it| it.0 > 0, Template::new("draught")));
        let doors = if fades { doors.exit(Exit::AfterPushes(1)) } else { doors };
        let guests = Rule::new::<With<Guest>>(Template::new("guest")).nested::<ChildOf>();
        let mut view = view_of(&mut world, Faulty::new(level_in(order)), [guests, doors]);
        let (mut holders, guests) = ([(); 3].map(|()| world.spawn(())), [(); 3].map(|()| world.spawn((Guest,))));
        let mut paths = DOORS;
        for (steps, refusals) in frames {
            for (step, a, b) in steps {
                match step {
                    0 => world.insert(holders[a], (Door(paths[a]),)).unwrap(),
                    1 => _ = world.remove::<Door>(holders[a]),
                    2 => {
                        paths.swap(a, b);
                        for it in [a, b] {
                            world.get_mut::<Door>(holders[it]).into_iter().for_each(|mut door| door.0 = paths[it]);
                        }
                    }
                    3 => {
                        world.despawn_alone(holders[a]);
                        holders[a] = world.spawn((Door(paths[a]),));
                    }
                    4 => world.insert(holders[a], (Angle(b as u32),)).unwrap(),
                    5 => _ = world.remove::<Angle>(holders[a]),
                    _ => world.set_parent::<ChildOf>(guests[a], holders[b]).unwrap(),
                }
            }
            if let Some(mask) = refusals {
                view.host_mut().fail_calls(move |call| mask >> (call % 16) & 1 == 1);
                _ = view.push(&world);
                view.host_mut().heal();
                continue;
            }
            // A node that is fading out holds its object until it has gone.
            for _ in 0..if fades { 2 } else { 0 } {
                _ = view.push(&world);
            }
            view.push(&world).unwrap();
            check_oracle(&mut view, &mut world, Faulty::new(level_in(order))).unwrap();
        }
        world.clear();
        (0..3).for_each(|_| _ = view.push(&world).unwrap());
        prop_assert_eq!(view.tree().to_string(), level().tree().to_string());
        prop_assert_eq!(view.tree().instance_count(), 4);
    }
}
