//! Frames that repeat, on a host that allocates nothing: exact counts of calls, evaluations and allocations.

use mirrorset::prelude::*;
use mirrorset_tests::measure_allocations;

use crate::units::VALUE;
use crate::void::Void;

const ROWS: usize = 1_000;

struct Body;
struct Score(u32);
struct Selected;
struct Target(Entity);

impl Link for Target {
    fn target(&self) -> Option<Entity> {
        Some(self.0)
    }
}

/// Rows of three nodes, in `ChildOf` order.
struct Table {
    world: World,
    view: View<Void>,
    body: Entity,
    rows: Vec<Entity>,
}

impl Table {
    fn new(row: Template<Void>) -> Self {
        let mut world = World::new();
        let marker = Template::new(0).bind(VALUE, |Selected| 1);
        let row = row.child(Template::new(0).child(marker));
        let body = Rule::new::<With<Body>>(Template::new(0).slot::<ChildOf>());
        let mut view = Void::view(&mut world, [body, Rule::new::<With<Score>>(row).nested::<ChildOf>()]);
        let (body, rows) = (world.spawn((Body,)), world.spawn_batch((0..ROWS).map(|_| (Score(0),))));
        rows.iter().for_each(|&row| world.set_parent::<ChildOf>(row, body).unwrap());
        view.push(&world).unwrap();
        Self { world, view, body, rows }
    }

    fn of_scores() -> Self {
        Self::new(Template::new(0).bind(VALUE, |score: &Score| score.0))
    }

    /// Once it has warmed up, each frame must cost these host calls and evaluations, and no allocation.
    #[track_caller]
    fn assert_steady(mut self, operations: usize, evaluations: usize, edit: impl Fn(&mut Self, usize)) {
        let mut frame = |number| {
            edit(&mut self, number);
            self.view.pull(&mut self.world).unwrap();
            self.view.push(&self.world).unwrap()
        };
        (1..100).for_each(|number| _ = frame(number));
        let allocations = measure_allocations(|| {
            for activity in (100..200).map(frame) {
                assert_eq!((activity.operations, activity.evaluations), (operations, evaluations));
            }
        });
        assert_eq!(allocations.count_total, 0);
    }
}

#[test]
fn selecting_another_row_takes_two_calls() {
    Table::of_scores().assert_steady(2, 2, |Table { world, rows, .. }, frame| {
        world.remove::<Selected>(rows[(frame - 1) % 50]);
        world.insert(rows[frame % 50], (Selected,)).unwrap();
    });
}

#[test]
fn moving_a_row_takes_one_call_and_no_evaluation() {
    Table::of_scores().assert_steady(1, 0, |Table { world, rows, .. }, frame| {
        world.insert_before::<ChildOf>(rows[frame], rows[ROWS - frame]).unwrap();
    });
}

#[test]
fn replacing_a_row_costs_only_its_own_nodes() {
    // Three nodes are destroyed, three are created and placed, and one value is set.
    Table::of_scores().assert_steady(10, 2, |Table { world, rows, body, .. }, frame| {
        world.despawn(rows[frame]).unwrap();
        let row = world.spawn((Score(0),));
        world.set_parent::<ChildOf>(row, *body).unwrap();
    });
}

#[test]
fn writing_back_a_hosts_edits_sends_nothing() {
    let field = Template::new(0).sync(VALUE, |score: &Score| score.0, |score, value| score.0 = value);
    Table::new(field).assert_steady(0, 10, |Table { view, rows, .. }, frame| {
        for &row in &rows[frame..frame + 10] {
            let node = view.node_of(row).unwrap();
            view.host_mut().edits.push((node, frame as u32));
        }
    });
}

#[test]
fn changed_target_visits_only_its_followers() {
    let mut table = Table::new(Template::new(0).bind_query::<Via<Target, &Score>, _>(VALUE, |score| score.0));
    for (position, &row) in table.rows.iter().enumerate() {
        table.world.insert(row, (Target(table.rows[position / 4]),)).unwrap();
    }
    table.assert_steady(4, 4, |Table { world, rows, .. }, frame| world.get_mut::<Score>(rows[frame]).unwrap().0 += 1);
}
