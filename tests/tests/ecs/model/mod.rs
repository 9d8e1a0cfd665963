//! Random histories, run on a world and on a naive model of one.

mod naive;
mod observe;
mod operation;
mod watcher;

use mirrorset::prelude::*;
use mirrorset_tests::seeded;
use proptest::prelude::*;

use naive::Naive;
use operation::Operation;
use watcher::Watcher;

/// The component types of the model, told apart by number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Value<const KIND: usize>(u32);

const KINDS: usize = 4;

type A = Value<0>;
type B = Value<1>;
type C = Value<2>;
type D = Value<3>;

/// Evaluates an expression with a type name standing for the `Value` of a kind chosen at run time.
macro_rules! with_kind {
    ($kind:expr, $T:ident => $body:expr) => {
        with_kind!(@each $kind, $T, $body, 0 1 2 3)
    };
    (@each $kind:expr, $T:ident, $body:expr, $($number:literal)+) => {
        match $kind {
            $($number => {
                type $T = crate::model::Value<$number>;
                $body
            })+
            _ => unreachable!(),
        }
    };
}
use with_kind;

/// A world, what it should hold, and the readers that follow it.
struct Trial {
    world: World,
    naive: Naive,
    /// Every id that was ever issued, dead or alive.
    issued: Vec<Entity>,
    commands: Commands,
    /// What `commands` will spawn.
    queued: Vec<(Entity, u32)>,
    watchers: [Option<Watcher>; 5],
}

impl Trial {
    /// With `crowded`, unused types push the model's own beyond the 32nd and the 96th column.
    fn new(crowded: bool) -> Self {
        struct Filler<const ROW: usize, const COLUMN: usize>;
        let mut world = World::new();
        macro_rules! fill {
            ($($row:literal)+) => { $(fill!(@row $row: 0 1 2 3 4 5 6 7 8 9);)+ };
            (@row $row:literal: $($column:literal)+) => { $(world.spawn_batch(None::<(Filler<$row, $column>,)>);)+ };
        }
        if crowded {
            fill!(0 1 2);
            world.spawn_batch(None::<(Filler<99, 0>,)>);
            world.spawn_batch(None::<(A,)>);
            world.spawn_batch(None::<(B,)>);
            fill!(3 4 5 6 7 8 9);
            world.spawn_batch(None::<(C,)>);
            fill!(10 11 12 13 14 15);
        }
        let (commands, watchers) = (world.commands(), Default::default());
        Self { world, naive: Naive::default(), issued: Vec::new(), commands, queued: Vec::new(), watchers }
    }

    fn run(crowded: bool, history: &[Operation]) -> Self {
        let mut trial = Self::new(crowded);
        for operation in history {
            trial.apply(operation);
        }
        trial.check();
        trial.watchers.iter_mut().flatten().for_each(|watcher| watcher.read(&trial.world, &trial.naive));
        trial
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn world_agrees_with_a_naive_model(crowded: bool, history in prop::collection::vec(operation::any(), 0..250)) {
        Trial::run(crowded, &history);
    }
}

proptest! {
    #![proptest_config(seeded(10))]

    #[test]
    fn same_calls_give_the_same_ids_and_order(history in prop::collection::vec(operation::any(), 100)) {
        let [first, second] = [(); 2].map(|()| Trial::run(false, &history));
        prop_assert_eq!(first.issued, second.issued);
        let rows = |world: &World| Vec::from_iter(world.query::<Entity>().with::<A>().with::<B>());
        prop_assert_eq!(rows(&first.world), rows(&second.world));
    }
}
