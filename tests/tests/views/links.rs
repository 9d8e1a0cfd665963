//! What a view remembers of the entities that its inputs have reached.

use mirrorset::ecs::Registry;
use mirrorset::history::{RegisterHistory, Snapshot};
use mirrorset::prelude::*;
use mirrorset::reconcile::NodeId;
use mirrorset::reconcile::testing::assert_oracle;
use mirrorset_tests::measure_allocations;

const VALUE: Prop<u32> = Prop::new("value");
const PEER: Prop<NodeId> = Prop::new("peer");

#[derive(Clone, Debug, PartialEq)]
struct Target(Entity);
#[derive(Clone, Debug, PartialEq)]
struct Health(u32);
struct Squad(Vec<Entity>);

impl Link for Target {
    fn target(&self) -> Option<Entity> {
        Some(self.0)
    }
}

fn view_of(world: &mut World, rule: Rule<MockHost>) -> View<MockHost> {
    let mut view = View::new(world, MockHost::new());
    view.add(world, rule).unwrap();
    view
}

fn registry() -> Registry {
    let mut registry = Registry::new();
    registry.keep::<Target>("target").unwrap();
    registry.keep::<Health>("health").unwrap();
    registry
}

#[test]
fn list_items_forget_their_old_targets() {
    let mut world = World::new();
    let bar = Template::new("bar").bind_query::<Via<Target, &Health>, _>(VALUE, |health| health.0);
    let list = Template::new("list").list_query::<With<Target>, _, _>(|()| vec![1, 2], |&key: &u8| key, bar);
    let mut view = view_of(&mut world, Rule::new::<With<Target>>(list));
    let (owner, [old, new]) = (world.spawn(()), [1, 2].map(|health| world.spawn((Health(health),))));
    for target in [old, new] {
        world.insert(owner, (Target(target),)).unwrap();
        view.push(&world).unwrap();
    }
    for (target, evaluations) in [(old, 0), (new, 2)] {
        world.insert(target, (Health(9),)).unwrap();
        assert_eq!(view.push(&world).unwrap().evaluations, evaluations);
    }
}

#[test]
fn many_changed_targets_visit_a_list_once() {
    const MEMBERS: u32 = 1_000;
    let mut world = World::new();
    let badge = Template::new("badge").bind_node::<Item<Entity>, _>(PEER, |&member| Some(NodeRef::root(member)));
    let list = Template::new("squad").list(|squad: &Squad| &squad.0, |&member| member, badge);
    let mut view = view_of(&mut world, Rule::new::<With<Squad>>(list));
    view.add(&mut world, Rule::new::<With<Health>>(Template::new("member"))).unwrap();
    let members = world.spawn_batch((0..MEMBERS).map(|health| (Health(health),)));
    world.spawn((Squad(members.clone()),));
    view.push(&world).unwrap();

    members.into_iter().for_each(|member| world.despawn(member).unwrap());
    let allocations = measure_allocations(|| _ = view.push(&world).unwrap());
    assert!(allocations.bytes_max < 1_000 * u64::from(MEMBERS), "{}", allocations.bytes_max);
    assert_oracle(&mut view, &mut world);
}

#[test]
fn rule_that_never_mounts_forgets_the_entities_that_it_tested() {
    let mut world = World::new();
    let rule = Rule::new::<With<Target>>(Template::new("row"))
        .filter_query::<(Via<Target, &Health>, Res<u32>)>(|(health, &least)| health.0 > least);
    let mut view = view_of(&mut world, rule);
    let target = world.spawn((Health(0),));
    let mut follower = world.spawn((Target(target),));
    let mut churn = || {
        for least in 0..1_000_u32 {
            world.insert_resource(least);
            world.despawn(follower).unwrap();
            follower = world.spawn((Target(target),));
            view.push(&world).unwrap();
        }
    };
    churn();
    assert_eq!(measure_allocations(churn).bytes_current, 0);
}

/// A view in which a despawned entity's nodes are still in their exit, when a restore brings its id back.
fn restored_during_an_exit(template: Template<MockHost>) -> (World, View<MockHost>, [Entity; 2]) {
    let mut world = World::new();
    let mut view = view_of(&mut world, Rule::new::<With<Target>>(template).exit(Exit::WhenReleased));
    let target = world.spawn((Health(1),));
    let follower = world.spawn((Target(target), Health(1)));
    let snapshot = Snapshot::take(&world, &registry()).unwrap();
    view.push(&world).unwrap();
    world.despawn(follower).unwrap();
    view.push(&world).unwrap();
    snapshot.restore(&mut world).unwrap();
    view.push(&world).unwrap();
    (world, view, [follower, target])
}

#[test]
fn exiting_namesake_leaves_an_entitys_links_alone() {
    let bar = Template::new("bar")
        .bind_query::<(Exiting, Option<Via<Target, &Health>>), _>(VALUE, |(_, health)| health.map_or(0, |it| it.0));
    let (mut world, mut view, [_, target]) = restored_during_an_exit(bar);
    for health in [2, 3] {
        world.insert(target, (Health(health),)).unwrap();
        view.push(&world).unwrap();
        assert_eq!(view.tree().to_string(), format!("bar value=0\nbar value={health}\n"));
    }
}

#[test]
fn exiting_branch_does_not_show_a_stranger_with_its_id() {
    let bar = Template::new("bar").bind_query::<(Exiting, &Health), _>(VALUE, |(_, health)| health.0);
    let (mut world, mut view, [follower, _]) =
        restored_during_an_exit(Template::new("unit").when::<With<Health>>(|()| true, bar));
    world.insert(follower, (Health(2),)).unwrap();
    view.push(&world).unwrap();
    assert_eq!(view.tree().to_string(), "unit\n  bar value=1\nunit\n  bar value=2\n");
}
