//! What makes a function that returns a template a widget: state, hooks and recursion.

use std::any::TypeId;
use std::borrow::Cow;
use std::rc::{Rc, Weak};

use super::{Child, Kind, Template};
use crate::host::Host;
use crate::pull::{Context, Hook, Moment};

/// Widgets.
impl<H: Host> Template<H> {
    /// Gives this node state of its own, which starts as `initial`. It and the nodes below it read that as
    /// [`LocalState<T>`](crate::LocalState), and change it with [`Context::update_local`] or [`Template::sync_local`].
    ///
    /// Each showing of the template has its own, which stays with it as it moves and ends when it is unmounted. It never
    /// enters the world, so it is not saved, sent or undone.
    ///
    /// ```
    /// use mirrorset_reconcile::mock::MockHost;
    /// use mirrorset_reconcile::{LocalState, Signal, Template};
    ///
    /// #[derive(Clone)]
    /// struct IsOpen(bool);
    ///
    /// fn menu(items: Template<MockHost>) -> Template<MockHost> {
    ///     Template::new("menu")
    ///         .local(IsOpen(false))
    ///         .on(Signal::<()>::new("click"), |cx, ()| cx.update_local(|open: &mut IsOpen| open.0 = !open.0))
    ///         .when_fn(|LocalState(open): LocalState<IsOpen>| open.0, items)
    /// }
    /// ```
    pub fn local<T: Clone + 'static>(mut self, initial: T) -> Self {
        self.locals.push((TypeId::of::<T>(), Rc::new(initial)));
        self
    }

    /// Runs `handler` at the pull after each push that creates this node.
    pub fn on_mount(self, handler: impl Fn(&mut Context<'_>) + 'static) -> Self {
        self.with_hook(Moment::Mount, move |context, _| handler(context))
    }

    /// Runs `handler` at the pull after each push that destroys this node. It can still read the local state that the node
    /// had, and its entity's id, unless a restore has given that to another. It does not run when the view is closed or
    /// dropped.
    pub fn on_unmount(self, handler: impl Fn(&mut Context<'_>) + 'static) -> Self {
        self.with_hook(Moment::Unmount, move |context, _| handler(context))
    }

    /// A template that can contain itself, for data that does. `build` is given the template that it is to return, and must
    /// use that inside a branch or a list.
    ///
    /// ```
    /// use mirrorset_live::In;
    /// use mirrorset_reconcile::mock::MockHost;
    /// use mirrorset_reconcile::{Item, Prop, Template};
    ///
    /// #[derive(Clone, Debug, PartialEq)]
    /// struct Comment {
    ///     id: u32,
    ///     replies: Vec<Comment>,
    /// }
    ///
    /// let thread: Template<MockHost> = Template::recursive(|thread| {
    ///     Template::new("comment")
    ///         .bind_fn(Prop::<u32>::new("id"), |comment: In<Item<Comment>>| comment.id)
    ///         .list_query::<Item<Comment>, _, _>(|comment| comment.replies.clone(), |reply| reply.id, thread)
    /// });
    /// ```
    ///
    /// It stops with [`Problem::EndlessRecursion`](crate::Problem::EndlessRecursion) at 1,024 branches and lists deep, or
    /// where links lead back to an entity that it is still mounting. A tree of entities needs none of this: see
    /// [`Template::each`].
    pub fn recursive(build: impl FnOnce(Self) -> Self) -> Self {
        let body = Rc::new_cyclic(|body| build(Self::of(Kind::Itself(body.clone(), Self::with_body))));
        if body.always_shows(&body) {
            return Self::of(Kind::Itself(Weak::new(), Self::with_body));
        }
        Self { body: Some(body.clone()), ..(*body).clone() }
    }

    /// This template, with a recursive one's body in place of its name. `None` if that would never end.
    pub(crate) fn resolved(&self) -> Option<Cow<'_, Self>> {
        let Kind::Itself(body, with_body) = &*self.kind else { return Some(Cow::Borrowed(self)) };
        with_body(self, body).map(Cow::Owned)
    }

    fn with_body(&self, body: &Weak<Self>) -> Option<Self> {
        let mut whole = body.upgrade()?.resolved()?.into_owned();
        whole.label = self.label.or(whole.label);
        whole.handlers.extend_from_slice(&self.handlers);
        whole.hooks.extend_from_slice(&self.hooks);
        whole.locals.extend_from_slice(&self.locals);
        whole.children.extend_from_slice(&self.children);
        Some(self.bindings.iter().cloned().fold(whole, Self::with_binding))
    }

    /// Whether `body` is among its fixed nodes.
    fn always_shows(&self, body: &Rc<Self>) -> bool {
        matches!(&*self.kind, Kind::Itself(named, _) if named.as_ptr() == Rc::as_ptr(body))
            || self.children.iter().any(|child| matches!(&**child, Child::Node(node) if node.always_shows(body)))
    }

    pub(super) fn with_hook(mut self, moment: Moment, run: impl Fn(&mut Context<'_>, usize) + 'static) -> Self {
        self.hooks.push(Hook::new(moment, Rc::new(run)));
        self
    }
}
