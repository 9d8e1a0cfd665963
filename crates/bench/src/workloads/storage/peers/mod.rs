//! Each other library, through its fastest safe path.

mod bevy;
mod hecs;
mod shipyard;
mod sparsey;

pub use self::bevy::Bevy;
pub use self::hecs::Hecs;
pub use self::shipyard::Shipyard;
pub use self::sparsey::Sparsey;
