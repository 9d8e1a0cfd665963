//! Children that come and go.

use std::rc::Rc;

use mirrorset_live::InputFn;

use super::{Place, Template};
use crate::graph::{Input, IsKept};
use crate::host::{Host, IntoValue, Property, Set};
use crate::select;

/// Branches. Each stands among the children in the order declared.
impl<H: Host> Template<H> {
    /// A child that exists while the [`Input`] is there and passes the test.
    pub fn when<I: Input>(self, test: impl Fn(I::Value<'_>) -> bool + 'static, child: Self) -> Self {
        self.with_owned(select::branch::<_, I>(test), Place::Branch, child)
    }

    /// As [`Template::when`], for a closure whose parameters [name its inputs](InputFn).
    pub fn when_fn<I: Input>(self, test: impl InputFn<I, bool>, child: Self) -> Self {
        self.when::<I>(move |input| test.call_with_input(input), child)
    }

    /// A child that exists while the [`Input`] is there, as in `when_present::<With<Selected>>(badge)`.
    pub fn when_present<I: Input>(self, child: Self) -> Self {
        self.when::<I>(|_| true, child)
    }

    /// One child while the inputs are there and pass the test, and the other while not.
    pub fn if_else<I: Input>(self, test: impl InputFn<I, bool>, then: Self, otherwise: Self) -> Self {
        let passes = move |input: Option<I::Value<'_>>| input.is_some_and(|input| test.call_with_input(input));
        self.with_arms::<Option<I>, _>(passes, [(true, then), (false, otherwise)])
    }

    /// The child of the arm whose key the closure gives, and none if no arm has it or an input is missing.
    ///
    /// ```
    /// use mirrorset_reconcile::Template;
    /// use mirrorset_reconcile::mock::MockHost;
    ///
    /// #[derive(Clone, Copy, PartialEq)]
    /// enum Status {
    ///     Loading,
    ///     Ready,
    /// }
    ///
    /// let arms = [(Status::Loading, Template::new("spinner")), (Status::Ready, Template::new("picture"))];
    /// let frame: Template<MockHost> = Template::new("frame").switch(|status: &Status| *status, arms);
    /// ```
    pub fn switch<I: Input, K: PartialEq + 'static>(
        self,
        key_of: impl InputFn<I, K>,
        arms: impl IntoIterator<Item = (K, Self)>,
    ) -> Self {
        self.with_arms::<I, K>(move |input| key_of.call_with_input(input), arms)
    }

    /// As [`Template::when_fn`], but once the child has been shown it is hidden and kept, not unmounted. It then holds its
    /// nodes and local state, hears no events, and does no work. When it is shown again, it is sent the net change.
    ///
    /// A host has no call for hiding, so the child's root is given the property `hidden` meanwhile. The child can hold no
    /// slot or container, and its portals lose their nodes while it is hidden.
    pub fn keep_alive<I: Input, P: Property>(
        self,
        is_shown: impl InputFn<I, bool>,
        hidden: (P, impl IntoValue<P::Value>),
        child: Self,
    ) -> Self
    where
        H: Set<P>,
    {
        let value = hidden.1.into_value();
        let child = child.bind_optional::<IsKept, P>(hidden.0, move |is_kept| is_kept.then(|| value.clone()));
        self.with_owned(select::kept_branch::<_, I>(move |input| is_shown.call_with_input(input)), Place::Kept, child)
    }

    fn with_arms<I: Input, K: PartialEq + 'static>(
        self,
        key_of: impl Fn(I::Value<'_>) -> K + 'static,
        arms: impl IntoIterator<Item = (K, Self)>,
    ) -> Self {
        let key_of = Rc::new(key_of);
        arms.into_iter().fold(self, |parent, (key, child)| {
            let key_of = key_of.clone();
            parent.when::<I>(move |input| key_of(input) == key, child)
        })
    }
}
