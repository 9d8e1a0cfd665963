use smallvec::SmallVec;

/// How many columns share one word of bits. The first word lies in the entity's own record.
pub(crate) const BAND_COLUMNS: usize = u32::BITS as usize;

/// Which of 32 neighbouring columns hold a row of one entity.
#[derive(Clone, Copy, Debug)]
struct Band {
    number: u32,
    bits: u32,
}

/// Which columns beyond the first band hold each entity. An entity lists only the bands that it has
/// used, so its memory and its despawn do not grow with the number of types.
#[derive(Debug, Default)]
pub(super) struct Overflow {
    /// By slot, each in rising order.
    bands: Vec<SmallVec<[Band; 2]>>,
}

impl Overflow {
    #[inline]
    pub(super) fn reaches(&self, slot: usize) -> bool {
        slot < self.bands.len()
    }

    #[inline(never)]
    pub(super) fn toggle(&mut self, slot: usize, column: usize) {
        if !self.reaches(slot) {
            self.bands.resize_with(slot + 1, SmallVec::new);
        }
        let (bands, number, bit) =
            (&mut self.bands[slot], (column / BAND_COLUMNS) as u32, 1 << (column % BAND_COLUMNS));
        let position = bands.iter().position(|band| band.number >= number).unwrap_or(bands.len());
        match bands.get_mut(position).filter(|band| band.number == number) {
            Some(band) if band.bits == bit => _ = bands.remove(position),
            Some(band) => band.bits ^= bit,
            None => bands.insert(position, Band { number, bits: bit }),
        }
    }

    /// The first column, at or after `from`, that holds a row of the slot's owner.
    pub(super) fn next_column(&self, slot: usize, from: usize) -> Option<usize> {
        self.bands.get(slot)?.iter().find_map(|band| first_from(band.number as usize * BAND_COLUMNS, band.bits, from))
    }
}

/// The first column, at or after `from`, in the band that begins at the column `start`.
#[inline]
pub(super) fn first_from(start: usize, bits: u32, from: usize) -> Option<usize> {
    let skipped = from.saturating_sub(start);
    let later = bits.checked_shr(skipped as u32).filter(|&later| later != 0)?;
    Some(start + skipped + later.trailing_zeros() as usize)
}
