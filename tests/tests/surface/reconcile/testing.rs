use mirrorset::prelude::*;
use mirrorset::reconcile::testing::*;
use mirrorset::reconcile::{Get, Host, Inspect, Listen};

use super::Outcome;

const SIZE: Prop<u32> = Prop::new("size");
const CLICK: Signal<()> = Signal::new("click");

fn rows<H>(world: &mut World, host: H) -> View<H>
where
    H: Host<Kind = &'static str> + Get<Prop<u32>> + Listen<Signal<()>>,
{
    let row = Template::new("row").sync(SIZE, u32::clone, |size, new| *size = new).on(CLICK, |_, ()| {});
    let mut view = View::new(world, host);
    view.add(world, Rule::new::<With<u8>>(row).sort(u8::clone)).unwrap();
    view
}

#[test]
fn recording_and_finding() -> Outcome {
    let mut world = World::new();
    let mut view = rows(&mut world, Recorder::new(MockHost::new()));
    let [first, second, third] = [1_u8, 2, 3].map(|rank| world.spawn((rank, u32::from(rank))));
    view.push(&world)?;
    let patch: Patch = view.take_patch();
    let mounting =
        [OperationKind::Create, OperationKind::Set, OperationKind::Watch, OperationKind::Listen, OperationKind::Attach];
    assert_eq!((mounting.map(|kind| patch.count(kind)), patch.len()), ([3; 5], 15));
    assert_eq!(view.find(By::entity(second)), view.find(By::property(SIZE, 2_u32)));
    assert_eq!(view.find_all(By::kind("row")).len(), 3);
    assert!(view.find_all(By::path("row").then("cell")).is_empty());

    world.insert(first, (9_u8,))?;
    world.remove::<u32>(second);
    world.despawn(third)?;
    view.push(&world)?;
    let patch = view.host_mut().take_patch();
    assert_eq!(
        [OperationKind::Move, OperationKind::Clear, OperationKind::Destroy].map(|kind| patch.count(kind)),
        [1; 3]
    );
    let clear = patch.operations().iter().find(|operation| operation.kind == OperationKind::Clear).unwrap();
    let Operation { node, path, detail, failed, cause, .. } = clear;
    assert_eq!((Some(*node), &**path, &**detail, *failed), (view.node_of(second), "row", "size", false));
    assert!(patch.explained().contains(&format!("{clear}  # {}", cause.as_ref().unwrap())) && !patch.is_empty());

    assert_oracle(&mut view, &mut world);
    view.host_mut().inner_mut().tree_mut().create("stray");
    assert_eq!((view.host().inner().tree().instance_count(), view.host().node_count()), (3, 2));
    Ok(())
}

#[test]
fn faults_and_the_oracle() -> Outcome {
    let mut world = World::new();
    let mut view = rows(&mut world, Faulty::new(MockHost::new()));
    let entity = world.spawn((1_u8, 15_u32));
    view.host_mut().fail_call(0);
    assert!(view.push(&world).is_err());
    view.host_mut().fail_calls(|_| true);
    assert!(view.push(&world).is_err());

    view.host_mut().heal();
    view.host_mut().distort(SIZE, |size| size / 10 * 10);
    view.push(&world)?;
    let mismatch: Mismatch = check_oracle(&mut view, &mut world, Faulty::default()).unwrap_err();
    assert!(mismatch.to_string().contains("size=10 where a fresh build has size=15"), "{mismatch}");

    let node = view.node_of(entity).unwrap();
    view.host_mut().delay_reports(1);
    view.host_mut().destroy_nodes(&[node]);
    assert_eq!([view.pull(&mut world)?.reports, view.pull(&mut world)?.reports], [0, 1]);
    view.host_mut().destroy_new_nodes();
    view.push(&world)?;
    assert_eq!(view.host().inner().node_count(), 0);
    assert_eq!(view.host_mut().inner_mut().tree_mut().instance_count(), 0);
    Ok(())
}
