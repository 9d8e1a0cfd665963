use rbx_dom_weak::types::VariantType;

/// Why the data model refused an operation. A view's [`HostError`](mirrorset_reconcile::HostError)
/// downcasts to this.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ModelError {
    /// The reflection database has no such class.
    #[error("Roblox has no class {class:?}{}", hint(*.suggestion))]
    #[non_exhaustive]
    UnknownClass {
        /// The name that was given.
        class: String,
        /// A known name that is close to it.
        suggestion: Option<&'static str>,
    },
    /// The class exists only for others to inherit from.
    #[error("{0} is abstract; use a class that inherits from it")]
    AbstractClass(String),
    /// The root has this service already.
    #[error("a place has only one {class}; reach it with `Class::existing({name:?})`")]
    #[non_exhaustive]
    SecondService {
        /// The service's class.
        class: String,
        /// The name of the instance that is there.
        name: String,
    },
    /// Neither the class nor one that it inherits from has such a property.
    #[error("{class} has no property {property:?}{}", hint(*.suggestion))]
    #[non_exhaustive]
    UnknownProperty {
        /// The instance's class.
        class: String,
        /// The property's name, as it was given.
        property: String,
        /// A known name that is close to it.
        suggestion: Option<&'static str>,
    },
    /// The property exists only in a running game, so saving would drop it.
    #[error("{class}.{property} exists only in a running game{}", instead(.replacement.as_deref()))]
    #[non_exhaustive]
    NotSaved {
        /// The instance's class.
        class: String,
        /// The property's name, as it was given.
        property: String,
        /// What a file holds in its place, if anything.
        replacement: Option<String>,
    },
    /// The value has another type than the property.
    #[error("{class}.{property} takes {expected:?}, not {found:?}")]
    #[non_exhaustive]
    WrongType {
        /// The instance's class.
        class: String,
        /// The property's name, as it was given.
        property: String,
        /// The property's type.
        expected: VariantType,
        /// The value's type.
        found: VariantType,
    },
    /// The value is none of the items of the property's enum.
    #[error("the enum {name} has no item {item}; it has {}", .items.join(", "))]
    #[non_exhaustive]
    UnknownItem {
        /// The enum's name.
        name: &'static str,
        /// The value that was given.
        item: String,
        /// The names of the enum's items.
        items: Vec<&'static str>,
    },
    /// The property has been replaced by others.
    #[error("{class}.{property} is saved as {replacement}; set that instead")]
    #[non_exhaustive]
    Replaced {
        /// The instance's class.
        class: String,
        /// The property's name, as it was given.
        property: String,
        /// What to set instead.
        replacement: String,
    },
    /// Roblox would not accept this name for an attribute.
    #[error(
        "{0:?} cannot name an attribute: use 1 to 100 ASCII letters, digits and `_`, `-`, `.` or `/`, not starting with `RBX`"
    )]
    AttributeName(String),
    /// Attributes cannot have this type.
    #[error("the attribute {name:?} cannot hold {found:?}")]
    #[non_exhaustive]
    AttributeType {
        /// The attribute's name.
        name: String,
        /// The value's type.
        found: VariantType,
    },
    /// A pivot, given as it prints, is nowhere.
    #[error("a pivot must be finite, with a rotation that is not zero, but is {0}")]
    BadPivot(String),
    /// [`Class::existing`](crate::Class::existing) found nothing to stand for.
    #[error("{parent:?} has no child {name:?} that is not already a node")]
    #[non_exhaustive]
    NoSuchChild {
        /// The parent's name.
        parent: String,
        /// The name that was looked for.
        name: String,
    },
    /// The node or instance has been destroyed, or never existed.
    #[error("the instance is not in the data model")]
    Missing,
    /// The instance to go before has another parent.
    #[error("the instance to go before is not a child of that parent")]
    NotASibling,
    /// The move would make an instance its own ancestor.
    #[error("an instance cannot go inside itself")]
    Cycle,
    /// The instance is the one that the view is mounted under, or holds it.
    #[error("the instance that the view is mounted under must stay")]
    Mount,
    /// The instance of this name cannot be adopted, since it is a node already.
    #[error("the instance {0:?} is a node already")]
    AlreadyNode(String),
}

fn hint(suggestion: Option<&str>) -> String {
    suggestion.map(|name| format!("; did you mean {name:?}?")).unwrap_or_default()
}

fn instead(replacement: Option<&str>) -> String {
    replacement.map_or_else(|| ", and no file can hold it".to_owned(), |name| format!("; set {name} instead"))
}

impl From<ModelError> for mirrorset_reconcile::HostError {
    fn from(error: ModelError) -> Self {
        Self::new(error)
    }
}
