//! Sixteen producers, a million edits. One producer stalls, and one panics.

use std::iter::successors;
use std::sync::mpsc;
use std::thread;

use mirrorset::objects::{Edit, Graph, GraphError, ObjectId, Pool};

use crate::{children, graph_of};

const PRODUCERS: usize = 16;
const EDITS_EACH: usize = 62_500;
const STALLER: usize = 0;
const PANICKER: usize = 2;
/// Every so many edits, a producer links two of the objects that all of them fight over.
const CONTEST_EVERY: usize = 20;

/// One thread's own objects. Each uncontested edit adds one more member to the hub, so a lost or
/// reordered edit shows in the hub's children.
struct Producer {
    number: usize,
    pool: Pool<()>,
    hub: ObjectId,
    members: Vec<ObjectId>,
}

impl Producer {
    fn new(graph: &Graph, number: usize) -> Self {
        let mut pool = graph.pool();
        Self { number, hub: pool.insert(()), pool, members: Vec::new() }
    }

    fn next_edit(&mut self, step: usize, contested: &[ObjectId]) -> Edit {
        if step.is_multiple_of(CONTEST_EVERY) {
            let hash = ((self.number * EDITS_EACH + step) as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15);
            let [child, parent] = [40, 52].map(|shift| contested[(hash >> shift) as usize % contested.len()]);
            return Edit::SetParent { child, parent };
        }
        let child = self.pool.insert(());
        self.members.push(child);
        Edit::SetParent { child, parent: self.hub }
    }

    /// Even producers batch. The stall and the panic both come with a batch part full.
    fn run(&mut self, contested: &[ObjectId], stall: Option<mpsc::Receiver<()>>) {
        let graph = self.pool.graph().clone();
        let mut writer = graph.writer();
        for step in 0..EDITS_EACH {
            let edit = self.next_edit(step, contested);
            if self.number.is_multiple_of(2) { writer.queue(edit) } else { graph.queue(edit) }.unwrap();
            if let Some(stall) = stall.as_ref().filter(|_| step == 1000) {
                let _held = graph.children(self.hub).unwrap();
                stall.recv().unwrap();
            }
        }
        if self.number == PANICKER {
            panic!("with {} edits unsent", writer.pending().len());
        }
    }
}

#[test]
fn sixteen_producers_lose_nothing_and_make_no_cycle() {
    let (graph, _pool, contested) = graph_of::<32>();
    let mut producers: Vec<_> = (0..PRODUCERS).map(|number| Producer::new(&graph, number)).collect();

    thread::scope(|scope| {
        let (resume, stall) = mpsc::channel();
        let mut stall = Some(stall);
        let mut threads = Vec::new();
        for producer in &mut producers {
            let stall = stall.take_if(|_| producer.number == STALLER);
            threads.push((producer.number, scope.spawn(move || producer.run(&contested, stall))));
        }
        let (_, staller) = threads.remove(STALLER);
        for (number, thread) in threads {
            let panic = thread.join().err().map(|panic| *panic.downcast::<String>().unwrap());
            assert_eq!(panic.as_deref(), (number == PANICKER).then_some("with 36 edits unsent"));
        }
        assert!(!staller.is_finished(), "the others finished while it stalled");
        resume.send(()).unwrap();
    });

    let rejections = graph.take_rejections();
    assert!(
        !rejections.is_empty()
            && rejections.iter().all(|rejection| matches!(rejection.cause, GraphError::Cycle { .. }))
    );
    assert_eq!(graph.stats().applied + rejections.len() as u64, 1_000_000);
    for producer in &producers {
        assert!(children(&graph, producer.hub) == producer.members, "producer {}", producer.number);
    }
    for object in contested {
        let mut path = successors(Some(object), |&below| graph.parent(below).unwrap());
        assert_eq!(path.nth(contested.len()), None, "{object} is in a cycle");
    }
}
