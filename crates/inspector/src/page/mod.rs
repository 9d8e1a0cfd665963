//! The page: a view of the model.

mod details;
mod entities;
mod nodes;
mod systems;
mod timeline;
mod toolbar;
mod widgets;

use mirrorset_ecs::World;
use mirrorset_host_dom::{Class, FullDom, html};
use mirrorset_reconcile::{Res, Rule, Template, View, ViewError};
use widgets::classed;

use crate::command::Tab;
use crate::model::toolbar::Toolbar;

pub(crate) fn view<H: FullDom>(model: &mut World, host: H) -> Result<View<H>, ViewError> {
    let mut view = View::new(model, host);
    view.add(model, Rule::once(page()).named("inspector"))?;
    Ok(view)
}

fn page<H: FullDom>() -> Template<H> {
    // It stays mounted under the other tabs, since its list costs the size of the world to build. It stays laid out too,
    // so that a link from another tab can scroll it.
    let entities = classed::<H>("div", "entities-tab")
        .bind_query::<Res<Toolbar>, _>(Class("behind"), |bar| bar.tab != Tab::Entities)
        .children([entities::pane(), details::pane(), nodes::pane()]);
    let tabs = html::<H>("main")
        .child(entities)
        .when::<Res<Toolbar>>(|bar| bar.tab == Tab::Resources, details::resources())
        .when::<Res<Toolbar>>(|bar| bar.tab == Tab::Systems, systems::tab())
        .when::<Res<Toolbar>>(|bar| bar.tab == Tab::Timeline, timeline::tab());
    classed("div", "inspector").children([toolbar::toolbar(), toolbar::notice(), tabs])
}
