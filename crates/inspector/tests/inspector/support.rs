use std::time::Duration;

use mirrorset::ecs::Registry;
use mirrorset::frames::AddView;
use mirrorset::history::RegisterHistory;
use mirrorset::prelude::*;
use mirrorset::reconcile::mock::Instance;
use mirrorset::reconcile::testing::By;
use mirrorset::schedule::{Executor, Schedule, Stored};
use mirrorset_host_dom::{Attr, Class, DomEvent, On, Resized, StrictMockDom, Tag, Text, Value};
use mirrorset_inspector::{Builder, Inspector};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Name(pub String);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Health(pub u32);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Gold(pub u32);

/// Printed, and not saved.
#[derive(Clone, Debug, PartialEq)]
pub struct Shield(pub u32);

pub struct Unregistered;

pub const FILL: Prop<u32> = Prop::new("fill");
const IS_ALIVE: Prop<bool> = Prop::new("alive");

pub fn heal(units: Query<&mut Health>) {
    units.for_each(|mut health| health.0 += 1);
}

pub fn registry() -> Registry {
    let mut registry = Registry::new();
    registry.keep::<Name>("name").unwrap().saved();
    registry.keep::<Health>("health").unwrap().saved();
    registry.keep::<Shield>("shield").unwrap().printed();
    registry.keep_resource::<Gold>("gold").unwrap().printed().saved();
    registry
}

pub fn hud(world: &mut World) -> View<MockHost> {
    let skull = Template::new("skull").bind(IS_ALIVE, |health: &Health| health.0 > 0);
    let bar = Template::new("bar").bind(FILL, |health: &Health| health.0).child(skull);
    let mut view = View::new(world, MockHost::new());
    view.add(world, Rule::new::<With<Health>>(bar).named("bars")).unwrap();
    view
}

/// A game of a knight (0v1), his sword (1v1) and a rock (2v1), with the inspector open.
pub struct Game {
    pub world: World,
    pub schedule: Schedule,
    pub inspector: Inspector<View<StrictMockDom>>,
    pub hud: Stored<View<MockHost>>,
    pub knight: Entity,
    pub sword: Entity,
    pub rock: Entity,
}

impl Game {
    pub fn new() -> Self {
        Self::with(|builder| builder)
    }

    pub fn with(configure: impl FnOnce(Builder) -> Builder) -> Self {
        let (mut world, mut schedule) = (World::new(), Schedule::new());
        let knight = world.spawn((Name("Knight".into()), Health(10), Shield(3)));
        let [sword, rock] = ["Sword", "Rock"].map(|name| world.spawn((Name(name.into()),)));
        world.set_parent::<ChildOf>(sword, knight).unwrap();
        world.insert_resource(Gold(5));
        let hud = schedule.set_executor(Executor::serial()).add_view("hud", hud(&mut world)).unwrap();
        let builder = Inspector::builder().registry(registry()).label(|name: &Name| name.0.clone()).view("hud", hud);
        let inspector = configure(builder).show_in(StrictMockDom::new()).unwrap();
        let mut game = Self { world, schedule, inspector, hud, knight, sword, rock };
        game.frame();
        let tree = game.labelled("Entity tree");
        game.inspector.screen_mut().fire(tree, Resized, Vec2::new(300.0, 220.0));
        game.frame();
        game
    }

    pub fn frame(&mut self) {
        self.inspector.run(&mut self.world, &mut self.schedule, Duration::from_millis(10)).unwrap();
    }

    pub fn health(&self) -> Option<u32> {
        self.world.get::<Health>(self.knight).map(|health| health.0)
    }

    /// What the program's own view shows of the knight.
    pub fn fill(&self) -> Option<u32> {
        self.schedule.get(self.hud).unwrap().property(self.knight, FILL).copied()
    }

    pub fn texts(&self, class: &'static str) -> Vec<String> {
        texts(self.inspector.screen(), class)
    }

    pub fn labelled(&self, label: &str) -> Instance {
        let mut found = self.inspector.screen().find_all(By::property(Attr("aria-label"), label));
        found.pop().unwrap_or_else(|| panic!("nothing is labelled {label}"))
    }

    pub fn type_in(&mut self, label: &str, text: &str) {
        let field = self.labelled(label);
        self.inspector.screen_mut().edit(field, Value, text);
        self.frame();
    }

    pub fn has(&self, text: &str) -> bool {
        !self.inspector.screen().find_all(By::property(Text, text)).is_empty()
    }

    /// Clicks the first node with this text.
    pub fn click(&mut self, text: &str) {
        self.click_at(By::property(Text, text));
    }

    /// Clicks a part of the first node of a class whose text starts so.
    pub fn click_in(&mut self, class: &'static str, start: &str, part: By<Tag>) {
        let page = self.inspector.screen();
        let mut rows = page.find_all(By::property(Class(class), true)).into_iter();
        let row = rows.find(|&row| text(page, row).starts_with(start));
        self.click_at(By::from(row.unwrap_or_else(|| panic!("no {start} in {:?}", self.texts(class)))).then(part));
    }

    pub fn click_at(&mut self, by: By<Tag>) {
        self.fire(by, On::CLICK, DomEvent::default());
    }

    pub fn keys(&mut self, label: &str, keys: &[&str]) {
        keys.iter().for_each(|key| self.fire(self.labelled(label).into(), On::KEY_DOWN, DomEvent::of_key(key)));
    }

    pub fn fire(&mut self, by: By<Tag>, event: On, payload: DomEvent) {
        let page = self.inspector.screen_mut();
        let node = page.find_all(by).first().copied().unwrap_or_else(|| panic!("it is not in\n{}", page.tree()));
        page.fire(node, event, payload);
        self.frame();
    }

    pub fn press(&mut self, field: &str, button: &str) {
        self.click_in("field", field, By::property(Text, button));
    }

    pub fn apply(&mut self, draft: &str) {
        self.type_in("Value", draft);
        self.click("Apply");
    }
}

/// The words in each node of a class.
pub fn texts(page: &View<StrictMockDom>, class: &'static str) -> Vec<String> {
    page.find_all(By::property(Class(class), true)).into_iter().map(|node| text(page, node)).collect()
}

fn text(page: &View<StrictMockDom>, node: Instance) -> String {
    let own = page.tree().get(node, Text).cloned();
    let parts = own.into_iter().chain(page.tree().children(node).map(|child| text(page, child)));
    Vec::from_iter(parts.filter(|part| !part.is_empty())).join(" ")
}
