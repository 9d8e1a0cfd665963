//! Stacking containers, rebuilding a view, and inputs that are mistaken for data.

use mirrorset::prelude::*;
use mirrorset::reconcile::Problem;

struct Dialog;

#[test]
fn stack_and_rebuild() -> Result<(), ViewError> {
    let mut world = World::new();
    let mut view = View::new(&mut world, MockHost::new());
    view.add(&mut world, Rule::once(Template::new("overlay").stack("dialogs")))?;
    view.add(&mut world, Rule::new::<With<Dialog>>(Template::new("dialog")).inside("dialogs"))?;
    world.spawn((Dialog,));
    view.push(&world)?;

    let old: MockHost = view.rebuild(&mut world, MockHost::new())?;
    view.push(&world)?;
    assert_eq!([old.tree().to_string(), view.tree().to_string()], ["overlay\n  dialog\n"; 2]);
    Ok(())
}

#[test]
fn input_that_is_not_data() {
    let mut world = World::new();
    let mut view = View::new(&mut world, MockHost::new());
    let mistaken = Template::new("dialog").bind(Prop::new("open"), |_: &Has<Dialog>| true);
    let error = view.add(&mut world, Rule::new::<With<Dialog>>(mistaken)).unwrap_err();
    let Problem::NotData(name) = &error.faults[0].problem else { panic!("{error}") };
    assert_eq!(name, &String::from("Has<Dialog>"));
}
