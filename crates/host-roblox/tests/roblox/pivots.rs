//! Places are along X.

use mirrorset_ecs::{With, World};
use mirrorset_host_roblox::rbx_dom_weak::types::Variant;
use mirrorset_host_roblox::rbx_dom_weak::{InstanceBuilder, WeakDom};
use mirrorset_host_roblox::{Class, Field, NAME, Prefab, RobloxHost, Value};
use mirrorset_reconcile::mock::game::Pivot;
use mirrorset_reconcile::testing::assert_oracle;
use mirrorset_reconcile::{Get, Rule, Template, View};
use mirrorset_transform::Pose;
use mirrorset_transform::glam::{Quat, Vec3};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::support::{find, model, node, property, reloaded, show, view_of};

fn at(x: f32) -> Pose {
    Pose::from_translation(Vec3::X * x)
}

fn part(name: &str, x: f32) -> InstanceBuilder {
    InstanceBuilder::new("Part").with_name(name).with_property("CFrame", at(x).to_variant())
}

fn led_by(part: InstanceBuilder) -> InstanceBuilder {
    InstanceBuilder::new("Model").with_property("PrimaryPart", part.referent()).with_child(part)
}

fn stored_pivot(x: f32) -> Variant {
    let Variant::CFrame(frame) = at(x).to_variant() else { unreachable!() };
    Some(frame).into()
}

fn place(dom: &WeakDom, path: &str) -> Pose {
    Pose::from_variant(property(dom, path, "CFrame").unwrap()).unwrap()
}

fn pivot(view: &View<RobloxHost>, path: &str) -> Option<Pose> {
    view.host().get(view.host().node(find(view.host().dom(), path).referent())?, &Pivot)
}

/// Loads `top` from each format, moves its pivot from `from` to 100, and checks what is then saved.
#[track_caller]
fn assert_moves(top: InstanceBuilder, from: f32, places: &[(&str, f32)]) {
    for dom in reloaded(&model([top.with_name("Top")])) {
        let existing = || Template::new(Class::existing("Top"));
        let resting = show(dom, existing());
        assert_eq!(pivot(&resting, "Top"), Some(at(from)));
        let moved = show(resting.close().unwrap().into_dom(), existing().set(Pivot, at(100.0)));
        assert_eq!(pivot(&moved, "Top"), Some(at(100.0)));
        for saved in reloaded(moved.host().dom()) {
            places.iter().for_each(|&(path, x)| assert_eq!(place(&saved, path), at(x), "{path}"));
            assert_eq!(pivot(&show(saved, existing()), "Top"), Some(at(100.0)));
        }
    }
}

#[test]
fn pivot_follows_the_primary_part() {
    assert_moves(led_by(part("A", 0.0)).with_property("WorldPivotData", stored_pivot(40.0)), 0.0, &[("Top/A", 100.0)]);
    let without = InstanceBuilder::new("Model").with_child(part("A", 0.0));
    assert_moves(without.with_property("WorldPivotData", stored_pivot(40.0)), 40.0, &[("Top/A", 60.0)]);
}

#[test]
fn pivot_of_a_part_counts_its_offset() {
    let offset = || part("A", 0.0).with_property("PivotOffset", at(-2.0).to_variant());
    assert_moves(offset().with_child(part("B", 1.0)), -2.0, &[("Top", 102.0), ("Top/B", 103.0)]);
    assert_moves(led_by(offset()), -2.0, &[("Top/A", 102.0)]);
}

#[test]
fn model_without_a_pivot_turns_about_its_bounding_box() {
    let pair = |second| InstanceBuilder::new("Model").with_children([part("A", 498.0), second]);
    assert_moves(pair(part("B", 502.0)), 500.0, &[("Top/A", 98.0), ("Top/B", 102.0)]);
    // A part is 4 long by default, and this one's box, from 492 to 512, holds the other's.
    let long = part("B", 502.0).with_property("Size", Vec3::new(20.0, 1.0, 1.0).to_variant());
    assert_moves(pair(long), 502.0, &[("Top/A", 96.0), ("Top/B", 100.0)]);

    let made = node("Model").set(Pivot, at(100.0)).child(node("Part").set(Field::<Pose>::new("CFrame"), at(498.0)));
    assert_eq!(place(show(model([]), made).host().dom(), "Model/Part"), at(598.0));
}

#[test]
fn rotation_that_is_not_of_unit_length_does_not_stretch_a_model() {
    let pose = Pose { rotation: Quat::from_rotation_y(1.0) * 3.0, ..at(0.0) };
    let made = node("Model").set(Pivot, pose).child(node("Part").set(Field::<Pose>::new("CFrame"), at(2.0)));
    let found = place(show(model([]), made).host().dom(), "Model/Part");
    assert!(found.translation.abs_diff_eq(Quat::from_rotation_y(1.0) * Vec3::X * 2.0, 1e-5));
}

struct Top;
struct Moved(f32);
struct Shifted(f32);
struct Offset(f32);
struct Length(f32);
struct Added(f32);

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn places_do_not_depend_on_the_order_of_changes(
        has_primary_part: bool,
        changes in prop::collection::vec((0..5, prop::option::of(1..9_u8)), 1..12),
    ) {
        let top = if has_primary_part { led_by(part("A", 8.0)) } else { InstanceBuilder::new("Model").with_child(part("A", 8.0)) };
        let referent = top.referent();
        let prefab = Prefab::of(model([top.with_child(part("B", 16.0))]), referent).unwrap();
        let template = Template::new(Class::prefab(&prefab))
            .bind(Pivot, |moved: &Moved| at(moved.0))
            .child(
                Template::new(Class::existing("A"))
                    .bind(Field::<Pose>::new("CFrame"), |shifted: &Shifted| at(shifted.0))
                    .bind(Field::<Pose>::new("PivotOffset"), |offset: &Offset| at(offset.0))
                    .bind(Field::<Vec3>::new("Size"), |length: &Length| Vec3::splat(length.0)),
            )
            .child(Template::new(Class::existing("B")))
            .when::<Option<&Added>>(|added| added.is_some(), node("Part").set(NAME, "C").bind(Field::<Pose>::new("CFrame"), |added: &Added| at(-added.0)));
        let mut world = World::new();
        let mut view = view_of(&mut world, RobloxHost::new(), Rule::new::<With<Top>>(template));
        let entity = world.spawn((Top, Moved(100.0)));
        for (which, value) in changes {
            macro_rules! change {
                ($Component:ident) => {
                    match value {
                        Some(value) => _ = world.insert(entity, ($Component(value.into()),)),
                        None => _ = world.remove::<$Component>(entity),
                    }
                };
            }
            view.push(&world).unwrap();
            match which {
                0 => change!(Moved),
                1 => change!(Shifted),
                2 => change!(Offset),
                3 => change!(Length),
                _ => change!(Added),
            }
            assert_oracle(&mut view, &mut world);
        }
    }
}
