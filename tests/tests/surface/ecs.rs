use std::any::{TypeId, type_name};
use std::collections::HashSet;

use mirrorset::ecs::forest::{Forest, LinkError};
use mirrorset::ecs::handle::{Inbox, InboxClosed, Reserved, WorldHandle};
use mirrorset::ecs::share::{Lease, SharedWorld};
use mirrorset::ecs::*;

type Outcome = Result<(), Box<dyn std::error::Error>>;

struct DockedAt;

impl Relation for DockedAt {
    const ON_DESPAWN: OnDespawn = OnDespawn::Orphan;
}

#[test]
fn ids() -> Outcome {
    let entity: Entity = "12v3".parse()?;
    assert_eq!((entity.index(), entity.to_string()), (12, "12v3".into()));
    assert_eq!(Entity::from_bits(entity.to_bits()), Some(entity));
    assert!(entity < Entity::DANGLING);
    let error: ParseEntityError = "12".parse::<Entity>().unwrap_err();
    assert_eq!(error.to_string(), r#"expected an entity id such as "12v1""#);
    assert_eq!(serde_json::from_value::<Entity>(serde_json::to_value(entity)?)?, entity);
    assert_eq!(Entity::SERDE_NAME, "MirrorsetEntity");

    let ids: [WorldId; 2] = [World::new().id(), World::default().id()];
    assert_eq!(HashSet::from(ids).len(), 2);
    Ok(())
}

#[test]
fn entities_components_and_resources() -> Outcome {
    fn spawn_twice(world: &mut World, bundle: impl Bundle + Clone) -> Vec<Entity> {
        world.spawn_batch([bundle.clone(), bundle])
    }
    fn count<T: Component>(world: &World) -> usize {
        world.entities().filter(|&entity| world.has::<T>(entity)).count()
    }

    let mut world = World::new();
    let (unit, pair) = (world.spawn((1_u32,)), spawn_twice(&mut world, (2_u32,)));
    world.insert(unit, ('a',))?;
    world.insert_batch(pair.iter().map(|&entity| (entity, ('b',))))?;
    assert_eq!((count::<char>(&world), world.remove_batch::<char>(pair.clone())), (3, 2));

    let doomed = world.spawn(());
    assert_eq!(world.despawn_batch(&[doomed, doomed]), 1);

    let mut number: Mut<'_, u32> = world.get_mut(unit).unwrap();
    *number += 1;
    assert!(!number.set_if_different(2));
    *number.into_inner() += 1;
    assert_eq!(world.get(unit), Some(&3_u32));
    assert_eq!(world.remove(unit), Some('a'));
    world.replace(unit, (true,))?;
    assert!(world.components_of(unit).eq([Source::component::<bool>()]));

    world.insert_resource(1_u8);
    *world.resource_mut::<u8>().unwrap() += 1;
    assert_eq!(world.resource(), Some(&2_u8));
    assert_eq!(world.sources().last(), Some((Source::resource::<u8>(), 1)));
    assert_eq!(world.remove_resource(), Some(2_u8));

    world.despawn(unit)?;
    assert_eq!((world.contains(unit), world.len()), (false, 2));
    world.clear();
    assert!(world.is_empty());
    Ok(())
}

#[test]
fn queries() -> Outcome {
    fn matches<Q: ReadOnlyTerm>(world: &World) -> usize {
        let query: Query<'_, Q> = world.query();
        let items: QueryIter<'_, '_, Q> = query.iter();
        items.count()
    }
    fn gives_slices<Q: Term + SliceTerm>(world: &mut World) -> bool {
        world.try_query_mut::<Q>().and_then(Query::into_slices).is_ok()
    }

    let mut world = World::new();
    world.group::<(u32, char)>()?;
    let (both, one) = (world.spawn((1_u32, 'a')), world.spawn((2_u32,)));
    world.set_parent::<ChildOf>(one, both)?;
    assert_eq!(matches::<(Entity, Option<&char>, Has<char>, Or<(With<char>, Without<char>)>)>(&world), 2);
    assert_eq!(matches::<Filtered<&u32, With<char>>>(&world), 1);
    assert_eq!(world.query::<Parent>().get(one), Some(both));
    assert!(gives_slices::<(&mut u32, &char)>(&mut world));

    let mut numbers = world.query_mut::<&mut u32>();
    *numbers.get_mut(one).unwrap() += 4;
    numbers.for_each_of(&[one, one], |mut number| *number += 3);
    numbers.iter_mut().for_each(|mut number| *number += 1);
    for mut number in &mut numbers {
        *number += 1;
    }
    assert_eq!(numbers.split(2, 1, |parts: Vec<QueryPart<'_, '_, _>>| parts.into_iter().flatten().count()), 2);
    numbers.with::<char>().for_each(|mut number| *number = 0);
    assert!((&world.query::<&u32>().without::<char>()).into_iter().eq([&14]));

    let accesses = Access::of::<(&mut u32, &char, With<bool>)>();
    let modes = [AccessMode::Write, AccessMode::Read, AccessMode::Presence];
    assert!(accesses.iter().map(|access| access.mode).eq(modes));
    assert!(accesses[0].conflicts_with(Access::new(accesses[0].source, AccessMode::Read)));
    Ok(())
}

#[test]
fn sources_and_readers() -> Outcome {
    let mut world = World::new();
    let (parent, unit) = (world.spawn(()), world.spawn((1_u32,)));
    world.set_parent::<ChildOf>(unit, parent)?;
    world.insert_resource('a');
    let mut changes: ChangeReader<u32> = world.change_reader();
    let mut diffs: DiffReader<u32> = world.diff_reader();
    let mut census: SourceReader = world.source_reader(Source::entities());
    let (mut links, letters) = (world.relation_reader::<ChildOf>(), world.resource_reader::<char>());

    let sources = [changes.source(), letters.source(), links.source(), census.source()];
    let kinds = [SourceKind::Component, SourceKind::Resource, SourceKind::Relation, SourceKind::Entities];
    assert_eq!((sources.map(|source| source.kind()), sources[2]), (kinds, Source::relation::<ChildOf>()));
    assert_eq!((diffs.source().named_type(), diffs.source().type_name()), (TypeId::of::<u32>(), "u32"));
    assert_eq!(world.resource_diff_reader::<char>().source(), letters.source());

    let Change { entity, kind, new, .. } = changes.read(&world).next().unwrap();
    assert_eq!((entity, kind, new), (unit, ChangeKind::Added, Some(&1)));
    assert_eq!(links.read(&world).next().unwrap().new, Some(&parent));
    assert_eq!((diffs.read(&world).count(), census.read(&world).len()), (1, 2));

    world.insert(unit, (2_u32,))?;
    world.remove_parent::<ChildOf>(unit);
    world.despawn(parent)?;
    assert_eq!(changes.try_read(&world)?.next().unwrap().kind, ChangeKind::Changed);
    let Diff { entity, old, new, .. } = diffs.try_read(&world)?.next().unwrap();
    assert_eq!((entity, old, new), (unit, Some(1), Some(&2)));
    assert!(census.try_read(&world)?.eq([(parent, ChangeKind::Removed)]));
    Ok(())
}

#[test]
fn relations() -> Outcome {
    let mut world = World::new();
    let [root, first, last] = [(); 3].map(|()| world.spawn(()));
    world.set_parent::<DockedAt>(last, root)?;
    world.insert_before::<DockedAt>(first, last)?;
    let docks: Hierarchy<'_> = world.hierarchy::<DockedAt>();
    assert!(docks.children(root).eq([first, last]) && docks.descendants(root).eq([first, last]));
    assert!(docks.ancestors(last).eq([root]) && docks.is_descendant_of(last, root));
    assert_eq!(
        [docks.parent(last), docks.previous_sibling(last), docks.next_sibling(first)],
        [root, first, last].map(Some)
    );
    assert_eq!(world.remove_parent::<DockedAt>(first), Some(root));
    assert_eq!(ChildOf::ON_DESPAWN, OnDespawn::Cascade);
    Ok(())
}

#[test]
fn forests() -> Outcome {
    let mut forest = Forest::new();
    assert!(forest.link(2, 0, None)? && forest.link(1, 0, Some(2))?);
    assert_eq!([forest.first_child(0), forest.last_child(0), forest.parent(2)], [1, 2, 0].map(Some));
    assert_eq!([forest.next_sibling(1), forest.previous_sibling(2)], [2, 1].map(Some));
    assert!(forest.children(0).eq(forest.descendants(0)) && forest.ancestors(1).eq([0]));
    assert_eq!(
        [forest.link(0, 1, None), forest.link(3, 1, Some(2))],
        [LinkError::Cycle, LinkError::NotASibling].map(Err)
    );
    assert_eq!(forest.unlink(1), Some(0));

    let mut copies = Forest::default();
    copies.reserve(6);
    copies.append_copies(&forest, 3, 0, 2);
    assert_eq!([2, 4, 5].map(|node| copies.parent(node)), [Some(0), None, Some(3)]);
    Ok(())
}

#[test]
fn commands() {
    let mut world = World::new();
    let mut commands: Commands = world.commands();
    let [root, first, last, doomed] = [(); 4].map(|()| commands.spawn((1_u32,)));
    commands.insert(root, ('a', true));
    commands.remove::<bool>(root);
    commands.update(root, |number: &mut u32| *number += 1);
    commands.replace(first, ('b',));
    commands.set_parent::<ChildOf>(last, root);
    commands.insert_before::<ChildOf>(first, last);
    commands.remove_parent::<ChildOf>(last);
    commands.despawn(doomed);
    commands.despawn_if_alive(doomed);
    commands.insert_resource(1_u8);
    commands.update_resource(|number: &mut u8| *number += 1);
    commands.insert_resource('r');
    commands.remove_resource::<char>();
    commands.run("again", move |world| world.despawn(doomed));
    assert_eq!(commands.len(), 18);

    let CommandError { rejected, .. } = commands.apply(&mut world).unwrap_err();
    let [Rejected { command, cause, .. }] = &rejected[..] else { panic!("{rejected:?}") };
    assert_eq!((*command, cause), ("again", &WorldError::NoSuchEntity(doomed)));
    assert!(world.query::<(&u32, &char, Has<bool>)>().iter().eq([(&2, &'a', false)]));
    assert!(world.hierarchy::<ChildOf>().children(root).eq([first]));
    assert_eq!((world.resource::<u8>(), world.resource::<char>()), (Some(&2), None));
    commands.despawn(root);
    commands.clear();
    assert!(commands.is_empty());
}

#[test]
fn handles() -> Outcome {
    let mut world = World::new();
    let (handle, mut inbox): (WorldHandle, Inbox) = world.handle();
    let reserved: Reserved = handle.reserve();
    let (root, child, doomed) = (reserved.entity(), handle.spawn(())?, handle.spawn(())?);
    handle.queue(|commands| commands.spawn_reserved(reserved, ()))?;
    handle.insert(child, (1_u32,))?;
    handle.set_parent::<ChildOf>(child, doomed)?;
    handle.remove_parent::<ChildOf>(child)?;
    handle.despawn(doomed)?;
    inbox.apply(&mut world)?;
    assert!(inbox.is_empty() && world.entities().eq([root, child]) && world.has::<u32>(child));
    drop(inbox);
    assert!(matches!(handle.despawn(root), Err(InboxClosed { .. })));
    Ok(())
}

#[test]
fn leases() -> Outcome {
    let mut world = World::new();
    let unit = world.spawn((1_u32,));
    world.insert_resource(1_u32);
    let (mut changes, mut diffs) = (world.change_reader::<u32>(), world.diff_reader::<u32>());
    let mut census = world.source_reader(Source::entities());
    let shared: SharedWorld<'_> = world.share();
    let lease: Lease<'_> = shared.lease();
    *lease.resource_mut::<u32>()?.unwrap() += 1;
    assert_eq!(lease.resource::<u32>(), Err(WorldError::AlreadyBorrowed("u32")));
    assert_eq!((lease.query::<&u32>()?.get(unit), lease.hierarchy::<ChildOf>().parent(unit)), (Some(&1), None));
    assert_eq!((lease.changes(&mut changes)?.len(), lease.diffs(&mut diffs)?.count()), (1, 1));
    assert!(lease.changed_entities(&mut census)?.eq([(unit, ChangeKind::Added)]));
    Ok(())
}

#[test]
fn registries() -> Outcome {
    let (mut registry, number, letter) = (Registry::new(), Source::component::<u32>(), Source::component::<char>());
    registry.register(number, "number")?.attach(1_u8);
    registry.get_mut(number).unwrap().attach('c');
    registry.alias(number, "n")?;
    let entry: &Registration = registry.find("N").unwrap();
    assert_eq!((entry.source(), entry.name(), entry.capability()), (number, "number", Some(&1_u8)));
    assert_eq!((registry.iter().count(), registry.get(letter).is_none()), (1, true));

    let taken = registry.register(letter, "n").unwrap_err();
    assert!(matches!(taken, RegistryError::NameTaken { name, type_name: "u32", .. } if name == "n"));
    let named = registry.register(number, "other").unwrap_err();
    assert!(matches!(named, RegistryError::AlreadyNamed { name, type_name: "u32", .. } if name == "number"));
    assert!(matches!(registry.alias(letter, "l"), Err(RegistryError::NotRegistered { type_name: "char", .. })));
    Ok(())
}

#[test]
fn errors() -> Outcome {
    let mut world = World::new();
    let (unit, other) = (world.spawn((1_u32,)), world.spawn(()));
    world.group::<(u32, char)>()?;
    let cycle = world.set_parent::<ChildOf>(unit, unit);
    assert!(matches!(cycle, Err(WorldError::Cycle { child, parent, .. }) if child == parent));
    assert_eq!(world.insert_before::<ChildOf>(unit, other), Err(WorldError::NoParent(other)));
    assert_eq!(world.group::<(u32, bool)>(), Err(WorldError::AlreadyGrouped("u32")));
    assert_eq!(world.try_query_mut::<(&mut u32, &u32)>().err(), Some(WorldError::ConflictingAccess("u32")));
    assert_eq!(world.query::<Entity>().into_slices(), Err(WorldError::NotAligned(type_name::<Entity>())));
    assert_eq!(world.change_reader::<u32>().try_read(&World::new()).err(), Some(WorldError::WrongWorld));

    let mut commands = world.commands();
    commands.update(other, |_: &mut u32| ());
    commands.update_resource(|_: &mut u32| ());
    let rejected = commands.apply(&mut world).unwrap_err().rejected;
    assert!(
        matches!(rejected[0].cause, WorldError::MissingComponent { entity, component: "u32", .. } if entity == other)
    );
    assert_eq!(rejected[1].cause, WorldError::MissingResource("u32"));

    let rewinds = [RewindError::IdsReserved, RewindError::OtherTimeline, RewindError::AlreadyKeeping];
    assert_eq!(HashSet::from(rewinds.map(|error| error.to_string())).len(), 3);
    Ok(())
}
