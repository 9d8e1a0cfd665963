use mirrorset::prelude::*;
use mirrorset::reconcile::testing::{Conformance, OperationKind, Recorder};
use mirrorset::reconcile::{Adopt, Host, HostResult, NodeId, Problem, Sink};

/// The numbers of the objects that have been adopted.
struct Level(Vec<u8>);

impl Host for Level {
    type Kind = ();

    fn create(&mut self, _: NodeId, (): &(), _: Option<NodeId>) -> HostResult {
        Ok(())
    }

    fn place(&mut self, _: NodeId, _: Option<NodeId>, _: Option<NodeId>) -> HostResult {
        Ok(())
    }

    fn destroy(&mut self, _: NodeId) -> HostResult {
        Ok(())
    }

    fn poll(&mut self, _: &mut Sink<'_>) {}
}

impl Adopt<u8> for Level {
    fn adopt(&mut self, _: NodeId, &object: &u8) -> HostResult {
        self.0.push(object);
        Ok(())
    }
}

#[test]
fn adopting() -> Result<(), ViewError> {
    let rule = Rule::new::<With<u8>>(Template::adopt::<&u8, u8>(|&number| number));
    let mut world = World::new();
    let mut view = View::new(&mut world, Recorder::new(Level(Vec::new())));
    let refusal = view.add(&mut world, rule.clone().nested::<ChildOf>()).unwrap_err();
    assert!(matches!(refusal.faults[0].problem, Problem::AdoptedIsPlaced));
    view.add(&mut world, rule)?;
    world.spawn((7_u8,));
    view.push(&world)?;
    assert_eq!((view.take_patch().count(OperationKind::Adopt), &view.host().inner().0), (1, &vec![7]));
    Ok(())
}

#[test]
fn suite_checks_a_hosts_own_moves() {
    let suite = Conformance::<MockHost>::new(MockHost::new, "list", "row", Prop::<u8>::new("size"), [1, 2]);
    assert!(suite.reparent(|_, _child, _parent| {}).check().is_err());
}
