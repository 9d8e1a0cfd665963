//! Instances that come from outside, and what a place refuses.

use super::*;

#[test]
fn inserted_instance_is_adopted() -> Outcome {
    let source = place(InstanceBuilder::new("Part"));
    let top = source.root().children()[0];
    let prefab = Prefab::of(source, top).unwrap();
    let mut host = RobloxHost::new();
    let part: Ref = host.insert(&prefab, host.dom().root_ref())?;
    let (_, view, node) = mount::<RobloxHost>(host, Template::adopt::<(), Ref>(move |()| part));
    assert_eq!(view.host().node(part), Some(node));
    Ok(())
}

#[test]
fn errors_name_their_causes() {
    let refusal = |template: Template<RobloxHost>| {
        let mut world = World::new();
        let mut view = View::new(&mut world, RobloxHost::from_dom(place(InstanceBuilder::new("Workspace"))));
        view.add(&mut world, Rule::once(template)).unwrap();
        match view.push(&world).unwrap_err().faults.remove(0).problem {
            mirrorset_reconcile::Problem::Host { error, .. } => error.downcast_ref::<ModelError>().unwrap().clone(),
            other => panic!("{other}"),
        }
    };
    let node = |class| Template::new(Class::new(class));
    assert_eq!(refusal(node("BasePart")), ModelError::AbstractClass("BasePart".into()));
    assert!(matches!(refusal(node("Workspace")), ModelError::SecondService { class, name, .. } if class == name));
    assert!(matches!(
        refusal(node("Part").set(Field::<f32>::new("Mass"), 1.0)),
        ModelError::NotSaved { replacement: None, .. }
    ));
    assert!(ModelError::BadPivot("NaN".into()).to_string().contains("NaN"));
    assert!(ModelError::AlreadyNode("Door".into()).to_string().contains("Door"));
}
