//! Tools for testing views and hosts.
//!
//! - Over a [mock](crate::mock), a view can [find](crate::View::find) nodes [`By`] path, kind,
//!   property or entity, [fire](crate::View::fire) events and [edit](crate::View::edit) properties.
//! - A [`Recorder`] wraps any host, and gives each frame's [`Patch`] with the cause of each operation.
//! - [`Faulty`] wraps any host, and fails calls, distorts values, delays reports and destroys nodes.
//! - [`assert_oracle`] checks a view against one built afresh.
//! - [`Conformance`] checks a new host.

mod conformance;
mod faulty;
mod find;
mod oracle;
mod outline;
mod patch;
mod recorder;

pub use conformance::Conformance;
pub use faulty::Faulty;
pub use find::By;
pub use oracle::{Mismatch, assert_oracle, check_oracle};
pub use patch::{Operation, OperationKind, Patch};
pub use recorder::Recorder;

/// Lets a wrapper be inspected and driven as the host in its field `inner` can be.
macro_rules! forward_to_inner {
    ($Wrapper:ident) => {
        impl<H: Inspect> Inspect for $Wrapper<H> {
            fn children(&self, parent: Option<NodeId>) -> Vec<NodeId> {
                self.inner.children(parent)
            }

            fn describe(&self, node: NodeId) -> Option<Description> {
                self.inner.describe(node)
            }

            fn node_count(&self) -> usize {
                self.inner.node_count()
            }
        }

        impl<H: Mocked> Mocked for $Wrapper<H> {
            fn tree(&self) -> &MockTree<H::Kind> {
                self.inner.tree()
            }

            fn tree_mut(&mut self) -> &mut MockTree<H::Kind> {
                self.inner.tree_mut()
            }
        }
    };
}

use forward_to_inner;
