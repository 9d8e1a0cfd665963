//! Uses every public item as a user would, so that a break fails to compile.

use bevy::prelude::*;
use mirrorset_host_bevy::mirrorset::reconcile::HostError;
use mirrorset_host_bevy::prelude::*;
use mirrorset_host_bevy::{Mirrored, NodeError, NodeEvent, Observed, OpaqueKey, Original, Outbox, ViewNode, with_view};

#[derive(Component, Clone, Debug, Default, PartialEq)]
struct Score(u32);

#[derive(Component, Clone, Default)]
struct Fuel(u32);

#[derive(Resource, Clone)]
struct Gold(u32);

#[derive(EntityEvent, Clone)]
struct Hit {
    entity: Entity,
    damage: u32,
}

const POINTS: ComponentKey<Score, u32> = ComponentKey::part("0", |score| score.0, |score, points| score.0 = points);
const FUEL: OpaqueKey<Fuel, Fuel> = whole::<Fuel>().opaque();

/// Users write functions over this trait, to listen for any event.
fn key_of<E: NodeEvent + Clone>() -> Observed<E> {
    observed()
}

#[test]
fn plugin_mirrors_shows_and_hears() {
    fn row() -> NodeTemplate {
        node(Text::default()).bind(field!(Text, 0), |score: &Score| score.0.to_string()).on(
            key_of::<Hit>(),
            |cx, hit| {
                let (player, damage): (Entity, u32) = (BevyContext::original(cx).unwrap(), hit.damage);
                cx.update_resource(|gold: &mut Gold| gold.0 += 1);
                cx.queue(move |world: &mut World| {
                    world.get_mut::<Score>(player).unwrap().0 -= damage;
                });
            },
        )
    }

    let mut app = App::new();
    app.insert_resource(MirrorWorld(ms::World::new())).add_plugins(MirrorsetPlugin);
    MirrorApp::mirror::<Score>(&mut app).mirror_resource::<Gold>().insert_resource(Gold(0));
    let player = app.world_mut().spawn(Score(10)).id();
    let root = app.world_mut().spawn(ViewRoot::new(|| [Rule::new::<ms::With<Score>>(row())])).id();
    app.update();

    let copy: ms::Entity = app.world().get::<Mirrored>(player).unwrap().entity();
    assert_eq!(app.world().resource::<MirrorWorld>().0.get::<Original>(copy).map(Original::entity), Some(player));
    let entity = app.world().get::<Children>(root).unwrap()[0];
    let id = with_view::<BevyHost, _>(app.world_mut(), root, |view, _| view.node_of(copy)).unwrap();
    assert_eq!(app.world().get::<ViewNode>(entity).map(ViewNode::id), id);

    app.world_mut().trigger(Hit { entity, damage: 3 });
    app.update();
    assert_eq!((app.world().get::<Text>(entity).unwrap().as_str(), app.world().resource::<Gold>().0), ("7", 1));
    assert!(app.world().resource::<MirrorWorld>().0.resource::<Outbox>().is_some());
    assert_ne!(MirrorsetSystems::Pull, MirrorsetSystems::Push);
}

#[test]
fn host_stands_alone() {
    let template = NodeTemplate::new(NodeKind::with(|| (Score::default(), Transform::default())))
        .set(POINTS, 5_u32)
        .set(FUEL, Opaque::new(Fuel(6)))
        .set(TRANSFORM, ms::Transform::IDENTITY)
        .child(NodeTemplate::new(NodeKind::new(Score(0))));
    let mut model = ms::World::new();
    let unit = model.spawn((0_u8,));
    let mut view = ms::View::new(&mut model, BevyHost::default());
    view.add(&mut model, Rule::new::<ms::With<u8>>(template)).unwrap();
    view.push(&model).unwrap();

    let id = view.node_of(unit).unwrap();
    let host: &mut BevyHost = AsMut::as_mut(view.host_mut());
    let entity = host.entity(id).unwrap();
    assert_eq!((host.node(entity), host.node(host.root())), (Some(id), None));
    assert_eq!(host.world().get::<Score>(entity), Some(&Score(5)));
    assert_eq!(host.world_mut().get::<Fuel>(entity).unwrap().0, 6);
    assert!(host.watch_as(id, POINTS, ms::Prop::<u32>::new("points")).is_ok());
    assert!(host.listen_as(id, |hit: &Hit| hit.damage, ms::Signal::<u32>::new("hit")).is_ok());
    assert!(BevyHost::new().entity(id).is_none());
}

#[test]
fn errors_name_their_causes() {
    let mut app = App::new();
    app.add_plugins(MirrorsetPlugin);
    let spawned = app.world_mut().spawn(ViewRoot::new(|| [Rule::once(node(()).set(POINTS, 1_u32))])).id();
    app.update();
    let failed = app.world_mut().resource_mut::<Messages<ViewFailed>>().drain().next();
    let ViewFailed { root, error, .. } = failed.unwrap();
    assert!(root == spawned && error.to_string().contains("has no Score"));

    for (error, cause) in [
        (NodeError::MissingComponent("Text".into()), "Text"),
        (NodeError::Overlap("Node".into()), "overlap"),
        (NodeError::Hierarchy, "ChildOf"),
        (NodeError::Cycle, "ancestor"),
        (NodeError::Despawned, "despawned"),
    ] {
        let wrapped = HostError::from(error.clone());
        assert!(wrapped.to_string().contains(cause), "{wrapped}");
        assert_eq!(wrapped.downcast_ref(), Some(&error));
    }
}
