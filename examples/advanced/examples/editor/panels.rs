//! The editor's two views. Neither knows of undo or files.

use mirrorset::prelude::*;
use mirrorset::reconcile::mock::{MockHost, NAME};
use mirrorset::reconcile::testing::Recorder;
use mirrorset::reconcile::{Link, Prop, Res, Rule, Template, Via, View, ViewError};

use crate::level::{Label, Selection};

pub type Panel = View<Recorder<MockHost>>;

const TEXT: Prop<String> = Prop::new("text");

impl Link for Selection {
    fn target(&self) -> Option<Entity> {
        Some(self.0)
    }
}

type Selected<I> = Via<Res<Selection>, I>;

/// A row for each object, under its parent's row.
pub fn outliner(world: &mut World) -> Result<Panel, ViewError> {
    let row = Template::new("row").bind(NAME, |label: &Label| label.0.clone());
    panel(world, Rule::new::<With<Label>>(row).nested::<ChildOf>())
}

/// The selected object's label, position and parent.
pub fn inspector(world: &mut World) -> Result<Panel, ViewError> {
    let field = |name| Template::new("field").set(NAME, name);
    let form = Template::new("form")
        .child(field("Label").bind_query::<Selected<&Label>, _>(TEXT, |label| label.0.clone()))
        .child(field("Position").bind_query::<Selected<&Transform>, _>(TEXT, |place| place.translation.to_string()))
        .child(field("Parent").bind_query::<Selected<Via<Parent<ChildOf>, &Label>>, _>(TEXT, |label| label.0.clone()));
    panel(world, Rule::once(form))
}

fn panel(world: &mut World, rule: Rule<Recorder<MockHost>>) -> Result<Panel, ViewError> {
    let mut view = View::new(world, Recorder::new(MockHost::new()));
    view.add(world, rule)?;
    Ok(view)
}
