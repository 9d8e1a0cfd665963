//! Runs contenders in turn on the same input, and checks that they did the same work.
//!
//! ```
//! use mirrorset_bench::harness::{Contender, Workload, digest, time};
//!
//! fn counter(name: &'static str) -> Contender {
//!     let round = |count: &mut u64| time(1000, || (0..1000).for_each(|_| *count += 1));
//!     Contender::new(name, 0, round, |count| digest([*count]))
//! }
//!
//! let workload = Workload::new("count", "one increment", || vec![counter("mirrorset"), counter("floor")]);
//! assert_eq!(workload.run(None, None)?.measurements.len(), 2);
//! # Ok::<(), String>(())
//! ```

pub mod heap;
mod outcome;
mod workload;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::hint::black_box;
use std::time::Instant;

pub use fastrand::Rng;
pub use outcome::{Measurement, OURS, Outcome, TUNED, Unit};
pub use workload::{Contender, Workload};

/// The same random numbers, for every contender and on every run.
pub fn seeded() -> Rng {
    Rng::with_seed(1)
}

/// Nanoseconds for each of the `operations` that `work` does. Its result is dropped off the clock.
pub fn time<R>(operations: usize, work: impl FnOnce() -> R) -> f64 {
    let start = Instant::now();
    let result = black_box(apart(work));
    let elapsed = start.elapsed();
    drop(result);
    elapsed.as_nanos() as f64 / operations as f64
}

/// The mean of several measurements, for frames that need untimed work between them.
pub fn mean(count: usize, measure: impl FnMut() -> f64) -> f64 {
    std::iter::repeat_with(measure).take(count).sum::<f64>() / count as f64
}

/// Gives timed code a function of its own, which keeps it between the clock's readings and names it
/// in a profile.
#[inline(never)]
fn apart<R>(work: impl FnOnce() -> R) -> R {
    work()
}

/// A fingerprint of a collection, whatever its order. Where order matters, `enumerate` first.
pub fn digest<T: Hash>(items: impl IntoIterator<Item = T>) -> u64 {
    items.into_iter().fold(0, |sum, item| {
        let mut hasher = DefaultHasher::new();
        item.hash(&mut hasher);
        sum.wrapping_add(hasher.finish())
    })
}
