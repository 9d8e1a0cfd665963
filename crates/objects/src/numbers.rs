//! Which pool ids are in use.

use crate::id::{FIRST_GENERATION, LAST_GENERATION, PoolId};

/// A pool id, and the lowest generation that no earlier pool of that id has issued.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PoolNumber {
    pub(crate) id: PoolId,
    pub(crate) first_generation: u32,
}

/// Issues pool ids, reusing those of dropped pools.
#[derive(Debug, Default)]
pub(crate) struct PoolNumbers {
    free: Vec<PoolNumber>,
    issued: u32,
}

impl PoolNumbers {
    pub(crate) fn take(&mut self) -> Option<PoolNumber> {
        self.free.pop().or_else(|| {
            let id = PoolId(self.issued.try_into().ok()?);
            self.issued += 1;
            Some(PoolNumber { id, first_generation: FIRST_GENERATION })
        })
    }

    /// An id with few generations left retires, since its next pool would wear out slots quickly.
    pub(crate) fn release(&mut self, id: PoolId, highest_generation: u32) {
        if highest_generation < LAST_GENERATION / 2 {
            self.free.push(PoolNumber { id, first_generation: highest_generation + 1 });
        }
    }
}
