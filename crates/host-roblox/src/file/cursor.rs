//! Reading counts and lengths, each checked against the bytes that are left.

pub(super) type Checked<T = ()> = Result<T, String>;

pub(super) struct Cursor<'a>(pub(super) &'a [u8]);

impl<'a> Cursor<'a> {
    pub(super) fn take(&mut self, length: usize) -> Checked<&'a [u8]> {
        self.0.split_off(..length).ok_or_else(|| "is cut short".to_owned())
    }

    pub(super) fn count(&mut self) -> Checked<usize> {
        Ok(u32::from_le_bytes(self.take(4)?.try_into().expect("four bytes were taken")) as usize)
    }

    /// A count, and that many items.
    pub(super) fn array(&mut self, item_bytes: usize) -> Checked<&'a [u8]> {
        let items = self.count()?;
        self.take(items.saturating_mul(item_bytes))
    }

    /// Zigzag differences, with all their first bytes stored first, then all their second, and so on.
    pub(super) fn referents(&mut self, size: usize) -> Checked<Vec<i32>> {
        let bytes = self.take(size.saturating_mul(4))?;
        let mut referent = 0_i32;
        let decode = |index| {
            let zigzag = u32::from_be_bytes(std::array::from_fn(|byte| bytes[byte * size + index]));
            let difference = (zigzag >> 1).cast_signed() ^ -(zigzag & 1).cast_signed();
            referent = referent.checked_add(difference).ok_or("has a referent out of range")?;
            Ok(referent)
        };
        (0..size).map(decode).collect()
    }
}
