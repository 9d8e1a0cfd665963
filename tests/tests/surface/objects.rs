use mirrorset::objects::*;
use mirrorset::prelude::*;

type Outcome = Result<(), Box<dyn std::error::Error>>;

#[test]
fn pools_and_ids() -> Outcome {
    let graph = Graph::new()?;
    let mut pool: Pool<u32> = graph.pool();
    let object: ObjectId = pool.insert(1);
    let id: PoolId = pool.id();
    assert_eq!((object.pool(), object.index(), ObjectId::from_bits(object.to_bits())), (id, 0, Some(object)));
    assert_eq!(object.to_string(), "0:0v1");

    *pool.get_mut(object).unwrap() += 1;
    pool.iter_mut().for_each(|(_, value)| *value += 1);
    assert!(pool.iter().eq([(object, &3)]) && pool.contains(object) && pool.graph().contains(object));
    assert_eq!((pool.get(object), pool.len()), (Some(&3), 1));
    assert_eq!((pool.remove(object), pool.is_empty()), (Some(3), true));
    assert_eq!(graph.parent(object), Err(GraphError::NoSuchObject(object)));
    Ok(())
}

#[test]
fn entities() -> Outcome {
    let (graph, mut world) = (Graph::new()?, World::new());
    let mut entities: EntityPool = graph.entity_pool(&mut world);
    let ship = world.spawn(());
    let object = entities.enroll(&world, ship)?;
    assert_eq!((entities.object(ship), entities.entity(object)), (Some(object), Some(ship)));
    assert_eq!(entities.id(), object.pool());
    world.despawn(ship)?;
    entities.update(&world)?;
    assert!(!entities.contains(object) && !entities.graph().contains(object));
    Ok(())
}

#[test]
fn writes_and_reads() -> Outcome {
    let graph = Graph::new()?;
    let mut pool = graph.pool();
    let [root, a, b, c] = [(); 4].map(|()| pool.insert(()));
    graph.set_parent(a, root)?;
    graph.add_child(root, b)?;
    graph.queue(Edit::SetParent { child: c, parent: root })?;
    let children: Children = graph.children(root)?;
    assert!(*children == [a, b, c] && (&children).into_iter().eq([a, b, c]));

    graph.remove_child(root, a)?;
    graph.remove_parent(b)?;
    assert_eq!(
        graph.apply(Edit::RemoveChild { parent: root, child: a }),
        Err(GraphError::NotAChild { parent: root, child: a })
    );
    graph.set_parent(root, c)?;
    let rejections: Rejections = graph.take_rejections();
    let [rejection @ Rejection { edit, cause, .. }] = rejections[..] else { panic!("{rejections:?}") };
    assert_eq!(cause, GraphError::Cycle { child: root, parent: c });
    assert_eq!(rejection.to_string(), format!("`{edit}` was rejected: {cause}"));
    assert_eq!((rejections.omitted(), Rejections::LIMIT), (0, 65_536));

    assert!(graph.clone().close().is_empty() && graph.is_closed());
    assert_eq!(graph.wait_until_applied(), Err(GraphError::Closed));
    Ok(())
}

#[test]
fn batches_and_capacity() -> Outcome {
    let mut capacity = Capacity::default();
    capacity.objects = 2;
    let graph = Graph::with_capacity(capacity)?;
    let mut pool = graph.pool();
    let (parent, child) = (pool.insert(()), pool.insert(()));
    let mut writer: Writer = graph.writer();
    writer.set_parent(child, parent)?;
    writer.remove_child(parent, child)?;
    writer.add_child(parent, child)?;
    writer.remove_parent(child)?;
    writer.queue(Edit::RemoveParent { child })?;
    assert_eq!((writer.pending().len(), Writer::BATCH_LEN), (5, 256));
    writer.flush()?;
    graph.close();

    let GraphStats { applied, rejected, stalls, wake_ups, asleep, .. } = graph.stats();
    assert!((applied, rejected, stalls, asleep) == (5, 0, 0, false) && wake_ups < 100);
    let Capacity { queue, batches, reads, objects, child_lists, children, .. } = graph.peak();
    assert!((1..=3).contains(&queue) && [batches, reads, objects, child_lists, children] == [1, 0, 2, 0, 0]);
    Ok(())
}
