use bevy::prelude::*;
use mirrorset_host_bevy::mirrorset::reconcile::testing::Conformance;
use mirrorset_host_bevy::mirrorset::reconcile::{NodeId, Property, Set};
use mirrorset_host_bevy::prelude::*;

use crate::support::{TEXT, click};

fn entity(host: &mut BevyHost, node: NodeId) -> EntityWorldMut<'_> {
    let entity = host.entity(node).unwrap();
    host.world_mut().entity_mut(entity)
}

fn suite<P: Property>(parent: NodeKind, child: NodeKind, key: P, values: [P::Value; 2]) -> Conformance<BevyHost>
where
    BevyHost: Set<P>,
{
    Conformance::new(BevyHost::new, parent, child, key, values)
        .event(observed::<PointerClick>(), |host, node| {
            let entity = host.entity(node).unwrap();
            click(host.world_mut(), entity);
        })
        .loss(|host, node| entity(host, node).despawn())
        .reparent(|host, node, parent| {
            let parent = host.entity(parent).unwrap();
            entity(host, node).insert(ChildOf(parent));
        })
}

#[test]
fn ui_nodes_conform() {
    let texts = || ["one".to_owned(), "two".to_owned()];
    let widths = [px(1), percent(2)];
    suite(NodeKind::new(Node::default()), NodeKind::new(Text::default()), TEXT, texts())
        .edit(field!(Node, width), widths, |host, node, &to| entity(host, node).get_mut::<Node>().unwrap().width = to)
        .run();
}

#[test]
fn sprites_conform() {
    let places = [Vec3::X, Vec3::Y].map(ms::Transform::from_translation);
    suite(NodeKind::new(Transform::default()), NodeKind::new(Sprite::default()), whole(), ["a", "b"].map(Name::new))
        .edit(TRANSFORM, places, |host, node, to| {
            entity(host, node).get_mut::<Transform>().unwrap().translation = to.translation;
        })
        .run();
}
