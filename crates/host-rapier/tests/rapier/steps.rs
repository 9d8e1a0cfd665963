use std::time::Duration;

use mirrorset_host_rapier::RapierHost;
use mirrorset_host_rapier::rapier3d::prelude::IntegrationParameters;
use mirrorset_reconcile::Lost;

use crate::rig::{Rig, assert_near};

#[test]
fn frame_takes_zero_or_several_steps() {
    let mut host = RapierHost::new().with_step_rate(100);
    let steps = [4, 4, 4, 35, 0, 3].map(|millis| host.advance(Duration::from_millis(millis)));
    assert_eq!(steps, [0, 0, 1, 3, 0, 1]);
    host.advance(Duration::from_micros(2_500));
    assert_eq!(host.overstep(), 0.25);
}

#[test]
fn time_beyond_the_step_limit_is_dropped() {
    let mut host = RapierHost::new().with_max_steps(3);
    assert_eq!(host.advance(Duration::MAX), 3);
    assert_eq!(host.advance(Duration::ZERO), 0);
}

#[test]
fn step_rate_sets_the_length_of_a_step() {
    let host = RapierHost::new().with_step_rate(10).with_parameters(IntegrationParameters::default());
    let mut rig = Rig::over(host, Lost::Despawn);
    let cube = rig.cube(0.0, 0.0, 0.0);
    rig.frame(1);
    assert_near(rig.body(cube).linvel().y, -0.981, 1e-4);
}

#[test]
fn frame_without_a_step_is_quiet() {
    let mut rig = Rig::new();
    rig.cube(0.0, 0.0, 0.0);
    assert_eq!(rig.frame(1).write_backs, 1);
    assert!(rig.frame(0).is_quiet());
}

#[test]
fn results_do_not_depend_on_how_steps_fall_into_frames() {
    let outcome = |pattern: &[u32]| {
        let mut rig = Rig::new();
        rig.floor();
        let cubes: Vec<_> = (0..20).map(|n| rig.cube(n as f32 * 0.2, 1.0 + n as f32 * 1.1, 0.0)).collect();
        (0..15).flat_map(|_| pattern).for_each(|&steps| _ = rig.frame(steps));
        (cubes.iter().map(|&cube| rig.position(cube)).collect::<Vec<_>>(), rig.take_heard())
    };
    assert_eq!(outcome(&[1; 12]), outcome(&[0, 3, 0, 0, 8, 1]));
}
