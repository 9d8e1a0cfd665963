use std::num::ParseFloatError;

use insta::assert_snapshot;
use mirrorset::prelude::*;

use crate::scene::*;

const POSE: Prop<Pose> = Prop::new("pose");

fn at(x: f32, y: f32) -> Pose {
    Pose::from_translation(Vec3::new(x, y, 0.0))
}

fn body(template: Node) -> (Scene, Entity) {
    let mut scene = Scene::new([shown(template)]);
    let entity = scene.world.spawn((Label("body".into()), Transform::IDENTITY));
    scene.push();
    (scene, entity)
}

fn body_with(conflict: Conflict<Pose>) -> (Scene, Entity) {
    body(row().sync_with(POSE, conflict, Transform::pose, Transform::set_pose))
}

/// The world's pose, then the host's.
fn poses(scene: &Scene, entity: Entity) -> [Pose; 2] {
    [scene.world.get::<Transform>(entity).unwrap().pose(), *scene.view.property("body", POSE).unwrap()]
}

#[test]
fn host_movement_is_not_echoed() {
    let (mut scene, entity) = body(row().sync_transform(POSE));
    let mut minimap = View::new(&mut scene.world, TestHost::default());
    minimap.add(&mut scene.world, shown(row().bind(POSE, Transform::pose))).unwrap();
    for frame in 1..=100 {
        let pose = at(frame as f32, 0.0);
        scene.view.edit("body", POSE, pose);
        assert!(scene.frame().is_empty());
        minimap.push(&scene.world).unwrap();
        assert_eq!(poses(&scene, entity), [pose; 2]);
        assert_eq!(minimap.property("body", POSE), Some(&pose));
    }
}

#[test]
fn teleport_survives_a_stale_host_report() {
    for pushed_before_the_report_is_read in [false, true] {
        let (mut scene, entity) = body(row().sync_transform(POSE));
        scene.view.edit("body", POSE, at(0.5, 0.0));
        scene.view.edit("body", POSE, at(0.0, 0.0));
        scene.set(entity, Transform::from_xyz(100.0, 0.0, 0.0));
        if pushed_before_the_report_is_read {
            scene.push();
        }
        scene.frame();
        assert_eq!(poses(&scene, entity), [at(100.0, 0.0); 2]);
    }
}

#[test]
fn rule_can_let_the_host_win() {
    let (mut scene, entity) = body_with(Conflict::HostWins);
    scene.view.edit("body", POSE, at(1.0, 0.0));
    scene.set(entity, Transform::from_xyz(100.0, 0.0, 0.0));
    assert!(scene.frame().is_empty());
    assert_eq!(poses(&scene, entity), [at(1.0, 0.0); 2]);
}

#[test]
fn each_side_drives_its_own_axis() {
    // After the pull the two changes never meet. Before it they do, and must be merged.
    for (conflict, system_runs_first) in [(Conflict::WorldWins, false), (Conflict::BY_AXIS, true)] {
        let (mut scene, entity) = body_with(conflict);
        for frame in 1..=20 {
            let [_, hosts] = poses(&scene, entity);
            scene.view.edit("body", POSE, at(hosts.translation.x + 1.0, hosts.translation.y));
            if !system_runs_first {
                scene.view.pull(&mut scene.world).unwrap();
            }
            scene.world.get_mut::<Transform>(entity).unwrap().translation.y += 2.0;
            assert_eq!(scene.frame().len(), 1);
            assert_eq!(poses(&scene, entity), [at(frame as f32, 2.0 * frame as f32); 2]);
        }
    }
}

#[test]
fn lossy_host_does_not_drift() {
    let lossy =
        |pose: &Pose| Pose { translation: pose.translation.round().min(Vec3::splat(50.0)), rotation: -pose.rotation };
    for delay in [0, 3] {
        let (mut scene, entity) = body(row().sync_transform(POSE));
        scene.faulty().distort(POSE, lossy);
        scene.faulty().delay_reports(delay);
        let exact = Transform::from_xyz(1.3, 77.7, 0.0).with_rotation(Quat::from_rotation_y(1.0));
        scene.set(entity, exact);
        assert_eq!(scene.push().len(), 1);
        // The host keeps reporting the value that it stored, as a physics engine does of a body at rest.
        for _ in 0..if delay == 0 { 100_000 } else { 100 } {
            scene.view.edit("body", POSE, lossy(&exact.pose()));
            assert!(scene.frame().is_empty());
        }
        assert_eq!(poses(&scene, entity), [exact.pose(), lossy(&exact.pose())]);
    }
}

fn field<R: mirrorset::reconcile::IntoVerdict>(set: impl Fn(&mut Number, String) -> R + 'static) -> (Scene, Entity) {
    let template =
        row().sync(TEXT, |number: &Number| number.0.to_string(), set).on(CLICK, |cx, ()| cx.discard_drafts());
    let mut scene = Scene::new([shown(template)]);
    let entity = scene.world.spawn((Label("field".into()), Number(12.0)));
    scene.push();
    (scene, entity)
}

fn parse(number: &mut Number, text: String) -> Result<(), ParseFloatError> {
    text.parse().map(|parsed| number.0 = parsed)
}

#[test]
fn refused_edit_resets_the_host() {
    let (mut scene, entity) = field(parse);
    for _ in 0..2 {
        scene.view.edit("field", TEXT, "12x");
        assert_eq!(scene.frame().to_string(), "set field text=\"12\"\n");
    }
    assert_eq!(scene.world.get::<Number>(entity).unwrap().0, 12.0);
}

#[test]
fn draft_text_is_left_alone() {
    let (mut scene, entity) = field(parse);
    scene.view.edit("field", TEXT, "1.");
    assert!(scene.frame().is_empty());
    assert_eq!(scene.world.get::<Number>(entity).unwrap().0, 1.0);
    assert_eq!(scene.view.property("field", TEXT).unwrap(), "1.");
    assert_eq!(scene.view.drafts().next(), scene.view.node_of(entity));
    scene.assert_oracle();

    scene.view.fire("field", CLICK, ());
    assert_snapshot!(scene.frame(), @r#"set field text="1""#);
    assert_eq!(scene.view.drafts().count(), 0);
}

#[test]
fn setter_can_clamp_or_wait() {
    let (mut scene, entity) = field(|number, text| match text.parse::<f32>() {
        Ok(parsed) => {
            number.0 = parsed.min(12.0);
            Verdict::Rewrite
        }
        Err(_) => Verdict::Draft,
    });
    scene.view.edit("field", TEXT, "-");
    assert!(scene.frame().is_empty());
    scene.view.edit("field", TEXT, "150");
    assert_snapshot!(scene.frame(), @r#"set field text="12""#);
    assert_eq!(scene.world.get::<Number>(entity).unwrap().0, 12.0);
}

#[test]
fn resources_and_list_items_bind_both_ways() {
    struct Volumes(Vec<(u8, f32)>);
    let slider = Template::new("slider").sync_item(
        NUMBER,
        |all: &Volumes, &(id, _): &(u8, f32)| all.0.iter().find(|item| item.0 == id).map(|item| item.1),
        |all, &(id, _), value| all.0.iter_mut().filter(|item| item.0 == id).for_each(|item| item.1 = value),
    );
    let master = row().sync_resource(NUMBER, |master: &Number| master.0, |master, value| master.0 = value);
    let mut scene = Scene::new([shown(master.list(|all: &Volumes| &all.0, |item| item.0, slider))]);
    scene.world.insert_resource(Number(1.0));
    let entity = scene.world.spawn((Label("mixer".into()), Volumes(vec![(1, 0.1), (2, 0.2)])));
    scene.push();
    scene.view.edit("mixer", NUMBER, 0.5);
    scene.view.edit("mixer/slider[1]", NUMBER, 0.9);
    assert!(scene.frame().is_empty());
    assert_eq!(scene.world.resource::<Number>().unwrap().0, 0.5);
    assert_eq!(scene.world.get::<Volumes>(entity).unwrap().0, [(1, 0.1), (2, 0.9)]);
}

#[test]
fn edit_that_nothing_heard_is_overwritten() {
    let mut scene = Scene::new([shown(row().sync_transform(POSE)).exit(Exit::WhenReleased)]);
    let entity = scene.world.spawn((Label("body".into()), Transform::IDENTITY));
    // The third call is the watch.
    scene.faulty().fail_call(2);
    assert!(scene.view.push(&scene.world).unwrap_err().to_string().contains("watch pose failed"));
    scene.view.edit("body", POSE, at(1.0, 0.0));
    scene.frame();
    assert_eq!(poses(&scene, entity), [Pose::IDENTITY; 2]);

    scene.set(entity, Hidden);
    scene.push();
    scene.view.edit("body", POSE, at(2.0, 0.0));
    scene.frame();
    scene.world.remove::<Hidden>(entity);
    scene.frame();
    assert_eq!(poses(&scene, entity), [Pose::IDENTITY; 2]);
}

#[test]
fn resource_binding_takes_a_conflict_policy() {
    let sum = Conflict::Merge(|agreed: &f32, world, host| world + host - agreed);
    let (mut scene, _) =
        body(row().sync_resource_with(NUMBER, sum, |total: &Number| total.0, |total, value| total.0 = value));
    scene.world.insert_resource(Number(10.0));
    scene.push();
    scene.view.edit("body", NUMBER, 11.0);
    scene.world.insert_resource(Number(15.0));
    assert_snapshot!(scene.frame(), @"set body number=16.0");
}

#[test]
fn reports_of_many_properties_and_rules_are_written_in_order_of_arrival() {
    struct Log(Vec<(usize, u8)>);
    struct Wide;
    struct Narrow;
    let keys = ["a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k"].map(Prop::<u8>::new);
    let form = |width| {
        keys.into_iter().enumerate().take(width).fold(Template::new("form"), |form, (column, key)| {
            form.sync_resource(key, |_: &Log| 0, move |log, value| log.0.push((column, value)))
        })
    };
    let mut world = World::new();
    world.insert_resource(Log(Vec::new()));
    let mut view = View::new(&mut world, MockHost::<&str>::default());
    view.add(&mut world, Rule::new::<With<Wide>>(form(keys.len()))).unwrap();
    view.add(&mut world, Rule::new::<With<Narrow>>(form(2))).unwrap();
    let widths = (0..100).map(|number| if number % 30 < 3 { keys.len() } else { 2 });
    let spawn = |width| (if width > 2 { world.spawn((Wide,)) } else { world.spawn((Narrow,)) }, width);
    let forms: Vec<_> = widths.map(spawn).collect();
    view.push(&world).unwrap();

    let mut edits = Vec::new();
    for (value, &(entity, width)) in (1..).zip(forms.iter().rev()) {
        for column in (0..width).rev() {
            view.edit(entity, keys[column], value);
            edits.push((column, value));
        }
    }
    assert_eq!(view.pull(&mut world).unwrap().write_backs, edits.len());
    assert_eq!(world.resource::<Log>().unwrap().0, edits);
}
