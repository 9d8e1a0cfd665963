//! A battle of 2,000 units and its HUD: nameplates, a minimap, the target's health bar and the top
//! ten. Prints what each frame sends, which follows the few units that act, and then the tree.

use std::cmp::Reverse;
use std::error::Error;

use mirrorset::prelude::*;
use mirrorset::reconcile::mock::NAME;
use mirrorset::reconcile::testing::{By, OperationKind, Recorder, check_oracle};

type Screen = Recorder<MockHost>;

const UNITS: usize = 2_000;
const FRAMES: usize = 10;
/// The width of a minimap cell, in the world's units.
const CELL: f32 = 16.0;

const AT: Prop<(f32, f32)> = Prop::new("at");
const FILL: Prop<f32> = Prop::new("fill");
const TEXT: Prop<String> = Prop::new("text");
const CLICK: Signal<()> = Signal::new("click");

struct Unit {
    name: String,
}

struct Position(Vec2);

/// Out of 100.
struct Health(u32);

struct Score(u32);

/// The unit that the player has picked.
struct Target(Entity);

impl Link for Target {
    fn target(&self) -> Option<Entity> {
        Some(self.0)
    }
}

/// A component of the player's target.
type OfTarget<T> = Via<Res<Target>, &'static T>;

fn named(kind: &'static str) -> Template<Screen> {
    Template::new(kind).bind(NAME, |unit: &Unit| unit.name.clone())
}

fn fill(health: &Health) -> f32 {
    health.0 as f32 / 100.0
}

/// The panels, which the other rules fill.
fn frame() -> Rule<Screen> {
    let panel = |name| Template::new(name).container(name);
    let census = Template::new("label").bind_query::<Count<With<Unit>>, _>(TEXT, |alive| format!("{alive} alive"));
    let target = Template::new("target")
        .bind_query::<OfTarget<Unit>, _>(TEXT, |unit| unit.name.clone())
        .child(Template::new("bar").bind_query::<OfTarget<Health>, _>(FILL, fill));
    let hud = Template::new("hud").child(census).when::<OfTarget<Unit>>(|_| true, target);
    Rule::once(hud.children(["scoreboard", "minimap", "overlay", "field"].map(panel))).named("frame")
}

/// A figure on the field, whose nameplate stands in the overlay.
fn units() -> Rule<Screen> {
    let nameplate = named("nameplate")
        .bind(AT, |position: &Position| (position.0 + Vec2::Y).into())
        .when::<&Health>(|health| health.0 < 100, Template::new("bar").bind(FILL, fill))
        .on(CLICK, |cx, ()| {
            let unit = cx.entity();
            cx.commands().insert_resource(Target(unit));
        });
    let figure = named("figure").bind(AT, |position: &Position| position.0.into()).portal("overlay", nameplate);
    Rule::new::<With<Unit>>(figure).inside("field").named("units")
}

/// A step within one cell gives the same value, so it sends nothing.
fn blips() -> Rule<Screen> {
    let blip = Template::new("blip").bind(AT, |position: &Position| (position.0 / CELL).floor().into());
    Rule::new::<With<Unit>>(blip).inside("minimap").named("blips")
}

fn top_ten() -> Rule<Screen> {
    let row = named("row").bind(TEXT, |score: &Score| format!("{} points", score.0));
    let best_first = Rule::new::<With<Unit>>(row).sort(|score: &Score| Reverse(score.0));
    best_first.window(0..10).inside("scoreboard").named("top ten")
}

fn recruit(number: usize) -> (Unit, Position, Health, Score) {
    let position = Vec2::new((number % 50) as f32, (number / 50) as f32) * 5.0;
    (Unit { name: format!("unit-{number}") }, Position(position), Health(100), Score((number * 37 % 1_999) as u32))
}

/// One unit in a hundred marches, and one strikes the target. It touches the world alone.
fn play(world: &mut World, army: &[Entity], frame: usize) -> Result<(), WorldError> {
    for &unit in army.iter().skip(frame).step_by(100) {
        if let Some(mut position) = world.get_mut::<Position>(unit) {
            position.0.x += 3.0;
        }
    }
    let Some(&Target(victim)) = world.resource() else { return Ok(()) };
    let Some(left) = world.get::<Health>(victim).map(|health| health.0.saturating_sub(30)) else { return Ok(()) };
    if let Some(mut score) = world.get_mut::<Score>(army[53]) {
        score.0 += 8;
    }
    if left == 0 { world.despawn(victim) } else { world.insert(victim, (Health(left),)) }
}

fn main() -> Result<(), Box<dyn Error>> {
    use OperationKind::{Attach, Create, Destroy, Listen, Move, Set};

    let mut world = World::new();
    let mut view = View::new(&mut world, Screen::default());
    for rule in [frame(), units(), blips(), top_ten()] {
        view.add(&mut world, rule)?;
    }
    let army = world.spawn_batch((0..UNITS).map(recruit));

    let kinds = [Create, Attach, Set, Listen, Move, Destroy];
    println!("frame  bindings run  operations{}", kinds.map(|kind| format!("{:>9}", format!("{kind:?}"))).concat());
    for frame in 0..FRAMES {
        match frame {
            2 => view.fire(By::path("hud/overlay").then(army[0]), CLICK, ()),
            7 => view.fire("hud/overlay/unit-2", CLICK, ()),
            _ => {}
        }
        view.pull(&mut world)?;
        // The last frame is idle.
        if frame + 1 < FRAMES {
            play(&mut world, &army, frame)?;
        }
        let (activity, patch) = (view.push(&world)?, view.take_patch());
        let counts = kinds.map(|kind| format!("{:9}", patch.count(kind))).concat();
        println!("{frame:5}{:14}{:12}{counts}", activity.evaluations, activity.operations);
    }

    let tree = view.tree();
    println!("\nthe HUD, of {} nodes:", view.node_count());
    for panel in tree.children(view.find("hud")) {
        let most_children = if tree.kind(panel) == Some(&"scoreboard") { 10 } else { 3 };
        print!("{}", tree.abridged_text(panel, most_children));
    }
    Ok(check_oracle(&mut view, &mut world, Screen::default())?)
}
