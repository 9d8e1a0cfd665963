//! Loader threads attach monsters from their own pools to a window that the main thread owns.
//!
//! ```text
//! cargo run --release --example threads
//! ```
//!
//! The graph says what is in the window, and in what order. The monsters never leave their pools:
//! each loader sends the world only a name to show. The order differs from run to run.

use std::collections::HashMap;
use std::error::Error;
use std::thread;
use std::time::Duration;

use mirrorset::ecs::handle::{Inbox, WorldHandle};
use mirrorset::objects::{Graph, ObjectId, Pool};
use mirrorset::prelude::*;
use mirrorset::reconcile::mock::game::Name;

type Outcome<T> = Result<T, Box<dyn Error + Send + Sync>>;

const SPECIES: [&str; 3] = ["goblin", "troll", "wraith"];
const MONSTERS_EACH: u32 = 3;
const FRAME: Duration = Duration::from_millis(4);

struct Window;

struct Monster {
    health: u32,
}

/// How an object of any pool appears in the world.
struct Portrait {
    object: ObjectId,
    name: String,
}

/// Returns the pool, since dropping it would remove the monsters.
fn load(species: &str, window: ObjectId, graph: &Graph, world: &WorldHandle) -> Outcome<Pool<Monster>> {
    let mut monsters = graph.pool();
    for number in 1..=MONSTERS_EACH {
        // In place of reading a model from disk.
        thread::sleep(FRAME);
        let object = monsters.insert(Monster { health: 10 * number });
        world.spawn((Portrait { object, name: format!("{species} {number}") },))?;
        graph.add_child(window, object)?;
    }
    Ok(monsters)
}

/// Brings the window's children in the world into line with those in the graph.
fn follow_graph(graph: &Graph, window: ObjectId, inbox: &mut Inbox, world: &mut World) -> Outcome<()> {
    // A loader queues a portrait before it attaches the monster, so in this order none is missing.
    let children = graph.children(window)?;
    inbox.apply(world)?;

    let portraits = world.query::<(Entity, &Portrait)>().into_iter();
    let mut entities: HashMap<_, _> = portraits.map(|(entity, portrait)| (portrait.object, entity)).collect();
    let parent = entities.remove(&window).ok_or("the window has no portrait")?;
    for child in &children {
        world.set_parent::<ChildOf>(entities.remove(&child).ok_or("a monster has no portrait")?, parent)?;
    }
    // The rest are gone, or about to be attached.
    for (_, entity) in entities.into_iter().filter(|&(object, _)| !graph.contains(object)) {
        world.despawn(entity)?;
    }
    Ok(())
}

fn main() -> Outcome<()> {
    let (graph, mut world) = (Graph::new()?, World::new());
    let (handle, mut inbox) = world.handle();
    let mut windows = graph.pool();
    let window = windows.insert(Window);
    world.spawn((Window, Portrait { object: window, name: "window".into() }));

    let named = |kind| Template::new(kind).bind(Name, |portrait: &Portrait| portrait.name.clone());
    let mut view = View::new(&mut world, MockHost::new());
    view.add(&mut world, Rule::new::<With<Window>>(named("Window").slot::<ChildOf>()))?;
    view.add(&mut world, Rule::new::<(With<Portrait>, Parent<ChildOf>)>(named("Monster")).nested::<ChildOf>())?;

    let mut frame = || -> Outcome<String> {
        follow_graph(&graph, window, &mut inbox, &mut world)?;
        view.push(&world)?;
        Ok(view.host().tree().to_string())
    };

    let mut pools = thread::scope(|scope| -> Outcome<Vec<_>> {
        let loaders = SPECIES.map(|species| scope.spawn(|| load(species, window, &graph, &handle)));
        while !loaders.iter().all(|loader| loader.is_finished()) {
            frame()?;
            thread::sleep(FRAME);
        }
        loaders.into_iter().map(|loader| loader.join().map_err(|_| "a loader panicked")?).collect()
    })?;
    let health: u32 = pools.iter().flat_map(Pool::iter).map(|(_, monster)| monster.health).sum();
    println!("Loaded by {} threads, with {health} health in all:\n{}", pools.len(), frame()?);

    drop(pools.remove(0));
    println!("After dropping the {} pool:\n{}", SPECIES[0], frame()?);

    graph.close().iter().for_each(|rejection| eprintln!("{rejection}"));
    println!("Peak use: {:?}", graph.peak());
    Ok(())
}
