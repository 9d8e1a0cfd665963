//! The oracle over random histories with restores, for two views pushed at different rates. One has a
//! faulty host, gets its rules late, and has closures that panic.

use mirrorset::history::Snapshot;
use mirrorset::prelude::*;
use mirrorset::reconcile::testing::{Faulty, check_oracle};
use mirrorset::reconcile::{ChildOrder, Inspect};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::playground::*;

const FRAMES: usize = 100;

proptest! {
    #![proptest_config(mirrorset_tests::seeded(25))]

    #[test]
    fn views_equal_a_fresh_build_after_any_history(
        frames in vec((vec((0..34_u8, any::<u8>(), any::<u8>(), any::<u8>()), 0..8), any::<u8>(), 0..40_u8), FRAMES),
        order in prop::sample::select(&[ChildOrder::Positional, ChildOrder::AppendOnly, ChildOrder::Unordered][..]),
        keeps_ids in any::<bool>(),
    ) {
        let (mut world, registry) = (new_world(), registry());
        let mut snapshot = Snapshot::take(&world, &registry).unwrap();
        let new_host = |order| Faulty::new(MockHost::with_order(order));
        let orders = [ChildOrder::Positional, order];
        let mut views = orders.map(|order| View::new(&mut world, new_host(order)));
        rules().into_iter().for_each(|rule| views[0].add(&mut world, rule).unwrap());
        let mut late_rules = rules().into_iter().map(|rule| if keeps_ids { rule.keep_reissued_ids() } else { rule });
        // The first names containers that the second declares.
        late_rules.by_ref().take(2).for_each(|rule| views[1].add(&mut world, rule).unwrap());

        for (frame, (edits, weather, fuse)) in frames.into_iter().enumerate() {
            for edit in edits {
                match edit.0 {
                    ..20 => edit_world(&mut world, edit),
                    32 => snapshot = Snapshot::take(&world, &registry).unwrap(),
                    33 => snapshot.restore(&mut world).unwrap(),
                    _ => edit_host(&mut views[usize::from(edit.2 % 2)], edit),
                }
            }
            let [steady, faulty] = &mut views;
            tolerate(steady.pull(&mut world));
            steady.push(&world).unwrap();
            if weather % 7 == 0 && let Some(rule) = late_rules.next() {
                faulty.add(&mut world, rule).unwrap();
            }
            if weather % 3 == 0 || frame == FRAMES - 1 {
                faulty.host_mut().fail_calls(move |call| call % (2 + usize::from(weather / 8)) == 1);
                faulty.host_mut().delay_reports(usize::from(weather % 2));
                with_fuse((fuse % 4 == 0).then_some(0), || tolerate(faulty.pull(&mut world)));
                with_fuse((weather % 4 < 2).then_some(fuse), || tolerate(faulty.push(&world)));
            }
            if frame % 10 == 4 {
                for (view, order) in views.iter_mut().zip(orders) {
                    view.host_mut().heal();
                    prop_assert!((0..4).any(|_| tolerate(view.settle(&mut world))));
                    let verdict = check_oracle(view, &mut world, new_host(order));
                    prop_assert!(verdict.is_ok(), "frame {frame}, {order:?}: {}\n{}", verdict.unwrap_err(), view.tree());
                }
            }
        }
        for mut view in views {
            view.host_mut().heal();
            prop_assert_eq!(view.close().unwrap().node_count(), 0);
        }
    }
}
