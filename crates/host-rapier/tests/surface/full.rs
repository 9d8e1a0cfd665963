//! What a `FullPhysicsHost` adds, and rays with filters.

use super::*;

fn ball<H: FullPhysicsHost>() -> Template<H> {
    let body = Template::new(Object::Body).set(Enabled, true).set(CanSleep, true).set(Asleep, true);
    body.child(collider(BALL).set(Mass, 3.0).set(Sensor, true))
}

#[test]
fn keys_and_filters() {
    let _: Template<MockHost<Object>> = ball();
    let mut scene = Scene::new(RapierHost::new().with_gravity(Vec3::ZERO));
    let (_, node) = scene.mount::<0>(ball());
    let host = scene.view.host_mut();
    host.step();
    assert_eq!(host.body(node).map(|body| (body.mass(), body.is_enabled())), Some((3.0, true)));

    let sensors = || RayFilter::new().with_sensors();
    let filters = [sensors(), RayFilter::default(), sensors().excluding(node), sensors().in_layers(0)];
    let hits = filters.map(|filter| host.cast_ray_with(Vec3::Y * 5.0, Vec3::NEG_Y, 10.0, &filter).is_some());
    assert_eq!(hits, [true, false, false, false]);
}
