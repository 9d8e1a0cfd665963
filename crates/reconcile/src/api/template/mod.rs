//! Templates: what an entity's nodes are, as a value.

mod branches;
mod lists;
mod properties;
mod structure;
mod two_way;
mod widgets;

use std::any::{Any, TypeId};
use std::fmt;
use std::rc::{Rc, Weak};

use mirrorset_live::List;

use crate::bind::{BindingRecipe, listener};
use crate::graph::Input;
use crate::host::{Adopt, AnyData, Data, Event, Host, Listen};
use crate::pull::{Context, Handler, Hook};
use crate::select::{self, ShapeRecipe, SlotKey, StartList};

/// Puts a body in the place of its name. Reached through that, so that a program without recursion leaves the code out.
type WithBody<H> = fn(&Template<H>, &Weak<Template<H>>) -> Option<Template<H>>;

pub(crate) enum Kind<H: Host> {
    Fixed(H::Kind),
    Bound(Rc<ShapeRecipe<H::Kind>>),
    Adopted(Rc<ShapeRecipe<H::Kind>>),
    /// That of a recursive template, whose body this one stands for.
    Itself(Weak<Template<H>>, WithBody<H>),
}

#[derive(Clone, Copy)]
pub(crate) enum Place {
    Branch,
    /// A branch that is hidden and kept.
    Kept,
    /// A keyed list of this type of item.
    List(TypeId),
    /// A portal into this container.
    Portal(&'static str),
}

pub(crate) enum Child<H: Host> {
    Node(Template<H>),
    /// A template with a plan of its own, whose instances a shape mounts.
    Owned {
        shape: Rc<ShapeRecipe<H::Kind>>,
        place: Place,
        template: Template<H>,
    },
    List(Box<ListChild<H>>),
    Subrows,
    Slot(SlotKey),
    Container {
        name: &'static str,
        stacks: bool,
    },
}

/// A live list, with the templates of the rows that it shows.
pub(crate) struct ListChild<H: Host> {
    pub(crate) list: List,
    pub(crate) entities: Option<Template<H>>,
    pub(crate) headers: Option<Template<H>>,
    pub(crate) start: StartList<H::Kind>,
}

/// A node with its properties, handlers and children, for hosts of type `H`.
///
/// A template is a plain value: functions can take and return it, and it is cheap to clone. A later
/// binding of a key replaces an earlier one, so a caller can restyle what a function returns.
///
/// ```
/// use mirrorset_reconcile::mock::MockHost;
/// use mirrorset_reconcile::{Prop, Signal, Template};
///
/// const TEXT: Prop<String> = Prop::new("text");
/// const CLICK: Signal<()> = Signal::new("click");
///
/// struct Task(String);
///
/// fn button(text: &str) -> Template<MockHost> {
///     Template::new("button").set(TEXT, text)
/// }
///
/// let row = Template::new("row")
///     .bind(TEXT, |task: &Task| task.0.clone())
///     .child(button("Delete").on(CLICK, |cx, ()| cx.despawn()));
/// ```
#[must_use = "a template does nothing until a rule with it is added to a view"]
pub struct Template<H: Host> {
    pub(crate) kind: Rc<Kind<H>>,
    pub(crate) label: Option<&'static str>,
    pub(crate) bindings: Vec<Rc<BindingRecipe<H>>>,
    pub(crate) handlers: Vec<Rc<Handler>>,
    pub(crate) hooks: Vec<Hook>,
    /// The initial value of each piece of local state, after its type.
    pub(crate) locals: Vec<(TypeId, Rc<dyn Any>)>,
    pub(crate) children: Vec<Rc<Child<H>>>,
    /// Keeps alive what a recursive template names inside itself.
    body: Option<Rc<Self>>,
}

impl<H: Host> Template<H> {
    /// A node of a fixed kind.
    pub fn new(kind: H::Kind) -> Self {
        Self::of(Kind::Fixed(kind))
    }

    /// A node whose kind comes from an [`Input`]. When the kind changes the node is replaced; its
    /// children keep theirs. While the input is missing, neither it nor they are shown.
    pub fn with_kind<I: Input>(kind_of: impl Fn(I::Value<'_>) -> H::Kind + 'static) -> Self {
        Self::of(Kind::Bound(Rc::new(select::kind::<_, I>(kind_of))))
    }

    /// One of the host's own objects, such as a level's door, which an [`Input`] names. It has bindings, handlers and
    /// children like any node, but stays where the host has it. When the node goes, the object stays, and gets back
    /// the values that it had.
    ///
    /// It must be the root of a rule that is not nested, sorted or inside a container. Another name replaces the node,
    /// and the template's children with it. While the input is missing, neither it nor they are shown.
    pub fn adopt<I: Input, N: Data>(object_of: impl Fn(I::Value<'_>) -> N + 'static) -> Self
    where
        H: Adopt<N>,
    {
        Self::of(Kind::Adopted(Rc::new(select::adoption::<H, I, N>(object_of))))
    }

    /// Names this node for a [`NodeRef`](crate::NodeRef).
    pub fn label(self, label: &'static str) -> Self {
        Self { label: Some(label), ..self }
    }

    /// Runs `handler` at the next pull for each such event on this node. Several handlers of one
    /// event run in the order declared.
    ///
    /// An event whose node or entity has gone by then is dropped, except during an [exit](crate::Rule::exit).
    pub fn on<E: Event>(mut self, event: E, handler: impl Fn(&mut Context<'_>, &E::Payload) + 'static) -> Self
    where
        H: Listen<E>,
    {
        let run = move |context: &mut Context<'_>, payload: &dyn AnyData| {
            handler(context, payload.downcast().expect("a sink takes only the event's own payload"));
        };
        self.handlers.push(Rc::new(Handler { key: event.boxed(), run: Box::new(run) }));
        self.with_binding(listener(event))
    }

    pub(crate) fn is_adopted(&self) -> bool {
        matches!(*self.kind, Kind::Adopted(_))
    }

    fn of(kind: Kind<H>) -> Self {
        let (label, bindings, handlers, hooks, locals, children, body) = Default::default();
        Self { kind: Rc::new(kind), label, bindings, handlers, hooks, locals, children, body }
    }

    /// Two bindings of one key would overwrite each other in an order that depends on history.
    pub(crate) fn with_binding(mut self, binding: impl Into<Rc<BindingRecipe<H>>>) -> Self {
        let binding = binding.into();
        if let Some(key) = &binding.key {
            self.bindings.retain(|earlier| !earlier.key.as_ref().is_some_and(|earlier| earlier.equals(&**key)));
        }
        self.bindings.push(binding);
        self
    }
}

impl<H: Host> Clone for Template<H> {
    fn clone(&self) -> Self {
        let Self { kind, label, bindings, handlers, hooks, locals, children, body } = self;
        Self {
            kind: kind.clone(),
            label: *label,
            bindings: bindings.clone(),
            handlers: handlers.clone(),
            hooks: hooks.clone(),
            locals: locals.clone(),
            children: children.clone(),
            body: body.clone(),
        }
    }
}

impl<H: Host> fmt::Debug for Template<H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut template = f.debug_struct("Template");
        if let Kind::Fixed(kind) = &*self.kind {
            template.field("kind", kind);
        }
        template.field("bindings", &self.bindings.len()).field("children", &self.children.len()).finish_non_exhaustive()
    }
}
