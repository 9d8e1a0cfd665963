use std::collections::HashMap;
use std::fmt;
use std::path::Path;
use std::sync::Arc;

use rbx_dom_weak::types::Ref;
use rbx_dom_weak::{InstanceBuilder, WeakDom};

use crate::file::{FileError, FileProblem, load};
use crate::reflection::pivot_migration;
use crate::tree::Tree;
use crate::value::{pointing_at, target_of};

/// A model that is copied for each node of its [`Class`](crate::Class). It is cheap to clone, and equals
/// only its own clones.
///
/// References inside the model point into each copy, and those that leave it are cleared. A copy costs the
/// size of the model.
#[derive(Clone)]
pub struct Prefab {
    dom: Arc<WeakDom>,
    top: Ref,
}

impl Prefab {
    /// Reads a model file. Several instances at its top are grouped in a `Model` named after the file.
    ///
    /// # Errors
    ///
    /// If the file has no instance, or as [`load`].
    pub fn load(path: impl AsRef<Path>) -> Result<Self, FileError> {
        let path = path.as_ref();
        let mut dom = load(path)?;
        let top = match *dom.root().children() {
            [] => return Err(FileError::loading(path, FileProblem::Empty)),
            [only] => only,
            _ => {
                let group = dom.root_mut();
                group.class = "Model".into();
                group.name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
                group.properties.extend(pivot_migration(&group.class));
                group.referent()
            }
        };
        Ok(Self { dom: Arc::new(dom), top })
    }

    /// One instance of a data model with its descendants, if it is there.
    pub fn of(dom: impl Into<Arc<WeakDom>>, top: Ref) -> Option<Self> {
        let dom = dom.into();
        dom.get_by_ref(top).is_some().then_some(Self { dom, top })
    }

    /// Returns the copy's top, which has no parent.
    pub(crate) fn copy_into(&self, tree: &mut Tree) -> Ref {
        let originals = || self.dom.descendants_of(self.top);
        let copies: HashMap<Ref, Ref> = originals().map(|original| (original.referent(), Ref::new())).collect();
        for original in originals() {
            // Studio gives an instance without a `UniqueId` a new one.
            let kept = original.properties.iter().filter(|(name, _)| *name != "UniqueId");
            let properties = kept.map(|(&name, value)| match target_of(value) {
                Some(target) => (name, pointing_at(Some(value), copies.get(&target).copied())),
                None => (name, value.clone()),
            });
            let builder = InstanceBuilder::new(original.class).with_name(&original.name).with_properties(properties);
            let copy = tree.create(builder.with_referent(copies[&original.referent()]));
            if let Some(&parent) = copies.get(&original.parent()) {
                tree.place(copy, parent, None).expect("parents are copied before their children");
            }
        }
        copies[&self.top]
    }
}

impl PartialEq for Prefab {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.dom, &other.dom) && self.top == other.top
    }
}

impl Eq for Prefab {}

impl fmt::Debug for Prefab {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Prefab({:?})", self.dom.get_by_ref(self.top).map_or("", |top| &top.name))
    }
}
