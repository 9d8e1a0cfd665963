//! A sparse-set ECS, and a reconciler that derives trees of view objects from its state.
//!
//! ```
//! use mirrorset::prelude::*;
//!
//! struct Health(u32);
//!
//! let mut world = World::new();
//! let mut view = View::new(&mut world, MockHost::new());
//! let bar = Template::new("bar").bind(Prop::new("fill"), |health: &Health| health.0);
//! view.add(&mut world, Rule::new::<With<Health>>(bar))?;
//!
//! world.spawn((Health(7),));
//! view.push(&world)?;
//! assert_eq!(view.tree().to_string(), "bar fill=7\n");
//! # Ok::<(), ViewError>(())
//! ```
//!
//! Most programs need only the [`prelude`]. [`ecs`], [`live`] and [`reconcile`] are always there.
//!
//! | Feature | Adds |
//! |---|---|
//! | `transform`, the default | `transform`: transforms and inherited values, with glam |
//! | `history` | `history`: snapshots, checkpoints, undo, saved worlds and deltas |
//! | `objects` | `objects`: pools that threads own, and a graph that they share |
//! | `scene` | `scene`: scene files, an octree and camera-relative positions |
//! | `schedule` | `schedule`: ordered, parallel systems, events, states and an extract step; `frames`: views in a schedule and, with `history`, rollback |
//! | `host-dom`, `host-rapier`, `host-roblox` | `host_dom`, `host_rapier`, `host_roblox`: the hosts |
//! | `serve` | `serve`: a native program's views in a browser; it turns `host-dom` on |
//! | `inspector` | `inspector`: a running program's debugger; it turns `history`, `schedule` and `serve` on |
//! | `serde` | serde support for entities, transforms and states; `history` turns it on |

#![forbid(unsafe_code)]

/// Makes a crate a module of this one.
///
/// A plain re-export brings the crate's front page into the docs, but makes the compiler's messages give
/// paths that do not exist, such as `mirrorset::mirrorset_ecs::Term`. So only the docs get that form.
macro_rules! module {
    ($name:ident = $library:ident) => {
        #[cfg(doc)]
        #[doc(inline)]
        pub use $library as $name;

        #[cfg(not(doc))]
        #[doc = concat!("All of `", stringify!($library), "`.")]
        pub mod $name {
            pub use $library::*;
        }
    };
}

module!(ecs = mirrorset_ecs);
module!(live = mirrorset_live);
module!(reconcile = mirrorset_reconcile);
#[cfg(feature = "transform")]
module!(transform = mirrorset_transform);
#[cfg(feature = "history")]
module!(history = mirrorset_history);
#[cfg(feature = "objects")]
module!(objects = mirrorset_objects);
#[cfg(feature = "scene")]
module!(scene = mirrorset_scene);
#[cfg(feature = "schedule")]
module!(schedule = mirrorset_schedule);
#[cfg(feature = "host-dom")]
module!(host_dom = mirrorset_host_dom);
#[cfg(feature = "host-rapier")]
module!(host_rapier = mirrorset_host_rapier);
#[cfg(feature = "host-roblox")]
module!(host_roblox = mirrorset_host_roblox);
#[cfg(feature = "serve")]
module!(serve = mirrorset_serve);
#[cfg(feature = "inspector")]
module!(inspector = mirrorset_inspector);

#[cfg(feature = "schedule")]
pub mod frames;

/// What nearly every program uses.
pub mod prelude {
    pub use mirrorset_ecs::{
        ChangeKind, ChangeReader, ChildOf, Commands, DiffReader, Entity, Has, Mut, OnDespawn, Or, Parent, Query,
        Relation, With, Without, World, WorldError,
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
