//! A thousand component types that no job looks at, but for a hundred that are saved. Saving them
//! all would take the compiler over ten minutes and 8 GB.

use mirrorset::ecs::Registry;
use mirrorset::history::RegisterHistory;
use mirrorset::prelude::{Entity, World};
use serde::{Deserialize, Serialize};

pub const TYPES: usize = 1000;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Extra<const HUNDREDS: u8, const TENS: u8, const ONES: u8>;

/// What can be done with one of the types.
#[derive(Clone, Copy)]
pub struct Bystander {
    pub give: fn(&mut World, Entity),
    pub register: fn(&mut Registry, &str),
}

impl Bystander {
    const fn of<const HUNDREDS: u8, const TENS: u8, const ONES: u8>() -> Self {
        Self {
            give: |world, entity| world.insert(entity, (Extra::<HUNDREDS, TENS, ONES>,)).unwrap(),
            register: match HUNDREDS {
                0 => |registry, name| _ = registry.keep::<Extra<0, TENS, ONES>>(name).unwrap().saved(),
                _ => |registry, name| _ = registry.leave_out::<Extra<HUNDREDS, TENS, ONES>>(name).unwrap(),
            },
        }
    }
}

macro_rules! bystanders {
    ($hundreds:literal $tens:literal $ones:literal) => { Bystander::of::<$hundreds, $tens, $ones>() };
    ($($digit:literal)*) => {
        [
            bystanders!($($digit)* 0), bystanders!($($digit)* 1), bystanders!($($digit)* 2), bystanders!($($digit)* 3),
            bystanders!($($digit)* 4), bystanders!($($digit)* 5), bystanders!($($digit)* 6), bystanders!($($digit)* 7),
            bystanders!($($digit)* 8), bystanders!($($digit)* 9),
        ]
    };
}

static BY_DIGITS: [[[Bystander; 10]; 10]; 10] = bystanders!();

pub fn bystanders() -> &'static [Bystander] {
    BY_DIGITS.as_flattened().as_flattened()
}
