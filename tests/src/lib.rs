//! What the tests share.

mod counted;
#[cfg(any(doctest, test))]
mod manual;

pub use counted::{Counted, take_comparisons};
use proptest::test_runner::{Config, RngSeed};

/// Counts the allocations that a closure makes on its own thread.
pub use allocation_counter::measure as measure_allocations;

/// Settings for a seeded property test of `cases` cases.
///
/// `MIRRORSET_LONG=n` runs `n` times as many, and `MIRRORSET_SEED` picks other ones.
pub fn seeded(cases: u32) -> Config {
    Config {
        cases: cases * number_from_env("MIRRORSET_LONG").unwrap_or(1),
        rng_seed: RngSeed::Fixed(number_from_env("MIRRORSET_SEED").unwrap_or(1).into()),
        failure_persistence: None,
        ..Config::default()
    }
}

fn number_from_env(name: &str) -> Option<u32> {
    let text = std::env::var(name).ok()?;
    Some(text.parse().unwrap_or_else(|_| panic!("{name} must be a whole number, not {text:?}")))
}
