//! The shape of a compiled template.
//!
//! A template compiles to a [`Plan`] for itself, and one more for each branch, list and portal in it. A plan has
//! *parts*, which are its fixed nodes, and *sites*, which are the places where instances of other plans stand.

use std::any::TypeId;
use std::num::NonZeroU32;
use std::sync::Arc;

/// A rule of a view. No two have had the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct RuleId(pub(crate) usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct PlanId(NonZeroU32);

impl PlanId {
    /// The plan whose one part is the host's root. Its sites are the groups of all containers.
    pub(crate) const HOST: Self = Self(NonZeroU32::MIN);

    pub(crate) fn from_index(index: usize) -> Self {
        Self(NonZeroU32::MIN.saturating_add(index as u32))
    }

    #[inline]
    pub(crate) fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

/// One of a plan's fixed nodes. Each is numbered after its parent, and before its next sibling.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Part(pub(crate) u32);

impl Part {
    pub(crate) const ROOT: Self = Self(0);

    #[inline]
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

/// One piece of the state that each of a plan's instances has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct StateIndex(pub(crate) u32);

/// One of a plan's sites.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct SiteRef {
    pub(crate) plan: PlanId,
    pub(crate) index: u32,
}

/// One entry among a part's children.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Child {
    Part(Part),
    /// The site's members. It may be another plan's: a slot of the rule's root, or a group of a container.
    Site(SiteRef),
    /// Where a container's groups end, and so where a later rule's goes.
    ContainerEnd(&'static str),
}

/// Where a site's members are shown: a position among the children of a part.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Outlet {
    pub(crate) plan: PlanId,
    pub(crate) part: Part,
    pub(crate) position: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SiteKind {
    /// A branch or list. Its members come and go with its instance.
    Owned,
    /// The same, for the rows that are nested in a row of a live list.
    Subrows,
    /// Holds on to one owned instance, which stands in a group.
    Portal,
    /// The related entities. It belongs to the rule's root, so that its members outlast a branch that shows it.
    Slot,
    /// What one rule or portal puts in a container or in the host's root.
    Group {
        /// Otherwise its order is that of mounting.
        is_sorted: bool,
        /// The group that takes its members instead, in a container that stacks them.
        shared: Option<SiteRef>,
    },
}

pub(crate) struct SitePlan {
    pub(crate) kind: SiteKind,
    /// `None` for a portal, and for a group of a container that no template has declared.
    pub(crate) outlet: Option<Outlet>,
    /// For the top level of a live list, the state that holds its extent.
    pub(crate) extent: Option<StateIndex>,
}

#[derive(Default)]
pub(crate) struct PartPlan {
    /// Its parent, and its position among that one's children.
    pub(crate) parent: Option<(Part, usize)>,
    pub(crate) children: Vec<Child>,
    /// Those among itself and its ancestors whose kind comes from data. It is hidden while one lacks a kind.
    pub(crate) bound_kinds: Vec<Part>,
    pub(crate) label: Option<&'static str>,
    /// The state that it and all below it can read, by type.
    pub(crate) states: Vec<(TypeId, StateIndex)>,
    /// What faults call it.
    pub(crate) description: Arc<str>,
}

/// What a plan was compiled from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Rule,
    Branch,
    /// An item of a keyed list.
    Item,
    /// A row of a live list, which has an entity of its own or is a header.
    Row,
    /// It is shown only while this part of its owner is.
    Portal(Part),
}

impl Role {
    pub(crate) fn is_in_list(self) -> bool {
        matches!(self, Self::Item | Self::Row)
    }
}

pub(crate) struct Plan {
    pub(crate) rule: RuleId,
    pub(crate) rule_name: Arc<str>,
    pub(crate) role: Role,
    /// The site that owns its instances, unless it is a rule's own plan. Nested rows and recursive templates have others.
    pub(crate) owner: Option<SiteRef>,
    pub(crate) parts: Vec<PartPlan>,
    pub(crate) sites: Vec<SitePlan>,
    /// False for a header, and outside any live list in a rule that is mounted once.
    pub(crate) has_entity: bool,
    /// Whether one entity can have many instances, as in a list.
    pub(crate) repeats: bool,
    /// Whether its instances can stand inside each other.
    pub(crate) is_recursive: bool,
    /// Whether it, or a plan that it owns, shows a slot or a container.
    pub(crate) shows_others: bool,
    /// Its instances stand in the root of a host without order. Nothing ever asks for their siblings, so they are
    /// in no site.
    pub(crate) is_unlinked: bool,
    /// Its roots are the host's own objects. The host decides where those stand, so the plan is unlinked too.
    pub(crate) adopts: bool,
}

impl Default for Plan {
    /// That of the host, and of a table that is not in use.
    fn default() -> Self {
        Self::new(RuleId(usize::MAX), "host".into(), false)
    }
}

impl Plan {
    pub(crate) fn new(rule: RuleId, rule_name: Arc<str>, has_entity: bool) -> Self {
        Self {
            rule,
            rule_name,
            role: Role::Rule,
            owner: None,
            parts: Vec::new(),
            sites: Vec::new(),
            has_entity,
            repeats: false,
            is_recursive: false,
            shows_others: false,
            is_unlinked: false,
            adopts: false,
        }
    }

    /// A plan for one of this one's branches, lists or portals.
    pub(crate) fn owned(&self, site: SiteRef, role: Role) -> Self {
        let repeats = self.repeats || role.is_in_list();
        Self { role, owner: Some(site), repeats, ..Self::new(self.rule, self.rule_name.clone(), self.has_entity) }
    }

    #[inline]
    pub(crate) fn part(&self, part: Part) -> &PartPlan {
        &self.parts[part.index()]
    }

    #[inline]
    pub(crate) fn width(&self) -> u32 {
        self.parts.len() as u32
    }

    #[inline]
    pub(crate) fn all_parts(&self) -> impl DoubleEndedIterator<Item = Part> + use<> {
        (0..self.width()).map(Part)
    }

    /// A part and all those below it, parents first.
    pub(crate) fn subtree(&self, top: Part) -> impl DoubleEndedIterator<Item = Part> + use<> {
        let is_below = |&part: &u32| self.part(Part(part)).parent.is_some_and(|(parent, _)| parent >= top);
        (top.0..=(top.0 + 1..self.width()).take_while(is_below).last().unwrap_or(top.0)).map(Part)
    }

    /// The sites whose members stand directly under its parts.
    pub(crate) fn shown_sites(&self) -> impl Iterator<Item = SiteRef> {
        self.parts.iter().flat_map(|part| &part.children).filter_map(|child| match child {
            Child::Site(site) => Some(*site),
            _ => None,
        })
    }

    /// Whether a reference can name this part.
    #[inline]
    pub(crate) fn is_named(&self, part: Part) -> bool {
        part == Part::ROOT && self.role == Role::Rule || self.part(part).label.is_some()
    }
}
