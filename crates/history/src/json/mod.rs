//! Any serde value as JSON, without loss.
//!
//! What plain JSON can hold is written plainly. The rest becomes an object with one key that starts
//! with `$`, and a `$` at the start of a user's own key is doubled.

mod decode;
mod encode;
mod entries;
mod float;
mod value;

pub(crate) use decode::decode;
pub(crate) use encode::{encode, encode_start};
pub(crate) use value::{Key, Value};

pub(crate) type Error = serde::de::value::Error;

/// Says what each link to an entity becomes.
pub(crate) type MapLink<'a> = &'a dyn Fn(mirrorset_ecs::Entity) -> mirrorset_ecs::Entity;

mod tag {
    /// A link to an entity.
    pub(super) const ENTITY: &str = "$entity";
    /// A NaN or an infinity.
    pub(super) const FLOAT: &str = "$float";
    /// An integer of more than 64 bits.
    pub(super) const INT: &str = "$int";
    /// A map whose keys are not text, as a list of pairs.
    pub(super) const MAP: &str = "$map";
    /// A `Some` that would otherwise read as a `None`.
    pub(super) const SOME: &str = "$some";
}
