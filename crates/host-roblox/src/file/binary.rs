//! `.rbxl` and `.rbxm`, through rbx_binary.
//!
//! rbx_binary trusts a file's lengths and counts: it reserves memory by them, which aborts the process
//! if they are absurd, and panics or drops instances if they disagree. So they are checked here first.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::io::Read;

use rbx_dom_weak::WeakDom;

use super::cursor::{Checked, Cursor};
use super::{FileProblem, attributes, metadata};

pub(super) const MAGIC: &[u8] = b"<roblox!";
const SIGNATURE: &[u8] = b"\x89\xff\r\n\x1a\n";
const HEADER_BYTES: usize = 32;
const ZSTD_MAGIC: &[u8] = b"\x28\xb5\x2f\xfd";
/// No LZ4 block grows by more than this.
const LZ4_RATIO: usize = 255;

// The types of property whose values state their own lengths.
const STRING: u8 = 0x01;
const NUMBER_SEQUENCE: u8 = 0x15;
const COLOR_SEQUENCE: u8 = 0x16;
const CONTENT: u8 = 0x22;

pub(super) fn decode(bytes: &[u8]) -> Result<WeakDom, FileProblem> {
    let declared = check(bytes).map_err(FileProblem::Damaged)?;
    let dom = rbx_binary::from_reader(bytes).map_err(|error| FileProblem::Damaged(error.to_string()))?;
    match declared - (dom.descendants().count() - 1) {
        0 => Ok(dom),
        lost => Err(FileProblem::Damaged(format!("{lost} of its {declared} instances have no place in the tree"))),
    }
}

pub(super) fn encode(dom: &WeakDom) -> Result<Vec<u8>, FileProblem> {
    let mut bytes = Vec::new();
    rbx_binary::to_writer(&mut bytes, dom, dom.root().children())
        .map_err(|error| FileProblem::Unwritable(error.to_string()))?;
    if let Some(entry) = metadata::of(dom) {
        bytes.splice(HEADER_BYTES..HEADER_BYTES, metadata_chunk(entry));
    }
    Ok(bytes)
}

/// One entry, not compressed.
fn metadata_chunk([key, value]: [&str; 2]) -> Vec<u8> {
    let count = |count: usize| (count as u32).to_le_bytes();
    let data = [&count(1), &count(key.len()), key.as_bytes(), &count(value.len()), value.as_bytes()].concat();
    let (packed_length, reserved) = (count(0), count(0));
    [b"META", &packed_length, &count(data.len()), &reserved, &data[..]].concat()
}

/// Returns the number of instances.
fn check(bytes: &[u8]) -> Checked<usize> {
    let mut file = Cursor(bytes);
    let (classes, instances) = header(&mut file).map_err(|reason| format!("its header {reason}"))?;
    let mut census = Census::default();
    loop {
        let offset = bytes.len() - file.0.len();
        let checked = chunk(&mut file).and_then(|(name, data)| census.add(name, Cursor(&data)).map(|()| name));
        if checked.map_err(|reason| format!("the chunk at byte {offset} {reason}"))? == b"END\0" {
            break;
        }
    }
    let found = (census.class_sizes.len(), census.referents.len());
    if found != (classes, instances) {
        return Err(format!(
            "it declares {instances} instances of {classes} classes, but has {} of {}",
            found.1, found.0
        ));
    }
    Ok(instances)
}

fn header(file: &mut Cursor<'_>) -> Checked<(usize, usize)> {
    file.take(MAGIC.len())?;
    if file.take(SIGNATURE.len())? != SIGNATURE {
        return Err("has been altered, as happens when a binary file is copied or saved as text".to_owned());
    }
    let (_version, classes, instances, _reserved) = (file.take(2)?, file.count()?, file.count()?, file.take(8)?);
    Ok((classes, instances))
}

fn chunk<'a>(file: &mut Cursor<'a>) -> Checked<(&'a [u8], Cow<'a, [u8]>)> {
    let (name, packed_length, length, reserved) = (file.take(4)?, file.count()?, file.count()?, file.count()?);
    if reserved != 0 || (1..ZSTD_MAGIC.len()).contains(&packed_length) {
        return Err("has a broken header".to_owned());
    }
    if packed_length == 0 {
        return Ok((name, file.take(length)?.into()));
    }
    let data = unpack(file.take(packed_length)?, length).filter(|data| data.len() == length);
    Ok((name, data.ok_or("cannot be decompressed")?.into()))
}

fn unpack(packed: &[u8], length: usize) -> Option<Vec<u8>> {
    if packed.starts_with(ZSTD_MAGIC) {
        let mut data = Vec::new();
        zstd::Decoder::with_buffer(packed).ok()?.take(length as u64 + 1).read_to_end(&mut data).ok()?;
        Some(data)
    } else if length / LZ4_RATIO <= packed.len() {
        lz4_flex::block::decompress(packed, length).ok()
    } else {
        None
    }
}

/// What the chunks so far have declared.
#[derive(Default)]
struct Census {
    class_sizes: HashMap<usize, usize>,
    referents: HashSet<i32>,
    placed: HashSet<i32>,
}

impl Census {
    fn add(&mut self, name: &[u8], mut data: Cursor<'_>) -> Checked {
        match name {
            b"META" => (0..data.count()?).try_for_each(|_| data.array(1).and(data.array(1)).map(drop)),
            b"SSTR" => {
                let _version = data.count()?;
                (0..data.count()?).try_for_each(|_| data.take(16).and(data.array(1)).map(drop))
            }
            b"INST" => {
                let (class, _name, _is_service, size) = (data.count()?, data.array(1)?, data.take(1)?, data.count()?);
                self.referents.extend(data.referents(size)?);
                self.class_sizes.insert(class, size);
                Ok(())
            }
            b"PROP" => self.check_values(data),
            b"PRNT" => self.check_parents(data),
            _ => Ok(()),
        }
    }

    fn check_values(&self, mut data: Cursor<'_>) -> Checked {
        let size = *self.class_sizes.get(&data.count()?).ok_or("belongs to no class")?;
        let name = data.array(1)?;
        let item_bytes = match data.take(1).as_deref() {
            Ok([STRING]) if attributes::is_blob(name) => {
                return (0..size).try_for_each(|_| attributes::check(data.array(1)?));
            }
            Ok([STRING]) => 1,
            Ok([NUMBER_SEQUENCE]) => 12,
            Ok([COLOR_SEQUENCE]) => 20,
            Ok([CONTENT]) => {
                let _sorts = data.take(4 * size)?;
                (0..data.count()?).try_for_each(|_| data.array(1).map(drop))?;
                return data.array(4).and(data.array(4)).map(drop);
            }
            _ => return Ok(()),
        };
        (0..size).try_for_each(|_| data.array(item_bytes).map(drop))
    }

    fn check_parents(&mut self, mut data: Cursor<'_>) -> Checked {
        const ROOT: i32 = -1;
        let (_version, size) = (data.take(1)?, data.count()?);
        for (child, parent) in data.referents(size)?.into_iter().zip(data.referents(size)?) {
            if !self.referents.contains(&child) || parent != ROOT && !self.referents.contains(&parent) {
                return Err("names an instance that the file does not have".to_owned());
            }
            if !self.placed.insert(child) {
                return Err("gives an instance two parents".to_owned());
            }
        }
        Ok(())
    }
}
