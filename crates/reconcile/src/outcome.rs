//! What a pull or push did, and what went wrong in it.

use std::any::Any;
use std::error::Error;
use std::fmt;
use std::ops::AddAssign;
use std::sync::Arc;

use mirrorset_ecs::{Entity, Rejected, WorldError};
use mirrorset_live::LiveError;

use crate::collections::OrderedSet;
use crate::host::HostError;

/// How much work a pull, push or settle did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Activity {
    /// Operations sent to the host.
    pub operations: usize,
    /// Bindings evaluated, one for each node.
    pub evaluations: usize,
    /// Reports taken from the host.
    pub reports: usize,
    /// Handlers run.
    pub handlers: usize,
    /// Values that two-way bindings wrote to the world.
    pub write_backs: usize,
}

impl Activity {
    /// Whether nothing passed between the view and its host.
    pub fn is_quiet(&self) -> bool {
        self.operations == 0 && self.reports == 0
    }
}

impl AddAssign for Activity {
    fn add_assign(&mut self, other: Self) {
        self.operations += other.operations;
        self.evaluations += other.evaluations;
        self.reports += other.reports;
        self.handlers += other.handlers;
        self.write_backs += other.write_backs;
    }
}

/// One thing that went wrong.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Fault {
    /// The name of the rule concerned.
    pub rule: Option<Arc<str>>,
    /// The entity concerned.
    pub entity: Option<Entity>,
    /// The node concerned, by its kind.
    pub node: Option<Arc<str>>,
    /// What happened.
    pub problem: Problem,
}

/// What happened in a [`Fault`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Problem {
    /// The host refused an operation. The next push tries again.
    #[non_exhaustive]
    Host {
        /// The operation, with its key if it has one.
        operation: String,
        /// The host's reason.
        error: HostError,
    },
    /// The world refused a command that a handler queued.
    Command(Rejected),
    /// The view was used with another world.
    World(WorldError),
    /// Two items of a keyed list have this key. The first is shown.
    DuplicateKey(String),
    /// The host lost the node this many times in quick succession, so it stays unmounted.
    RemountLimit(u32),
    /// A pull had this many events beyond the view's limit, and dropped them.
    EventOverflow(usize),
    /// A settle was not quiet within its limit. These bindings and handlers were still at work.
    Unsettled(Vec<String>),
    /// A rule or portal goes inside the container of this name, but no template declares it.
    UnknownContainer(String),
    /// A rule is nested in the slot of this name, but no template declares it for that relation.
    UnknownSlot(String),
    /// This input or command needs an entity, in a [`Rule::once`](crate::Rule::once) or a window, which have none.
    NoEntity(String),
    /// An item of this type is read outside any keyed list of it.
    NoList(String),
    /// [`Exiting`](crate::Exiting) is read by a branch, list, kind or rule. An exit keeps the nodes that it began with.
    StructureInExit,
    /// A container or slot of this name is declared twice, so its members would have two homes.
    DuplicateName(String),
    /// A container or slot of this name is in a template that can be mounted many times over.
    RepeatedName(String),
    /// The container of this name is inside itself, so nothing in it can be shown.
    ContainerCycle(String),
    /// Two relations together put the entity's node inside itself. It is not shown until that ends.
    RelationCycle,
    /// A rule takes its order from a relation, and from a sort key or window too.
    TwoOrders,
    /// This query term or input is read as if it were a component or resource, which no world can have.
    /// For `&Has<T>`, write `In<Has<T>>`, or use `bind_query::<Has<T>, _>`.
    NotData(String),
    /// A derived value or a live list cannot be followed.
    Live(LiveError),
    /// Local state of this type, or what a live list gives, is read or changed where no node has it.
    NoState(String),
    /// [`Template::subrows`](crate::Template::subrows) is not among the fixed nodes of a live list's row.
    StraySubrows,
    /// A [recursive](crate::Template::recursive) template would never end. What is above this node is shown.
    EndlessRecursion,
    /// A handler's [edit](crate::Context::edit) returned this error.
    Edit(Arc<dyn Error + Send + Sync>),
    /// An [adopted](crate::Template::adopt) node is given a place: in a template, a slot, a container or an order.
    AdoptedIsPlaced,
}

impl From<Problem> for Fault {
    fn from(problem: Problem) -> Self {
        Self { rule: None, entity: None, node: None, problem }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let whose = [
            self.rule.as_ref().map(|rule| format!("rule {rule:?}")),
            self.entity.map(|entity| format!("entity {entity}")),
            self.node.as_ref().map(|node| format!("node {node}")),
        ];
        match whose.into_iter().flatten().collect::<Vec<_>>().join(", ").as_str() {
            "" => self.problem.fmt(f),
            whose => write!(f, "{whose}: {}", self.problem),
        }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Host { operation, error } => write!(f, "{operation} failed: {error}"),
            Self::Command(rejected) => rejected.fmt(f),
            Self::World(error) => error.fmt(f),
            Self::DuplicateKey(key) => write!(f, "two items of a list have the key {key}; only the first is shown"),
            Self::RemountLimit(losses) => {
                write!(f, "the host lost it {losses} times in a row; it stays unmounted until `View::remount`")
            }
            Self::EventOverflow(dropped) => {
                write!(f, "{dropped} events past the limit were dropped; raise it with `View::set_event_limit`")
            }
            Self::Unsettled(active) if active.is_empty() => {
                f.write_str("the view did not settle: the host keeps reporting")
            }
            Self::Unsettled(active) => write!(f, "the view did not settle; still at work: {}", active.join("; ")),
            Self::UnknownContainer(name) => {
                write!(f, "no template declares the container {name:?}; add one with `Template::container`")
            }
            Self::UnknownSlot(name) => {
                write!(
                    f,
                    "no template declares the slot {name:?} for its relation; add one with `Template::named_slot`"
                )
            }
            Self::NoEntity(what) => write!(
                f,
                "`{what}` needs an entity, and a `Rule::once` or a window has none; a resource is read as `Res<T>`, \
                 and edited with `update_resource`"
            ),
            Self::NoList(item) => write!(f, "`Item<{item}>` is read outside any `Template::list` of `{item}`"),
            Self::StructureInExit => f.write_str(
                "an exit keeps the nodes that it began with, so only a property can follow `Exiting`; bind one",
            ),
            Self::DuplicateName(name) => write!(f, "the container or slot {name:?} is declared twice; rename one"),
            Self::RepeatedName(name) => write!(
                f,
                "{name:?} could be mounted many times: a container belongs in a `Rule::once`, and neither a \
                 container nor a slot in a list, a recursive template or a kept branch"
            ),
            Self::ContainerCycle(name) => write!(f, "the container {name:?} is inside itself"),
            Self::RelationCycle => f.write_str("its relations put it inside itself; it is not shown until one changes"),
            Self::NotData(marker) => write!(
                f,
                "`{marker}` is read as a component or resource, but is an input itself; name it as the input of a call \
                 such as `bind_query`, without `&`"
            ),
            Self::Live(error) => error.fmt(f),
            Self::NoState(state) => write!(
                f,
                "no node here has `{state}`; declare local state with `Template::local` on this node or one around it, \
                 and read what a list gives in or around its `Template::each`"
            ),
            Self::StraySubrows => f.write_str("`subrows` belongs in a row of `Template::each`, and not in a branch"),
            Self::EndlessRecursion => f.write_str(
                "a recursive template would never end; it must name itself inside a branch or list that stops",
            ),
            Self::Edit(error) => write!(f, "a handler's edit failed: {error}"),
            Self::AdoptedIsPlaced => f.write_str(
                "an adopted node stays where the host has it; make it the root of a rule with no container, nesting \
                 or sort",
            ),
            Self::TwoOrders => f.write_str("a nested rule takes its order from the relation; drop the sort or window"),
        }
    }
}

/// All that went wrong in one call to a view. The rest of the call's work was done.
#[derive(Clone)]
#[non_exhaustive]
pub struct ViewError {
    /// At least one, in the order in which they happened.
    pub faults: Vec<Fault>,
    /// The work that the call did.
    pub activity: Activity,
}

impl From<Fault> for ViewError {
    fn from(fault: Fault) -> Self {
        Self { faults: vec![fault], activity: Activity::default() }
    }
}

impl fmt::Display for ViewError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const SHOWN: usize = 8;
        let lines: Vec<String> = self.faults.iter().take(SHOWN).map(Fault::to_string).collect();
        f.write_str(&lines.join("\n"))?;
        match self.faults.len().saturating_sub(SHOWN) {
            0 => Ok(()),
            more => write!(f, "\nand {more} more"),
        }
    }
}

/// The same as `Display`, since `unwrap` and a `main` that returns an error print this form.
impl fmt::Debug for ViewError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Error for ViewError {}

/// The account of the call in progress.
#[derive(Default)]
pub(crate) struct Log {
    pub(crate) activity: Activity,
    pub(crate) faults: Vec<Fault>,
    /// The bindings and handlers that have changed the world, while a settle wants to know.
    pub(crate) writers: Option<OrderedSet<String>>,
}

impl Log {
    /// Ends the call with a panic. Its faults are left for the next call to report.
    #[cold]
    pub(crate) fn abandon(&mut self, panic: Box<dyn Any + Send>) -> ! {
        (self.activity, self.writers) = Default::default();
        std::panic::resume_unwind(panic)
    }

    #[inline]
    pub(crate) fn close(&mut self) -> Result<Activity, ViewError> {
        let activity = std::mem::take(&mut self.activity);
        if self.faults.is_empty() {
            return Ok(activity);
        }
        Err(ViewError { faults: std::mem::take(&mut self.faults), activity })
    }
}

/// A host that would not destroy all its nodes when its view was [closed](crate::View::close).
pub struct CloseError<H> {
    pub(crate) host: Box<H>,
    pub(crate) error: ViewError,
}

impl<H> CloseError<H> {
    /// The host, with the nodes that are left in it, and what went wrong.
    pub fn into_parts(self) -> (H, ViewError) {
        (*self.host, self.error)
    }
}

impl<H> From<CloseError<H>> for ViewError {
    fn from(failed: CloseError<H>) -> Self {
        failed.error
    }
}

impl<H> fmt::Display for CloseError<H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.error.fmt(f)
    }
}

impl<H> fmt::Debug for CloseError<H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl<H> Error for CloseError<H> {}
