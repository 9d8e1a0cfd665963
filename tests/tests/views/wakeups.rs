//! A change runs only the bindings whose values it can alter.

use mirrorset::prelude::*;
use mirrorset::reconcile::NodeId;

use crate::units::*;

const PEER: Prop<NodeId> = Prop::new("peer");

struct Health(u32);
struct Items(Vec<u32>);
struct Target(Entity);

impl Link for Target {
    fn target(&self) -> Option<Entity> {
        Some(self.0)
    }
}

#[test]
fn presence_through_a_link_ignores_writes() {
    let node = || Template::new("node");
    let templates = [
        node().bind_query::<Via<Target, Has<Health>>, _>(VALUE, u32::from),
        node().bind_query::<Via<Target, With<Health>>, _>(VALUE, |()| 1),
        node().bind_query::<Via<Target, Without<Health>>, _>(VALUE, |()| 1),
        node().bind_query::<Via<Parent, Has<Health>>, _>(VALUE, u32::from),
        node().bind_query::<Via<Res<Target>, Has<Health>>, _>(VALUE, u32::from),
        node().bind_query::<Via<Target, (Has<Health>, &Unit)>, _>(VALUE, |(has, _)| has.into()),
    ];
    for (number, template) in templates.into_iter().enumerate() {
        let mut world = World::new();
        let mut view = view_of(&mut world, [Rule::new::<With<Target>>(template)]);
        let target = world.spawn((Health(1), Unit(0)));
        let follower = world.spawn((Target(target),));
        world.set_parent::<ChildOf>(follower, target).unwrap();
        world.insert_resource(Target(target));
        view.push(&world).unwrap();
        world.get_mut::<Health>(target).unwrap().0 += 1;
        assert_eq!(view.push(&world).unwrap().evaluations, 0, "template {number}");
        world.remove::<Health>(target);
        let activity = view.push(&world).unwrap();
        assert_eq!((activity.evaluations, activity.operations), (1, 1), "template {number}");
    }
}

#[test]
fn referrers_sleep_while_their_target_branches() {
    const REFERRERS: usize = 1_000;
    for reference in [NodeRef::root, |entity| NodeRef::labelled(entity, "mast")] {
        let mut world = World::new();
        let ship = Template::new("ship")
            .child(Template::new("mast").label("mast").when::<With<Open>>(|()| true, Template::new("sail")))
            .list(|items: &Items| &items.0, |&item| item, Template::new("crate"));
        let beam = Template::new("beam").bind_node::<&Target, _>(PEER, move |target| Some(reference(target.0)));
        let mut view = view_of(&mut world, [units(ship), Rule::new::<With<Target>>(beam)]);
        let ship = world.spawn((Unit(0),));
        world.spawn_batch((0..REFERRERS).map(|_| (Target(ship),)));
        view.push(&world).unwrap();

        world.insert(ship, (Open, Items(vec![1]))).unwrap();
        let opening = view.push(&world).unwrap();
        world.remove::<Open>(ship);
        let closing = view.push(&world).unwrap();
        assert_eq!((opening.operations, closing.operations), (4, 1));
        // At most the branch and the list themselves.
        assert!(opening.evaluations <= 2 && closing.evaluations <= 1, "{opening:?}, {closing:?}");

        world.insert(ship, (Hidden,)).unwrap();
        assert_eq!(view.push(&world).unwrap().operations, REFERRERS + 3);
    }
}
