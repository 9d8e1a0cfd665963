//! What is known of each entry, and what follows from that.

use std::error::Error;
use std::ffi::OsStr;
use std::path::Path;
use std::sync::Arc;

use mirrorset::ecs::Registry;
use mirrorset::history::{RegisterHistory, Undo};
use mirrorset::live::{Aggregate, Along, Derive, Derived, Formula, In, Rollup, Sum};
use mirrorset::prelude::*;

/// It orders by its bytes.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Name(pub Arc<OsStr>);

impl Name {
    pub fn text(&self) -> String {
        self.0.to_string_lossy().into_owned()
    }

    /// In lower case, and empty if it has none.
    pub fn extension(&self) -> String {
        Path::new(&self.0).extension().unwrap_or_default().to_string_lossy().to_lowercase()
    }
}

/// A regular file's length.
pub struct Size(pub u64);

pub struct Folder;

/// Why all or part of an entry could not be read.
pub struct Unreadable(pub String);

pub struct Selected;

#[derive(Clone, Default, PartialEq)]
pub struct Note(pub String);

/// A resource for as long as the scan goes on.
pub struct Scanning;

/// A world whose notes can be undone.
pub fn new_world() -> Result<World, Box<dyn Error>> {
    let (mut world, mut registry) = (World::new(), Registry::new());
    registry.keep::<Note>("note")?;
    registry.leave_out::<Name>("name")?;
    registry.leave_out::<Size>("size")?;
    registry.leave_out::<Folder>("folder")?;
    registry.leave_out::<Unreadable>("unreadable")?;
    registry.leave_out::<Selected>("selected")?;
    registry.leave_out_relation::<ChildOf>("parent")?;
    registry.leave_out_resource::<Scanning>("scanning")?;
    registry.leave_out_resource::<Undo>("undo")?;
    let undo = Undo::new(&mut world, &registry);
    world.insert_resource(undo);
    Ok(world)
}

/// Text without its case. Going through upper case makes `ß` match `SS`, and each Greek sigma the others.
pub fn fold_case(text: &str) -> String {
    text.chars().flat_map(char::to_lowercase).flat_map(char::to_uppercase).flat_map(char::to_lowercase).collect()
}

/// The name that a search looks in.
pub struct FoldedName;

impl Derive for FoldedName {
    type Key = Entity;
    type Value = Arc<str>;

    fn formula() -> Formula<Entity, Arc<str>> {
        Formula::each(|name: &Name| Arc::from(fold_case(&name.text())))
    }
}

/// The size of an entry and all below it.
pub struct Bytes;

impl Derive for Bytes {
    type Key = Entity;
    type Value = u64;

    fn formula() -> Formula<Entity, u64> {
        Along::<ChildOf>::rollup(|size: &Size| Sum(size.0))
    }
}

/// How many regular files an entry is or holds.
pub struct Files;

impl Derive for Files {
    type Key = Entity;
    type Value = u64;

    fn formula() -> Formula<Entity, u64> {
        Along::<ChildOf>::rollup(|_: &Size| Sum(1))
    }
}

pub struct AllBytes;

impl Derive for AllBytes {
    type Key = ();
    type Value = u64;

    fn formula() -> Formula<(), u64> {
        Formula::total(|size: &Size| Sum(size.0))
    }
}

/// Where an entry is, from the folder that was scanned.
pub struct Location;

impl Derive for Location {
    type Key = Entity;
    type Value = Arc<str>;

    /// Only folders have one, so a file takes no memory for it.
    fn formula() -> Formula<Entity, Arc<str>> {
        Along::<ChildOf>::inherit(|above: &Option<Arc<str>>, name: &Name, _: &Folder| match above {
            Some(above) => Arc::from(format!("{above}/{}", name.text())),
            None => Arc::from(name.text()),
        })
    }
}

/// Selected bytes, where a selected folder covers whatever is selected inside it.
#[derive(PartialEq)]
enum Picked {
    Whole(u64),
    Part(u64),
}

impl Aggregate for Picked {
    /// The whole, if it is selected, and the sum of the parts.
    type State = (Option<u64>, u64);
    type Output = u64;

    fn add_to(&self, (whole, parts): &mut Self::State) {
        match *self {
            Self::Whole(bytes) => *whole = Some(bytes),
            Self::Part(bytes) => *parts = parts.wrapping_add(bytes),
        }
    }

    fn remove_from(&self, (whole, parts): &mut Self::State) {
        match *self {
            Self::Whole(_) => *whole = None,
            Self::Part(bytes) => *parts = parts.wrapping_sub(bytes),
        }
    }

    fn output(&(whole, parts): &Self::State) -> u64 {
        whole.unwrap_or(parts)
    }
}

impl Rollup for Picked {
    fn from_output(&bytes: &u64) -> Option<Self> {
        Some(Self::Part(bytes))
    }
}

/// How many of an entry's bytes are selected.
struct SelectedWithin;

impl Derive for SelectedWithin {
    type Key = Entity;
    type Value = u64;

    fn formula() -> Formula<Entity, u64> {
        Along::<ChildOf>::rollup(|_: &Selected, bytes: Derived<Bytes>| Picked::Whole(*bytes))
    }
}

/// The size of the selection, with each file counted once.
pub struct SelectedBytes;

impl Derive for SelectedBytes {
    type Key = ();
    type Value = u64;

    fn formula() -> Formula<(), u64> {
        Formula::total(|_: &Folder, parent: Option<In<Parent<ChildOf>>>, within: Derived<SelectedWithin>| {
            parent.is_none().then_some(Sum(*within))
        })
    }
}
