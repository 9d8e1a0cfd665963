//! Mirrorset's views as bevy entities, and bevy's state in Mirrorset's views.
//!
//! Add the [`MirrorsetPlugin`], and put a [`ViewRoot`] on an entity: its rules keep that entity's children in step with
//! the [`MirrorWorld`]. Keep your state there, or keep it in bevy and [mirror](MirrorApp) it.
//!
//! ```
//! use bevy::prelude::*;
//! use mirrorset_host_bevy::prelude::*;
//!
//! #[derive(Resource, Clone)]
//! struct Gold(u32);
//!
//! let purse = || node(Text::default()).bind_query::<ms::Res<Gold>, _>(field!(Text, 0), |gold| gold.0.to_string());
//!
//! let mut app = App::new();
//! app.add_plugins(MirrorsetPlugin).mirror_resource::<Gold>().insert_resource(Gold(7));
//! let root = app.world_mut().spawn((Node::default(), ViewRoot::new(move || [Rule::once(purse())]))).id();
//! app.update();
//!
//! let label = app.world().get::<Children>(root).unwrap()[0];
//! assert_eq!(app.world().get::<Text>(label).unwrap().0, "7");
//! ```

// In layers: a module imports only from those above it. `World` and `Entity` are bevy's, and Mirrorset's are `ms::`.
mod changes;
mod error;
mod key;
mod opaque;

mod inbox;

mod event;
mod kind;

mod host;
mod mirror;

mod views;

mod plugin;

pub use error::NodeError;
pub use event::{NodeEvent, Observed, observed};
pub use host::{BevyHost, NodeTemplate, node};
pub use inbox::ViewNode;
pub use key::{ComponentKey, OpaqueKey, TRANSFORM, whole};
pub use kind::NodeKind;
pub use mirror::{BevyContext, Mirrored, Original, Outbox};
pub use mirrorset;
pub use opaque::Opaque;
pub use plugin::{MirrorApp, MirrorWorld, MirrorsetPlugin, MirrorsetSystems, with_view};
pub use views::{ViewFailed, ViewRoot};

/// What nearly every program uses. No name here is in bevy's prelude, and all of Mirrorset's own is under `ms`.
pub mod prelude {
    pub use mirrorset::live;
    pub use mirrorset::prelude as ms;
    pub use mirrorset::prelude::Rule;

    pub use crate::{
        BevyContext, BevyHost, ComponentKey, MirrorApp, MirrorWorld, MirrorsetPlugin, MirrorsetSystems, NodeKind,
        NodeTemplate, Opaque, TRANSFORM, ViewFailed, ViewRoot, field, node, observed, whole,
    };
}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/bevy.md")]
mod manual {}
