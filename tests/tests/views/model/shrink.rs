//! Turns a history that fails into a short one that a person can follow.

use super::session::run;
use super::steps::{Setup, Step};

pub fn explain(setup: Setup, mut steps: Vec<Step>) -> String {
    loop {
        let length = steps.len();
        (0..=length.max(1).ilog2()).rev().for_each(|power| drop_runs(setup, &mut steps, 1 << power));
        if steps.len() == length {
            break;
        }
    }
    let mut story = Vec::new();
    let failure = run(setup, &steps, Some(&mut story)).expect_err("a history runs the same way every time");
    format!("{setup:?}\n  {}\n{failure}", story.join("\n  "))
}

/// Takes out each run of this many steps that the failure does not need.
fn drop_runs(setup: Setup, steps: &mut Vec<Step>, length: usize) {
    for start in (0..steps.len()).step_by(length).rev() {
        let shorter = [&steps[..start], &steps[steps.len().min(start + length)..]].concat();
        if run(setup, &shorter, None).is_err() {
            *steps = shorter;
        }
    }
}
