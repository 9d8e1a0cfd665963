//! What comes with an event.

use std::fmt;
use std::sync::Arc;

use crate::error::DomError;

/// What comes with an event. A field that the event lacks is empty, zero or false.
#[derive(Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct DomEvent {
    /// The key, such as `a` or `Enter`.
    pub key: String,
    /// The key's place on the keyboard, whatever the layout, such as `KeyW`.
    pub code: String,
    /// Whether the key is repeating because it is held.
    pub repeat: bool,
    /// Where the pointer is: in the listener's own units if that is an SVG element, and otherwise in
    /// pixels of the viewport.
    pub pointer: [f32; 2],
    /// Tells apart the pointers that are down at once.
    pub pointer_id: i32,
    /// `mouse`, `pen` or `touch`.
    pub pointer_type: String,
    /// The pointer's button, where 0 is the main one.
    pub button: i16,
    /// Which click of a quick series this is: 2 for the second of a double click.
    pub clicks: u32,
    /// How far the wheel turned, rightwards and downwards.
    pub wheel: [f32; 2],
    /// What [`DomEvent::wheel`] counts.
    pub wheel_unit: WheelUnit,
    /// Whether Shift is held.
    pub shift: bool,
    /// Whether Control is held.
    pub control: bool,
    /// Whether Alt is held.
    pub alt: bool,
    /// Whether Meta is held.
    pub meta: bool,
    /// The plain text that was pasted or dropped. For `hashchange`, the new fragment with its `#`.
    pub text: String,
    /// The files that were chosen, dropped or pasted.
    pub files: Vec<DomFile>,
}

/// Prints the key, pointer and modifiers. The pointer is in whole units: every program links this, and the code to
/// print floats is large.
impl fmt::Debug for DomEvent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { key, pointer, button, shift, control, alt, meta, .. } = self;
        let [x, y] = pointer.map(|lane| lane.round() as i32);
        write!(f, "key {key:?}, button {button} at ({x}, {y})")?;
        let modifiers = [(shift, ", shift"), (control, ", control"), (alt, ", alt"), (meta, ", meta")];
        modifiers.into_iter().filter(|&(&held, _)| held).try_for_each(|(_, name)| f.write_str(name))
    }
}

impl DomEvent {
    /// A key's event, to fire at a mock.
    pub fn of_key(key: &str) -> Self {
        Self { key: key.to_owned(), ..Self::default() }
    }

    /// A pointer's event, to fire at a mock.
    pub fn at(x: f32, y: f32) -> Self {
        Self { pointer: [x, y], ..Self::default() }
    }
}

/// The unit of a wheel's turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum WheelUnit {
    /// CSS pixels.
    #[default]
    Pixels,
    /// Lines of text.
    Lines,
    /// Pages.
    Pages,
}

/// A file that the user chose, dropped or pasted. Clones share its bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DomFile {
    pub(crate) name: String,
    pub(crate) media_type: String,
    pub(crate) size: u64,
    pub(crate) contents: Contents,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Contents {
    Read(Arc<[u8]>),
    OverLimit,
    Unreadable,
}

impl DomFile {
    /// A file that has been read, to fire at a mock.
    pub fn new(name: &str, media_type: &str, bytes: &[u8]) -> Self {
        let (name, media_type) = (name.to_owned(), media_type.to_owned());
        Self { name, media_type, size: bytes.len() as u64, contents: Contents::Read(bytes.into()) }
    }

    /// Its name, without a folder.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The browser's guess at its type, such as `text/plain`. It may be empty.
    pub fn media_type(&self) -> &str {
        &self.media_type
    }

    /// Its length in bytes, whether or not it was read.
    pub fn size(&self) -> u64 {
        self.size
    }

    /// What it holds.
    ///
    /// # Errors
    ///
    /// If it is past the listener's [limit](crate::On::read_files), or the browser could not read it.
    pub fn bytes(&self) -> Result<&[u8], DomError> {
        match &self.contents {
            Contents::Read(bytes) => Ok(bytes),
            Contents::OverLimit => Err(DomError::FileOverLimit(self.name.clone())),
            Contents::Unreadable => Err(DomError::UnreadableFile(self.name.clone())),
        }
    }
}
