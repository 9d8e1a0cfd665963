use std::collections::HashSet;
use std::rc::Rc;

use mirrorset::objects::ObjectId;

use crate::{children, graph_of};

#[test]
fn pool_holds_values_that_need_not_be_send() {
    let (graph, ..) = graph_of::<0>();
    let mut pool = graph.pool();
    let [a, b, c] = [1, 2, 3].map(|number| pool.insert(Rc::new(number)));
    assert_eq!(pool.remove(b), Some(Rc::new(2)));
    assert_eq!(pool.remove(b), None);
    *pool.get_mut(a).unwrap() = Rc::new(10);
    pool.iter_mut().for_each(|(_, value)| *value = Rc::new(**value + 1));
    assert!(pool.iter().map(|(object, value)| (object, **value)).eq([(a, 11), (c, 4)]));
    assert_eq!(pool.len(), 2);
}

#[test]
fn id_packs_pool_slot_and_generation() {
    let (graph, first, [object]) = graph_of();
    let mut second = graph.pool();
    let [_, old] = [(); 2].map(|()| second.insert(()));
    second.remove(old);
    let new = second.insert(());
    assert_eq!((object.pool(), new.pool(), new.to_string()), (first.id(), second.id(), "1:1v2".into()));
    assert_eq!(ObjectId::from_bits(new.to_bits()), Some(new));
    assert_eq!([0, 1 << 40].map(ObjectId::from_bits), [None, None]);
    assert_eq!(size_of::<Option<ObjectId>>(), 8);
}

#[test]
fn is_never_panics() {
    let (graph, mut pool, [object]) = graph_of();
    let mut other = graph.pool();
    let same_slot = other.insert(());
    assert!(!pool.contains(same_slot) && pool.remove(same_slot).is_none() && pool.contains(object));
    for made_up in [u64::MAX, 2, 1 << 47 | 1, 1 << 63 | 1].map(|bits| ObjectId::from_bits(bits).unwrap()) {
        assert!(!pool.contains(made_up) && !graph.contains(made_up) && pool.remove(made_up).is_none());
    }
}

#[test]
fn dropped_pool_takes_its_objects_and_edges() {
    let (graph, _pool, [window, label]) = graph_of();
    let mut monsters = graph.pool();
    let troll = monsters.insert(());
    graph.add_child(window, troll).unwrap();
    graph.add_child(troll, label).unwrap();
    drop(monsters);
    assert_eq!((children(&graph, window), graph.parent(label)), (vec![], Ok(None)));
}

#[test]
fn pool_that_reuses_a_number_never_reissues_an_id() {
    let (graph, ..) = graph_of::<0>();
    let mut issued = HashSet::new();
    for round in 0..20 {
        let mut pool = graph.pool();
        for step in 0..=round % 4 {
            let object = pool.insert(());
            assert!(issued.iter().all(|&stale| !pool.contains(stale) && !graph.contains(stale)));
            assert!(issued.insert(object));
            if step < round % 4 {
                pool.remove(object);
            }
        }
    }
    assert_eq!(issued.iter().map(|object| object.pool()).collect::<HashSet<_>>().len(), 1);
}

#[test]
fn slot_retires_when_its_generation_would_wrap() {
    let (graph, mut pool, [first]) = graph_of();
    // Ids do not depend on the graph's thread, and a million rounds are quicker without it.
    graph.close();
    let mut object = first;
    for _ in 1..1 << 20 {
        assert_eq!(object.index(), first.index());
        pool.remove(object);
        object = pool.insert(());
    }
    assert_ne!(object.index(), first.index());
    drop(pool);
    assert_ne!(graph.pool::<()>().id(), first.pool());
}
