//! An instance's attributes are one blob, whose counts the rbx libraries allocate for unchecked.

use super::cursor::{Checked, Cursor};

/// Whether a property of this name is decoded as attributes.
pub(super) fn is_blob(property: &[u8]) -> bool {
    matches!(property, b"AttributesSerialize" | b"Attributes")
}

/// Refuses a blob with a count that its bytes do not bear out.
pub(super) fn check(blob: &[u8]) -> Checked {
    if blob.is_empty() {
        Ok(())
    } else {
        walk(Cursor(blob)).map_err(|problem| format!("has a list of attributes that {problem}"))
    }
}

fn walk(mut data: Cursor<'_>) -> Checked {
    for _ in 0..data.count()? {
        let _name = data.array(1)?;
        match data.take(1)?[0] {
            // A string, a number sequence and a colour sequence.
            0x02 => data.array(1),
            0x17 => data.array(12),
            0x19 => data.array(20),
            // A frame, whose rotation is spelled out unless it has an id.
            0x14 if data.take(13)?[12] == 0 => data.take(36),
            0x14 => continue,
            // An enum item and a font.
            0x15 => data.array(1).and(data.take(4)),
            0x21 => data.take(3).and(data.array(1)).and(data.array(1)),
            // The types of a fixed size.
            0x03 => data.take(1),
            0x04 | 0x05 | 0x0e => data.take(4),
            0x06 | 0x09 | 0x10 | 0x1b => data.take(8),
            0x0f | 0x11 => data.take(12),
            0x0a | 0x1c => data.take(16),
            // The libraries stop at a type that they do not know, too.
            _ => break,
        }?;
    }
    Ok(())
}
