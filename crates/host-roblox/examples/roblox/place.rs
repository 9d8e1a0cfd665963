//! The ships game as a place: its own two views, in one data model.

use mirrorset_ecs::World;
use mirrorset_examples::ships;
use mirrorset_host_roblox::RobloxHost;
use mirrorset_host_roblox::rbx_dom_weak::{InstanceBuilder, WeakDom};
use mirrorset_reconcile::mock::game::Class;
use mirrorset_reconcile::{Rule, View};

use crate::Fallible;

/// The game as it starts.
pub fn ships() -> Fallible<WeakDom> {
    let mut world = World::new();
    ships::play(&mut world, 0);
    let screen = InstanceBuilder::new("StarterGui").with_child(InstanceBuilder::new("ScreenGui").with_name("Minimap"));
    let place =
        WeakDom::new(InstanceBuilder::new("DataModel").with_children([InstanceBuilder::new("Workspace"), screen]));
    let place = show(&mut world, ships::ships(), RobloxHost::from_dom(place).under(["Workspace"])?)?;
    show(&mut world, ships::blips(), RobloxHost::from_dom(place).under(["StarterGui", "Minimap"])?)
}

fn show(world: &mut World, rule: Rule<RobloxHost<Class>>, host: RobloxHost<Class>) -> Fallible<WeakDom> {
    let mut view = View::new(world, host);
    view.add(world, rule)?;
    view.push(world)?;
    // Closing the view would destroy its instances.
    Ok(std::mem::take(view.host_mut()).into_dom())
}
