use mirrorset::prelude::*;
use mirrorset::reconcile::testing::{Recorder, assert_oracle};
use mirrorset::transform::{Inherit, Propagator};
use mirrorset_tests::seeded;
use proptest::prelude::*;

use crate::support::{any_pose, any_transform, assert_near, spawn_under};

type Host = Recorder<MockHost>;

const POSE: Prop<Pose> = Prop::new("pose");
const JUMP: Signal<()> = Signal::new("jump");

struct Hull;
struct Turret;

/// A turret on a hull, each under a rule of its own, in a host that knows only world poses.
struct Tank {
    world: World,
    view: View<Host>,
    hull: Entity,
    turret: Entity,
}

impl Tank {
    fn new(hull: Transform, turret: Transform, body: Template<Host>) -> Self {
        Self::with_bodies((hull, body.clone()), (turret, body))
    }

    fn with_bodies(
        (hull, hull_body): (Transform, Template<Host>),
        (turret, body): (Transform, Template<Host>),
    ) -> Self {
        let mut world = World::new();
        let hull = world.spawn((Hull, hull));
        let turret = spawn_under(&mut world, hull, (Turret, turret));
        let mut view = View::new(&mut world, Recorder::new(MockHost::new()));
        // The child's rule comes first, so its binding is also the first to finish a pull.
        view.add(&mut world, Rule::new::<With<Turret>>(body)).unwrap();
        view.add(&mut world, Rule::new::<With<Hull>>(hull_body)).unwrap();
        let mut tank = Self { world, view, hull, turret };
        tank.frame();
        tank
    }

    fn plain() -> Self {
        Self::new(Transform::IDENTITY, Transform::from_xyz(0.0, 2.0, 0.0), body())
    }

    /// Pulls and pushes, and returns how many calls the host got.
    fn frame(&mut self) -> usize {
        self.view.pull(&mut self.world).unwrap();
        self.view.push(&self.world).unwrap();
        self.view.take_patch().len()
    }

    fn local(&self, entity: Entity) -> Transform {
        *self.world.get(entity).unwrap()
    }

    fn shown(&self, entity: Entity) -> Pose {
        *self.view.property(entity, POSE).unwrap()
    }

    fn world_pose(&self, entity: Entity) -> Pose {
        Transform::resolve::<ChildOf>(&self.world, entity).unwrap().pose()
    }
}

fn body() -> Template<Host> {
    Template::new("body").sync_world_transform(POSE)
}

fn at(x: f32, y: f32) -> Pose {
    Pose::from_translation(Vec3::new(x, y, 0.0))
}

#[test]
fn child_reported_before_parent_keeps_its_offset() {
    let mut tank = Tank::plain();
    let mut written = tank.world.change_reader::<Transform>();
    written.read(&tank.world).count();

    tank.view.edit(tank.turret, POSE, at(10.0, 2.0));
    tank.view.edit(tank.hull, POSE, at(10.0, 0.0));
    assert_eq!(tank.frame(), 0);
    assert_eq!((tank.local(tank.hull).pose(), tank.local(tank.turret).pose()), (at(10.0, 0.0), at(0.0, 2.0)));
    assert!(written.read(&tank.world).map(|change| change.entity).eq([tank.hull]));
    assert_oracle(&mut tank.view, &mut tank.world);
}

#[test]
fn a_child_that_is_not_reported_follows_its_parent() {
    let mut tank = Tank::plain();
    tank.view.edit(tank.hull, POSE, at(10.0, 0.0));
    assert_eq!(tank.frame(), 1);
    assert_eq!(tank.shown(tank.turret), at(10.0, 2.0));
}

#[test]
fn a_parents_teleport_survives_a_stale_report_of_its_child() {
    let mut tank = Tank::plain();
    tank.view.edit(tank.turret, POSE, at(0.5, 2.0));
    tank.world.insert(tank.hull, (Transform::from_xyz(100.0, 0.0, 0.0),)).unwrap();
    assert_eq!(tank.frame(), 2);
    assert_eq!((tank.shown(tank.turret), tank.local(tank.turret).pose()), (at(100.0, 2.0), at(0.0, 2.0)));
}

/// The hull is bound in local space, and jumps to x = 100 on a `JUMP`.
fn mixed_tank() -> Tank {
    let hull =
        Template::new("hull").sync_transform(POSE).on(JUMP, |cx, _| cx.insert((Transform::from_xyz(100.0, 0.0, 0.0),)));
    Tank::with_bodies((Transform::IDENTITY, hull), (Transform::from_xyz(0.0, 2.0, 0.0), body()))
}

#[test]
fn a_parent_reported_in_local_space_is_no_conflict_for_its_child() {
    for first in 0..3 {
        let mut tank = mixed_tank();
        let mut reports = [(tank.turret, at(11.0, 2.0)), (tank.hull, at(5.0, 0.0)), (tank.hull, at(10.0, 0.0))];
        reports[..=first].rotate_left(1);
        reports.into_iter().for_each(|(entity, pose)| tank.view.edit(entity, POSE, pose));
        assert_eq!(tank.frame(), 0);
        assert_eq!((tank.local(tank.hull).pose(), tank.local(tank.turret).pose()), (at(10.0, 0.0), at(1.0, 2.0)));
        assert_oracle(&mut tank.view, &mut tank.world);
    }
}

#[test]
fn a_handlers_teleport_of_such_a_parent_still_wins() {
    let mut tank = mixed_tank();
    tank.view.edit(tank.hull, POSE, at(10.0, 0.0));
    tank.view.edit(tank.turret, POSE, at(11.0, 2.0));
    tank.view.fire(tank.hull, JUMP, ());
    tank.frame();
    assert_eq!((tank.shown(tank.turret), tank.local(tank.turret).pose()), (at(100.0, 2.0), at(0.0, 2.0)));
}

#[test]
fn a_rule_may_choose_the_host_or_merge() {
    for (conflict, expected, calls) in [(Conflict::HostWins, at(3.0, 2.0), 0), (Conflict::BY_AXIS, at(3.0, 7.0), 1)] {
        let body = Template::new("body").sync_world_transform_with(POSE, conflict);
        let mut tank = Tank::new(Transform::from_xyz(1.0, 0.0, 0.0), Transform::from_xyz(0.0, 2.0, 0.0), body);
        tank.view.edit(tank.turret, POSE, at(3.0, 2.0));
        tank.world.get_mut::<Transform>(tank.turret).unwrap().translation.y = 7.0;
        assert_eq!(tank.frame(), calls);
        assert_eq!((tank.shown(tank.turret), tank.world_pose(tank.turret)), (expected, expected));
    }
}

#[test]
fn scale_is_divided_by_the_parents() {
    const WHOLE: Prop<Transform> = Prop::new("transform");
    let doubled = Transform::IDENTITY.with_scale(Vec3::splat(2.0));
    let mut tank = Tank::new(doubled, Transform::IDENTITY, Template::new("body").sync_world_transform(WHOLE));
    assert_eq!(tank.view.property(tank.turret, WHOLE), Some(&doubled));
    tank.view.edit(tank.turret, WHOLE, Transform::from_xyz(4.0, 0.0, 0.0).with_scale(Vec3::splat(6.0)));
    assert_eq!(tank.frame(), 0);
    assert_eq!(tank.local(tank.turret), Transform::from_xyz(2.0, 0.0, 0.0).with_scale(Vec3::splat(3.0)));
}

#[test]
fn a_move_under_a_flat_parent_is_undone() {
    let mut tank = Tank::new(Transform::IDENTITY.with_scale(Vec3::ZERO), Transform::IDENTITY, body());
    tank.view.edit(tank.turret, POSE, at(1.0, 1.0));
    assert_eq!(tank.frame(), 1);
    assert_eq!((tank.shown(tank.turret).translation, tank.local(tank.turret)), (Vec3::ZERO, Transform::IDENTITY));
}

#[test]
fn distant_ancestors_are_followed_with_or_without_a_propagator() {
    for propagates in [false, true] {
        let mut tank = Tank::plain();
        let mut transforms = Propagator::<Transform>::new(&mut tank.world);
        let mut turret_after_a_frame = |tank: &mut Tank| {
            if propagates {
                transforms.run(&mut tank.world).unwrap();
            }
            tank.frame();
            tank.shown(tank.turret)
        };
        let (ferry, deck) = (tank.world.spawn((Transform::from_xyz(5.0, 0.0, 0.0),)), tank.world.spawn(()));
        tank.world.set_parent::<ChildOf>(tank.hull, deck).unwrap();
        assert_eq!(turret_after_a_frame(&mut tank), at(0.0, 2.0));
        tank.world.set_parent::<ChildOf>(deck, ferry).unwrap();
        assert_eq!(turret_after_a_frame(&mut tank), at(5.0, 2.0));
        tank.world.get_mut::<Transform>(ferry).unwrap().translation.x = 6.0;
        assert_eq!(turret_after_a_frame(&mut tank), at(6.0, 2.0));
        tank.world.remove::<Transform>(ferry);
        assert_eq!(turret_after_a_frame(&mut tank), at(0.0, 2.0));
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn host_poses_are_taken_and_never_echoed(
        hull in any_transform(),
        turret in any_transform(),
        frames in prop::collection::vec((any_pose(), any_pose(), any::<bool>()), 1..10),
    ) {
        let mut tank = Tank::new(hull, turret, body());
        let mut transforms = Propagator::<Transform>::new(&mut tank.world);
        for (hull_pose, turret_pose, turret_first) in frames {
            let mut reports = [(tank.hull, hull_pose), (tank.turret, turret_pose)];
            reports.rotate_left(usize::from(turret_first));
            reports.into_iter().for_each(|(entity, pose)| tank.view.edit(entity, POSE, pose));
            prop_assert_eq!(tank.frame(), 0);
            transforms.run(&mut tank.world).unwrap();
            prop_assert_eq!(tank.frame(), 0);

            prop_assert_eq!(tank.local(tank.hull), Transform::from(hull_pose).with_scale(hull.scale));
            prop_assert_eq!(tank.local(tank.turret).scale, turret.scale);
            assert_near(tank.world_pose(tank.turret), turret_pose);
        }
    }
}
