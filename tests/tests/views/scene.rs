//! A world with one recorded view, and the keys and components that the tests share.

use mirrorset::prelude::*;
pub use mirrorset::reconcile::mock::NAME;
pub use mirrorset::reconcile::testing::OperationKind::{Attach, Create, Destroy, Move, Set};
use mirrorset::reconcile::testing::{Faulty, Patch, Recorder, assert_oracle};

pub const TEXT: Prop<String> = Prop::new("text");
pub const NUMBER: Prop<f32> = Prop::new("number");
pub const CLICK: Signal<()> = Signal::new("click");

pub type TestHost = Recorder<Faulty<MockHost>>;
pub type Node = Template<TestHost>;

#[derive(Clone, Debug)]
pub struct Label(pub String);
#[derive(Clone, Debug)]
pub struct Number(pub f32);
pub struct Hidden;

/// A node named after its entity's label.
pub fn row() -> Node {
    Template::new("row").bind(NAME, |label: &Label| label.0.clone())
}

/// A rule for every entity with a label that is not hidden.
pub fn shown(template: Node) -> Rule<TestHost> {
    Rule::new::<(With<Label>, Without<Hidden>)>(template).named("rows")
}

pub struct Scene {
    pub world: World,
    pub view: View<TestHost>,
}

impl Scene {
    pub fn new(rules: impl IntoIterator<Item = Rule<TestHost>>) -> Self {
        Self::on(MockHost::new(), rules)
    }

    pub fn on(mock: MockHost, rules: impl IntoIterator<Item = Rule<TestHost>>) -> Self {
        let mut world = World::new();
        let mut view = View::new(&mut world, Recorder::new(Faulty::new(mock)));
        rules.into_iter().for_each(|rule| view.add(&mut world, rule).unwrap());
        Self { world, view }
    }

    /// A view that mirrors the hierarchy, and a parent with `count` children named by their positions.
    pub fn family(count: usize) -> (Self, Entity, Vec<Entity>) {
        let mut scene = Self::new([shown(row()).nested::<ChildOf>()]);
        let parent = scene.spawn("p");
        let children = (0..count).map(|position| scene.spawn_under(parent, &position.to_string())).collect();
        scene.push();
        (scene, parent, children)
    }

    pub fn spawn(&mut self, label: &str) -> Entity {
        self.world.spawn((Label(label.into()),))
    }

    pub fn spawn_under(&mut self, parent: Entity, label: &str) -> Entity {
        let child = self.spawn(label);
        self.world.set_parent::<ChildOf>(child, parent).unwrap();
        child
    }

    pub fn set<T: Send + Sync + 'static>(&mut self, entity: Entity, component: T) {
        self.world.insert(entity, (component,)).unwrap();
    }

    #[track_caller]
    pub fn push(&mut self) -> Patch {
        self.view.push(&self.world).unwrap();
        self.view.take_patch()
    }

    #[track_caller]
    pub fn frame(&mut self) -> Patch {
        self.view.pull(&mut self.world).unwrap();
        self.push()
    }

    pub fn faulty(&mut self) -> &mut Faulty<MockHost> {
        self.view.host_mut().inner_mut()
    }

    pub fn tree(&self) -> String {
        self.view.tree().to_string()
    }

    /// The names of the nodes under a path, in order.
    pub fn names_under(&self, path: &str) -> String {
        let tree = self.view.tree();
        tree.children(tree.find(path).unwrap()).filter_map(|child| tree.name(child)).collect::<Vec<_>>().join(" ")
    }

    #[track_caller]
    pub fn assert_oracle(&mut self) {
        assert_oracle(&mut self.view, &mut self.world);
    }
}
