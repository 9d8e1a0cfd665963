//! What can go wrong, and why.

use std::error::Error;
use std::fmt;

use crate::entity::Entity;

/// A change to a world that was refused, and so has not been made.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum WorldError {
    /// The entity was despawned, or its spawn is still queued.
    NoSuchEntity(Entity),
    /// The entity lacks a component that the call needs.
    #[non_exhaustive]
    MissingComponent {
        /// The entity that was asked.
        entity: Entity,
        /// The component's type name.
        component: &'static str,
    },
    /// The world lacks a resource, named here, that the call needs.
    MissingResource(&'static str),
    /// The link would make an entity its own ancestor.
    #[non_exhaustive]
    Cycle {
        /// The entity that was to move.
        child: Entity,
        /// Its intended parent: itself, or one of its descendants.
        parent: Entity,
    },
    /// The entity to insert before has no parent, and so no siblings.
    NoParent(Entity),
    /// A component, named here, is in another group already.
    AlreadyGrouped(&'static str),
    /// A query writes a component, named here, that another of its terms reads or writes.
    ConflictingAccess(&'static str),
    /// A component or resource, named here, is lent out of a shared world in a way that conflicts.
    AlreadyBorrowed(&'static str),
    /// A query for slices names a component, named here, whose rows do not line up with the rest.
    NotAligned(&'static str),
    /// A reader, command buffer or view was used with a world other than the one that made it.
    WrongWorld,
}

impl fmt::Display for WorldError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoSuchEntity(entity) => write!(f, "entity {entity} is not alive"),
            Self::MissingComponent { entity, component } => write!(f, "entity {entity} has no `{component}`"),
            Self::MissingResource(resource) => write!(f, "the world has no resource `{resource}`; insert it first"),
            Self::Cycle { child, parent } => {
                write!(f, "entity {child} cannot go under {parent}: it would be its own ancestor")
            }
            Self::NoParent(entity) => write!(f, "nothing can go before entity {entity}: it has no parent"),
            Self::AlreadyGrouped(component) => {
                write!(f, "`{component}` is in another group already; a component can be in only one")
            }
            Self::ConflictingAccess(component) => {
                write!(f, "`{component}` is borrowed mutably and borrowed again; name it once")
            }
            Self::AlreadyBorrowed(name) => {
                write!(
                    f,
                    "`{name}` is borrowed already, and one of the two borrows writes it; drop the other lease first"
                )
            }
            Self::NotAligned(component) => write!(
                f,
                "the rows of `{component}` do not line up with the query's; group exactly the query's components"
            ),
            Self::WrongWorld => f.write_str("this was made for another world; use it with the world that made it"),
        }
    }
}

impl Error for WorldError {}
