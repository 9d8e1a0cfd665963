//! Hundreds of units against a plain model, so that writes, reports and destructions fill whole batches.
//!
//! The [main model](super::model) mixes every feature, but among a dozen entities. Here the features are few, and the
//! changes come as neighbours and scattered, with a refusal or a panic anywhere in a batch.

mod host;

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::rc::Rc;

use host::{DIAL, KNOB, LEVEL, PRESS, Panel, Report, Trouble};
use mirrorset::prelude::*;
use mirrorset::reconcile::NodeId;
use proptest::prelude::*;

const UNITS: usize = 400;

/// The knob's setter panics at this value.
const JAMMED: u8 = u8::MAX;

struct Level(u8);
struct Knob(u8);
struct Dial(u8);

/// What the world should hold for one unit.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Unit {
    entity: Entity,
    level: Option<u8>,
    knob: u8,
    dial: u8,
}

/// Some units, from the first on at a stride.
#[derive(Clone, Copy, Debug)]
struct Choice {
    first: usize,
    count: usize,
    stride: usize,
}

impl Choice {
    fn positions(self) -> impl Iterator<Item = usize> {
        (self.first..UNITS).step_by(self.stride).take(self.count)
    }
}

#[derive(Clone, Copy, Debug)]
enum Edit {
    Level(u8),
    RemoveLevel,
    Knob(u8),
    Replace,
}

/// What the host's user does to each chosen unit.
#[derive(Clone, Copy, Debug)]
enum Deed {
    Knob(u8),
    /// Two properties in turn.
    KnobAndDial(u8),
    /// An event after every few values, whose handler reads them.
    KnobAndPress(u8),
    /// A value at which the setter panics, before each one that it takes.
    JamAndKnob(u8),
}

#[derive(Clone, Copy, Debug)]
enum Weather {
    Calm,
    Host(Trouble),
    /// The level's closure runs this often, and then panics.
    Fuse(usize),
}

/// The units for which the level's closure has run in this push, and how many more it may.
#[derive(Default)]
struct Evaluations {
    entities: Vec<Entity>,
    limit: Option<usize>,
}

struct Session {
    world: World,
    view: View<Panel>,
    units: Vec<Unit>,
    evaluations: Rc<RefCell<Evaluations>>,
}

/// A panic that prints nothing.
fn fail() -> ! {
    resume_unwind(Box::new(()))
}

impl Session {
    fn new(host: Panel, keeps_causes: bool) -> Self {
        let evaluations = Rc::new(RefCell::new(Evaluations::default()));
        let shared = evaluations.clone();
        let controls = Template::new(())
            .sync(KNOB, |knob: &Knob| knob.0, |knob, value| if value == JAMMED { fail() } else { knob.0 = value })
            .sync(DIAL, |dial: &Dial| dial.0, |dial, value| dial.0 = value)
            .on(PRESS, |cx, ()| cx.insert((Level(cx.get::<Knob>().unwrap().0),)));
        let unit =
            Template::new(()).child(controls).bind_query::<(Entity, &Level), _>(LEVEL, move |(entity, level)| {
                let Evaluations { entities, limit } = &mut *shared.borrow_mut();
                if *limit == Some(entities.len()) {
                    fail();
                }
                entities.push(entity);
                // Some changes then come out equal.
                level.0 / 2
            });
        let mut world = World::new();
        let mut view = View::new(&mut world, host);
        view.add(&mut world, Rule::new::<With<Knob>>(unit)).unwrap();
        if keeps_causes {
            view.record_causes();
        }
        let units = (0..UNITS).map(|_| spawn(&mut world)).collect();
        Self { world, view, units, evaluations }
    }

    fn edit(&mut self, choice: Choice, edit: Edit) {
        for position in choice.positions() {
            let (unit, offset) = (&mut self.units[position], position as u8 % 3);
            match edit {
                Edit::Level(level) => {
                    unit.level = Some(level + offset);
                    self.world.insert(unit.entity, (Level(level + offset),)).unwrap();
                }
                // The others are written, so that clears fall among sets.
                Edit::RemoveLevel if offset > 0 => {
                    unit.level = unit.level.map(|level| level ^ 2);
                    self.world.get_mut::<Level>(unit.entity).into_iter().for_each(|mut level| level.0 ^= 2);
                }
                Edit::RemoveLevel => {
                    unit.level = None;
                    self.world.remove::<Level>(unit.entity);
                }
                Edit::Knob(knob) => {
                    unit.knob = knob + offset;
                    self.world.get_mut::<Knob>(unit.entity).unwrap().0 = unit.knob;
                }
                Edit::Replace => {
                    self.world.despawn(unit.entity).unwrap();
                    *unit = spawn(&mut self.world);
                }
            }
        }
    }

    /// Says whether the push went through without trouble.
    fn push(&mut self, weather: Weather) -> bool {
        let limit = if let Weather::Fuse(limit) = weather { Some(limit) } else { None };
        self.evaluations.replace(Evaluations { entities: Vec::new(), limit });
        self.view.host_mut().expect(if let Weather::Host(trouble) = weather { Some(trouble) } else { None });
        let outcome = catch_unwind(AssertUnwindSafe(|| self.view.push(&self.world)));
        let host = self.view.host();
        assert_eq!(host.violations, [""; 0]);
        match &outcome {
            Ok(Ok(activity)) => assert_eq!((activity.operations, 0), (host.calls, host.refusals)),
            Ok(Err(error)) => assert_eq!((error.activity.operations, error.faults.len()), (host.calls, host.refusals)),
            Err(_) => assert!(host.has_panicked || limit.is_some()),
        }
        if limit.is_some() {
            // What was worked out before the panic has been sent.
            for &entity in &self.evaluations.borrow().entities {
                let level = self.world.get::<Level>(entity).unwrap().0;
                assert_eq!(host.value(self.view.node_of(entity).unwrap(), LEVEL), Some(level / 2));
            }
        }
        let is_calm = matches!(outcome, Ok(Ok(_)));
        if is_calm {
            self.check_host();
        }
        is_calm
    }

    fn check_host(&self) {
        let host = self.view.host();
        assert_eq!(host.len(), 2 * UNITS);
        for unit in &self.units {
            let (root, controls) = self.nodes_of(unit);
            assert!(host.is_in_root(root));
            assert_eq!(host.value(root, LEVEL), unit.level.map(|level| level / 2));
            assert_eq!((host.value(controls, KNOB), host.value(controls, DIAL)), (Some(unit.knob), Some(unit.dial)));
        }
    }

    fn nodes_of(&self, unit: &Unit) -> (NodeId, NodeId) {
        let root = self.view.node_of(unit.entity).unwrap();
        (root, self.view.host().child_of(root))
    }

    /// The host reports what its user has done, and meanwhile the program replaces some units.
    fn pull(&mut self, deeds: &[(Choice, Deed)], replaced: Choice) {
        let (mut reported, mut has_jammed) = (0, false);
        for &(choice, deed) in deeds {
            for position in choice.positions() {
                let (_, node) = self.nodes_of(&self.units[position]);
                let (unit, offset) = (&mut self.units[position], position as u8 % 3);
                let (Deed::Knob(value)
                | Deed::KnobAndDial(value)
                | Deed::KnobAndPress(value)
                | Deed::JamAndKnob(value)) = deed;
                unit.knob = value + offset;
                let mut reports = vec![Report::Value(KNOB, unit.knob)];
                match deed {
                    Deed::KnobAndDial(_) => {
                        unit.dial = value + 1;
                        reports.push(Report::Value(DIAL, unit.dial));
                    }
                    Deed::KnobAndPress(_) if position % 7 == 0 => {
                        unit.level = Some(unit.knob);
                        reports.push(Report::Press);
                    }
                    Deed::JamAndKnob(_) if position % 7 == 0 => {
                        has_jammed |= replaced.positions().all(|other| other != position);
                        reports.insert(0, Report::Value(KNOB, JAMMED));
                    }
                    _ => {}
                }
                reported += reports.len();
                reports.into_iter().for_each(|report| self.view.host_mut().report(node, report));
            }
        }
        self.edit(replaced, Edit::Replace);
        let outcome = catch_unwind(AssertUnwindSafe(|| self.view.pull(&mut self.world).unwrap().reports));
        assert_eq!(outcome.ok(), (!has_jammed).then_some(reported));
        for &unit in &self.units {
            let (knob, dial, level) = self.world.query::<(&Knob, &Dial, Option<&Level>)>().get(unit.entity).unwrap();
            assert_eq!(Unit { level: level.map(|level| level.0), knob: knob.0, dial: dial.0, ..unit }, unit);
        }
    }
}

fn spawn(world: &mut World) -> Unit {
    Unit { entity: world.spawn((Level(0), Knob(0), Dial(0))), level: Some(0), knob: 0, dial: 0 }
}

fn choices() -> impl Strategy<Value = Choice> {
    let (firsts, strides) = (prop_oneof![Just(0), 0..UNITS], prop::sample::select(vec![1, 1, 2, 5, 9]));
    (firsts, 0..=UNITS, strides).prop_map(|(first, count, stride)| Choice { first, count, stride })
}

fn edits() -> impl Strategy<Value = Vec<(Choice, Edit)>> {
    let edit = prop_oneof![
        6 => (0..8_u8).prop_map(Edit::Level),
        3 => Just(Edit::RemoveLevel),
        3 => (0..8_u8).prop_map(Edit::Knob),
        1 => Just(Edit::Replace),
    ];
    prop::collection::vec((choices(), edit), 0..3)
}

fn deeds() -> impl Strategy<Value = Vec<(Choice, Deed)>> {
    let kinds = [Deed::Knob as fn(u8) -> Deed, Deed::KnobAndDial, Deed::KnobAndPress, Deed::JamAndKnob];
    prop::collection::vec((choices(), (0..4_usize, 0..8_u8).prop_map(move |(kind, value)| kinds[kind](value))), 0..3)
}

fn weathers() -> impl Strategy<Value = Weather> {
    let calls = || prop_oneof![0..200_usize, 0..3_000_usize];
    prop_oneof![
        3 => Just(Weather::Calm),
        2 => (calls(), 1..150_usize).prop_map(|(first, every)| Weather::Host(Trouble::Refusals { first, every })),
        1 => calls().prop_map(|call| Weather::Host(Trouble::Panic(call))),
        1 => (0..200_usize).prop_map(Weather::Fuse),
    ]
}

proptest! {
    #![proptest_config(mirrorset_tests::seeded(40))]

    #[test]
    fn batches_give_the_modelled_nodes_and_world_with_no_needless_call(
        (lends, is_ordered, keeps_causes) in (any::<bool>(), prop::bool::weighted(0.3), prop::bool::weighted(0.2)),
        frames in prop::collection::vec((edits(), weathers(), deeds(), prop::option::weighted(0.15, choices())), 12),
    ) {
        let mut session = Session::new(Panel::new(lends, is_ordered), keeps_causes);
        for (edits, weather, deeds, replaced) in frames {
            edits.into_iter().for_each(|(choice, edit)| session.edit(choice, edit));
            if session.push(weather) {
                session.pull(&deeds, replaced.unwrap_or(Choice { first: 0, count: 0, stride: 1 }));
            }
        }
        prop_assert!(session.push(Weather::Calm));
        prop_assert!(session.view.push(&session.world).unwrap().is_quiet());
    }
}
