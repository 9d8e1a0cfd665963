//! A sparse-set ECS, and a reconciler that derives trees of view objects from its state.
//!
//! Most programs need only the [`prelude`]. The features `history`, `objects`, `scene`, `schedule`,
//! `host-dom`, `host-rapier` and `host-roblox` each add the module of that name. So does `transform`, which is
//! on by default, and brings in glam.

#![forbid(unsafe_code)]

pub use mirrorset_ecs as ecs;
#[cfg(feature = "history")]
pub use mirrorset_history as history;
#[cfg(feature = "host-dom")]
pub use mirrorset_host_dom as host_dom;
#[cfg(feature = "host-rapier")]
pub use mirrorset_host_rapier as host_rapier;
#[cfg(feature = "host-roblox")]
pub use mirrorset_host_roblox as host_roblox;
#[cfg(feature = "objects")]
pub use mirrorset_objects as objects;
pub use mirrorset_reconcile as reconcile;
#[cfg(feature = "scene")]
pub use mirrorset_scene as scene;
#[cfg(feature = "schedule")]
pub use mirrorset_schedule as schedule;
#[cfg(feature = "transform")]
pub use mirrorset_transform as transform;

/// What nearly every program uses.
pub mod prelude {
    pub use mirrorset_ecs::{
        ChangeKind, ChangeReader, ChildOf, Commands, DiffReader, Entity, Has, Mut, OnDespawn, Or, Parent, Relation,
        With, Without, World, WorldError,
    };
    pub use mirrorset_reconcile::mock::MockHost;
    pub use mirrorset_reconcile::{
        Conflict, Context, Count, Exit, Exiting, Item, Link, Lost, NodeRef, Prop, Res, Rule, Signal, Template,
        TotalOrder, Verdict, Via, View, ViewError,
    };
    #[cfg(feature = "transform")]
    pub use mirrorset_transform::glam::{Quat, Vec2, Vec3};
    #[cfg(feature = "transform")]
    pub use mirrorset_transform::{Pose, Transform};
}
