//! The mock game's vocabulary, in bevy. The game's ground is X and Z, and the screen's is X and Y.

use bevy::asset::uuid_handle;
use bevy::prelude::*;
use mirrorset::reconcile::mock::game::{self, Anchored, Class, Pivot, Position, Touched};
use mirrorset::reconcile::{Get, Host, HostResult, Listen, NodeId, PushId, Set, Sink};
use mirrorset_host_bevy::prelude::*;

use crate::physics::{Collided, Goal, Moored, Solid};

pub const HULL: Handle<Mesh> = uuid_handle!("7f1c0c1e-52d4-4c0b-9a53-6b1f6f0e2a11");
pub const PAINT: Handle<ColorMaterial> = uuid_handle!("0b8e5a7d-3c69-4f7e-8d21-c4a9e3b75f02");

const NAME: ComponentKey<Name, Name> = whole();
const MOORED: ComponentKey<Moored, Moored> = whole();
const GOAL: ComponentKey<Goal, Goal> = whole();
const PIVOT: ComponentKey<Transform, ms::Pose> = ComponentKey::part(
    "",
    |transform| ms::Pose { translation: transform.translation.xzy(), rotation: transform.rotation },
    |transform, pose| (transform.translation, transform.rotation) = (pose.translation.xzy(), pose.rotation),
);

/// The minimap shows from (-1, -2.5) to (11, 7.5).
const ON_MAP: ComponentKey<Node, Vec3> = ComponentKey::part(
    "",
    |node| match (node.left, node.bottom) {
        (Val::Px(left), Val::Px(bottom)) => vec3(left / 18.0 - 1.0, bottom / 15.0 - 2.5, 0.0),
        _ => Vec3::ZERO,
    },
    |node, at| (node.left, node.bottom) = (px((at.x + 1.0) * 18.0), px((at.y + 2.5) * 15.0)),
);

pub struct GameHost(BevyHost);

impl From<BevyHost> for GameHost {
    fn from(host: BevyHost) -> Self {
        Self(host)
    }
}

impl AsMut<BevyHost> for GameHost {
    fn as_mut(&mut self) -> &mut BevyHost {
        &mut self.0
    }
}

impl Host for GameHost {
    type Kind = Class;

    fn create(&mut self, node: NodeId, class: &Class, parent: Option<NodeId>) -> HostResult {
        let blip = || Node { position_type: PositionType::Absolute, width: px(5), height: px(5), ..default() };
        let kind = match class {
            Class::Part => NodeKind::new((Mesh2d(HULL), MeshMaterial2d(PAINT), Solid)),
            Class::Frame => NodeKind::new((blip(), BackgroundColor(Color::srgb(0.4, 1.0, 0.5)))),
            _ => NodeKind::new((Transform::default(), Visibility::default())),
        };
        self.0.create(node, &kind, parent)
    }

    fn place(&mut self, node: NodeId, parent: Option<NodeId>, before: Option<NodeId>) -> HostResult {
        self.0.place(node, parent, before)
    }

    fn destroy(&mut self, node: NodeId) -> HostResult {
        self.0.destroy(node)
    }

    fn poll(&mut self, sink: &mut Sink<'_>) {
        self.0.poll(sink);
    }

    fn begin(&mut self, push: PushId) {
        self.0.begin(push);
    }

    fn commit(&mut self) -> HostResult {
        self.0.commit()
    }
}

/// Writes each of the game's keys through one of bevy's.
macro_rules! forward {
    ($($Key:ty: |$value:ident: $Value:ty| $key:ident = $converted:expr;)+) => {$(
        impl Set<$Key> for GameHost {
            fn set(&mut self, node: NodeId, _: &$Key, $value: &$Value) -> HostResult {
                self.0.set(node, &$key, &$converted)
            }

            fn clear(&mut self, node: NodeId, _: &$Key) -> HostResult {
                self.0.clear(node, &$key)
            }
        }
    )+};
}

forward! {
    game::Name: |name: String| NAME = Name::new(name.clone());
    Anchored: |is_anchored: bool| MOORED = Moored(*is_anchored);
    Pivot: |pose: ms::Pose| PIVOT = *pose;
}

impl Set<Position> for GameHost {
    fn set(&mut self, node: NodeId, _: &Position, position: &Vec3) -> HostResult {
        if self.0.entity(node).is_some_and(|entity| self.0.world().get::<Node>(entity).is_some()) {
            self.0.set(node, &ON_MAP, position)
        } else {
            self.0.set(node, &GOAL, &Goal(position.xzy()))
        }
    }

    fn clear(&mut self, node: NodeId, _: &Position) -> HostResult {
        self.0.clear(node, &ON_MAP).and(self.0.clear(node, &GOAL))
    }
}

impl Get<Pivot> for GameHost {
    fn watch(&mut self, node: NodeId, _: &Pivot) -> HostResult {
        self.0.watch_as(node, PIVOT, Pivot)
    }

    fn get(&self, node: NodeId, _: &Pivot) -> Option<ms::Pose> {
        self.0.get(node, &PIVOT)
    }
}

/// The pointer touches a part too.
impl Listen<Touched> for GameHost {
    fn listen(&mut self, node: NodeId, _: &Touched) -> HostResult {
        self.0.listen_as(node, |collided: &Collided| collided.other, Touched)?;
        self.0.listen_as(node, |_: &PointerClick| None, Touched)
    }
}
