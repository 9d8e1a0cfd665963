//! What a view tells of its nodes and its work.

use mirrorset::ecs::Source;
use mirrorset::live::Absence;
use mirrorset::prelude::*;
use mirrorset::reconcile::{
    Appearance, BindingStats, Explanation, NodeOrigin, PropertyOrigin, PushId, Reason, Trace, TracedCall,
};

use super::Outcome;

const SIZE: Prop<u32> = Prop::new("size");

fn rows() -> (World, View<MockHost>, Entity) {
    let mut world = World::new();
    let mut view = View::new(&mut world, MockHost::new());
    let rule = Rule::new::<With<u32>>(Template::new("row").bind(SIZE, u32::clone)).filter(|&size: &u32| size > 0);
    view.add(&mut world, rule.sort(u8::clone).named("rows")).unwrap();
    let entity = world.spawn((1_u32, 0_u8));
    view.push(&world).unwrap();
    (world, view, entity)
}

#[test]
fn origins() -> Outcome {
    let (mut world, mut view, shown) = rows();
    view.record_causes();
    world.insert(shown, (2_u32,))?;
    view.push(&world)?;
    let explanation: Explanation = view.explain(&world, shown)?;
    assert!(explanation.entity == shown && explanation.to_string().contains("rows"));
    let row = view.child_nodes(None).next().unwrap();
    let Appearance { rule, list, node, properties, .. } = &explanation.appearances[0];
    assert_eq!((&**rule, *list, node, properties.len()), ("rows", None, &Ok(row), 1));

    let NodeOrigin { kind, rule, entity, parent, .. } = view.origin_of(row).unwrap();
    assert_eq!((&*kind, &*rule, entity, parent), ("row", "rows", Some(shown), None));
    let property = view.properties_of(row).next().unwrap();
    assert!(property.to_string().contains("size"));
    let PropertyOrigin { node, kind, key, reads, last_sent, .. } = property;
    let (_, changed): (PushId, Vec<Source>) = last_sent.unwrap();
    assert_eq!((node, &*kind, key.as_deref()), (row, "row", Some("size")));
    assert_eq!([reads, changed], [[Source::component::<u32>()]; 2]);
    Ok(())
}

#[test]
fn reasons() {
    let (mut world, view, _) = rows();
    let entities = [world.spawn(()), world.spawn((0_u32, 0_u8)), world.spawn((1_u32,)), world.spawn((1_u32, 0_u8))];
    let [unmatched, rest @ ..] =
        entities.map(|entity| view.explain(&world, entity).unwrap().appearances.remove(0).node.unwrap_err());
    let Reason::NoMatch { query, lacks, has, .. } = unmatched else { panic!("{unmatched}") };
    assert_eq!((query.as_str(), lacks, has), ("With<u32>", vec![Source::component::<u32>()], vec![]));
    assert_eq!(rest, [Reason::Absent(Absence::FailsTest(0)), Reason::NoSortKey, Reason::Pending]);
    assert!([Reason::Lost, Reason::NoPlace, Reason::Paused].iter().all(|reason| !rest.contains(reason)));
}

#[test]
fn traces_and_totals() -> Outcome {
    let (mut world, mut view, shown) = rows();
    view.start_trace(1);
    world.insert(shown, (2_u32,))?;
    view.push(&world)?;
    let Trace { calls, count, .. } = view.take_trace().unwrap();
    let TracedCall { name, kind, key, value, cause, .. } = &calls[0];
    assert_eq!((count, *name, &**kind, cause.entity), (1, "set", "row", Some(shown)));
    assert_eq!((key.as_deref(), value.as_deref()), (Some("size"), Some("2")));
    view.stop_trace();
    assert_eq!(view.take_trace(), None);

    let BindingStats { rule, kind, key, evaluations, operations, .. } = view.binding_stats().next().unwrap();
    assert_eq!((&*rule, &*kind, key.as_deref(), evaluations, operations), ("rows", "row", Some("size"), 2, 2));
    Ok(())
}
