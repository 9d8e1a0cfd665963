//! Reads and writes place and model files.

mod attributes;
mod binary;
mod cursor;
mod error;
mod metadata;
mod xml;

use std::path::Path;
use std::{fs, io, thread};

use mirrorset_ecs::atomic_file;
use rbx_dom_weak::WeakDom;

pub use error::{FileError, FileProblem};
pub use xml::MAX_XML_DEPTH;

/// Room for rbx_xml to recurse [`MAX_XML_DEPTH`] times, in a debug build too.
const STACK_BYTES: usize = 64 << 20;

/// How a file is encoded. Places and models differ only in what they hold.
///
/// The binary format snaps a `CFrame` to the axes if each row is zero, to within 1.2e-7, but for one entry of at
/// most 1. That moves a true rotation by less than 3e-6, but also resets a matrix that shrinks. `CFrame` attributes snap
/// in both formats.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// `.rbxl` and `.rbxm`.
    Binary,
    /// `.rbxlx` and `.rbxmx`.
    Xml,
}

impl Format {
    /// The format that a path's extension asks for, in any case.
    ///
    /// # Errors
    ///
    /// If it is none of the four.
    pub fn of(path: impl AsRef<Path>) -> Result<Self, FileError> {
        let path = path.as_ref();
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("rbxl" | "rbxm") => Ok(Self::Binary),
            Some("rbxlx" | "rbxmx") => Ok(Self::Xml),
            _ => Err(FileError::saving(path, FileProblem::Extension)),
        }
    }
}

/// Reads a place or a model, whatever its extension. Unknown classes and properties are kept.
/// Takes time linear in its size, as saving does.
///
/// # Errors
///
/// If the file cannot be read, or as [`decode`].
pub fn load(path: impl AsRef<Path>) -> Result<WeakDom, FileError> {
    let path = path.as_ref();
    let dom = fs::read(path).map_err(FileProblem::Io).and_then(|bytes| decode(&bytes));
    dom.map_err(|problem| FileError::loading(path, problem))
}

/// Writes the children of the root, in the [`Format`] of the path's extension. The file is replaced in
/// one step, so a failure or a crash leaves it whole. An existing file keeps its permissions, and a
/// symbolic link is followed, even to a file that does not exist yet.
///
/// It writes a draft named `.saving-*` beside the file, and removes any that a killed save left in that folder more
/// than a day ago.
///
/// # Errors
///
/// If the extension is unknown, the file cannot be written or is read-only, or as [`encode`]. Any
/// existing file is then as it was.
pub fn save(dom: &WeakDom, path: impl AsRef<Path>) -> Result<(), FileError> {
    let path = path.as_ref();
    let write = |bytes: Vec<u8>| {
        if path.is_dir() { Err(io::ErrorKind::IsADirectory.into()) } else { atomic_file::replace(path, &bytes) }
    };
    let saved = encode(dom, Format::of(path)?).and_then(|bytes| write(bytes).map_err(FileProblem::Io));
    saved.map_err(|problem| FileError::saving(path, problem))
}

/// As [`load`], from memory.
///
/// # Errors
///
/// If the bytes are damaged, or are XML that is deeper than [`MAX_XML_DEPTH`].
pub fn decode(bytes: &[u8]) -> Result<WeakDom, FileProblem> {
    let decode = if bytes.starts_with(binary::MAGIC) { binary::decode } else { xml::decode };
    isolated(|| decode(bytes), FileProblem::Damaged)
}

/// As [`save`], into memory.
///
/// # Errors
///
/// If the format cannot hold one of the values, or is XML and the tree is deeper than [`MAX_XML_DEPTH`].
pub fn encode(dom: &WeakDom, format: Format) -> Result<Vec<u8>, FileProblem> {
    let encode = match format {
        Format::Binary => binary::encode,
        Format::Xml => xml::encode,
    };
    isolated(|| encode(dom), FileProblem::Unwritable)
}

/// The rbx libraries recurse, and panic on some input. A thread gives them a stack of a known size, and
/// turns a panic that no check here foresaw into an error.
fn isolated<T: Send>(
    work: impl FnOnce() -> Result<T, FileProblem> + Send,
    on_panic: fn(String) -> FileProblem,
) -> Result<T, FileProblem> {
    thread::scope(|scope| {
        let worker = thread::Builder::new().name("rbx".to_owned()).stack_size(STACK_BYTES).spawn_scoped(scope, work)?;
        worker.join().unwrap_or_else(|panic| {
            let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            Err(on_panic(format!("the rbx library gave up: {}", message.unwrap_or("no reason given"))))
        })
    })
}
