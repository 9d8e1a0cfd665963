use std::any::TypeId;
use std::fmt::Debug;
use std::hash::Hash;
use std::rc::Rc;

use mirrorset_ecs::{Component, Relation, Source};

use super::{Child, Place, Template};
use crate::graph::Input;
use crate::host::Host;
use crate::select::{self, ShapeRecipe, SlotKey};

/// Children. They stand in the order declared, whatever each holds at the time.
impl<H: Host> Template<H> {
    /// A child node.
    pub fn child(self, child: Self) -> Self {
        self.with_child(Child::Node(child))
    }

    /// Several child nodes.
    pub fn children(self, children: impl IntoIterator<Item = Self>) -> Self {
        children.into_iter().fold(self, Self::child)
    }

    /// A child for each item of a list in a component, which reads its item as [`Item<U>`](crate::Item).
    /// A child stays with its key through edits and reorders.
    ///
    /// A change to the component compares every item, and sends only the differences, in the fewest moves. For a long
    /// list whose changes must cost less than that, make the items entities and use [`Template::each`].
    ///
    /// A repeated key is reported as [`Problem::DuplicateKey`](crate::Problem::DuplicateKey), and its first item is shown.
    pub fn list<T, U, K>(
        self,
        items: impl Fn(&T) -> &[U] + 'static,
        key: impl Fn(&U) -> K + 'static,
        child: Self,
    ) -> Self
    where
        T: Component,
        U: Clone + PartialEq + Debug + 'static,
        K: Hash + Eq + Debug + 'static,
    {
        self.with_owned(
            select::list::<_, &T, U, K>(move |component, show| show(items(component)), key),
            Place::List(TypeId::of::<U>()),
            child,
        )
    }

    /// As [`Template::list`], for items that are worked out from any [`Input`].
    pub fn list_query<I, U, K>(
        self,
        items: impl Fn(I::Value<'_>) -> Vec<U> + 'static,
        key: impl Fn(&U) -> K + 'static,
        child: Self,
    ) -> Self
    where
        I: Input,
        U: Clone + PartialEq + Debug + 'static,
        K: Hash + Eq + Debug + 'static,
    {
        self.with_owned(
            select::list::<_, I, U, K>(move |input, show| show(&items(input)), key),
            Place::List(TypeId::of::<U>()),
            child,
        )
    }

    /// A node that comes and goes with this one, but stands in a named [container](Template::container).
    pub fn portal(self, container: &'static str, template: Self) -> Self {
        self.with_owned(select::portal(), Place::Portal(container), template)
    }

    /// Where the entity's children in `R` go, if their rules are [nested](crate::Rule::nested). In a
    /// branch, it shows them only while the branch is there.
    pub fn slot<R: Relation>(self) -> Self {
        self.named_slot::<R>("")
    }

    /// As [`Template::slot`], for the rules that are [nested in](crate::Rule::nested_in) this name.
    pub fn named_slot<R: Relation>(self, name: &'static str) -> Self {
        self.with_child(Child::Slot(SlotKey { relation: Source::relation::<R>(), name }))
    }

    /// Where rules and portals that name this container go, in the order in which they were added. It
    /// belongs in a [`Rule::once`](crate::Rule::once). In a branch, it shows them only while the
    /// branch is there.
    ///
    /// Portals stand in the order declared, and those of one declaration in the order of mounting.
    pub fn container(self, name: &'static str) -> Self {
        self.with_child(Child::Container { name, stacks: false })
    }

    /// As [`Template::container`], but what is mounted later stands later, whichever rule or portal it comes from. So
    /// the last dialog to open is on top. Sorted rules keep their own order, and stand first.
    pub fn stack(self, name: &'static str) -> Self {
        self.with_child(Child::Container { name, stacks: true })
    }

    pub(super) fn with_owned(self, shape: ShapeRecipe<H::Kind>, place: Place, template: Self) -> Self {
        self.with_child(Child::Owned { shape: Rc::new(shape), place, template })
    }

    pub(super) fn with_child(mut self, child: Child<H>) -> Self {
        self.children.push(Rc::new(child));
        self
    }
}
