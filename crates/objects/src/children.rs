use std::fmt;
use std::iter::Copied;
use std::ops::Deref;
use std::slice;

use crate::id::ObjectId;
use crate::sync::Loan;

/// An object's children in order, as they were when read. It is used as a slice.
///
/// Its buffer returns to the graph when it is dropped. Holding it delays nobody.
pub struct Children(pub(crate) Loan<Vec<ObjectId>>);

impl Deref for Children {
    type Target = [ObjectId];

    fn deref(&self) -> &[ObjectId] {
        &self.0
    }
}

impl<'a> IntoIterator for &'a Children {
    type Item = ObjectId;
    type IntoIter = Copied<slice::Iter<'a, ObjectId>>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter().copied()
    }
}

impl fmt::Debug for Children {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self).finish()
    }
}
