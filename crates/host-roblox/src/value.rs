//! Conversions between Rust's values and Roblox's.

use mirrorset_reconcile::Data;
use mirrorset_transform::Pose;
use mirrorset_transform::glam::{Mat3, Quat, Vec2, Vec3};
use rbx_dom_weak::types::{self, CFrame, Content, Matrix3, Ref, Variant, Vector2, Vector3};

/// What a [`Field`](crate::Field) or an [`Attribute`](crate::Attribute) can hold: any of Roblox's
/// [types], a [`Variant`] of them, `Vec2`, `Vec3`, a [`Pose`] as a `CFrame`, or a type of your own.
pub trait Value: Data {
    /// The value as Roblox stores it.
    fn to_variant(&self) -> Variant;

    /// The value that Roblox stores, if it has this type.
    fn from_variant(variant: &Variant) -> Option<Self>;
}

macro_rules! stored_as_they_are {
    ($($Variant:ident: $Type:ty,)+ ; $($Roblox:ident)+) => {
        $(stored_as_they_are!(@one $Variant, $Type);)+
        $(stored_as_they_are!(@one $Roblox, types::$Roblox);)+
    };
    (@one $Variant:ident, $Type:ty) => {
        impl Value for $Type {
            fn to_variant(&self) -> Variant {
                Variant::$Variant(self.clone())
            }

            fn from_variant(variant: &Variant) -> Option<Self> {
                if let Variant::$Variant(value) = variant { Some(value.clone()) } else { None }
            }
        }
    };
}

stored_as_they_are! {
    Bool: bool, Float32: f32, Float64: f64, Int32: i32, Int64: i64, String: String, OptionalCFrame: Option<CFrame>,;
    Attributes Axes BinaryString BrickColor CFrame Color3 Color3uint8 ColorSequence Content ContentId Enum EnumItem
    Faces Font MaterialColors NetAssetRef NumberRange NumberSequence PhysicalProperties Ray Rect Ref Region3
    Region3int16 SecurityCapabilities SharedString Tags UDim UDim2 UniqueId Vector2 Vector2int16 Vector3 Vector3int16
}

impl Value for Variant {
    fn to_variant(&self) -> Variant {
        self.clone()
    }

    fn from_variant(variant: &Variant) -> Option<Self> {
        Some(variant.clone())
    }
}

impl Value for Vec2 {
    fn to_variant(&self) -> Variant {
        Vector2::new(self.x, self.y).into()
    }

    fn from_variant(variant: &Variant) -> Option<Self> {
        Vector2::from_variant(variant).map(|vector| Self::new(vector.x, vector.y))
    }
}

impl Value for Vec3 {
    fn to_variant(&self) -> Variant {
        vector3(*self).into()
    }

    fn from_variant(variant: &Variant) -> Option<Self> {
        Vector3::from_variant(variant).map(vec3)
    }
}

impl Value for Pose {
    fn to_variant(&self) -> Variant {
        cframe(Mat3::from_quat(self.rotation), self.translation).into()
    }

    fn from_variant(variant: &Variant) -> Option<Self> {
        let frame = frame_in(variant)?;
        Some(Self { translation: vec3(frame.position), rotation: Quat::from_mat3(&rotation(&frame)) })
    }
}

fn vector3(vector: Vec3) -> Vector3 {
    Vector3::new(vector.x, vector.y, vector.z)
}

pub(crate) fn vec3(vector: Vector3) -> Vec3 {
    Vec3::new(vector.x, vector.y, vector.z)
}

/// Roblox keeps a matrix by rows, and glam by columns.
pub(crate) fn cframe(rotation: Mat3, position: Vec3) -> CFrame {
    let row = |index| vector3(rotation.row(index));
    CFrame::new(vector3(position), Matrix3::new(row(0), row(1), row(2)))
}

pub(crate) fn rotation(frame: &CFrame) -> Mat3 {
    let rows = frame.orientation;
    Mat3::from_cols(vec3(rows.x), vec3(rows.y), vec3(rows.z)).transpose()
}

pub(crate) fn frame_in(variant: &Variant) -> Option<CFrame> {
    match variant {
        Variant::CFrame(frame) | Variant::OptionalCFrame(Some(frame)) => Some(*frame),
        _ => None,
    }
}

/// The instance that a value points at. Two types can: `Ref` and `Content`.
pub(crate) fn target_of(variant: &Variant) -> Option<Ref> {
    match variant {
        Variant::Ref(target) => Some(*target).filter(Ref::is_some),
        Variant::Content(content) => content.as_object(),
        _ => None,
    }
}

/// A value of the same type as `like` that points at `target`, or at nothing.
pub(crate) fn pointing_at(like: Option<&Variant>, target: Option<Ref>) -> Variant {
    match like {
        Some(Variant::Content(_)) => target.map_or_else(Content::none, Content::from_referent).into(),
        _ => target.unwrap_or_else(Ref::none).into(),
    }
}
