use std::io;
use std::num::NonZeroUsize;
use std::sync::Arc;

use parking_lot::Mutex;
use rayon::{Scope, ThreadPool, ThreadPoolBuilder};

use super::graph::{Countdown, Graph};

/// The threads on which a schedule's systems run. It changes their speed, never their result.
/// Clones share their threads.
#[derive(Clone, Debug, Default)]
pub struct Executor(Threads);

#[derive(Clone, Debug, Default)]
enum Threads {
    Caller,
    #[default]
    Global,
    Own(Arc<ThreadPool>),
}

impl Executor {
    /// Runs systems side by side on rayon's global pool. This is the default.
    pub fn parallel() -> Self {
        Self(Threads::Global)
    }

    /// Runs one system after another on the calling thread. Handing work to other threads takes
    /// some microseconds, so this is the faster choice for very small systems.
    pub fn serial() -> Self {
        Self(Threads::Caller)
    }

    /// Runs systems side by side on a pool of its own, which their parallel queries use too.
    ///
    /// # Errors
    ///
    /// If the threads cannot be started.
    pub fn with_threads(threads: NonZeroUsize) -> io::Result<Self> {
        let builder = ThreadPoolBuilder::new().num_threads(threads.get()).thread_name(|n| format!("systems-{n}"));
        Ok(Self(Threads::Own(Arc::new(builder.build().map_err(io::Error::other)?))))
    }

    /// Runs each of the graph's tasks once those that it waits for are done.
    pub(super) fn run<T: FnMut() + Send>(&self, graph: &Graph, tasks: impl Iterator<Item = T>) {
        match &self.0 {
            Threads::Global if !graph.is_chain() => {
                let run = Run::new(graph, tasks);
                rayon::in_place_scope(|scope| graph.roots().for_each(|root| run.spawn(scope, root)));
            }
            Threads::Own(pool) => {
                let run = Run::new(graph, tasks);
                pool.in_place_scope(|scope| graph.roots().for_each(|root| run.spawn(scope, root)));
            }
            Threads::Global | Threads::Caller => tasks.for_each(|mut task| task()),
        }
    }
}

struct Run<'g, T> {
    countdown: Countdown<'g>,
    /// Each is locked once, by whichever thread gets to run it.
    tasks: Vec<Mutex<T>>,
}

impl<'g, T: FnMut() + Send> Run<'g, T> {
    fn new(graph: &'g Graph, tasks: impl Iterator<Item = T>) -> Self {
        Self { countdown: graph.start(), tasks: tasks.map(Mutex::new).collect() }
    }

    fn spawn<'s>(&'s self, scope: &Scope<'s>, task: usize) {
        scope.spawn(move |scope| {
            self.tasks[task].lock()();
            self.countdown.finish(task, |follower| self.spawn(scope, follower));
        });
    }
}
