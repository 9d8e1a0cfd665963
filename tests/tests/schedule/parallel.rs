use std::hash::{DefaultHasher, Hash, Hasher};

use mirrorset::ecs::{Query, Registry, Term};
use mirrorset::frames::Rollback;
use mirrorset::history::RegisterHistory;
use mirrorset::prelude::*;
use mirrorset::schedule::{
    ChangedEntities, Changes, Diffs, During, EventReader, EventWriter, Events, Executor, FixedStep, IntoSystem, Keyed,
    Local, ParallelQuery, Resource, ResourceMut, Rewound, Schedule, SendEvent, Stage, State, System, Timers, Turns,
    in_state, param_bundle,
};
use mirrorset_tests::seeded;
use proptest::collection::vec;
use proptest::prelude::*;

use crate::support::*;

/// One of four components, of four resources, and of four events.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
struct Value<const N: usize>(u64);

/// Depends on the order of everything in it.
fn mix(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

param_bundle! {
    struct Alarms<'a> {
        timers: Timers<'a, u64>,
        state: ResourceMut<'a, State<bool>>,
    }
}

/// A system of one of several kinds, which reads `R` and writes `W`.
fn system_over<const R: usize, const W: usize>(kind: u8) -> System {
    match kind {
        0 => (|rows: Query<(&Value<R>, &mut Value<W>)>| rows.for_each(|(r, mut w)| w.0 = mix((r, w.0)))).into_system(),
        1 => (|mut rows: Query<(Option<&Value<R>>, &mut Value<W>)>| {
            rows.par_for_each(|(r, mut w)| {
                if mix((r, w.0)).is_multiple_of(3) {
                    w.0 = mix(w.0);
                }
            });
        })
        .into_system(),
        2 => (|mut changes: Changes<Value<R>>, mut sum: ResourceMut<Value<W>>| {
            changes.read().for_each(|change| sum.0 = mix((sum.0, change.entity, change.kind, change.new)));
        })
        .into_system(),
        3 => (|mut diffs: Diffs<Value<R>>, mut sum: ResourceMut<Value<W>>| {
            diffs.read().for_each(|diff| sum.0 = mix((sum.0, diff.entity, diff.old, diff.new)));
        })
        .into_system(),
        4 => (|seed: Resource<Value<R>>, rows: Query<&mut Value<W>>, changed: ChangedEntities<Value<W>>| {
            let seed = mix((seed.0, changed.iter().collect::<Vec<_>>()));
            rows.into_iter().step_by(3).for_each(|mut w| w.0 ^= seed);
        })
        .into_system(),
        5 => (|seed: Resource<Value<R>>, commands: &mut Commands| {
            for _ in 0..=seed.0 % 3 {
                let entity = commands.spawn((Value::<R>(seed.0),));
                commands.insert(entity, (Value::<W>(mix(entity)),));
            }
            if seed.0.is_multiple_of(4) { Err("these ids go back") } else { Ok(()) }
        })
        .into_system(),
        6 => (|rows: Query<(Entity, &Value<R>)>, commands: &mut Commands| {
            for (entity, value) in rows {
                match value.0 % 16 {
                    0 => commands.despawn(entity),
                    1 => commands.remove::<Value<W>>(entity),
                    _ => {}
                }
            }
        })
        .into_system(),
        7 => (|seed: Resource<Value<R>>, mut events: EventWriter<Value<W>>, mut runs: Local<u64, Rewound>| {
            *runs += 1;
            (0..=seed.0 % 2).for_each(|n| events.send(Value(mix((seed.0, *runs, n)))));
        })
        .into_system(),
        8 => (|mut events: EventReader<Value<R>>, mut sum: ResourceMut<Value<W>>| {
            events.read().for_each(|event| sum.0 = mix((sum.0, event)));
        })
        .into_system(),
        9 => (|seed: Resource<Value<R>>, commands: &mut Commands| {
            commands.send_event(Value::<W>(seed.0));
            commands.spawn((Value::<W>(seed.0), During(seed.0.is_multiple_of(2))));
        })
        .into_system(),
        10 => (|seed: Resource<Value<R>>, mut alarms: Alarms| {
            alarms.timers.throttle(seed.0 % 3, ms(seed.0 % 25));
            let other = !alarms.state.get();
            alarms.timers.finished().iter().for_each(|_| alarms.state.set(other));
        })
        .into_system(),
        11 => (|rows: Query<(Entity, &Value<R>)>,
                mut sums: Keyed<Entity, u64, Rewound>,
                mut sum: ResourceMut<Value<W>>| {
            rows.for_each(|(entity, value)| *sums.get_or_default(entity) ^= value.0);
            sums.take_unused().for_each(|gone| sum.0 = mix((sum.0, gone)));
        })
        .into_system(),
        12 => (|mut rows: Turns<Query<(&Value<R>, &Value<W>)>, Query<&mut Value<W>>>| {
            let seed = mix(Vec::from_iter(rows.first()));
            let (mut with, without) = rows.second().partition::<Value<R>>();
            with.par_for_each(|mut w| w.0 ^= seed);
            without.for_each(|mut w| w.0 = mix((seed, w.0)));
        })
        .into_system(),
        _ => (|world: &mut World| _ = world.spawn((Value::<R>(world.len() as u64), Value::<W>(1)))).into_system(),
    }
}

#[derive(Clone, Debug)]
struct Recipe {
    kind: u8,
    columns: usize,
    priority: i32,
    place: u8,
    follows_previous: bool,
    conditional: bool,
}

fn recipe() -> impl Strategy<Value = Recipe> {
    (0..14_u8, 0..6_usize, 0..3, 0..12_u8, prop::bool::weighted(0.15), prop::bool::weighted(0.15)).prop_map(
        |(kind, columns, priority, place, follows_previous, conditional)| Recipe {
            kind,
            columns,
            priority,
            place,
            follows_previous,
            conditional,
        },
    )
}

fn build(number: usize, recipe: &Recipe) -> System {
    let over = [
        system_over::<0, 1>,
        system_over::<1, 0>,
        system_over::<2, 3>,
        system_over::<3, 2>,
        system_over::<0, 2>,
        system_over::<3, 1>,
    ];
    let mut system = over[recipe.columns](recipe.kind).named(number.to_string()).priority(recipe.priority);
    system = match recipe.place {
        0 => system.on_enter(true),
        1 => system.on_exit(true),
        2 => system.in_stage(PHYSICS),
        3 => system.in_set("outer"),
        4 => system.in_set("inner"),
        5 => system.every(ms(25)),
        _ if recipe.follows_previous && number > 0 => system.after((number - 1).to_string()),
        _ => system,
    };
    if recipe.conditional { system.run_if(|coin: Resource<Value<1>>| coin.0.is_multiple_of(2)) } else { system }
}

fn column<const N: usize>(world: &World) -> String {
    let rows: Vec<_> = world.query::<(Entity, &Value<N>)>().iter().collect();
    format!("{:?} {:?} {rows:?}", world.resource::<Value<N>>(), world.resource::<Events<Value<N>>>())
}

fn register<const N: usize>(registry: &mut Registry) {
    registry.keep::<Value<N>>(&format!("component {N}")).unwrap();
    registry.keep_resource::<Value<N>>(&format!("resource {N}")).unwrap();
    registry.keep_resource::<Events<Value<N>>>(&format!("events {N}")).unwrap();
}

fn registry() -> Registry {
    let mut registry = Registry::new();
    [register::<0>, register::<1>, register::<2>, register::<3>].into_iter().for_each(|add| add(&mut registry));
    registry.keep::<During<bool>>("during").unwrap();
    registry.keep_resource::<State<bool>>("state").unwrap();
    registry
}

fn outcome(recipes: &[Recipe], eager: bool, executor: Executor) -> Vec<String> {
    let mut world = World::new();
    world.group::<(Value<0>, Value<1>)>().unwrap();
    world.spawn_batch((0..70).map(|n| (Value::<0>(n), Value::<1>(n), Value::<2>(n), Value::<3>(n))));
    world.insert_resource(Value::<0>(0));
    world.insert_resource(Value::<1>(1));
    world.insert_resource(Value::<2>(2));
    world.insert_resource(Value::<3>(3));
    let mut schedule = Schedule::new();
    schedule.set_executor(executor).set_eager_commands(eager).add_state(true).wrap(|system| system.run());
    schedule.set_fixed_step(PHYSICS, FixedStep::new(ms(7))).unwrap();
    schedule.add(System::set("outer").run_if(in_state(true))).unwrap();
    schedule
        .add(System::set("inner").in_set("outer").run_if(|mut news: EventReader<Value<1>>| news.read().len() < 2))
        .unwrap();
    for (number, recipe) in recipes.iter().enumerate() {
        schedule.add(build(number, recipe)).unwrap();
    }
    let mut rollback = Rollback::new(&mut world, &registry(), 8);
    for frame in 0..9 {
        if frame == 5 {
            rollback.rewind(&mut world, &mut schedule, rollback.before_frame(3).unwrap()).unwrap();
        }
        rollback.save(&mut world, &mut schedule).unwrap();
        schedule.run(&mut world, FRAME).unwrap();
    }
    // A borrow that was refused would show as a panic, or as another error.
    let failures = format!("{:?}", schedule.take_failures());
    assert!(!failures.contains("borrowed") && !failures.contains("Panic"), "{failures}");
    let next_id = format!("{:?}", world.commands().spawn((0_u8,)));
    vec![column::<0>(&world), column::<1>(&world), column::<2>(&world), column::<3>(&world), failures, next_id]
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn parallel_run_equals_serial_run(recipes in vec(recipe(), 2..24), eager in prop::bool::weighted(0.25)) {
        let [serial, global, own] = executors().map(|executor| outcome(&recipes, eager, executor));
        prop_assert_eq!(&global, &serial);
        prop_assert_eq!(&own, &serial);
    }
}

fn attendee<Q: Term + 'static>(meeting: &Meeting) -> impl FnMut(Query<Q>) + use<Q> {
    let meeting = meeting.clone();
    move |_| meeting.attend()
}

#[test]
fn scene_graph_goes_first_then_the_rest_side_by_side() {
    let (meeting, mut schedule, mut world) = (Meeting::of(3), Schedule::new(), World::new());
    world.spawn((Value::<0>(0),));
    let scene_graph = |nodes: Query<&mut Value<0>>| nodes.for_each(|mut node| node.0 = 1);
    let reader = {
        let meeting = meeting.clone();
        move |nodes: Query<&Value<0>>| {
            assert!(nodes.iter().all(|node| node.0 == 1));
            meeting.attend();
        }
    };
    schedule.set_executor(four_threads()).add(reader).unwrap();
    schedule.add(attendee::<(&Value<0>, &mut Value<1>)>(&meeting)).unwrap();
    schedule.add(attendee::<(&Value<0>, With<Value<1>>, &mut Value<2>)>(&meeting)).unwrap();
    run_clean(schedule.add(scene_graph.in_stage(Stage::PRE_UPDATE)).unwrap(), &mut world, 1);
}

#[test]
fn system_waits_only_for_those_it_conflicts_with() {
    let (meeting, mut schedule) = (Meeting::of(2), Schedule::new());
    schedule.set_executor(four_threads()).add(attendee::<&mut Value<0>>(&meeting)).unwrap();
    schedule.add(|_: Query<&mut Value<1>>| {}).unwrap().add(attendee::<&Value<1>>(&meeting)).unwrap();
    run_clean(&mut schedule, &mut World::new(), 1);
}

#[test]
fn parallel_query_uses_several_threads() {
    let (meeting, mut schedule, mut world) = (Meeting::of(2), Schedule::new(), World::new());
    world.spawn_batch([(Health(0),), (Health(1),)]);
    schedule.add(move |mut units: Query<&mut Health>| units.par_for_each(|_| meeting.attend())).unwrap();
    run_clean(schedule.set_executor(four_threads()), &mut world, 1);
}
