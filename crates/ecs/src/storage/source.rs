use std::any::{TypeId, type_name};
use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;

use super::column::Cells;
use crate::entity::Entity;
use crate::relation::Relation;

/// Data that an entity, or the world itself, can hold. Every `Send + Sync + 'static` type is one.
pub trait Component: Send + Sync + 'static {}

impl<T: Send + Sync + 'static> Component for T {}

/// The owner of the one row in a resource's column.
pub(crate) const RESOURCE_OWNER: Entity = Entity::first_in(0);

/// What a [`Source`] names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SourceKind {
    /// A component type.
    Component,
    /// A resource type.
    Resource,
    /// Each entity's place in one relation.
    Relation,
    /// The existence of entities.
    Entities,
}

/// The name of something in a world that can change, as a value.
///
/// Code that works over many types, such as a view, follows one with
/// [`World::source_reader`](crate::World::source_reader).
#[derive(Clone, Copy)]
pub struct Source {
    key: TypeId,
    kind: SourceKind,
    named_type: fn() -> TypeId,
    type_name: fn() -> &'static str,
    pub(super) new_cells: fn() -> Cells,
}

// Private keys: nothing outside can name these columns as components, and so corrupt them.
struct ResourceKey<T>(PhantomData<T>);
struct RelationKey<R>(PhantomData<R>);
struct EntitiesKey;

impl Source {
    #[inline]
    fn new<Key: 'static, Named: 'static, Value: Component>(kind: SourceKind) -> Self {
        Self {
            key: TypeId::of::<Key>(),
            kind,
            named_type: TypeId::of::<Named>,
            type_name: type_name::<Named>,
            new_cells: Cells::new::<Value>,
        }
    }

    /// The component `T` of every entity.
    #[inline]
    pub fn component<T: Component>() -> Self {
        Self::new::<T, T, T>(SourceKind::Component)
    }

    /// The resource `T`.
    #[inline]
    pub fn resource<T: Component>() -> Self {
        Self::new::<ResourceKey<T>, T, T>(SourceKind::Resource)
    }

    /// Each entity's parent in `R`. A move among siblings is a change of the entity that moved.
    #[inline]
    pub fn relation<R: Relation>() -> Self {
        Self::new::<RelationKey<R>, R, Entity>(SourceKind::Relation)
    }

    /// Entities themselves: a spawn is an addition, and a despawn a removal.
    #[inline]
    pub fn entities() -> Self {
        Self::new::<EntitiesKey, Entity, ()>(SourceKind::Entities)
    }

    /// What sort of thing it names.
    pub fn kind(&self) -> SourceKind {
        self.kind
    }

    /// The id of the component, resource or relation type.
    pub fn named_type(&self) -> TypeId {
        (self.named_type)()
    }

    /// The full name of the component, resource or relation type.
    pub fn type_name(&self) -> &'static str {
        (self.type_name)()
    }

    #[inline]
    pub(super) fn key(&self) -> TypeId {
        self.key
    }
}

impl PartialEq for Source {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

impl Eq for Source {}

impl Hash for Source {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key.hash(state);
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}({})", self.kind, self.type_name())
    }
}
