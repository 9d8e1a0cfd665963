//! How time and memory grow with the size of a job, its followers and the number of types.
//!
//! Arguments name the jobs to run, and with none all are run. Figures are for one unit of the job, so
//! they stay level where the cost grows no faster than the job does.

mod crowd;
mod host;
mod jobs;
mod lists;
mod stage;

use std::io::{self, Write};
use std::process::ExitCode;

use jobs::{JOBS, Job};
use mirrorset_bench::harness::{Unit, heap};
use mirrorset_bench::report::{quantity, rounded};
use stage::Case;

const ROUNDS: usize = 5;

/// Nanoseconds for each unit of work, and the peak of the heap for each entity and follower.
#[derive(Clone, Copy)]
struct Cost {
    time: f64,
    heap: f64,
}

fn measure(job: &Job, case: Case) -> Cost {
    // Counting slows the allocator, so the heap has a run of its own.
    let peak = heap::peak_bytes(|| _ = (job.prepare)(case)());
    let mut round = (job.prepare)(case);
    let time = (0..ROUNDS).map(|_| round()).fold(f64::INFINITY, f64::min);
    Cost { time, heap: peak as f64 / (case.entities * case.followers) as f64 }
}

/// Series of cases, each of which is compared with its first.
fn series(job: &Job) -> Vec<Vec<Case>> {
    let usual = Case { entities: job.usual_entities, followers: 1, crowded: false };
    let sizes = vec![usual, Case { entities: 10 * usual.entities, ..usual }, Case { crowded: true, ..usual }];
    let followed = [1, 10, 100].map(|followers| Case { entities: 10_000, followers, ..usual });
    vec![sizes, followed.to_vec()]
}

fn report(out: &mut impl Write, job: &Job) -> io::Result<()> {
    for cases in series(job) {
        let mut first = None;
        for case in cases {
            let cost = measure(job, case);
            let first = *first.get_or_insert(cost);
            let time = format!("{} ({}x)", quantity(cost.time, Unit::Nanoseconds), rounded(cost.time / first.time));
            let heap = format!("{} ({}x)", quantity(cost.heap, Unit::Bytes), rounded(cost.heap / first.heap));
            let (name, types) = (format!("`{}`", job.name), if case.crowded { crowd::TYPES } else { 0 });
            let Case { entities, followers, .. } = case;
            writeln!(
                out,
                "| {name:11} | {entities:9} | {followers:9} | {types:10} | {time:>17} | {heap:>16} | {} |",
                job.unit
            )?;
        }
    }
    Ok(())
}

fn run(names: &[String]) -> io::Result<()> {
    if let Some(unknown) = names.iter().find(|&name| JOBS.iter().all(|job| job.name != name)) {
        let known = Vec::from_iter(JOBS.iter().map(|job| job.name)).join(", ");
        return Err(io::Error::other(format!("there is no job {unknown}; there are {known}")));
    }
    heap::pin_thresholds();
    let mut out = io::stdout();
    writeln!(
        out,
        "| Job | Entities | Followers | More types | Time a unit | Peak heap an entity and follower | Unit |"
    )?;
    writeln!(out, "|---|--:|--:|--:|--:|--:|---|")?;
    let mut chosen = JOBS.iter().filter(|job| names.is_empty() || names.iter().any(|name| name == job.name));
    chosen.try_for_each(|job| report(&mut out, job))
}

fn main() -> ExitCode {
    match run(&Vec::from_iter(std::env::args().skip(1))) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
