//! A value's `Clone` and `Drop` may use readers of its own type, in the middle of a read.

use std::sync::{Arc, Mutex, RwLock, mpsc};
use std::time::Duration;

use mirrorset::prelude::*;

type Action = Box<dyn FnOnce() + Send>;

/// Does one of its actions each time that it is cloned, or else each time that it is dropped.
struct Meddler {
    value: u32,
    on_clone: bool,
    actions: Arc<Mutex<Vec<Action>>>,
}

impl Meddler {
    fn act(&self) {
        let action = self.actions.lock().unwrap().pop();
        action.into_iter().for_each(|action| action());
    }
}

impl Clone for Meddler {
    fn clone(&self) -> Self {
        self.on_clone.then(|| self.act());
        Self { actions: Arc::clone(&self.actions), ..*self }
    }
}

impl Drop for Meddler {
    fn drop(&mut self) {
        (!self.on_clone).then(|| self.act());
    }
}

fn values(reader: &mut DiffReader<Meddler>, world: &World) -> Vec<(Option<u32>, Option<u32>)> {
    reader.read(world).map(|diff| (diff.old.map(|old| old.value), diff.new.map(|new| new.value))).collect()
}

/// Overwrites a value twice, so that a read both copies and discards old ones, while those drop and use readers.
fn meddle(on_clone: bool) {
    let actions = Arc::<Mutex<Vec<Action>>>::default();
    let meddler = |value| (Meddler { value, on_clone, actions: Arc::clone(&actions) },);
    let shared = Arc::new(RwLock::new(World::new()));
    let mut world = shared.write().unwrap();
    let unit = world.spawn(meddler(1));
    let mut readers = [(); 4].map(|()| world.diff_reader::<Meddler>());
    readers.iter_mut().for_each(|reader| assert_eq!(values(reader, &world), [(None, Some(1))]));
    let [mut outer, mut inner, mut last, owned] = readers;
    let (mut plain, owned_plain) = (world.change_reader::<Meddler>(), world.change_reader::<Meddler>());
    world.insert(unit, meddler(2)).unwrap();
    plain.read(&world).for_each(drop);
    world.insert(unit, meddler(3)).unwrap();
    drop(world);

    let world = Arc::clone(&shared);
    actions.lock().unwrap().push(Box::new(move || {
        drop((owned, owned_plain));
        let world = world.read().unwrap();
        assert_eq!(plain.read(&world).count(), 1);
        assert_eq!(values(&mut inner, &world), [(Some(1), Some(3))]);
    }));
    let world = shared.read().unwrap();
    let diffs = outer.read(&world);
    assert!(actions.lock().unwrap().is_empty(), "the read itself has run the action");
    assert!(diffs.map(|diff| diff.old.unwrap().value).eq([1]));
    assert_eq!(values(&mut last, &world), [(Some(1), Some(3))]);
}

#[test]
fn value_that_owns_a_reader_does_not_deadlock() {
    for on_clone in [false, true] {
        let (done, finished) = mpsc::channel();
        std::thread::spawn(move || {
            meddle(on_clone);
            done.send(())
        });
        // Only a test that is failing waits this long.
        finished.recv_timeout(Duration::from_secs(30)).unwrap();
    }
}
