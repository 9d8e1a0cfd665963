//! What Roblox's reflection database says a class may hold.

use rbx_dom_weak::types::{Content, ContentId, Enum, Variant, VariantType};
use rbx_dom_weak::{Ustr, ustr};
use rbx_reflection::{
    ClassDescriptor, ClassTag, DataType, PropertyDescriptor, PropertyKind, PropertySerialization, ReflectionDatabase,
};

use crate::error::ModelError;

/// The user's own database, where the rbx libraries find one, or else theirs.
pub(crate) fn database() -> &'static ReflectionDatabase<'static> {
    rbx_reflection_database::get().unwrap_or_else(|_| rbx_reflection_database::get_bundled())
}

/// A class and those that it inherits from. Empty for an unknown class.
fn lineage(class: &str) -> impl Iterator<Item = &'static ClassDescriptor<'static>> + use<> {
    database().classes.get(class).into_iter().flat_map(|class| database().superclasses_iter(class))
}

pub(crate) fn is_a(class: &str, ancestor: &str) -> bool {
    lineage(class).any(|class| class.name == ancestor)
}

pub(crate) fn check_class(class: &str) -> Result<(), ModelError> {
    let classes = &database().classes;
    match classes.get(class) {
        Some(descriptor) if is_abstract(descriptor) => Err(ModelError::AbstractClass(class.to_owned())),
        Some(_) => Ok(()),
        None => Err(ModelError::UnknownClass {
            class: class.to_owned(),
            suggestion: nearest(class, classes.keys().copied()),
        }),
    }
}

/// No tag says this. `NotCreatable` is also on what only the engine makes, such as `Terrain`, and
/// `NotBrowsable` is missing from `Light` and set on `PackageLink`.
fn is_abstract(class: &ClassDescriptor<'_>) -> bool {
    class.tags.contains(&ClassTag::NotCreatable)
        && !class.tags.contains(&ClassTag::Service)
        // Places hold it, though another class inherits from it.
        && class.name != "StarterPlayerScripts"
        && database().classes.values().any(|other| other.superclass == Some(class.name))
}

pub(crate) fn is_service(class: &str) -> bool {
    database().classes.get(class).is_some_and(|class| class.tags.contains(&ClassTag::Service))
}

/// What a new model needs, or Studio takes it for one from before pivots, and replaces its pivot.
pub(crate) fn pivot_migration(class: &str) -> Option<(Ustr, Variant)> {
    is_a(class, "Model").then(|| (ustr("NeedsPivotMigration"), false.into()))
}

/// What files hold in place of a property that they leave out. The database does not link the two.
fn saved_in_place_of(class: &str, property: &str) -> Option<String> {
    let unlike = lineage(class).find_map(|class| match (class.name, property) {
        ("BaseScript", "Enabled") => Some("Disabled (its opposite)"),
        ("BasePart" | "Attachment", "Position" | "Orientation" | "Rotation") => Some("CFrame"),
        ("Attachment", _) if property.starts_with("World") || property.ends_with("Axis") => Some("CFrame"),
        ("BasePart", "AssemblyLinearVelocity") => Some("Velocity"),
        ("BasePart", "AssemblyAngularVelocity") => Some("RotVelocity"),
        ("BasePart", "Elasticity" | "Friction") => Some("CustomPhysicalProperties"),
        _ => None,
    });
    let alike = || {
        let property = property.to_lowercase();
        let is_alike = |name: &&str| {
            matches!(name.to_lowercase().strip_prefix(&property), Some("" | "data" | "internal" | "xml" | "_xml"))
        };
        let saved = lineage(class).flat_map(|class| class.properties.values()).filter(|other| match &other.kind {
            PropertyKind::Canonical { serialization } => {
                !matches!(serialization, PropertySerialization::DoesNotSerialize)
            }
            _ => false,
        });
        saved.map(|other| other.name).filter(is_alike).min()
    };
    unlike.or_else(alike).map(str::to_owned)
}

fn nearest(name: &str, known: impl Iterator<Item = &'static str>) -> Option<&'static str> {
    let name = name.to_lowercase();
    let distances = known.map(|known| (strsim::osa_distance(&name, &known.to_lowercase()), known));
    distances.min().filter(|&(distance, _)| distance <= name.len().div_ceil(4)).map(|(_, known)| known)
}

/// A property that files can hold, under the name that the file readers give it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Declared {
    class: Ustr,
    descriptor: &'static PropertyDescriptor<'static>,
}

impl Declared {
    pub(crate) fn find(class: Ustr, name: &str) -> Result<Self, ModelError> {
        // Every class is an `Instance`, known or not.
        let known = if lineage(&class).next().is_some() { class.as_str() } else { "Instance" };
        let find = |name: &str| lineage(known).find_map(|class| class.properties.get(name));
        let canonical = find(name).and_then(|descriptor| match &descriptor.kind {
            PropertyKind::Alias { alias_for } => find(alias_for),
            _ => Some(descriptor),
        });
        let names = || (class.to_string(), name.to_owned());
        let Some(descriptor) = canonical else {
            let suggestion = nearest(name, lineage(known).flat_map(|class| class.properties.keys().copied()));
            let (class, property) = names();
            return Err(ModelError::UnknownProperty { class, property, suggestion });
        };
        match &descriptor.kind {
            PropertyKind::Canonical { serialization: PropertySerialization::DoesNotSerialize } => {
                let (class, property) = names();
                Err(ModelError::NotSaved { class, property, replacement: saved_in_place_of(known, descriptor.name) })
            }
            // With both set, rbx_xml would write the property twice and rbx_binary would drop this one.
            PropertyKind::Canonical { serialization: PropertySerialization::Migrate(migration) } => {
                let (class, property) = names();
                Err(ModelError::Replaced { class, property, replacement: migration.new_property_names().join(" and ") })
            }
            _ => Ok(Self { class, descriptor }),
        }
    }

    pub(crate) fn name(self) -> Ustr {
        ustr(self.descriptor.name)
    }

    fn ty(self) -> VariantType {
        self.descriptor.data_type.ty()
    }

    /// What Roblox gives an instance whose file leaves the property out.
    pub(crate) fn default(self) -> Option<&'static Variant> {
        lineage(&self.class).find_map(|class| class.default_properties.get(self.descriptor.name))
    }

    /// The value to store, where that takes no conversion that loses anything.
    pub(crate) fn accept(self, value: Variant) -> Result<Variant, ModelError> {
        Ok(match (&self.descriptor.data_type, value) {
            (DataType::Enum(name), Variant::String(item)) => enum_item(name, &item, |known, _| known == item)?,
            (DataType::Enum(name), Variant::Enum(item)) => enum_item(name, &item, |_, known| known == item.to_u32())?,
            (DataType::Enum(name), Variant::EnumItem(item)) => {
                enum_item(name, &item, |_, known| item.ty == *name && known == item.value)?
            }
            (_, value) if value.ty() == self.ty() => value,
            (_, value) => match (self.ty(), value) {
                (VariantType::Int64, Variant::Int32(number)) => i64::from(number).into(),
                (VariantType::Float64, Variant::Float32(number)) => f64::from(number).into(),
                (VariantType::Color3, Variant::Color3uint8(colour)) => Variant::Color3(colour.into()),
                (VariantType::OptionalCFrame, Variant::CFrame(frame)) => Some(frame).into(),
                (VariantType::Content, Variant::String(uri)) => Content::from_uri(uri).into(),
                (VariantType::Content, Variant::Ref(target)) if target.is_none() => Content::none().into(),
                (VariantType::Content, Variant::Ref(target)) => Content::from_referent(target).into(),
                (VariantType::ContentId, Variant::String(uri)) => ContentId::from(uri).into(),
                (expected, value) => {
                    let (class, property) = (self.class.to_string(), self.descriptor.name.to_owned());
                    return Err(ModelError::WrongType { class, property, expected, found: value.ty() });
                }
            },
        })
    }

    /// The other forms of a stored value that [`Declared::accept`] takes, for a key of such a type.
    pub(crate) fn other_form(self, stored: &Variant) -> Option<Variant> {
        match (&self.descriptor.data_type, stored) {
            (DataType::Enum(name), Variant::Enum(item)) => {
                let names = database().enums.get(name)?.items.iter().filter(|&(_, &known)| known == item.to_u32());
                names.map(|(&name, _)| name).min().map(Variant::from)
            }
            (_, Variant::Int64(number)) => i32::try_from(*number).ok().map(Variant::from),
            (_, Variant::Float64(number)) => Some((*number as f32).into()),
            (_, Variant::Color3(colour)) => Some(Variant::Color3uint8((*colour).into())),
            (_, Variant::Color3uint8(colour)) => Some(Variant::Color3((*colour).into())),
            (_, Variant::OptionalCFrame(frame)) => frame.map(Variant::from),
            (_, Variant::Content(content)) => content.as_uri().map(Variant::from),
            (_, Variant::ContentId(uri)) => Some(uri.as_str().into()),
            _ => None,
        }
    }
}

fn enum_item(
    name: &'static str,
    item: &dyn std::fmt::Debug,
    is_meant: impl Fn(&str, u32) -> bool,
) -> Result<Variant, ModelError> {
    let known = || database().enums.get(name).into_iter().flat_map(|descriptor| &descriptor.items);
    let found = known().find(|&(name, &number)| is_meant(name, number));
    found.map(|(_, &number)| Enum::from_u32(number).into()).ok_or_else(|| {
        let mut items: Vec<_> = known().map(|(&name, _)| name).collect();
        items.sort_unstable();
        ModelError::UnknownItem { name, item: format!("{item:?}"), items }
    })
}
