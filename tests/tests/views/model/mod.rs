//! Random histories that mix every feature, against a model that is written from the manual.
//!
//! The oracle compares two views, and so misses a fault that both have. Here the expected tree comes from plain code
//! that recomputes everything at each push, and the host checks each call against the protocol.
//!
//! While all is calm the model follows the view push by push. It cannot follow a refused call, a panic, or a meeting of
//! features whose outcome the manual leaves open. After one of those the view must recover: it must become quiet,
//! and show what the world says, and the model goes on from there.
//!
//! A run is 3,000 frames. `MIRRORSET_LONG=n` makes it `n` times as long, and `MIRRORSET_SEED` picks other histories.

// What is tested.
mod host;
mod rules;
mod state;

// What is expected.
mod compare;
mod drawing;
mod facts;
mod fields;
mod instances;
mod moves;
mod reports;

// What drives the two.
mod connection;
mod session;
mod shrink;
mod steps;

use proptest::prelude::*;

const FRAMES: usize = 100;

proptest! {
    #![proptest_config(mirrorset_tests::seeded(30))]

    #[test]
    fn every_history_gives_the_modelled_tree_and_keeps_its_nodes(seed in any::<u64>().no_shrink()) {
        let (setup, steps) = steps::generate(seed, FRAMES);
        if session::run(setup, &steps, None).is_err() {
            return Err(TestCaseError::fail(shrink::explain(setup, steps)));
        }
    }
}
