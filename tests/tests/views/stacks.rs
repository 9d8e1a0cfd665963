//! Containers whose members stand in one order of mounting.

use mirrorset::prelude::*;

use crate::units::*;

struct Alert;
struct Prompt;

fn kinds_in_overlay(view: &View<MockHost>) -> Vec<&'static str> {
    view.tree().children(view.find("overlay")).map(|child| *view.tree().kind(child).unwrap()).collect()
}

#[test]
fn portals_can_stack_in_order_of_opening() {
    let overlay = Template::new("overlay");
    let overlays =
        [(overlay.clone().stack("top"), ["prompt", "alert"]), (overlay.container("top"), ["alert", "prompt"])];
    for (overlay, expected) in overlays {
        let mut world = World::new();
        let alerts =
            row().when::<With<Alert>>(|()| true, Template::new("anchor").portal("top", Template::new("alert")));
        let prompts = Rule::new::<With<Prompt>>(Template::new("anchor").portal("top", Template::new("prompt")));
        let mut view = view_of(&mut world, [Rule::once(overlay), units(alerts), prompts]);
        let entity = world.spawn((Unit(0), Prompt));
        view.push(&world).unwrap();
        world.insert(entity, (Alert,)).unwrap();
        assert_eq!(view.push(&world).unwrap().operations, 4, "two new nodes, and no move");
        assert_eq!(kinds_in_overlay(&view), expected);

        world.remove::<Prompt>(entity);
        view.push(&world).unwrap();
        world.insert(entity, (Prompt,)).unwrap();
        view.push(&world).unwrap();
        assert_eq!(kinds_in_overlay(&view), ["alert", "prompt"]);
    }
}

#[test]
fn unsorted_rules_stack_with_portals_after_the_sorted_ones() {
    let mut world = World::new();
    let rules = [
        Rule::once(Template::new("overlay").stack("top")),
        Rule::new::<With<Alert>>(Template::new("alert")).inside("top"),
        Rule::new::<With<Prompt>>(Template::new("anchor").portal("top", Template::new("prompt"))),
        units(row()).sort(|unit: &Unit| unit.0).inside("top"),
    ];
    let mut view = view_of(&mut world, rules);
    for _ in 0..2 {
        world.spawn((Prompt,));
        view.push(&world).unwrap();
        world.spawn((Alert, Unit(0)));
        view.push(&world).unwrap();
    }
    assert_eq!(kinds_in_overlay(&view), ["row", "row", "prompt", "alert", "prompt", "alert"]);
}
