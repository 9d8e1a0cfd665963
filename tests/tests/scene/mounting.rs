use mirrorset::prelude::*;
use mirrorset::reconcile::testing::{OperationKind, Recorder, assert_oracle};
use mirrorset::scene::{AbsoluteMagnitude, Octree, Position, Sight, Visible};
use mirrorset::transform::Propagator;
use mirrorset::transform::glam::DVec3;

use crate::support::load;

const OPACITY: Prop<f32> = Prop::new("opacity");

fn view_of_the_visible(world: &mut World) -> View<Recorder<MockHost>> {
    let mut view = View::new(world, Recorder::new(MockHost::new()));
    let sprite = Template::new("sprite").bind(OPACITY, |visible: &Visible| visible.opacity());
    view.add(world, Rule::new::<With<Visible>>(sprite)).unwrap();
    view
}

#[test]
fn a_view_mounts_just_what_is_seen() {
    let mut world = World::new();
    let mut octree = Octree::<Position, AbsoluteMagnitude>::new(&mut world);
    let mut view = view_of_the_visible(&mut world);
    let stars = world.spawn_batch((0..1000).map(|x| (Position(DVec3::X * f64::from(x)), AbsoluteMagnitude(5.0))));
    let mut look_from = |view: &mut View<Recorder<MockHost>>, x| {
        octree.mark_visible(&mut world, &Sight::brighter_than(DVec3::X * x, 5.0)).unwrap();
        view.push(&world).unwrap();
        let patch = view.take_patch();
        [OperationKind::Create, OperationKind::Destroy, OperationKind::Set].map(|kind| patch.count(kind))
    };

    assert_eq!(look_from(&mut view, 500.5), [20, 0, 20]);
    let node = view.node_of(stars[500]).unwrap();
    assert_eq!(look_from(&mut view, 500.6), [0, 0, 0]);
    assert_eq!(look_from(&mut view, 503.5), [3, 3, 3]);
    assert_eq!((view.node_count(), view.node_of(stars[500])), (20, Some(node)));
    assert_oracle(&mut view, &mut world);
}

#[test]
fn a_loaded_scene_fades_in_as_the_camera_nears() {
    let (mut world, scene) = load(&["[{ name: Sol, pos: [100, 0, 0] }, { parent: Sol, pos: [1, 0, 0], absMag: 1 }]"]);
    let mut octree: Octree = Octree::new(&mut world);
    let mut view = view_of_the_visible(&mut world);
    Propagator::<Position>::new(&mut world).run(&mut world).unwrap();

    let opacities = [0.0, 96.0, 100.0].map(|x| {
        octree.mark_visible(&mut world, &Sight::by_view_angle(DVec3::X * x, 0.1, 0.6)).unwrap();
        view.push(&world).unwrap();
        let planet = scene.objects()[1];
        view.node_of(planet).map(|_| (view.property(planet, OPACITY).unwrap() * 100.0).round())
    });
    // A lone item has a unit cell, which fills 0.343 radians from 5 away.
    assert_eq!(opacities, [None, Some(49.0), Some(100.0)]);
}
