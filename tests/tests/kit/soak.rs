//! Heavy churn leaves nothing behind. `MIRRORSET_LONG=n` runs `n` times as many frames.

use mirrorset::prelude::*;
use mirrorset::reconcile::mock::NAME;
use mirrorset::reconcile::testing::assert_oracle;
use mirrorset_tests::{measure_allocations, seeded};

use crate::fixture::{CLICK, SIZE, Size, Task, task, to_do_list};

const CHURN: usize = 10_000;
/// Two generations overlap within a push, so tables take a few frames to reach their size.
const WARM_UP_FRAMES: usize = 8;

#[test]
fn ten_thousand_spawns_and_despawns_a_frame_leak_nothing() {
    let (mut world, mut view) = to_do_list(MockHost::new());
    view.add(&mut world, Rule::once(Template::new("overlay").container("overlay"))).unwrap();
    let plate = Template::new("plate").bind_query::<Via<Parent<ChildOf>, &Task>, _>(NAME, |task| task.0.clone());
    let figure = Template::new("figure").when::<&Size>(|_| true, Template::new("bar")).portal("overlay", plate);
    view.add(&mut world, Rule::new::<Parent<ChildOf>>(figure).exit(Exit::AfterPushes(1))).unwrap();

    let mut living = Vec::new();
    let mut frame = || {
        view.pull(&mut world).unwrap();
        // Some have gone already, by a click or with their parent.
        living.drain(..).for_each(|entity| _ = world.despawn(entity));
        living.extend(world.spawn_batch((0..CHURN).map(|_| task("task", 1.0))));
        living.chunks(10).for_each(|family| world.set_parent::<ChildOf>(family[1], family[0]).unwrap());
        view.push(&world).unwrap();
        assert_eq!((view.tree().listener_count(), view.tree().instance_count()), (CHURN, view.node_count()));

        let lost = view.find("list/task[2]");
        view.tree_mut().destroy(lost);
        view.fire("list/task[3]/button", CLICK, ());
        view.edit("list/task[4]", SIZE, 2.0_f32);
    };
    (0..WARM_UP_FRAMES).for_each(|_| frame());
    let frames = seeded(2).cases;
    let growth = [(); 2].map(|()| measure_allocations(|| (0..frames).for_each(|_| frame())).bytes_current);
    println!("grew by {growth:?} bytes in two runs of {frames} frames");
    // A leak would grow by more than a byte for each entity of one frame.
    assert!(growth.iter().all(|&bytes| bytes < CHURN as i64), "grew by {growth:?} bytes");

    world.clear();
    view.push(&world).unwrap();
    assert_oracle(&mut view, &mut world);
    assert_eq!(view.tree().to_string(), "list\noverlay\n");
    assert_eq!((view.tree().instance_count(), view.node_count(), view.tree().listener_count()), (2, 2, 0));
}
