//! Adding and removing plans, and laying out their parts and sites.

use super::sites::Ends;
use super::{Table, Tree};
use crate::collections::RowSet;
use crate::plan::{Child, Outlet, Part, PartPlan, Plan, PlanId, SiteKind, SitePlan, SiteRef};

impl Tree {
    pub(crate) fn add_plan(&mut self, plan: Plan) -> PlanId {
        let id = self.free_plans.pop().unwrap_or_else(|| {
            self.tables.push(Table::new(Plan::default()));
            PlanId::from_index(self.tables.len() - 1)
        });
        self[id].plan = plan;
        self.order.push(id);
        id
    }

    /// Gives up plans that have no instances left but unmounted ones.
    pub(crate) fn abandon(&mut self, plans: &[PlanId]) {
        self.order.retain(|plan| !plans.contains(plan));
        self.abandoned.extend(plans);
    }

    /// Frees the abandoned plans whose rows are all free.
    #[cold]
    pub(super) fn free_abandoned(&mut self) {
        for plan in std::mem::take(&mut self.abandoned) {
            if !self[plan].unmounted.is_empty() {
                self.abandoned.push(plan);
                continue;
            }
            self.work.dropped.retain(|instance| instance.plan != plan);
            std::mem::replace(&mut self[plan], Table::new(Plan::default())).free_pages(&mut self.ids);
            self.free_plans.push(plan);
        }
    }

    /// Adds a group that is not shown anywhere yet.
    pub(crate) fn add_group(&mut self, is_sorted: bool) -> SiteRef {
        let kind = SiteKind::Group { is_sorted, shared: None };
        let Some(index) = self.free_groups.pop() else { return self.add_site(PlanId::HOST, kind) };
        self[PlanId::HOST].plan.sites[index as usize].kind = kind;
        SiteRef { plan: PlanId::HOST, index }
    }

    /// Removes a group that has no members.
    pub(crate) fn remove_group(&mut self, group: SiteRef) {
        if let Some(Outlet { plan, part, position }) = self.site_plan_mut(group).outlet.take() {
            self[plan].plan.parts[part.index()].children.remove(position);
            self.number_children(plan, part, position);
        }
        self.free_groups.push(group.index);
    }

    /// Adds a part, last among the children of an earlier one. The plan must have no instances yet.
    pub(crate) fn add_part(&mut self, plan: PlanId, parent: Option<Part>, part: PartPlan, kind_is_bound: bool) -> Part {
        let table = &mut self[plan];
        let number = Part(table.plan.width());
        let mut bound_kinds = parent.map(|parent| table.plan.part(parent).bound_kinds.clone()).unwrap_or_default();
        if kind_is_bound {
            bound_kinds.push(number);
            table.with_kind.resize(number.index() + 1, RowSet::default());
        }
        table.plan.parts.push(PartPlan { bound_kinds, ..part });
        if let Some(parent) = parent {
            self.add_child(plan, parent, Child::Part(number));
        }
        number
    }

    /// Adds a site that is not shown anywhere yet. Only the host's plan may have an instance already.
    pub(crate) fn add_site(&mut self, plan: PlanId, kind: SiteKind) -> SiteRef {
        let table = &mut self[plan];
        table.plan.sites.push(SitePlan { kind, outlet: None, extent: None });
        table.sites.resize(table.rows() * table.plan.sites.len(), Ends::default());
        SiteRef { plan, index: table.plan.sites.len() as u32 - 1 }
    }

    pub(crate) fn add_child(&mut self, plan: PlanId, parent: Part, child: Child) {
        self.insert_child(plan, parent, self[plan].plan.part(parent).children.len(), child);
    }

    pub(crate) fn insert_child(&mut self, plan: PlanId, parent: Part, position: usize, child: Child) {
        self[plan].plan.parts[parent.index()].children.insert(position, child);
        self.number_children(plan, parent, position);
    }

    /// Tells a part's children, from the `first` on, where they stand.
    fn number_children(&mut self, plan: PlanId, parent: Part, first: usize) {
        for position in first..self[plan].plan.part(parent).children.len() {
            match self[plan].plan.part(parent).children[position] {
                Child::Part(part) => self[plan].plan.parts[part.index()].parent = Some((parent, position)),
                Child::Site(site) => self.site_plan_mut(site).outlet = Some(Outlet { plan, part: parent, position }),
                Child::ContainerEnd(_) => {}
            }
        }
    }

    #[inline]
    pub(crate) fn site_plan(&self, site: SiteRef) -> &SitePlan {
        &self[site.plan].plan.sites[site.index as usize]
    }

    pub(crate) fn site_plan_mut(&mut self, site: SiteRef) -> &mut SitePlan {
        &mut self[site.plan].plan.sites[site.index as usize]
    }
}
