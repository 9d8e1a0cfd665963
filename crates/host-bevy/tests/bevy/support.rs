use std::time::Duration;

use bevy::camera::NormalizedRenderTarget;
use bevy::picking::backend::HitData;
use bevy::picking::pointer::{Location, PointerId};
use bevy::prelude::*;
use mirrorset_host_bevy::mirrorset::reconcile::testing::check_oracle;
use mirrorset_host_bevy::prelude::*;
use mirrorset_host_bevy::{ViewNode, with_view};

pub const TEXT: ComponentKey<Text, String> = field!(Text, 0);

#[derive(Component, Clone, Debug, PartialEq)]
pub struct Score(pub u32);

pub fn score_label() -> NodeTemplate {
    node(Text::default()).bind(TEXT, |score: &Score| score.0.to_string())
}

pub fn sorted_scores() -> Rule<BevyHost> {
    Rule::new::<ms::With<Score>>(score_label()).sort(|score: &Score| score.0)
}

/// What bevy's picking triggers for a click.
pub fn click(world: &mut World, entity: Entity) {
    let location = Location { target: NormalizedRenderTarget::None { width: 9, height: 9 }, position: Vec2::ZERO };
    world.trigger(PointerClick {
        entity,
        pointer: Pointer::new(PointerId::Mouse, location),
        button: PointerButton::Primary,
        hit: HitData::new(Entity::PLACEHOLDER, 0.0, None, None),
        duration: Duration::ZERO,
        count: 1,
    });
}

/// An app with one view.
pub struct Game {
    pub app: App,
    pub root: Entity,
}

impl Game {
    pub fn new<const N: usize>(rules: impl Fn() -> [Rule<BevyHost>; N] + Send + Sync + 'static) -> Self {
        let mut app = App::new();
        // A pointer event propagates only in a world that knows of windows.
        app.add_plugins(MirrorsetPlugin).world_mut().register_component::<Window>();
        let root = app.world_mut().spawn((Node::default(), Transform::default(), ViewRoot::new(rules))).id();
        Self { app, root }
    }

    pub fn world(&mut self) -> &mut World {
        self.app.world_mut()
    }

    pub fn model(&mut self) -> &mut ms::World {
        self.world().resource_mut::<MirrorWorld>().into_inner()
    }

    /// Runs a frame, and gives its faults.
    pub fn try_frame(&mut self) -> Vec<String> {
        self.app.update();
        self.world().resource_mut::<Messages<ViewFailed>>().drain().map(|failed| failed.error.to_string()).collect()
    }

    #[track_caller]
    pub fn frame(&mut self) {
        assert_eq!(self.try_frame(), [""; 0]);
    }

    /// Runs a frame in whose `Update` this happens.
    #[track_caller]
    pub fn frame_with(&mut self, system: impl FnOnce(&mut World) + Send + Sync + 'static) {
        let mut system = Some(system);
        self.app.add_systems(Update, move |world: &mut World| system.take().into_iter().for_each(|run| run(world)));
        self.frame();
    }

    pub fn view<T>(&mut self, call: impl FnOnce(&mut ms::View<BevyHost>, &mut ms::World) -> T) -> T {
        with_view(self.app.world_mut(), self.root, call).unwrap()
    }

    pub fn node_of(&mut self, entity: ms::Entity) -> Entity {
        self.view(|view, _| view.host().entity(view.node_of(entity)?)).unwrap()
    }

    pub fn children(&self, parent: Entity) -> Vec<Entity> {
        self.app.world().get::<Children>(parent).map(|children| children.to_vec()).unwrap_or_default()
    }

    /// Those of the root's children.
    pub fn texts(&self) -> Vec<&str> {
        self.children(self.root)
            .into_iter()
            .map(|child| self.app.world().get::<Text>(child).unwrap().as_str())
            .collect()
    }

    pub fn node_count(&mut self) -> usize {
        self.world().query::<&ViewNode>().iter(self.app.world()).count()
    }

    #[track_caller]
    pub fn assert_oracle(&mut self) {
        self.view(|view, model| check_oracle(view, model, BevyHost::new())).unwrap();
    }
}
