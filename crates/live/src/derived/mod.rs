//! Values that are worked out from a world, once for each change, however many read them.

mod formula;
mod groups;
mod index;
mod input;
mod map;
mod node;
mod provided;
mod reader;
mod tree;

use std::hash::Hash;

pub use formula::{Along, Formula};
pub use input::{AsKey, Derived, Lookup};
pub use provided::{Children, Count, Depth, Is, Pointer, Referrers};
pub use reader::{DerivedReader, Values};

/// Names a value that is worked out from the world. It is not state: it is never saved, sent or undone, and it follows
/// whatever is.
///
/// A binding, list or other formula reads it as [`Derived<Self>`] or [`Lookup`], and any other code through a
/// [`DerivedReader`]. A world keeps it up while anything reads it, and there is nothing to register.
///
/// ```
/// use mirrorset_ecs::{ChildOf, Entity, World};
/// use mirrorset_live::{Along, Derive, DerivedReader, Formula, Sum};
///
/// struct Size(u64);
///
/// /// The size of an entity and all below it.
/// struct Bytes;
///
/// impl Derive for Bytes {
///     type Key = Entity;
///     type Value = u64;
///
///     fn formula() -> Formula<Entity, u64> {
///         Along::<ChildOf>::rollup(|size: &Size| Sum(size.0))
///     }
/// }
///
/// let mut world = World::new();
/// let bytes = DerivedReader::<Bytes>::new(&mut world)?;
/// let (folder, file) = (world.spawn(()), world.spawn((Size(70),)));
/// world.set_parent::<ChildOf>(file, folder)?;
/// assert_eq!(bytes.read(&world).get(&folder), Some(70));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Derive: 'static {
    /// What there is a value for: `Entity` for each entity, `()` for the world, or the key of a group or index.
    type Key: Clone + Eq + Hash + Send + Sync + 'static;
    /// Each read clones it, so a large one belongs in an `Arc`. If it comes out equal, nothing that reads it runs.
    type Value: Clone + PartialEq + Send + Sync + 'static;

    /// How it is worked out. This must be the same at every call.
    fn formula() -> Formula<Self::Key, Self::Value>;
}
