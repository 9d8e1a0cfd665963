//! Rules, their policies, and what a view says goes wrong.

use mirrorset::prelude::*;
use mirrorset::reconcile::testing::Faulty;
use mirrorset::reconcile::{CloseError, Inspect, IntoValue, Problem};

use super::Outcome;

const CLICK: Signal<()> = Signal::new("click");

struct Rank(f32);

fn ranked(kind: &'static str) -> Template<MockHost> {
    Template::new(kind).bind(Prop::new("rank"), |rank: &Rank| rank.0)
}

fn each(template: Template<MockHost>) -> Rule<MockHost> {
    Rule::new::<With<Rank>>(template)
}

fn view_of(world: &mut World, rules: impl IntoIterator<Item = Rule<MockHost>>) -> Result<View<MockHost>, ViewError> {
    let mut view = View::new(world, MockHost::new());
    rules.into_iter().try_for_each(|rule| view.add(world, rule))?;
    view.push(world).map(|_| view)
}

fn problem<T: std::fmt::Debug>(outcome: Result<T, ViewError>) -> Problem {
    outcome.unwrap_err().faults.remove(0).problem
}

#[test]
fn selection_and_order() -> Outcome {
    let mut world = World::new();
    world.insert_resource(1_usize);
    let [low, high] = [1.0, 2.0].map(|rank| world.spawn((Rank(rank),)));
    world.set_parent::<ChildOf>(high, low)?;
    let is_low = |rank: &Rank| rank.0 < 2.0;
    let view = view_of(
        &mut world,
        [
            Rule::once(Template::new("board").container("top")),
            each(ranked("best")).sort(|rank: &Rank| TotalOrder(-rank.0)).window(0..1).inside("top"),
            each(ranked("worst"))
                .sort_query::<&Rank, _>(|rank| TotalOrder(rank.0))
                .window_query::<Res<usize>>(|&count| 0..count),
            each(ranked("low").portal("top", Template::new("tip"))).filter(is_low).keep_reissued_ids(),
            each(ranked("tree").slot::<ChildOf>().named_slot::<ChildOf>("side")).nested::<ChildOf>(),
            each(ranked("aside")).filter_query::<Parent<ChildOf>>(|_| true).nested_in::<ChildOf>("side"),
        ],
    )?;
    insta::assert_snapshot!(view.tree(), @r"
    board
      best rank=2.0
      tip
    worst rank=1.0
    low rank=1.0
    tree rank=1.0
      tree rank=2.0
      aside rank=2.0
    ");
    Ok(())
}

#[test]
fn exits() -> Outcome {
    for (exit, stays, is_timed) in
        [(Exit::AtOnce, false, false), (Exit::AfterPushes(9), true, true), (Exit::WhenReleased, true, false)]
    {
        let mut world = World::new();
        let entity = world.spawn((Rank(0.0),));
        let mut view = view_of(&mut world, [each(ranked("toast")).exit(exit)])?;
        world.remove::<Rank>(entity);
        view.push(&world)?;
        assert_eq!((view.exiting().eq([entity]), view.has_pending_work()), (stays, is_timed));
        assert_eq!(view.release(entity), stays);
        view.push(&world)?;
        assert_eq!(view.node_count(), 0);
    }
    Ok(())
}

#[test]
fn lost_nodes() -> Outcome {
    let reset = Lost::run(|cx| cx.insert((Rank(1.0),)));
    assert!(matches!(reset, Lost::Run { .. }));
    for (policy, shown) in
        [(Lost::Remount, "ship rank=0.0\n"), (reset, "ship rank=1.0\n"), (Lost::Despawn, ""), (Lost::StayUnmounted, "")]
    {
        let mut world = World::new();
        let entity = world.spawn((Rank(0.0),));
        let stays_unmounted = matches!(policy, Lost::StayUnmounted);
        let mut view = view_of(&mut world, [each(ranked("ship")).on_lost(policy)])?;
        let ship = view.find(entity);
        view.host_mut().tree_mut().destroy(ship);
        view.settle(&mut world)?;
        assert_eq!(view.tree().to_string(), shown);
        let was_unmounted = view.unmounted().eq([entity]);
        assert_eq!([was_unmounted, view.remount(entity)], [stays_unmounted; 2]);
    }
    Ok(())
}

#[test]
fn problems_with_rules() {
    let mut world = World::new();
    world.spawn((Rank(0.0), vec![1_u8, 1]));
    let mut of = |rules: Vec<_>| problem(view_of(&mut world, rules));
    let holder = || Template::new("holder").container("box");

    assert!(matches!(of(vec![each(ranked("a")).inside("box")]), Problem::UnknownContainer(name) if name == "box"));
    assert!(matches!(of(vec![Rule::once(holder().container("box"))]), Problem::DuplicateName(name) if name == "box"));
    assert!(matches!(of(vec![each(holder())]), Problem::RepeatedName(name) if name == "box"));
    assert!(matches!(of(vec![Rule::once(holder()).inside("box")]), Problem::ContainerCycle(name) if name == "box"));
    assert!(matches!(of(vec![each(ranked("a")).nested::<ChildOf>().window(0..1)]), Problem::TwoOrders));
    let list = Template::new("list").list(Vec::<u8>::as_slice, |&item| item, Template::new("item"));
    assert!(matches!(of(vec![each(list)]), Problem::DuplicateKey(key) if key == "1"));
    let misspelt = each(ranked("a")).nested_in::<ChildOf>("crow");
    assert!(matches!(of(vec![misspelt]), Problem::UnknownSlot(name) if name == "crow"));
    assert!(matches!(of(vec![Rule::once(ranked("a"))]), Problem::NoEntity(input) if input == "&Rank"));
    let stray = Template::new("item").bind_query::<Item<u8>, _>(Prop::new("byte"), |&byte| byte);
    let smoking = Template::new("ship").when::<Exiting>(|exiting| exiting, Template::new("smoke"));
    assert!(matches!(of(vec![each(smoking)]), Problem::StructureInExit));
    assert!(matches!(of(vec![each(stray)]), Problem::NoList(item) if item == "u8"));
}

#[test]
fn a_failed_close_gives_the_host_back() -> Outcome {
    let mut world = World::new();
    let mut view = View::new(&mut world, Faulty::new(MockHost::new()));
    view.add(&mut world, Rule::once(Template::new("frame")))?;
    view.push(&world)?;
    view.host_mut().fail_calls(|_| true);
    let failed: CloseError<_> = view.close().unwrap_err();
    assert!(failed.to_string().contains("destroy failed"));
    let (host, error) = failed.into_parts();
    assert_eq!((host.node_count(), error.faults.len()), (1, 1));
    Ok(())
}

#[test]
fn values_of_a_users_own() {
    struct Percent(u8);

    impl IntoValue<f32> for Percent {
        fn into_value(self) -> f32 {
            f32::from(self.0) / 100.0
        }
    }

    let bar = Template::new("bar")
        .set(Prop::<f32>::new("fill"), Percent(50))
        .set(Prop::<usize>::new("rows"), 2)
        .set(Prop::<String>::new("text"), "half");
    let view = view_of(&mut World::new(), vec![Rule::once(bar)]).unwrap();
    assert_eq!(view.tree().to_string(), "bar fill=0.5 rows=2 text=\"half\"\n");
}

#[test]
fn a_cycle_through_two_relations() -> Outcome {
    struct Rides;

    impl Relation for Rides {
        const ON_DESPAWN: OnDespawn = OnDespawn::Orphan;
    }

    let mut world = World::new();
    let (horse, rider) = (world.spawn((1_u8,)), world.spawn((1_u16,)));
    world.set_parent::<Rides>(rider, horse)?;
    world.set_parent::<ChildOf>(horse, rider)?;
    let rules = [
        Rule::new::<With<u8>>(Template::new("horse").slot::<Rides>()).nested::<ChildOf>(),
        Rule::new::<With<u16>>(Template::new("rider").slot::<ChildOf>()).nested::<Rides>(),
    ];
    assert!(matches!(problem(view_of(&mut world, rules)), Problem::RelationCycle));
    Ok(())
}

#[test]
fn problems_in_a_frame() -> Outcome {
    let mut world = World::new();
    let entity = world.spawn((Rank(0.0),));
    let button = ranked("button").on(CLICK, |cx, ()| cx.commands().despawn(Entity::DANGLING));
    let mut view = view_of(&mut world, [each(button).remount_limit(0)])?;
    assert!(matches!(problem(view.push(&World::new())), Problem::World(WorldError::WrongWorld)));

    view.fire(entity, CLICK, ());
    assert!(matches!(problem(view.pull(&mut world)), Problem::Command(_)));
    view.set_event_limit(0);
    view.fire(entity, CLICK, ());
    assert!(matches!(problem(view.pull(&mut world)), Problem::EventOverflow(1)));
    view.set_settle_limit(1);
    world.insert(entity, (Rank(1.0),))?;
    assert!(matches!(problem(view.settle(&mut world)), Problem::Unsettled(_)));

    let button = view.find(entity);
    view.tree_mut().destroy(button);
    assert!(matches!(problem(view.settle(&mut world)), Problem::RemountLimit(1)));
    Ok(())
}
